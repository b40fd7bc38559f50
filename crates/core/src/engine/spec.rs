//! A board's description: its extent, edges, rule and limit to growth, but not its cells or its generation.

use crate::{Area, Bounds, Coord, Edges, Error, Extent, Result, Rule, Size, Suffix, Surface, Topology};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Spec {
    /// The whole of a fixed board. Along an axis that grows it bounds nothing, and only says where a soup goes.
    pub extent: Extent,
    pub topology: Topology,
    pub rule: Rule,
    /// The size that the user allows a growing board. A run stops once the live cells, with a margin of the rule's
    /// range round them, would not fit this size, however the run is split up.
    pub limit: Option<Size>,
    /// Whether this fixed board is a part of a growing one, whose triangles it has.
    pub is_part: bool,
    /// Whether the cells beyond dead sides have the state of a B0 rule's background, as in Golly, and are not dead.
    pub has_background_outside: bool,
}

impl Spec {
    /// A fixed board centred on (0, 0).
    pub fn new(size: Size, topology: impl Into<Topology>, rule: Rule) -> Self {
        let topology = topology.into().fixed();
        Self {
            extent: Extent::centred(size),
            topology,
            rule,
            limit: None,
            is_part: false,
            has_background_outside: false,
        }
    }

    /// A growing board if an axis of `topology` grows and the rule allows. Otherwise the board is fixed, and is centred
    /// on (0, 0) whatever the origin of `extent`.
    pub fn bounded(extent: Extent, topology: Topology, rule: Rule) -> Result<Self> {
        if topology.grows == [false; 2] || rule.needs_bounds() {
            let size = extent.size;
            return Ok(Self::new(size, topology.fixed().fitted_to(size).ok_or(Error::NotSquare { size })?, rule));
        }
        let joins = if topology.has_joins() { Topology::TORUS } else { Topology::PLANE };
        Ok(Self { extent, topology: joins.growing(topology.grows), ..Self::new(extent.size, joins, rule) })
    }

    /// This spec with the limit `asked`, raised if need be to hold `cells`. A fixed board has no limit.
    pub fn with_limit(self, asked: Option<Size>, cells: Option<Bounds>) -> Self {
        let least = self.reported(cells).spans().map(|span| span.length());
        let raised = |asked: Size| {
            let side = |axis: usize| least[axis].max(if self.topology.grows[axis] { asked.sides()[axis] } else { 0 });
            Size::new(side(0), side(1)).unwrap_or(asked)
        };
        Self { limit: asked.filter(|_| self.grows()).map(raised), ..self }
    }

    /// The spec of a fixed board that stands for the rectangle `extent` of this one, and steps its cells by `rule`.
    pub fn part(self, extent: Extent, rule: Rule) -> Self {
        Self { extent, is_part: self.is_part || self.grows(), ..Self::new(extent.size, self.topology.cut_off(), rule) }
    }

    /// Refuses twisted or shifted joins under a range rule, which has only planes and tori, as in Golly.
    pub fn check(&self) -> Result<()> {
        if self.topology.is_straight() || !self.rule.is_range_rule() { Ok(()) } else { Err(Error::RangeOnTwist) }
    }

    pub fn grows(&self) -> bool {
        self.topology.grows != [false; 2]
    }

    /// Whether the board is the infinite plane, and not a tube or a strip.
    pub fn is_plane(&self) -> bool {
        self.topology.grows == [true; 2]
    }

    /// The rules that step the stored cells of even and of odd generations. A growing board stores the cells that differ
    /// from its background.
    pub fn phases(&self) -> [Rule; 2] {
        if self.grows() { self.rule.phases_on_plane() } else { self.rule.phases() }
    }

    pub fn alternates(&self) -> bool {
        let [even, odd] = self.phases();
        even != odd
    }

    pub fn edges(&self) -> Edges {
        self.topology.edges()
    }

    pub fn suffix(&self) -> Suffix {
        Suffix::new(self.size(), self.topology)
    }

    /// A fixed, centred board of `size`, with this spec's rule and joins.
    pub fn resized(self, size: Size) -> Result<Self> {
        Self::bounded(Extent::centred(size), self.topology.fixed(), self.rule)
    }

    pub fn bounds(&self) -> Bounds {
        self.extent.bounds()
    }

    /// The width of the ring round the board in which an engine has to lay the background.
    pub fn rim(&self) -> u64 {
        let has_background = || self.rule.births_from_nothing() && !self.rule.needs_bounds();
        if self.has_background_outside && has_background() { self.rule.range().into() } else { 0 }
    }

    /// The rectangle that users are told the board covers: along an axis that grows, just that of `cells`.
    pub fn reported(&self, cells: Option<Bounds>) -> Bounds {
        self.where_growing(cells.unwrap_or(Bounds::centred(0, 0)))
    }

    /// The rectangle `first`, enlarged along the axes that grow until it holds `cells`.
    pub fn enlarged(&self, first: Bounds, cells: Option<Bounds>) -> Bounds {
        self.where_growing(cells.into_iter().fold(first, Bounds::union))
    }

    /// The rectangle of every cell that the board has.
    pub fn reach(&self) -> Bounds {
        self.where_growing(Bounds::PLANE)
    }

    /// The extent, with the spans of `bounds` along the axes that grow.
    fn where_growing(&self, bounds: Bounds) -> Bounds {
        Bounds::of_spans(
            [0, 1].map(|axis| if self.topology.grows[axis] { bounds } else { self.bounds() }.spans()[axis]),
        )
    }

    /// Refuses an edit within `bounds` that is off the board, or that together with `cells` is over the limit.
    pub fn check_edit(&self, bounds: Bounds, cells: impl FnOnce() -> Result<Option<Bounds>>) -> Result<()> {
        if !self.reach().contains(bounds) {
            return Err(Error::OffBoard { bounds });
        }
        let Some(limit) = self.limit else { return Ok(()) };
        let all = cells()?.into_iter().fold(bounds, Bounds::union);
        let fits = all.width <= limit.width().into() && all.height <= limit.height().into();
        if fits { Ok(()) } else { Err(Error::GrowthLimit { bounds, limit }) }
    }

    /// How many generations are sure to keep `cells` within the limit and the coordinates. It is at least 1.
    ///
    /// # Errors
    /// If the next generation might not.
    pub fn safe_generations(&self, cells: Option<Bounds>) -> Result<u64> {
        let range = u64::from(self.rule.range());
        let mut safe = u64::MAX;
        for (axis, span) in cells.into_iter().flat_map(Bounds::spans).enumerate() {
            if !self.topology.grows[axis] {
                continue;
            }
            safe = safe.min(Bounds::PLANE.spans()[axis].room_round(span).max(0) as u64 / range);
            if let Some(limit) = self.limit {
                let within_limit = limit.sides()[axis].saturating_sub(span.length()) / (2 * range);
                safe = safe.min(Some(within_limit).filter(|&count| count > 0).ok_or(Error::MetLimit { limit })?);
            }
        }
        if safe == 0 { Err(Error::EndOfPlane) } else { Ok(safe) }
    }

    /// The coordinates to give the top-left cell on a triangular grid, where a cell is upside down if x + y is odd. A
    /// fixed board gives (0, 0), because Golly counts a bounded grid's triangles from its corner.
    pub fn corner_among_triangles(&self) -> Coord {
        if self.grows() || self.is_part { self.extent.origin } else { Coord::default() }
    }

    pub fn size(&self) -> Size {
        self.extent.size
    }

    pub fn area(&self) -> Area {
        self.size().area()
    }

    pub fn surface(&self) -> Surface {
        self.topology.on(self.size())
    }

    /// Whether an engine can change between this spec and `other` and keep its cells in the same memory.
    pub fn has_layout_of(&self, other: &Self) -> bool {
        self.extent == other.extent
            && self.topology.grows == other.topology.grows
            && self.rim() == other.rim()
            && self.rule.states() == other.rule.states()
            && self.rule.leaves_trails() == other.rule.leaves_trails()
    }

    /// Whether a step kernel that was made for this spec also serves `other`.
    pub fn steps_like(&self, other: &Self) -> bool {
        let has_same_triangles = !self.rule.is_triangular() || self.is_part == other.is_part;
        self.rule == other.rule && self.topology == other.topology && has_same_triangles
    }

    /// Whether ghosts, the copies of cells beyond the sides, stay right through a pass of several generations.
    pub fn allows_long_passes(&self) -> bool {
        self.topology.is_straight() || self.rule.holds_across(&self.surface())
    }
}
