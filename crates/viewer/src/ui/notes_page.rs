//! The pattern's name, author and comments.

use std::sync::Arc;

use egui::{Button, Grid, Label, RichText, TextEdit, TextStyle, Ui};
use teralife_formats::Notes;

use super::{
    Scene,
    widgets::{complain, field, hint},
};
use crate::editor::Command;

/// The page has no text box until the user asks to edit, so that a key that is meant for the board changes no note.
#[derive(Default)]
pub struct NotesPage {
    form: Option<Form>,
}

struct Form {
    /// The notes that the form was filled from.
    of: Arc<Notes>,
    name: String,
    author: String,
    comments: String,
    wants_focus: bool,
}

impl Form {
    fn new(notes: &Arc<Notes>) -> Self {
        Self {
            of: notes.clone(),
            name: notes.name.clone().unwrap_or_default(),
            author: notes.author.clone().unwrap_or_default(),
            comments: notes.comments.join("\n"),
            wants_focus: true,
        }
    }

    /// Shows the form, and returns whether it has been applied or cancelled.
    fn show(&mut self, ui: &mut Ui, scene: &mut Scene) -> bool {
        Grid::new("notes").show(ui, |ui| {
            let name = field(ui, "Name", &mut self.name, "");
            if !ui.is_sizing_pass() && std::mem::take(&mut self.wants_focus) {
                name.request_focus();
            }
            field(ui, "Author", &mut self.author, "");
        });
        let label = ui.label("Comments");
        let comments = TextEdit::multiline(&mut self.comments).font(TextStyle::Monospace).desired_rows(8);
        ui.add(comments.desired_width(f32::INFINITY)).labelled_by(label.id);
        let notes = complain(ui, Notes::typed(&self.name, &self.author, &self.comments));
        let buttons = ui.horizontal(|ui| {
            let applies = ui.add_enabled(notes.is_some(), Button::new("Apply")).clicked();
            if let Some(notes) = notes.filter(|_| applies) {
                scene.ask(Command::SetNotes(notes));
            }
            ui.button("Cancel").clicked() || applies
        });
        buttons.inner
    }
}

impl NotesPage {
    pub fn show(&mut self, ui: &mut Ui, scene: &mut Scene) {
        let notes = &scene.status.board.origin.notes;
        self.form.take_if(|form| form.of != *notes);
        if let Some(form) = &mut self.form {
            let is_over = form.show(ui, scene);
            self.form.take_if(|_| is_over);
            return;
        }
        if ui.button("Edit the notes").clicked() {
            self.form = Some(Form::new(notes));
        }
        if **notes == Notes::default() {
            return hint(ui, "This board has no name, author or comments yet.");
        }
        let name = notes.name.as_ref().map(|name| RichText::new(name).strong().size(15.0));
        let author = notes.author.as_ref().map(RichText::new);
        let comments = RichText::new(notes.comments.join("\n")).monospace();
        for text in [name, author, Some(comments)].into_iter().flatten() {
            ui.add(Label::new(text).wrap().selectable(true));
        }
    }
}
