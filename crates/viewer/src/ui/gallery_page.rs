//! The gallery of rules.

use std::{mem::discriminant, time::Duration};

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
    gallery::{Candidates, Gallery, Preview, Query, Wanted},
};

const MOST_RANGE: u32 = 20;
/// The least side of a tile, in points.
const TILE: f32 = 132.0;
const STEP: Duration = Duration::from_millis(50);

#[derive(Default)]
pub struct GalleryPage {
    gallery: Option<Gallery>,
    candidates: Candidates,
    wanted: Wanted,
    /// The rules that Previous goes back to, each with the candidates that were on show then.
    trail: Vec<(Rule, Candidates)>,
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
        .on_hover_text(format!("{rule}: {}", preview.remark));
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
                && let Some((rule, candidates)) = self.trail.pop()
            {
                self.candidates = candidates;
                scene.ask(Command::SetRule(rule, None));
            }
            let choices = [
                (Candidates::Neighbours, "Neighbours", "The rules one small step away"),
                (Candidates::Letters, "Letters", "The rules that differ by one of Hensel's letters"),
                (Candidates::Random(fresh_seed()), "Random", "Click again for others"),
            ];
            for (candidates, label, tip) in choices {
                let is_chosen = discriminant(&candidates) == discriminant(&self.candidates);
                if ui.add(Button::new(label).selected(is_chosen)).on_hover_text(tip).clicked() {
                    self.candidates = candidates;
                }
            }
        });
        let name = |wanted| match wanted {
            Wanted::Any => "any".into(),
            Wanted::Outcome(outcome) => outcome.to_string(),
            Wanted::Spaceships => "settles, with spaceships".into(),
        };
        ui.horizontal(|ui| {
            let label = ui.label("Outcome");
            let choices = ComboBox::from_id_salt("outcome").selected_text(name(self.wanted)).show_ui(ui, |ui| {
                for wanted in [Wanted::Any, Wanted::Spaceships].into_iter().chain(Outcome::ALL.map(Wanted::Outcome)) {
                    ui.selectable_value(&mut self.wanted, wanted, name(wanted));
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
        if gallery.is_searching() {
            hint(ui, "Searching each rule's soups…");
        } else if query.wanted == Wanted::Spaceships && query.centre.is_range_rule() {
            hint(ui, "Only rules of range 1 are searched for spaceships.");
        } else if gallery.previews.is_empty() && query.candidates == Candidates::Letters && query.wanted == Wanted::Any
        {
            hint(ui, "Only rules on the Moore neighbourhood have letters.");
        } else if gallery.previews.is_empty() {
            hint(ui, "None of these rules has that outcome.");
        }
        if gallery.is_searching() || !gallery.previews.is_empty() {
            ui.ctx().request_repaint_after(STEP);
        }
        ui.spacing_mut().item_spacing = Vec2::new(8.0, 3.0);
        let across = ((ui.available_width() / TILE) as usize).max(1);
        for (row, previews) in gallery.previews.chunks(across).enumerate() {
            ui.columns(across, |columns| {
                for (column, (ui, shown)) in columns.iter_mut().zip(previews).enumerate() {
                    if preview(ui, scene, across * row + column, shown, ui.available_width()) {
                        self.trail.push((scene.status.board.spec.rule, self.candidates));
                        if matches!(self.candidates, Candidates::Random(_)) {
                            self.candidates = Candidates::Neighbours;
                        }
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
        if !matches!(self.candidates, Candidates::Random(_)) && centre != rule {
            hint(ui, "Tables and ranges over 20 have no neighbours to show, so these are Life's.");
        }
        // An empty board is asked for as a soup of density 0, in which every rule looks alike.
        let density = if soup.density > 0.0 { soup.density } else { 0.5 };
        let query = Query { centre, candidates: self.candidates, wanted: self.wanted, soup: Soup::new(density, 1) };
        let shown = self.previews(ui, scene, query);
        complain(ui, shown);
    }
}
