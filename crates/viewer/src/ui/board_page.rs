//! The page for making a new board, and for changing the board's size and edges.

use egui::{Button, DragValue, Grid, Ui};
use teralife_core::{
    Bitmap, Edges, Size, Spec,
    text::{bytes, grouped},
};

use super::{
    Scene, edge_kinds,
    widgets::{complain, field, hint, section, take_over},
};
use crate::editor::Command;

/// The side of the square in which a new endless board gets its soups.
const FIRST_SIDE: u64 = 1024;

pub struct BoardPage {
    size: String,
    /// The board's size when the text in `size` was last made from it.
    present: Size,
}

impl BoardPage {
    pub fn new(spec: &Spec) -> Self {
        let present = spec.size();
        Self { size: present.to_string(), present }
    }

    pub fn show(&mut self, ui: &mut Ui, scene: &mut Scene, takes_keyboard: bool) {
        let spec = scene.status.board.spec;
        if spec.size() != self.present {
            *self = Self::new(&spec);
        }
        if ui.button("New endless board").clicked()
            && let Ok(size) = Size::new(FIRST_SIDE, FIRST_SIDE)
        {
            scene.ask(Command::New(size, Edges::Grow.into()));
        }
        section(ui, "A fixed size");
        let text_box = Grid::new("board").show(ui, |ui| field(ui, "Size", &mut self.size, "4096 or 1920x1080")).inner;
        if takes_keyboard {
            take_over(&text_box, &self.size);
        }
        ui.horizontal(|ui| {
            for side in ["256", "1024", "4096", "16384", "65536"] {
                if ui.button(side).clicked() {
                    self.size = format!("{side}x{side}");
                }
            }
        });
        let size = complain(ui, self.size.parse::<Size>());
        if let Some(size) = size {
            let memory = bytes(2 * Bitmap::bytes_for(size.width(), size.height(), spec.rule.planes()));
            hint(ui, format!("{} cells need about {memory}.", grouped(size.cells())));
        }
        ui.horizontal(|ui| {
            let choices = [
                ("New empty board", size.map(|size| Command::New(size, spec.topology.fixed()))),
                ("Resize, keeping cells", size.map(Command::Resize)),
            ];
            for (label, command) in choices {
                if let (true, Some(command)) = (ui.add_enabled(size.is_some(), Button::new(label)).clicked(), command) {
                    scene.settings.follow_window = false;
                    scene.ask(command);
                }
            }
        });

        section(ui, "Edges");
        edge_kinds::show(ui, scene);
        section(ui, "Window");
        ui.checkbox(&mut scene.settings.follow_window, "The board follows the window's size");
        let scale = DragValue::new(&mut scene.settings.follow_scale).range(1..=32).speed(0.1).suffix(" pixels a cell");
        ui.add_enabled(scene.settings.follow_window, scale);
        hint(ui, "A soup is then cropped to the window. Any other board asks before it drops cells.");
    }
}
