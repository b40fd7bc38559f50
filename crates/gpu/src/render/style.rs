//! How cells look.

use serde::{Deserialize, Serialize};
use teralife_core::Rule;

use super::{Camera, blend};

/// Red, green and blue, gamma-encoded.
pub type Colour = [u8; 3];

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Palette {
    pub dead: Colour,
    pub alive: Colour,
    /// The colour of the first dying state. Later dying states shade towards `faded`.
    pub dying: Colour,
    /// The colour of the last dying state, and of the trail that a death leaves.
    pub faded: Colour,
    /// The colour of the trail that a birth leaves.
    pub born: Colour,
    pub lines: Colour,
    pub outside: Colour,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Theme {
    Dark,
    Light,
    /// Blue and orange, which differ in lightness too.
    ColourBlind,
    /// Hot pink on black.
    Pink,
}

fn from_hex(hex: u32) -> Colour {
    [16, 8, 0].map(|shift| (hex >> shift) as u8)
}

impl Theme {
    pub const ALL: [Self; 4] = [Self::Dark, Self::Light, Self::ColourBlind, Self::Pink];

    pub fn name(self) -> &'static str {
        ["Dark", "Light", "Colour-blind safe", "Hot pink"][self as usize]
    }

    pub fn palette(self) -> Palette {
        let colours: [u32; 7] = match self {
            Self::Dark => [0x0b0f17, 0x8ff0d4, 0x3f8cff, 0x3a2a6b, 0xfff7c2, 0x273042, 0x1b1f27],
            Self::Light => [0xffffff, 0x16202e, 0xd9480f, 0xffd9b0, 0x0a7d4b, 0xd3d8e0, 0xdfe3e8],
            Self::ColourBlind => [0x000000, 0xffb000, 0x56b4e9, 0x0b3d66, 0xffffff, 0x333333, 0x1c1c1c],
            Self::Pink => [0x000000, 0xff69b4, 0x9d4edd, 0x3c1361, 0xffe3f1, 0x33182a, 0x1a1a1a],
        };
        let [dead, alive, dying, faded, born, lines, outside] = colours.map(from_hex);
        Palette { dead, alive, dying, faded, born, lines, outside }
    }
}

impl Palette {
    /// A state's colour under a rule.
    pub fn of_state(&self, state: u8, rule: &Rule) -> Colour {
        if state == 0 || rule.ages() {
            return self.of_age(state, rule.states());
        }
        // Hues a golden angle apart stay distinct for any number of states.
        let hue = |third: f32| (160.0 + 95.0 * (f32::from(state) * 2.399_963 + third * 2.094_395).cos()) as u8;
        let colour = rule.colour_of(state).unwrap_or(if state == 1 { self.alive } else { [0.0, 1.0, 2.0].map(hue) });
        // Rules choose their colours for a dark board, so a colour that would vanish on a light board is darkened.
        let is_lost = colour.iter().zip(self.dead).all(|(level, dead)| level.abs_diff(dead) < 48);
        if is_lost && self.is_light() { colour.map(|level| level / 3) } else { colour }
    }

    /// A state's colour under a rule whose cells age. It must match the colour in `shaders/draw/grid.wgsl`.
    fn of_age(&self, state: u8, states: u16) -> Colour {
        let along = (f32::from(state) - 2.0) / (f32::from(states) - 3.0).max(1.0);
        match state {
            0 => self.dead,
            1 => self.alive,
            _ => blend(self.dying, self.faded, along),
        }
    }

    /// The colours of activity: still ash, then three from cooling to burning, which lightness alone tells apart.
    pub fn of_activity(&self) -> [Colour; 4] {
        if self.is_light() {
            [0x5b7fa8, 0xf6b04a, 0xe0451b, 0x5e0a24].map(from_hex)
        } else {
            [self.dying, from_hex(0xb8322a), from_hex(0xff8a1e), from_hex(0xfff2b8)]
        }
    }

    pub fn is_light(&self) -> bool {
        self.dead.iter().map(|&level| u32::from(level)).sum::<u32>() > 384
    }
}

/// What a pixel shows when several cells are under it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Colouring {
    /// The share of cells that are alive.
    Density,
    /// Dim where cells are at rest, and hot where they are changing.
    Activity,
    /// Density, with its contrast stretched to what is in view.
    StretchedDensity,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Style {
    pub palette: Palette,
    pub colouring: Colouring,
    pub grid_lines: bool,
    /// Whether every tenth grid line is bolder.
    pub bold_lines: bool,
    /// The width of a grid line in pixels.
    pub line_width: f32,
    pub round_cells: bool,
    /// Whether boards with a hexagonal rule are drawn as hexagons.
    pub hexagons: bool,
    pub trails: bool,
}

impl Default for Style {
    fn default() -> Self {
        Self {
            palette: Theme::Dark.palette(),
            colouring: Colouring::Activity,
            grid_lines: true,
            bold_lines: true,
            line_width: 1.0,
            round_cells: false,
            hexagons: true,
            trails: false,
        }
    }
}

impl Style {
    /// How far `colouring` has replaced the cells' own colours: 0 at a pixel a cell, rising to 1 at half a pixel.
    pub fn remoteness(&self, camera: &Camera) -> f32 {
        let along = (-camera.scale.log2() as f32).clamp(0.0, 1.0);
        if self.colouring == Colouring::Density { 0.0 } else { along * along * (3.0 - 2.0 * along) }
    }

    pub fn draws_hexagons(&self, rule: &Rule) -> bool {
        self.hexagons && rule.is_hexagonal()
    }
}
