//! Dresses the panels to match the board's colours.

use egui::{Color32, Id, Style, Theme, Ui, vec2};
use teralife_gpu::render::{Colour, Palette};

pub fn colour([red, green, blue]: Colour) -> Color32 {
    Color32::from_rgb(red, green, blue)
}

fn style(light: bool) -> Style {
    let mut style = if light { Theme::Light } else { Theme::Dark }.default_style();
    style.spacing.button_padding = vec2(7.0, 3.0);
    style.spacing.item_spacing = vec2(6.0, 5.0);
    style.spacing.interact_size.y = 22.0;
    style.spacing.scroll = egui::style::ScrollStyle::solid();
    style.interaction.selectable_labels = false;
    let visuals = &mut style.visuals;
    visuals.slider_trailing_fill = true;
    visuals.weak_text_alpha = 0.72;
    if light {
        visuals.widgets.noninteractive.fg_stroke.color = Color32::from_gray(30);
        visuals.widgets.inactive.fg_stroke.color = Color32::from_gray(20);
    } else {
        visuals.panel_fill = colour([0x14, 0x18, 0x20]);
        visuals.window_fill = colour([0x1a, 0x1f, 0x29]);
        visuals.widgets.noninteractive.fg_stroke.color = Color32::from_gray(205);
        visuals.widgets.inactive.fg_stroke.color = Color32::from_gray(225);
        let fill = colour([0x2a, 0x31, 0x3f]);
        visuals.widgets.inactive.bg_fill = fill;
        visuals.widgets.inactive.weak_bg_fill = fill;
        visuals.error_fg_color = colour([0xff, 0x85, 0x7a]);
    }
    style
}

pub fn follow(ui: &mut Ui, palette: &Palette) {
    let light = palette.is_light();
    if ui.ctx().data(|data| data.get_temp(Id::unique("light"))) != Some(light) {
        let context = ui.ctx();
        let theme = if light { Theme::Light } else { Theme::Dark };
        context.data_mut(|data| data.insert_temp(Id::unique("light"), light));
        context.set_theme(theme);
        context.set_style_of(theme, style(light));
        ui.set_style(style(light));
    }
}
