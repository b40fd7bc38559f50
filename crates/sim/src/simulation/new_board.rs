//! Where a new board lies, and how large it is.

use teralife_core::{Bounds, Coord, Extent, Rule, Size, Span, Spec, Suffix, Topology};
use teralife_formats::Pattern;

use super::{InitialState, Overrides, plan::refusal};
use crate::{Misfit, Result};

/// The dead cells on each side of a pattern that has to be put on a fixed board and is given no size.
pub const MARGIN: u64 = 512;

pub struct NewBoard<'a> {
    pub pattern: Option<&'a Pattern>,
    pub overrides: &'a Overrides,
    pub suffix: Option<Suffix>,
    pub topology: Topology,
    pub rule: Rule,
    pub soup_board: Size,
}

fn centred(length: u64) -> Span {
    Bounds::centred(length, 0).spans()[0]
}

impl NewBoard<'_> {
    pub fn empty(&self) -> Result<InitialState> {
        let spec = Spec::bounded(self.extent()?, self.topology, self.rule)?;
        let cells = self.pattern.and_then(|pattern| pattern.bounds);
        let bounds = spec.enlarged(spec.bounds(), cells.map(|cells| cells.widened(MARGIN)));
        let has_soup = self.pattern.is_none() || self.overrides.density.is_some();
        let filled = cells.into_iter().chain(has_soup.then(|| spec.bounds())).reduce(Bounds::union);
        let spec = spec.with_limit(self.overrides.max_size, filled);
        Ok(InitialState { bounds, ..InitialState::empty(spec) })
    }

    fn extent(&self) -> Result<Extent> {
        let mut spans = [0, 1].map(|axis| self.span(axis));
        if self.topology == Topology::SPHERE && self.overrides.size.is_none() {
            spans = [spans[0].union(spans[1]); 2];
        }
        Extent::covering(Bounds::of_spans(spans)).map_err(|cause| {
            match self.pattern.and_then(|pattern| Some((pattern, pattern.bounds?))) {
                Some((pattern, bounds)) => refusal(pattern, Misfit::OverLimit { bounds, cause }),
                None => cause.into(),
            }
        })
    }

    fn span(&self, axis: usize) -> Span {
        let in_suffix = self.suffix.map(|suffix| [suffix.width, suffix.height][axis]).filter(|&side| side > 0);
        if let Some(side) = self.overrides.size.map(|size| size.sides()[axis]).or(in_suffix) {
            return centred(side.min(1 << 62));
        }
        let grows = self.topology.grows[axis] && !self.rule.needs_bounds();
        let Some(pattern) = self.pattern else {
            let limit = self.overrides.max_size.filter(|_| grows).map_or(u64::MAX, |size| size.sides()[axis]);
            return centred(self.soup_board.sides()[axis].min(limit));
        };
        let cells = pattern.bounds.map_or(centred(0), |bounds| bounds.spans()[axis]);
        if grows && self.overrides.density.is_none() {
            // Along this axis the extent is only where a later soup would go.
            let middle = cells.start.midpoint(cells.end).clamp(MARGIN as i64 - Coord::MAX, Coord::MAX - MARGIN as i64);
            return Span { start: middle, end: middle }.widened(MARGIN);
        }
        centred(0).widened(cells.start.unsigned_abs().max(cells.end.unsigned_abs()) + MARGIN)
    }
}
