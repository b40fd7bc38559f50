//! The selection, the paste and the pen. They are no part of the board, so they are neither saved nor undone.

use teralife_core::{Bounds, Rule};

use super::{Floating, Lifted, PasteMode, pen::Pen};

#[derive(Clone)]
pub struct Tools {
    pub selection: Option<Bounds>,
    pub floating: Option<Floating>,
    pub paste_mode: PasteMode,
    /// The side of the square that the pen draws.
    pub brush: u32,
    /// The state to draw with, which the present rule may lack.
    pub(super) chosen_state: u8,
    pub(super) lifted: Option<Lifted>,
    /// The stroke that is being drawn.
    pub(super) pen: Option<Pen>,
}

impl Default for Tools {
    fn default() -> Self {
        let paste_mode = PasteMode::default();
        Self { selection: None, floating: None, paste_mode, brush: 1, chosen_state: 1, lifted: None, pen: None }
    }
}

impl Tools {
    pub fn drawing_state(&self, rule: &Rule) -> u8 {
        u16::from(self.chosen_state).min(rule.states() - 1) as u8
    }
}
