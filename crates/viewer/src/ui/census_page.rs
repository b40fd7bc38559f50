//! The page that lists every kind of object on the board, and flies the camera to each.

use std::sync::Arc;

use egui::{Button, ScrollArea, Ui};
use teralife_core::{Coord, text::grouped};
use teralife_formats::rle_of;
use teralife_sim::census::Entry;

use super::{
    Scene,
    canvas::Canvas,
    census_order::Listing,
    object_rows::{ObjectRow, ObjectRows, ROW_HEIGHT},
    widgets::{counted, hint},
};
use crate::{
    action::Action,
    editor::{BoardCensus, Command},
};

#[derive(Default)]
pub struct CensusPage {
    pub census: Option<Arc<BoardCensus>>,
    listing: Listing,
    /// The indices of the entries that are listed, in order.
    rows: Vec<usize>,
    /// The index of the chosen entry, and the index of its marked place.
    chosen: Option<(usize, usize)>,
    pictures: ObjectRows,
}

/// Says how many objects of a kind there are, and what share of all.
fn how_many(count: u64, total: u64) -> String {
    let share = match count as f64 / total as f64 {
        share if share < 1e-3 => format!("one in {}", grouped(total / count)),
        share => format!("{:.2}%", 100.0 * share),
    };
    format!("{} found ({share})", grouped(count))
}

/// Describes where an object is, so that someone else can find it.
fn provenance(census: &BoardCensus, at: Coord) -> String {
    let source = census.source.as_ref().map_or(String::new(), |source| format!(" of the soup of {source}"));
    format!("At {}, {} in generation {}{source}", at.x, at.y, census.generation)
}

impl CensusPage {
    pub fn take_up(&mut self, census: Option<Arc<BoardCensus>>) {
        let rows = census.as_ref().map_or_else(Vec::new, |census| self.listing.rows(&census.census.objects));
        let pictures = ObjectRows::under(census.as_ref().map(|census| census.rule).unwrap_or_default());
        *self = Self { census, listing: self.listing, rows, chosen: None, pictures };
    }

    fn choose(&mut self, entry: usize, place: usize, canvas: &mut Canvas) {
        let Some(census) = &self.census else { return };
        let places = &census.census.objects[entry].places;
        self.chosen = Some((entry, place % places.len()));
        canvas.fly_to_and_mark(places[place % places.len()].bounds);
    }

    /// Flies to the next object of the chosen kind. Returns false if no kind has been chosen.
    pub fn visit_next(&mut self, canvas: &mut Canvas) -> bool {
        self.chosen.inspect(|&(entry, place)| self.choose(entry, place + 1, canvas)).is_some()
    }

    /// Shows a row of the list, and returns whether it was clicked.
    fn row(&mut self, ui: &mut Ui, scene: &Scene, census: &BoardCensus, number: usize) -> bool {
        let entry = self.rows[number];
        let Entry { species, count, .. } = &census.census.objects[entry];
        let row = ObjectRow {
            number,
            apgcode: &species.apgcode,
            name: species.name,
            how_many: how_many(*count, census.census.total()),
            is_chosen: self.chosen.is_some_and(|(chosen, _)| chosen == entry),
        };
        self.pictures.show(ui, scene.settings.style.palette, row)
    }

    fn chosen_object(&mut self, ui: &mut Ui, scene: &mut Scene, census: &BoardCensus) {
        let Some((entry, place)) = self.chosen else { return hint(ui, "Click a kind to fly to one.") };
        let Entry { species, places, count } = &census.census.objects[entry];
        let at = places[place].at;
        ui.label(format!("{} of {}, at {}, {}", place + 1, grouped(*count), at.x, at.y));
        ui.horizontal(|ui| {
            scene.button(ui, Button::new("Next"), Action::NextOfKind);
            let cells = self.pictures.phases_of(&species.apgcode).first();
            let notes = [species.title().to_owned(), provenance(census, at)];
            if ui.add_enabled(cells.is_some(), Button::new("Copy RLE")).clicked() {
                scene.ask(Action::CopyText(cells.map(|cells| rle_of(cells, census.rule, &notes)).unwrap_or_default()));
            }
            if ui.button("Copy apgcode").clicked() {
                scene.ask(Action::CopyText(species.apgcode.clone()));
            }
        });
    }

    pub fn show(&mut self, ui: &mut Ui, scene: &mut Scene, canvas: &mut Canvas) {
        ui.horizontal(|ui| {
            let label = if scene.status.tools.selection.is_some() { "Count the selection" } else { "Count now" };
            scene.button(ui, Button::new(label), Command::TakeCensus);
            scene.button(ui, Button::new("Settle, then count"), Command::SettleAndCount);
        });
        let Some(census) = self.census.clone() else {
            return hint(
                ui,
                "A census names every still life, oscillator, spaceship, gun and puffer. Cells that still burn are left out.",
            );
        };
        let kinds = census.census.objects.len();
        let place = if census.is_of_selection { " in the selection" } else { "" };
        ui.label(format!("{} of {}{place}", counted(census.census.total(), "object"), counted(kinds as u64, "kind")));
        let unsettled = counted(census.census.unsettled, "cell");
        hint(ui, format!("At generation {}, with {unsettled} unsettled", grouped(census.generation.0)));
        if census.census.counts_holes {
            hint(ui, "The background is alive, so the holes in it are counted.");
        }
        if kinds == 0 {
            return;
        }
        if self.listing.show(ui) {
            self.rows = self.listing.rows(&census.census.objects);
        }
        ui.allocate_ui(egui::vec2(ui.available_width(), 46.0), |ui| {
            ui.set_min_height(46.0);
            self.chosen_object(ui, scene, &census);
        });
        ui.separator();
        if self.rows.is_empty() {
            return hint(ui, "The board has none of these.");
        }
        ScrollArea::vertical().id_salt(self.listing).auto_shrink(false).show_rows(
            ui,
            ROW_HEIGHT,
            self.rows.len(),
            |ui, rows| {
                for row in rows {
                    let entry = self.rows[row];
                    if self.row(ui, scene, &census, row) {
                        let next = self.chosen.filter(|&(chosen, _)| chosen == entry).map_or(0, |(_, place)| place + 1);
                        self.choose(entry, next, canvas);
                    }
                }
            },
        );
    }
}
