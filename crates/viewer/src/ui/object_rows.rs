//! A list's row for one kind of object: its moving picture, its name and its count.

use std::{collections::HashMap, time::Duration};

use egui::{Label, RichText, Sense, Ui, UiBuilder};
use teralife_core::{Bitmap, Rule};
use teralife_gpu::render::Palette;
use teralife_sim::apgcode::phases;

use super::images;

pub const ROW_HEIGHT: f32 = 52.0;
const PHASE: Duration = Duration::from_millis(160);
/// Rows take turns with this many textures, which is more than a window shows at once.
const TEXTURES: usize = 128;

pub struct ObjectRow<'a> {
    /// The row's place in its list.
    pub number: usize,
    pub apgcode: &'a str,
    pub name: Option<&'a str>,
    pub how_many: String,
    pub is_chosen: bool,
}

/// The rows of one list, whose objects are all under one rule.
#[derive(Default)]
pub struct ObjectRows {
    rule: Rule,
    /// Each code's phases, made when it comes into view. An object too large for an apgcode has none.
    phases: HashMap<String, Vec<Bitmap>>,
}

impl ObjectRows {
    pub fn under(rule: Rule) -> Self {
        Self { rule, phases: HashMap::new() }
    }

    pub fn phases_of(&mut self, code: &str) -> &[Bitmap] {
        self.phases.entry(code.into()).or_insert_with(|| phases(code, self.rule).unwrap_or_default())
    }

    fn picture(&mut self, ui: &mut Ui, palette: Palette, row: &ObjectRow) {
        let rule = self.rule;
        let phases = self.phases_of(row.apgcode);
        let phase = (ui.input(|input| input.time) / PHASE.as_secs_f64()) as usize % phases.len().max(1);
        if phases.len() > 1 {
            ui.ctx().request_repaint_after(PHASE);
        }
        let key = (row.apgcode.to_owned(), rule, phase, palette);
        let texture = phases.get(phase).map(|cells| {
            let image = || images::of(cells, 128, &palette, &rule);
            images::cached(ui.ctx(), &format!("species {}", row.number % TEXTURES), key, image)
        });
        images::thumbnail(ui, ROW_HEIGHT, texture.as_ref(), &palette);
    }

    /// Shows a row, and returns whether it was clicked.
    pub fn show(&mut self, ui: &mut Ui, palette: Palette, row: ObjectRow) -> bool {
        let title = row.name.unwrap_or(row.apgcode);
        let background = ui.painter().add(egui::Shape::Noop);
        let contents = ui.scope_builder(UiBuilder::new(), |ui| {
            ui.set_width(ui.available_width());
            ui.horizontal(|ui| {
                self.picture(ui, palette, &row);
                ui.vertical(|ui| {
                    ui.spacing_mut().item_spacing.y = 1.0;
                    ui.add(Label::new(RichText::new(title).strong()).truncate());
                    ui.add(Label::new(&row.how_many).truncate());
                    ui.add(Label::new(RichText::new(row.name.map_or("", |_| row.apgcode)).monospace()).truncate());
                });
            });
        });
        let rect = contents.response.rect;
        let whole = ui.interact(rect, ui.scope_id().with(row.apgcode), Sense::CLICK);
        whole.widget_info(|| egui::WidgetInfo::labeled(egui::Role::Button, true, format!("Find {title}")));
        if row.is_chosen || whole.hovered() {
            let fill = ui.visuals().selection.bg_fill.gamma_multiply(if row.is_chosen { 0.6 } else { 0.25 });
            ui.painter().set(background, egui::Shape::rect_filled(rect, 4.0, fill));
        }
        whole
            .on_hover_text(RichText::new(row.apgcode).monospace())
            .on_hover_cursor(egui::CursorIcon::PointingHand)
            .clicked()
    }
}
