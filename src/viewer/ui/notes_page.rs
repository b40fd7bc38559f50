//! What the loaded pattern says of itself.

use egui::{Label, RichText, Ui};

use super::{Scene, widgets::hint};

pub fn show(ui: &mut Ui, scene: &Scene) {
    let notes = scene.status.pattern.as_ref().map(|pattern| &pattern.header.notes);
    let Some(notes) = notes.filter(|notes| **notes != Default::default()) else {
        return hint(ui, "This board has no name, author or comments. Those of a pattern that you open appear here.");
    };
    let name = notes.name.as_ref().map(|name| RichText::new(name).strong().size(15.0));
    for text in
        [name, notes.author.as_ref().map(RichText::new), Some(RichText::new(notes.comments.join("\n")).monospace())]
            .into_iter()
            .flatten()
    {
        ui.add(Label::new(text).wrap().selectable(true));
    }
}
