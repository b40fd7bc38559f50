//! All that there is to a board apart from its cells and its age.

use crate::{
    Error, Result,
    grid::{Area, Bounds, Coord, Edges, Extent, Size, Surface, Topology},
    rule::{Rule, Suffix},
};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Spec {
    /// The whole of a fixed board, or the rectangle that a growing one starts as.
    pub extent: Extent,
    pub topology: Topology,
    pub rule: Rule,
    /// Only a growing board has one. A run stops in the first generation in which the extent, the cells and one cell
    /// round them would not fit a rectangle of this size. That depends on the cells alone, however a run is split.
    pub limit: Option<Size>,
}

impl Spec {
    pub const DEFAULT_LIMIT: u64 = 32768;

    /// A fixed board round (0, 0).
    pub fn new(size: Size, topology: impl Into<Topology>, rule: Rule) -> Self {
        Self { extent: Extent::centred(size), topology: topology.into().fixed(), rule, limit: None }
    }

    /// A board with any edges. Under a rule that gives birth from nothing, none grows.
    pub fn bounded(extent: Extent, topology: Topology, rule: Rule) -> Result<Self> {
        if topology.grows == [false; 2] || rule.births_from_nothing() {
            let size = extent.size;
            return Ok(Self::new(size, topology.fixed().fitted_to(size).ok_or(Error::NotSquare { size })?, rule));
        }
        let joins = if topology.has_joins() { Topology::TORUS } else { Topology::PLANE };
        let spec = Self { extent, topology: joins.growing(topology.grows), rule, limit: Some(extent.size) };
        Ok(spec.with_limit([Self::DEFAULT_LIMIT; 2], None))
    }

    /// The same board with the limit that is `asked` for, or else the least that holds these `cells`.
    pub fn with_limit(self, asked: [u64; 2], cells: Option<Bounds>) -> Self {
        let least = self.reported(cells).spans().map(|span| span.length());
        let [width, height] =
            [0, 1].map(|axis| least[axis].max(if self.topology.grows[axis] { asked[axis] } else { 0 }));
        let limit = Size::new(width, height).or(Size::new(least[0], least[1]));
        Self { limit: self.limit.map(|old| limit.unwrap_or(old)), ..self }
    }

    /// Refuses edges that the rule does not allow.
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

    /// A fixed board of this size.
    pub fn resized(self, size: Size) -> Result<Self> {
        Self::bounded(Extent::centred(size), self.topology.fixed(), self.rule)
    }

    pub fn bounds(&self) -> Bounds {
        self.extent.bounds()
    }

    /// The board as users are told of it: its extent, and on a growing board the box of its `cells` too.
    pub fn reported(&self, cells: Option<Bounds>) -> Bounds {
        cells.filter(|_| self.grows()).into_iter().fold(self.bounds(), Bounds::union)
    }

    /// Every cell that the board has or could come to have.
    pub fn reach(&self) -> Bounds {
        let limit = self.limit.unwrap_or(self.size()).sides();
        let spans = self.bounds().spans();
        let spare =
            |axis: usize| if self.topology.grows[axis] { limit[axis].saturating_sub(spans[axis].length()) } else { 0 };
        Bounds::of_spans([0, 1].map(|axis| spans[axis].widened(spare(axis))))
    }

    /// The place of the top-left cell on a triangular grid, where cells whose x and y add up to an odd number are
    /// upside down. Golly counts a bounded grid's from its corner.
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

    /// Whether an engine can go from one to the other in the same memory.
    pub fn has_layout_of(&self, other: &Self) -> bool {
        self.extent == other.extent
            && self.topology.grows == other.topology.grows
            && self.rule.states() == other.rule.states()
            && self.rule.leaves_trails() == other.rule.leaves_trails()
    }

    /// Whether a kernel for one is a kernel for the other.
    pub fn steps_like(&self, other: &Self) -> bool {
        let has_same_triangles = !self.rule.is_triangular() || self.grows() == other.grows();
        self.rule == other.rule && self.topology == other.topology && has_same_triangles
    }

    /// Whether ghosts that are filled once can last for several generations.
    pub fn allows_long_passes(&self) -> bool {
        self.topology.is_straight() || self.rule.holds_across(&self.surface())
    }
}
