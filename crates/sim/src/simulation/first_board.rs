//! Where a new board lies, and how large it is.

use teralife_core::{Bounds, Extent, Rule, Size, Span, Spec, Suffix, Topology};
use teralife_formats::Pattern;

use super::{InitialState, Overrides, plan::refusal};
use crate::{Misfit, Result};

/// The dead cells on each side of a pattern that is given no size.
const MARGIN: u64 = 512;

pub struct FirstBoard<'a> {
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

impl FirstBoard<'_> {
    pub fn empty(&self) -> Result<InitialState> {
        let resumed = self.resumed();
        let extent = resumed.map_or_else(|| self.extent(), |(extent, _)| Ok(extent))?;
        let spec = Spec::bounded(extent, self.topology, self.rule)?;
        let cells = resumed.and(self.pattern).and_then(|pattern| pattern.bounds);
        let saved_limit = resumed.map_or([0; 2], |(_, limit)| limit.sides());
        let limit = self.overrides.max_size.map_or(saved_limit.map(|side| side.max(Spec::DEFAULT_LIMIT)), Size::sides);
        Ok(InitialState { bounds: spec.reported(cells), ..InitialState::empty(spec.with_limit(limit, cells)) })
    }

    fn grows(&self) -> [bool; 2] {
        self.topology.grows.map(|grows| grows && !self.rule.births_from_nothing())
    }

    /// The extent and the limit of the growing board that the file was saved from.
    fn resumed(&self) -> Option<(Extent, Size)> {
        let is_as_saved = self.overrides.size.is_none() && self.overrides.density.is_none();
        let pattern = self.pattern.filter(|_| is_as_saved && self.grows().contains(&true))?;
        let (extent, limit) = pattern.growth?.restored(self.grows(), pattern.bounds)?;
        let is_as_asked = |axis: usize| self.grows()[axis] || extent.bounds().spans()[axis] == self.span(axis);
        (0..2).all(is_as_asked).then_some((extent, limit))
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
        let asked_limit = self.overrides.max_size.map(|size| size.sides()[axis]).filter(|_| self.grows()[axis]);
        let Some(pattern) = self.pattern else {
            return centred(self.soup_board.sides()[axis].min(asked_limit.unwrap_or(u64::MAX)));
        };
        let cells = pattern.bounds.map_or(centred(0), |bounds| bounds.spans()[axis]);
        let round_the_origin = centred(0).widened(cells.start.unsigned_abs().max(cells.end.unsigned_abs()) + MARGIN);
        let limit = asked_limit.unwrap_or(Spec::DEFAULT_LIMIT);
        match limit.checked_sub(cells.length()) {
            _ if !self.grows()[axis] || round_the_origin.length() <= limit => round_the_origin,
            Some(spare) if asked_limit.is_some() => cells.widened(MARGIN.min(spare / 2)),
            // A long pattern that is nearly centred already gains nothing from a board that is off centre.
            _ if round_the_origin.length() <= cells.length() + 3 * MARGIN => round_the_origin,
            _ => cells.widened(MARGIN),
        }
    }
}
