//! The strip under a picture that gives its generation, its population and its colour key.

use image::{GenericImage, Rgba, RgbaImage};
use noto_sans_mono_bitmap::{FontWeight, RasterHeight, get_raster, get_raster_width};
use teralife_core::{Generation, Size, text::brief};
use teralife_gpu::render::{Colour, ColourKey, Palette, blend};

/// The characters of room for each part of a caption. The numbers of a film grow, and its caption must not.
const FIGURE_COLUMNS: u32 = 27;
const KEY_COLUMNS: u32 = 26;
/// The characters that the key's colours take.
const BAR_COLUMNS: u32 = 10;

pub struct Caption {
    /// The size of the whole image, caption included.
    size: Size,
    font: RasterHeight,
    palette: Palette,
}

fn opaque([red, green, blue]: Colour) -> Rgba<u8> {
    Rgba([red, green, blue, 255])
}

impl Caption {
    /// The least width and height of an image that has room for a caption.
    pub const LEAST_SIDE: u32 = 200;

    /// Makes a caption for an image of this size, unless the image is too small.
    pub fn new(size: Size, palette: Palette) -> Option<Self> {
        let font = match size.width().min(2 * size.height()) {
            ..1000 => RasterHeight::Size16,
            1000..1800 => RasterHeight::Size24,
            _ => RasterHeight::Size32,
        };
        (size.width().min(size.height()) >= Self::LEAST_SIDE).then_some(Self { size, font, palette })
    }

    fn column_width(&self) -> u32 {
        get_raster_width(FontWeight::Regular, self.font) as u32
    }

    fn line_height(&self) -> u32 {
        self.font.val() as u32
    }

    /// The column and the line of the generation, the population and the key.
    fn places(&self) -> [(u32, u32); 3] {
        let columns = self.size.width() / self.column_width() - 1;
        match columns {
            _ if columns > 2 * FIGURE_COLUMNS + KEY_COLUMNS => {
                [(1, 0), (FIGURE_COLUMNS, 0), (columns - KEY_COLUMNS, 0)]
            }
            _ if columns >= 2 * FIGURE_COLUMNS => [(1, 0), (FIGURE_COLUMNS, 0), (1, 1)],
            _ => [(1, 0), (1, 1), (1, 2)],
        }
    }

    /// Gives the rows of pixels that the caption leaves to the board.
    pub fn board_height(&self) -> u32 {
        let lines = self.places()[2].1 + 1;
        self.size.height() - lines * self.line_height() - self.line_height() / 2
    }

    fn corner(&self, (column, line): (u32, u32)) -> (u32, u32) {
        (column * self.column_width(), self.board_height() + self.line_height() / 4 + line * self.line_height())
    }

    fn ink(&self) -> Colour {
        if self.palette.is_light() { [0x20; 3] } else { [0xe0; 3] }
    }

    fn write(&self, image: &mut RgbaImage, place: (u32, u32), text: &str) {
        for (column, letter) in (place.0..).zip(text.chars()) {
            let Some(glyph) = get_raster(letter, FontWeight::Regular, self.font) else { continue };
            let (left, top) = self.corner((column, place.1));
            for (y, row) in (top..).zip(glyph.rows()) {
                for (x, &cover) in (left..image.width()).zip(row) {
                    image.put_pixel(x, y, opaque(blend(self.palette.outside, self.ink(), f32::from(cover) / 255.0)));
                }
            }
        }
    }

    fn draw_key(&self, image: &mut RgbaImage, (column, line): (u32, u32), key: &ColourKey) {
        let [first, _, last] = &key.words;
        let bar_column = column + first.len() as u32 + 1;
        self.write(image, (column, line), first);
        self.write(image, (bar_column + BAR_COLUMNS + 1, line), last);
        let (left, top) = self.corner((bar_column, line));
        let width = BAR_COLUMNS * self.column_width();
        for x in 0..width {
            for y in self.line_height() / 5..self.line_height() * 4 / 5 {
                image.put_pixel(left + x, top + y, opaque(key.colour_at(x as f32 / width as f32)));
            }
        }
    }

    /// Makes the whole image, by putting the caption under the picture of the board.
    pub fn under(&self, board: &RgbaImage, generation: Generation, population: u128, key: &ColourKey) -> RgbaImage {
        let mut image = RgbaImage::from_pixel(self.size.width(), self.size.height(), opaque(self.palette.outside));
        // The copy fails only if the board's picture is larger than the image.
        let _ = image.copy_from(board, 0, 0);
        let [generation_place, population_place, key_place] = self.places();
        self.write(&mut image, generation_place, &format!("Generation {}", brief(generation.0)));
        self.write(&mut image, population_place, &format!("Population {}", brief(population)));
        self.draw_key(&mut image, key_place, key);
        image
    }
}
