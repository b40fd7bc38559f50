//! How the board looks.

use egui::{Button, Grid, Slider, Ui};
use teralife_gpu::render::{Colouring, Style, Theme};

use super::{
    Scene,
    widgets::{hint, section},
};

pub fn show(ui: &mut Ui, scene: &mut Scene) {
    let style = &mut scene.settings.style;
    ui.strong("Theme");
    ui.horizontal_wrapped(|ui| {
        for theme in Theme::ALL {
            if ui.add(Button::new(theme.name()).selected(style.palette == theme.palette())).clicked() {
                style.palette = theme.palette();
            }
        }
    });

    section(ui, "Colours");
    let palette = &mut style.palette;
    let rows = [
        [("Alive", &mut palette.alive), ("Dead", &mut palette.dead)],
        [("Lines", &mut palette.lines), ("Outside", &mut palette.outside)],
        [("Dying", &mut palette.dying), ("Fading", &mut palette.faded)],
    ];
    Grid::new("colours").show(ui, |ui| {
        for row in rows.into_iter().map(Vec::from).chain([vec![("Newborn", &mut palette.born)]]) {
            for (name, colour) in row {
                ui.color_edit_button_srgb(colour).labelled_by(ui.label(name).id);
            }
            ui.end_row();
        }
    });

    section(ui, "From far away");
    ui.radio_value(&mut style.colouring, Colouring::Activity, "Activity: what is still burning");
    ui.radio_value(&mut style.colouring, Colouring::StretchedDensity, "Density: how many are alive");

    section(ui, "Cells");
    ui.checkbox(&mut style.grid_lines, "Grid lines");
    ui.add_enabled(style.grid_lines, Slider::new(&mut style.line_width, 0.5..=8.0).step_by(0.5).text("pixels thick"));
    ui.add_enabled(style.grid_lines, egui::Checkbox::new(&mut style.bold_lines, "Every tenth line is bolder"));
    ui.checkbox(&mut style.round_cells, "Round cells");
    ui.checkbox(&mut style.hexagons, "Hexagons for hexagonal rules");
    ui.checkbox(&mut style.trails, "Trails");
    hint(ui, "Trails colour recent births and deaths while single cells can be seen.");
    ui.add_space(8.0);
    if ui.add_enabled(*style != Style::default(), Button::new("Restore the defaults")).clicked() {
        *style = Style::default();
    }
}
