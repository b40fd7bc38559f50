//! A board's description: its extent, edges, rule and limit to growth, but not its cells or its generation.

use crate::{Area, Bounds, Coord, Edges, Error, Extent, Result, Rule, Size, Suffix, Surface, Topology};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Spec {
    /// The whole of a fixed board, or the rectangle that a growing one starts as.
    pub extent: Extent,
    pub topology: Topology,
    pub rule: Rule,
    /// The largest size of a growing board; a fixed board has `None`. A run stops once the extent and the live cells,
    /// with a margin of the rule's range round the cells, would not fit this size, however the run is split up.
    pub limit: Option<Size>,
}

impl Spec {
    pub const DEFAULT_LIMIT: u64 = 32768;

    /// A fixed board centred on (0, 0).
    pub fn new(size: Size, topology: impl Into<Topology>, rule: Rule) -> Self {
        Self { extent: Extent::centred(size), topology: topology.into().fixed(), rule, limit: None }
    }

    /// A growing board if an axis of `topology` grows and the rule has no birth from nothing. Otherwise the board is
    /// fixed, and is centred on (0, 0) whatever the origin of `extent`.
    pub fn bounded(extent: Extent, topology: Topology, rule: Rule) -> Result<Self> {
        if topology.grows == [false; 2] || rule.births_from_nothing() {
            let size = extent.size;
            return Ok(Self::new(size, topology.fixed().fitted_to(size).ok_or(Error::NotSquare { size })?, rule));
        }
        let joins = if topology.has_joins() { Topology::TORUS } else { Topology::PLANE };
        let spec = Self { extent, topology: joins.growing(topology.grows), rule, limit: Some(extent.size) };
        Ok(spec.with_limit([Self::DEFAULT_LIMIT; 2], None))
    }

    /// This spec with the limit `asked` on each growing axis, raised if need be to hold the extent and `cells`.
    pub fn with_limit(self, asked: [u64; 2], cells: Option<Bounds>) -> Self {
        let least = self.reported(cells).spans().map(|span| span.length());
        let [width, height] =
            [0, 1].map(|axis| least[axis].max(if self.topology.grows[axis] { asked[axis] } else { 0 }));
        let limit = Size::new(width, height).or(Size::new(least[0], least[1]));
        Self { limit: self.limit.map(|old| limit.unwrap_or(old)), ..self }
    }

    /// Refuses twisted or shifted joins under a range rule.
    pub fn check(&self) -> Result<()> {
        if self.topology.is_straight() || self.rule.allows_twists() { Ok(()) } else { Err(Error::RangeOnTwist) }
    }

    pub fn grows(&self) -> bool {
        self.limit.is_some()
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

    /// The rectangle that users are told the board covers: its extent, enlarged on a growing board to hold `cells`.
    pub fn reported(&self, cells: Option<Bounds>) -> Bounds {
        cells.filter(|_| self.grows()).into_iter().fold(self.bounds(), Bounds::union)
    }

    /// The rectangle of every cell that the board has, or could gain by growing in any direction.
    pub fn reach(&self) -> Bounds {
        let limit = self.limit.unwrap_or(self.size()).sides();
        let spans = self.bounds().spans();
        let spare =
            |axis: usize| if self.topology.grows[axis] { limit[axis].saturating_sub(spans[axis].length()) } else { 0 };
        Bounds::of_spans([0, 1].map(|axis| spans[axis].widened(spare(axis))))
    }

    /// The coordinates to give the top-left cell on a triangular grid, where a cell is upside down if x + y is odd. A
    /// fixed board gives (0, 0), because Golly counts a bounded grid's triangles from its corner.
    pub fn corner_among_triangles(&self) -> Coord {
        if self.grows() { self.extent.origin } else { Coord::default() }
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
            && self.rule.states() == other.rule.states()
            && self.rule.leaves_trails() == other.rule.leaves_trails()
    }

    /// Whether a step kernel that was made for this spec also serves `other`.
    pub fn steps_like(&self, other: &Self) -> bool {
        let has_same_triangles = !self.rule.is_triangular() || self.grows() == other.grows();
        self.rule == other.rule && self.topology == other.topology && has_same_triangles
    }

    /// Whether ghosts, the copies of cells beyond the sides, stay right through a pass of several generations.
    pub fn allows_long_passes(&self) -> bool {
        self.topology.is_straight() || self.rule.holds_across(&self.surface())
    }
}
