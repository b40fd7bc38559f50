//! The built-in patterns or those of a folder, with previews and a search.

use std::{path::PathBuf, time::Duration};

use egui::{Button, Label, RichText, Role, ScrollArea, TextEdit, Ui, WidgetInfo};
use teralife_core::text::grouped;
use teralife_formats::folders;

use super::{
    Scene, images,
    widgets::{counted, hint, is_entered, take_over},
};
use crate::{
    action::{Action, Purpose},
    editor::{Command, short_name},
    shelf::{Item, MOST_ENTRIES, Preview, Shelf, Source},
};

const ROW_HEIGHT: f32 = 68.0;
/// The number of textures for previews. It is more than are ever in view, so they are reused as the list scrolls.
const TEXTURES: usize = 64;

pub struct PatternsPage {
    shelf: Shelf,
    search: String,
    /// The indices of the items that match the search, once they are known.
    matches: Option<Vec<usize>>,
    gollys: Option<PathBuf>,
}

fn is_match(item: &Item, search: &str) -> bool {
    let text = format!("{} {}", item.name, item.group).to_lowercase();
    search.to_lowercase().split_whitespace().all(|word| text.contains(word))
}

/// Gives the command that opens the item, and the command that pastes it.
fn commands_for(item: &Item) -> (Command, Command) {
    match &item.source {
        Source::BuiltIn(id) => (Command::OpenBuiltIn(id), Command::Stamp(id)),
        Source::File(path) => (Command::Open(path.clone()), Command::PasteFile(path.clone())),
    }
}

fn row(ui: &mut Ui, scene: &mut Scene, place: usize, item: &Item, preview: Option<&Preview>) {
    let palette = scene.settings.style.palette;
    let texture = preview.and_then(|preview| {
        let cells = preview.cells.as_ref()?;
        let image = || images::of(cells, 256, &palette, &preview.rule);
        Some(images::cached(ui.ctx(), &format!("pattern {}", place % TEXTURES), (item.source.clone(), palette), image))
    });
    let (open, paste) = commands_for(item);
    ui.horizontal(|ui| {
        let mut picture = images::thumbnail(ui, ROW_HEIGHT, texture.as_ref(), &palette);
        if let Some(notes) = preview.map(|preview| &preview.notes).filter(|notes| !notes.comments.is_empty()) {
            let lines: Vec<_> =
                notes.author.iter().chain(&notes.comments).take(12).map(|line| format!("{line:.200}")).collect();
            picture = picture.on_hover_text(lines.join("\n"));
        }
        ui.vertical(|ui| {
            ui.spacing_mut().item_spacing.y = 3.0;
            ui.add(Label::new(&item.name).truncate());
            ui.add(Label::new(RichText::new(&item.group).weak()).truncate());
            ui.horizontal(|ui| {
                let mut button =
                    |verb: &str| ui.add(Button::new(verb)).accessible_name(format!("{verb} {}", item.name)).clicked();
                if button("Open") {
                    scene.ask(open);
                }
                if button("Paste") || picture.clicked() {
                    scene.ask(paste);
                }
            });
        });
    });
}

impl PatternsPage {
    pub fn new() -> Self {
        Self { shelf: Shelf::of(None), search: String::new(), matches: None, gollys: folders::gollys_patterns() }
    }

    pub fn browse(&mut self, folder: impl Into<Option<PathBuf>>) {
        self.shelf = Shelf::of(folder.into());
        self.matches = None;
    }

    fn sources(&mut self, ui: &mut Ui, scene: &mut Scene) {
        let gollys = self.gollys.clone().map(|folder| ("Golly's".to_owned(), Some(folder)));
        let own =
            scene.settings.pattern_folder.clone().map(|folder| (format!("{:.14}", short_name(&folder)), Some(folder)));
        ui.horizontal_wrapped(|ui| {
            for (label, folder) in [("Built in".to_owned(), None)].into_iter().chain(gollys).chain(own) {
                if ui.add(Button::new(label).selected(self.shelf.folder == folder)).clicked() {
                    self.browse(folder);
                }
            }
            scene.button(ui, Button::new("Folder…"), Action::Choose(Purpose::Browse));
        });
    }

    pub fn show(&mut self, ui: &mut Ui, scene: &mut Scene, takes_keyboard: bool) {
        let folder = self.shelf.folder.clone();
        self.sources(ui, scene);
        let search = ui.add(TextEdit::singleline(&mut self.search).hint_text("Search").desired_width(f32::INFINITY));
        search.widget_info(|| WidgetInfo::labeled(Role::TextInput, true, "Search"));
        self.matches.take_if(|_| search.changed());
        self.list(ui, scene);
        let first = self.shelf.items.as_ref().zip(self.matches.iter().flatten().next());
        match first.filter(|_| !self.search.trim().is_empty()) {
            Some((items, &index)) if is_entered(&search) => scene.ask(commands_for(&items[index]).0),
            _ if takes_keyboard || self.shelf.folder != folder || is_entered(&search) => {
                take_over(&search, &self.search)
            }
            _ => {}
        }
        if self.shelf.catch_up() || self.matches.is_none() {
            ui.ctx().request_repaint_after(Duration::from_millis(40));
        }
    }

    fn list(&mut self, ui: &mut Ui, scene: &mut Scene) {
        let Some(items) = self.shelf.items.take() else { return hint(ui, "Looking for patterns…") };
        let find = || (0..items.len()).filter(|&index| is_match(&items[index], &self.search)).collect();
        let matches = self.matches.get_or_insert_with(find);
        let limit = if self.shelf.is_cut_short {
            format!(" in the first {} files", grouped(MOST_ENTRIES as u64))
        } else {
            String::new()
        };
        hint(ui, format!("{}{limit}", counted(matches.len() as u64, "pattern")));
        let area = ScrollArea::vertical().id_salt((&self.shelf.folder, &self.search)).auto_shrink(false);
        area.show_rows(ui, ROW_HEIGHT, matches.len(), |ui, rows| {
            for place in rows {
                let item = &items[matches[place]];
                row(ui, scene, place, item, self.shelf.preview(&item.source));
            }
        });
        self.shelf.items = Some(items);
    }
}
