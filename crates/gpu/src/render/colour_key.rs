//! What a picture's colours mean, for the window's legend and for a caption.

use teralife_core::Rule;

use super::{Camera, Colour, Colouring, Style};

pub struct ColourKey {
    /// The key's colours from left to right, evenly spaced.
    colours: Vec<Colour>,
    /// Whether the colours blend into each other. The colours of separate states do not.
    is_gradient: bool,
    /// The labels for the key's left end, middle and right end.
    pub words: [String; 3],
}

/// The colour that is `share` of the way from `from` to `to`.
pub fn blend(from: Colour, to: Colour, share: f32) -> Colour {
    [0, 1, 2].map(|channel| (f32::from(from[channel]) * (1.0 - share) + f32::from(to[channel]) * share).round() as u8)
}

impl ColourKey {
    pub fn new(style: &Style, camera: &Camera, rule: &Rule, knows_activity: bool) -> Self {
        let palette = &style.palette;
        let gradient = |colours, words: [&str; 3]| Self { colours, is_gradient: true, words: words.map(String::from) };
        let is_remote = style.remoteness(camera) >= 0.5;
        if is_remote && style.colouring == Colouring::Activity && knows_activity {
            let [ash, ember, flame, blaze] = palette.of_activity();
            let colours = vec![blend(palette.dead, ash, 0.3), blend(palette.dead, ash, 0.6), ember, flame, blaze];
            return gradient(colours, ["still", "cooling", "burning"]);
        }
        if is_remote || camera.level() > 0 {
            return gradient(vec![palette.dead, palette.alive], ["sparse", "", "dense"]);
        }
        let last = rule.states() - 1;
        Self {
            colours: (0..=last).map(|state| palette.of_state(state as u8, rule)).collect(),
            is_gradient: false,
            words: ["dead".into(), String::new(), if last == 1 { "alive".into() } else { format!("state {last}") }],
        }
    }

    /// The key's colour at `along`, which runs from 0 at the left to 1 at the right.
    pub fn colour_at(&self, along: f32) -> Colour {
        let last = self.colours.len() - 1;
        let colour = |index: usize| self.colours[index.min(last)];
        if !self.is_gradient {
            return colour((along * self.colours.len() as f32) as usize);
        }
        let place = along * last as f32;
        blend(colour(place as usize), colour(place as usize + 1), place.fract())
    }
}
