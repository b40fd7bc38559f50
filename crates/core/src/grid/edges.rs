//! The kinds of edge that users know by name, and the joins and growth that each stands for.

use std::fmt;

use super::{Side, Size, Topology};

/// What lies beyond a board's sides.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum Edges {
    /// Everything outside is dead in every generation.
    #[default]
    Dead,
    /// Opposite sides are joined: a torus.
    Wrap,
    /// The infinite plane: the board grows before anything reaches a side.
    Grow,
    /// Opposite sides are joined, the left and right in reverse: a Klein bottle.
    Klein,
    /// Opposite sides are joined in reverse: a cross-surface.
    Cross,
    /// The top is joined to the left side, and the bottom to the right. The board has to be square.
    Sphere,
}

#[doc(hidden)]
impl Edges {
    pub const ALL: [Self; 6] = [Self::Dead, Self::Wrap, Self::Grow, Self::Klein, Self::Cross, Self::Sphere];

    pub fn name(self) -> &'static str {
        match self {
            Self::Dead => "dead",
            Self::Wrap => "wrap",
            Self::Grow => "grow",
            Self::Klein => "klein",
            Self::Cross => "cross",
            Self::Sphere => "sphere",
        }
    }
}

impl fmt::Display for Edges {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(self.name())
    }
}

impl Topology {
    /// The named kind of edges that this topology counts as. A shifted torus and a tube both count as [`Edges::Wrap`].
    pub fn edges(self) -> Edges {
        let twists =
            [Side::Top, Side::Left].into_iter().filter_map(|side| self.beyond(side)).filter(|join| join.reversed);
        match twists.count() {
            _ if self == Self::PLANE => Edges::Dead,
            _ if self.grows != [false; 2] && !self.has_joins() => Edges::Grow,
            _ if self == Self::SPHERE => Edges::Sphere,
            0 => Edges::Wrap,
            1 => Edges::Klein,
            _ => Edges::Cross,
        }
    }

    /// This topology with Golly's shifts for a board of `size`: a shift is less than its side's length, and on a
    /// twisted side it becomes one cell if the length is even, or else 0. Gives `None` for a sphere that is not square.
    pub fn fitted_to(self, size: Size) -> Option<Self> {
        let mut fitted = self;
        for (side, length) in [(Side::Top, size.width()), (Side::Left, size.height())] {
            let Some(join) = self.beyond(side).filter(|join| join.shift != 0) else { continue };
            let shift = join.shift % length as i32;
            fitted = if join.reversed {
                fitted.twisted(side, -i32::from(shift != 0 && length.is_multiple_of(2)))
            } else {
                fitted.shifted(side, shift)
            };
        }
        (self != Self::SPHERE || size.width() == size.height()).then_some(fitted)
    }
}

impl From<Edges> for Topology {
    fn from(edges: Edges) -> Self {
        match edges {
            Edges::Dead => Self::PLANE,
            Edges::Grow => Self::PLANE.growing([true; 2]),
            Edges::Wrap => Self::TORUS,
            Edges::Klein => Self::TORUS.twisted(Side::Left, 0),
            Edges::Cross => Self::CROSS_SURFACE,
            Edges::Sphere => Self::SPHERE,
        }
    }
}
