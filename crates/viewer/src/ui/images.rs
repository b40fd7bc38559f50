//! Small pictures of cells, as egui textures.

use std::sync::Arc;

use egui::{Color32, ColorImage, Context, Id, Rect, Response, Sense, TextureHandle, TextureOptions, Ui, Vec2, pos2};
use teralife_core::{Bitmap, Rule};
use teralife_gpu::render::Palette;

use super::look::colour;

/// A bitmap that is compared by its address.
#[derive(Clone)]
pub struct Same(pub Arc<Bitmap>);

impl PartialEq for Same {
    fn eq(&self, other: &Self) -> bool {
        Arc::ptr_eq(&self.0, &other.0)
    }
}

/// Draws cells at a pixel each, or several to a pixel if a side is over `most`. Dead cells are transparent.
pub fn of(cells: &Bitmap, most: u32, palette: &Palette, rule: &Rule) -> ColorImage {
    let [across, down] = [cells.width(), cells.height()].map(|side| side.div_ceil(most));
    let size = [cells.width().div_ceil(across), cells.height().div_ceil(down)].map(|side| side as usize);
    let mut pixels = vec![Color32::TRANSPARENT; size[0] * size[1]];
    for row in 0..cells.height() {
        let line = &mut pixels[(row / down) as usize * size[0]..];
        for run in cells.runs(row).filter(|run| run.state != 0) {
            let columns = (run.column / across) as usize..=((run.column + run.length - 1) / across) as usize;
            line[columns].fill(colour(palette.of_state(run.state, rule)));
        }
    }
    ColorImage::new(size, pixels)
}

/// Gives the texture of this name, made anew if `key` has changed. The context keeps it, so it goes with the device.
pub fn cached<K>(context: &Context, name: &str, key: K, make: impl FnOnce() -> ColorImage) -> TextureHandle
where
    K: Clone + PartialEq + Send + Sync + 'static,
{
    let id = Id::unique(("image", name));
    let texture = match context.data(|data| data.get_temp::<(K, TextureHandle)>(id)) {
        Some((old, texture)) if old == key => return texture,
        Some((_, mut texture)) => {
            texture.set(make(), TextureOptions::NEAREST);
            texture
        }
        None => context.load_texture(name, make(), TextureOptions::NEAREST),
    };
    context.data_mut(|data| data.insert_temp(id, (key, texture.clone())));
    texture
}

/// Shows a texture in the middle of a square of the board's colour.
pub fn thumbnail(ui: &mut Ui, side: f32, texture: Option<&TextureHandle>, palette: &Palette) -> Response {
    let (rect, response) = ui.allocate_exact_size(Vec2::splat(side), Sense::CLICK);
    ui.painter().rect_filled(rect, 4.0, colour(palette.dead));
    let Some(texture) = texture else { return response };
    let fitting = (side - 8.0) * ui.pixels_per_point() / texture.resolution_vec2().max_elem();
    // A whole number of pixels a cell keeps all the cells one size.
    let scale = if fitting < 1.0 { fitting } else { fitting.floor().min(side / 6.0 * ui.pixels_per_point()).floor() };
    let size = texture.resolution_vec2() * scale / ui.pixels_per_point();
    let place = Rect::from_min_size((rect.center() - size / 2.0).round(), size);
    ui.painter().image(texture.id(), place, Rect::from_min_size(pos2(0.0, 0.0), Vec2::splat(1.0)), Color32::WHITE);
    response
}
