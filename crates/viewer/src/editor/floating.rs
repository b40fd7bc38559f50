//! The paste that floats under the pointer until it is placed.

use std::sync::Arc;

use teralife_core::{Bitmap, Blend, Bounds, Coord, Progress, Rule, text::printable};
use teralife_formats::Pattern;
use teralife_sim::Edit;

use super::{Editor, PasteMode, advance::next_generation};
use crate::{Error, Result};

/// The most cells in the box of a paste, or of a selection that is lifted.
pub(super) const MOST_LIFTED: u64 = 1 << 30;

#[derive(Clone)]
pub struct Floating {
    pub cells: Arc<Bitmap>,
    /// The offset from the pointer to the paste's middle.
    pub offset: Coord,
    /// The rule that the paste's text names.
    pub rule: Option<Rule>,
}

impl Floating {
    /// Gives the paste's cells as a board of `rule` takes them. If the rule lacks the trails, cells are alive or dead.
    pub fn cells_under(&self, rule: &Rule) -> Bitmap {
        let loses_trails = self.rule.is_some_and(|own| own.leaves_trails() && own.states() > rule.states());
        let cells = if loses_trails { &self.cells.lowest_plane() } else { &*self.cells };
        cells.fitted_to(rule.states())
    }

    pub fn bounds(&self, pointer: Coord) -> Bounds {
        Bounds::centred(self.cells.width().into(), self.cells.height().into()).shifted(self.offset).shifted(pointer)
    }
}

impl Editor {
    pub(super) fn float(&mut self, pattern: &Pattern) -> Result<()> {
        let bounds = pattern.bounds.ok_or(Error::NothingToPaste)?;
        let reach = self.spec().reach();
        if bounds.width > reach.width || bounds.height > reach.height {
            return Err(Error::PasteLargerThanBoard { paste: bounds, board: self.spec().size() });
        }
        if bounds.cells() > MOST_LIFTED {
            return Err(Error::PasteTooLarge { most: MOST_LIFTED });
        }
        let named = pattern.header.rule.as_deref();
        let mut rule = None;
        if let Some(text) = named.or(pattern.header.mentioned_rule.as_deref()) {
            let mut search = pattern.rule_search(text, &self.document.rule_folders)?;
            search.own = search.own.or(Some(self.spec().rule));
            rule = search.split_suffix(text).0.ok();
        }
        pattern.header.rule_file.iter().for_each(|file| self.offer_rule(file));
        if let Some(text) = named.filter(|_| rule.is_none()) {
            self.notify(format!("the paste is for the rule {}, which cannot be run", printable(text)));
        }
        pattern.header.warnings.iter().for_each(|warning| self.notify(warning.clone()));
        // All the paste's states are kept, since the rule may change before the paste is placed.
        let cells = Arc::new(pattern.bitmap(bounds, u16::from(pattern.highest_state) + 1)?);
        self.tools.floating = Some(Floating { cells, offset: Coord::default(), rule });
        Ok(())
    }

    /// Steps the paste by a generation. Its cells move as they would on the board, so that it need not be aimed again.
    pub(super) fn advance_floating(&mut self, floating: Floating, progress: &Progress) -> Result<()> {
        let rule = self.rule_due();
        let cells = floating.cells_under(&rule);
        let Some((bounds, cells)) = next_generation(floating.bounds(Coord::default()), &cells, rule, progress)? else {
            self.notify("the paste would die in the next generation");
            return Ok(());
        };
        self.tools.floating = Some(Floating { cells: Arc::new(cells), offset: bounds.middle(), ..floating });
        Ok(())
    }

    pub(super) fn place(&mut self, pointer: Coord, progress: &Progress) -> Result<()> {
        let is_on_board = self.spec().reach().has(pointer);
        let Some(floating) = self.tools.floating.clone().filter(|_| is_on_board) else { return Ok(()) };
        let bounds = floating.bounds(pointer);
        let spec = self.spec();
        let Some(landing) = bounds.intersect(spec.reach()) else { return Ok(()) };
        let cells = floating.cells_under(&spec.rule).crop(landing.within(bounds));
        let has_trails = floating.rule.is_some_and(|own| own.leaves_trails());
        let whole = if has_trails { floating.cells_under(&spec.rule).stats() } else { floating.cells.stats() };
        self.check_cut((whole.population - cells.stats().population).into())?;
        let edit = match self.tools.paste_mode {
            PasteMode::Or => Edit::put(landing.corner(), &cells, Blend::Over)?,
            mode => Edit::put(landing.corner(), &mode.combine(self.simulation.read(landing)?, &cells), Blend::Replace)?,
        };
        self.edit(edit, progress)?;
        self.tools.floating = None;
        Ok(())
    }
}
