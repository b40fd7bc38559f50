//! The gallery of rules.

use std::time::Duration;

use egui::{Button, ComboBox, Image, Label, RichText, Sense, Ui, Vec2};
use teralife_core::{Rule, Soup};
use teralife_sim::{fresh_seed, survey::Outcome};

use super::{
    Scene, images,
    look::colour,
    soup_page::SoupPage,
    widgets::{complain, hint},
};
use crate::{
    Result,
    editor::Command,
    gallery::{Gallery, Preview, Query},
};

const MOST_RANGE: u32 = 20;
/// The least side of a tile, in points.
const TILE: f32 = 132.0;
const STEP: Duration = Duration::from_millis(50);

#[derive(Default)]
pub struct GalleryPage {
    gallery: Option<Gallery>,
    random: Option<u64>,
    outcome: Option<Outcome>,
    /// The rules that Previous goes back to, each with the seed of the random rules that were on show then.
    trail: Vec<(Rule, Option<u64>)>,
    stepped_at: f64,
}

fn preview(ui: &mut Ui, scene: &Scene, index: usize, preview: &Preview, side: f32) -> bool {
    let rule = preview.simulation.spec().rule;
    let palette = scene.settings.style.palette;
    let image = || images::of(&preview.cells, 256, &palette, &rule);
    let texture =
        images::cached(ui.ctx(), &format!("preview {index}"), (rule, preview.simulation.generation(), palette), image);
    let picture = Image::new((texture.id(), Vec2::splat(side)))
        .bg_fill(colour(palette.dead))
        .sense(Sense::CLICK)
        .alt_text(format!("Adopt {rule}"));
    let picture = ui
        .add(picture)
        .on_hover_cursor(egui::CursorIcon::PointingHand)
        .on_hover_text(format!("{rule}: {}", preview.outcome));
    if picture.hovered() {
        ui.painter().rect_stroke(picture.rect, 0.0, ui.visuals().selection.stroke, egui::StrokeKind::Inside);
    }
    ui.add(Label::new(RichText::new(rule.to_string()).size(11.0)).truncate());
    picture.clicked()
}

impl GalleryPage {
    fn controls(&mut self, ui: &mut Ui, scene: &mut Scene) {
        ui.horizontal(|ui| {
            let previous = ui.add_enabled(!self.trail.is_empty(), Button::new("Previous"));
            if previous.on_hover_text("Back to the rule before").clicked()
                && let Some((rule, random)) = self.trail.pop()
            {
                self.random = random;
                scene.ask(Command::SetRule(rule, None));
            }
            let neighbours = ui.add(Button::new("Neighbours").selected(self.random.is_none()));
            if neighbours.on_hover_text("The rules one digit or letter away").clicked() {
                self.random = None;
            }
            let random = ui.add(Button::new("Random").selected(self.random.is_some()));
            if random.on_hover_text("Click again for others").clicked() {
                self.random = Some(fresh_seed());
            }
        });
        let name = |outcome: Option<Outcome>| outcome.map_or("any".into(), |outcome| outcome.to_string());
        ui.horizontal(|ui| {
            let label = ui.label("Outcome");
            let choices = ComboBox::from_id_salt("outcome").selected_text(name(self.outcome)).show_ui(ui, |ui| {
                for outcome in [None].into_iter().chain(Outcome::ALL.map(Some)) {
                    ui.selectable_value(&mut self.outcome, outcome, name(outcome));
                }
            });
            choices.response.labelled_by(label.id);
        });
    }

    fn previews(&mut self, ui: &mut Ui, scene: &mut Scene, query: Query) -> Result<()> {
        let gallery =
            self.gallery.take().filter(|gallery| gallery.query == query).map_or_else(|| Gallery::new(query), Ok)?;
        let gallery = self.gallery.insert(gallery);
        let now = ui.input(|input| input.time);
        if now - self.stepped_at > STEP.as_secs_f64() / 2.0 {
            self.stepped_at = now;
            gallery.step()?;
        }
        if gallery.previews.is_empty() {
            hint(ui, "None of these rules has that outcome.");
        } else {
            ui.ctx().request_repaint_after(STEP);
        }
        ui.spacing_mut().item_spacing = Vec2::new(8.0, 3.0);
        let across = ((ui.available_width() / TILE) as usize).max(1);
        for (row, previews) in gallery.previews.chunks(across).enumerate() {
            ui.columns(across, |columns| {
                for (column, (ui, shown)) in columns.iter_mut().zip(previews).enumerate() {
                    if preview(ui, scene, across * row + column, shown, ui.available_width()) {
                        self.trail.push((scene.status.board.spec.rule, self.random.take()));
                        scene.ask(Command::SetRule(shown.simulation.spec().rule, None));
                    }
                }
            });
        }
        Ok(())
    }

    pub fn show(&mut self, ui: &mut Ui, scene: &mut Scene, soup: &SoupPage) {
        self.controls(ui, scene);
        let rule = scene.status.board.spec.rule;
        let has_neighbours = rule.ages() || rule.marks().is_some();
        let centre = if has_neighbours && rule.range() <= MOST_RANGE { rule } else { Rule::default() };
        if self.random.is_none() && centre != rule {
            hint(ui, "Tables and ranges over 20 have no neighbours to show, so these are Life's.");
        }
        // An empty board is asked for as a soup of density 0, in which every rule looks alike.
        let density = if soup.density > 0.0 { soup.density } else { 0.5 };
        let query = Query { centre, random: self.random, outcome: self.outcome, soup: Soup::new(density, 1) };
        let shown = self.previews(ui, scene, query);
        complain(ui, shown);
    }
}
