//! Random cells.

use egui::{Button, ComboBox, Grid, Slider, Ui};
use teralife_core::{CatagolueSymmetry, Size, Soup, Symmetry, text::parse_count};
use teralife_sim::{InitialState, fresh_seed};

use super::{
    Scene,
    widgets::{complain, field, hint, is_entered, section, take_over},
};
use crate::{Result, action::Action, editor::Command};

pub struct SoupPage {
    pub density: f64,
    symmetry: Symmetry,
    seed: String,
    /// The board's seed when the text in `seed` was last made from it.
    boards_seed: Option<u64>,
    patch: String,
    count: String,
}

impl SoupPage {
    pub fn new(start: &InitialState) -> Self {
        let (soup, area) = start.soup.unwrap_or((Soup::new(0.5, 0), start.spec.bounds()));
        let patch = if area == start.spec.bounds() { String::new() } else { format!("{}x{}", area.width, area.height) };
        Self {
            density: soup.density,
            symmetry: soup.symmetry,
            seed: String::new(),
            boards_seed: None,
            patch,
            count: "1000".into(),
        }
    }

    pub fn soup(&self, seed: u64) -> Soup {
        Soup::new(self.density, seed).with_symmetry(self.symmetry)
    }

    fn patch(&self) -> Result<Option<Size>> {
        Ok(Some(self.patch.trim()).filter(|text| !text.is_empty()).map(str::parse).transpose()?)
    }

    pub fn randomise(&self, seed: u64) -> Result<Command> {
        Ok(Command::Randomise(self.soup(seed), self.patch()?))
    }

    pub fn show(&mut self, ui: &mut Ui, scene: &mut Scene, takes_keyboard: bool) {
        if self.boards_seed != scene.status.board.origin.seed() {
            self.boards_seed = scene.status.board.origin.seed();
            self.seed = self.boards_seed.map_or(String::new(), |seed| seed.to_string());
        }
        let mut is_seed_entered = false;
        Grid::new("soup").show(ui, |ui| {
            let label = ui.label("Density");
            ui.spacing_mut().slider_width = 150.0;
            ui.add(Slider::new(&mut self.density, 0.0..=1.0).max_decimals(4)).labelled_by(label.id);
            ui.end_row();
            let seed = field(ui, "Seed", &mut self.seed, "this is no soup");
            is_seed_entered = is_entered(&seed);
            if takes_keyboard {
                take_over(&seed, &self.seed);
            }
            field(ui, "Patch", &mut self.patch, "the whole board");
            ui.label("Symmetry");
            ComboBox::from_id_salt("symmetry").width(150.0).selected_text(self.symmetry.name()).show_ui(ui, |ui| {
                Symmetry::ALL
                    .into_iter()
                    .chain(CatagolueSymmetry::all().map(Symmetry::Catagolue))
                    .for_each(|symmetry| drop(ui.selectable_value(&mut self.symmetry, symmetry, symmetry.name())));
            });
        });
        let seed = if self.seed.trim().is_empty() { None } else { complain(ui, parse_count(&self.seed)) };
        let patch = complain(ui, self.patch());
        ui.horizontal(|ui| {
            scene.button(ui, Button::new("New soup"), Action::NewSoup);
            let is_clicked = ui.add_enabled(seed.and(patch).is_some(), Button::new("Use this seed")).clicked();
            if let Some((seed, patch)) = seed.zip(patch).filter(|_| is_clicked || is_seed_entered) {
                scene.ask(Command::Randomise(self.soup(seed), patch));
            }
            scene.button(ui, Button::new("Copy the seed"), Action::Do(Command::CopySeed));
        });
        hint(ui, "A patch is a smaller soup in the middle, such as 64x64. The same seed always gives the same soup.");

        section(ui, "Single cells");
        Grid::new("cells").show(ui, |ui| field(ui, "How many", &mut self.count, ""));
        let count = complain(ui, parse_count(&self.count));
        ui.horizontal(|ui| {
            for (label, clear_first) in [("Add", false), ("Clear and add", true)] {
                if let (true, Some(count)) = (ui.add_enabled(count.is_some(), Button::new(label)).clicked(), count) {
                    scene.ask(Command::AddCells { count, seed: fresh_seed(), clear_first });
                }
            }
            scene.button(ui, Button::new("Clear"), Command::Clear);
        });
    }
}
