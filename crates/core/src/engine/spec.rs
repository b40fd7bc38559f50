//! All that there is to a board apart from its cells and its age.

use crate::{
    Error, Result,
    grid::{Area, Boundary, Bounds, Coord, Edges, Extent, Growth, Side, Size, Surface, Topology},
    rule::{Rule, Suffix},
};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Spec {
    /// What is allocated.
    pub extent: Extent,
    pub topology: Topology,
    pub rule: Rule,
    /// Engines only carry it: `Simulation` does the growing.
    pub growth: Option<Growth>,
}

impl Spec {
    /// A fixed board round (0, 0).
    pub fn new(size: Size, topology: impl Into<Topology>, rule: Rule) -> Self {
        Self { extent: Extent::centred(size), topology: topology.into(), rule, growth: None }
    }

    /// A board with any edges. Under a rule that gives birth from nothing, none grows.
    pub fn bounded(extent: Extent, Boundary { topology, grows }: Boundary, rule: Rule) -> Result<Self> {
        if grows == [false; 2] || rule.births_from_nothing() {
            let size = extent.size;
            return Ok(Self::new(size, topology.fitted_to(size).ok_or(Error::NotSquare { size })?, rule));
        }
        let open_sides = [Side::Left, Side::Top].into_iter().zip(grows).filter(|&(_, grows)| grows);
        let topology = open_sides.fold(topology, |topology, (side, _)| topology.parted(side));
        Ok(Self { extent, topology, rule, growth: Some(Growth::new(extent, grows)) })
    }

    /// Refuses edges that the rule does not allow.
    pub fn check(&self) -> Result<()> {
        if self.topology.is_straight() || self.rule.allows_twists() { Ok(()) } else { Err(Error::RangeOnTwist) }
    }

    pub fn boundary(&self) -> Boundary {
        let Some(growth) = self.growth else { return self.topology.into() };
        Boundary { topology: self.topology.edges().into(), grows: growth.grows }
    }

    /// The kind that users know it by. A tube's are those of a torus.
    pub fn edges(&self) -> Edges {
        if self.growth.is_some() && self.topology == Topology::PLANE { Edges::Grow } else { self.topology.edges() }
    }

    pub fn suffix(&self) -> Suffix {
        Suffix::new(self.size(), self.boundary())
    }

    /// The same board, which no longer grows. A tube closes up into a torus.
    pub fn fixed(self) -> Self {
        Self { topology: self.boundary().topology, growth: None, ..self }
    }

    /// A fixed board of this size.
    pub fn resized(self, size: Size) -> Result<Self> {
        Self::bounded(Extent::centred(size), self.boundary().topology.into(), self.rule)
    }

    /// As it was before it grew.
    pub fn restarted(self) -> Self {
        self.growth.map_or(self, |growth| Self { extent: growth.first, ..self })
    }

    /// Every cell that it has or could come to have.
    pub fn reach(&self) -> Bounds {
        self.growth.map_or(self.extent.bounds(), |growth| growth.reach(self.extent))
    }

    /// The place of the top-left cell on a triangular grid, where cells whose x and y add up to an odd number are
    /// upside down. Golly counts a bounded grid's from its corner.
    pub fn corner_among_triangles(&self) -> Coord {
        if self.growth.is_some() { self.extent.origin } else { Coord::default() }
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
            && self.rule.states() == other.rule.states()
            && self.rule.leaves_trails() == other.rule.leaves_trails()
    }

    /// Whether a kernel for one is a kernel for the other.
    pub fn steps_like(&self, other: &Self) -> bool {
        let has_same_triangles = !self.rule.is_triangular() || self.growth.is_some() == other.growth.is_some();
        self.rule == other.rule && self.topology == other.topology && has_same_triangles
    }

    /// Whether ghosts that are filled once can last for several generations.
    pub fn allows_long_passes(&self) -> bool {
        self.topology.is_straight() || self.rule.holds_across(&self.surface())
    }
}
