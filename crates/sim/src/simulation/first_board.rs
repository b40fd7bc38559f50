//! Where a new board lies, and how large it is.

use teralife_core::{
    engine::Spec,
    grid::{Boundary, Bounds, Extent, Growth, Size, Span, Topology},
    rule::{Rule, Suffix},
};
use teralife_formats::pattern::Pattern;

use super::{Overrides, plan::refusal};
use crate::{Misfit, Result};

/// Dead cells on each side of a pattern that is given no size.
const MARGIN: u64 = 512;

pub struct FirstBoard<'a> {
    pub pattern: Option<&'a Pattern>,
    pub overrides: &'a Overrides,
    pub suffix: Option<Suffix>,
    pub boundary: Boundary,
    pub rule: Rule,
    pub soup_board: Size,
}

fn sides(size: Size) -> [u64; 2] {
    [size.width().into(), size.height().into()]
}

fn centred(length: u64) -> Span {
    Bounds::centred(length, 0).spans()[0]
}

impl FirstBoard<'_> {
    pub fn spec(&self) -> Result<Spec> {
        let mut spec = match self.resumed() {
            Some((growth, extent)) => Spec { growth: Some(growth), ..Spec::bounded(extent, self.boundary, self.rule)? },
            None => Spec::bounded(self.extent()?, self.boundary, self.rule)?,
        };
        if let Some(growth) = &mut spec.growth {
            let default = sides(growth.limit).map(|side| side.max(Growth::DEFAULT_LIMIT));
            *growth = growth.with_limit(self.overrides.max_size.map_or(default, sides), spec.extent);
        }
        Ok(spec)
    }

    fn grows(&self) -> [bool; 2] {
        self.boundary.grows.map(|grows| grows && !self.rule.births_from_nothing())
    }

    /// The growing board that the file was saved from.
    fn resumed(&self) -> Option<(Growth, Extent)> {
        let is_as_saved = self.overrides.size.is_none() && self.overrides.density.is_none();
        let pattern = self.pattern.filter(|_| is_as_saved && self.grows().contains(&true))?;
        let (growth, extent) = pattern.growth?.restored(self.grows(), pattern.bounds)?;
        let is_as_asked = |axis: usize| self.grows()[axis] || extent.bounds().spans()[axis] == self.span(axis);
        (0..2).all(is_as_asked).then_some((growth, extent))
    }

    fn extent(&self) -> Result<Extent> {
        let mut spans = [0, 1].map(|axis| self.span(axis));
        if self.boundary.topology == Topology::SPHERE && self.overrides.size.is_none() {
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
        if let Some(side) = self.overrides.size.map(|size| sides(size)[axis]).or(in_suffix) {
            return centred(side.min(1 << 62));
        }
        let asked_limit = self.overrides.max_size.map(|size| sides(size)[axis]).filter(|_| self.grows()[axis]);
        let Some(pattern) = self.pattern else {
            return centred(sides(self.soup_board)[axis].min(asked_limit.unwrap_or(u64::MAX)));
        };
        let cells = pattern.bounds.map_or(centred(0), |bounds| bounds.spans()[axis]);
        let round_the_origin = centred(0).widened(cells.start.unsigned_abs().max(cells.end.unsigned_abs()) + MARGIN);
        let limit = asked_limit.unwrap_or(Growth::DEFAULT_LIMIT);
        match limit.checked_sub(cells.length()) {
            _ if !self.grows()[axis] || round_the_origin.length() <= limit => round_the_origin,
            Some(spare) if asked_limit.is_some() => cells.widened(MARGIN.min(spare / 2)),
            // A long pattern that is in the middle already gains nothing by a move.
            _ if round_the_origin.length() <= cells.length() + 3 * MARGIN => round_the_origin,
            _ => cells.widened(MARGIN),
        }
    }
}
