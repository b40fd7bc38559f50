//! Cells that are copied from one [`Board`] and pasted on another.

use teralife_core::{Bitmap, Coord};
use teralife_sim::{Edit, Patch};

use super::{
    Board,
    cells::{check_memory, fitted_to},
};
use crate::{Blend, Bounds, Error, Result, Size, Transform};

/// A rectangle of cells that is on no board. It takes memory only where it has cells.
///
/// ```
/// use teralife::{Blend, Setup, Transform};
///
/// let glider = Setup::named("glider").build()?.clipping()?;
/// let mut board = Setup::empty().size("64".parse()?).build()?;
/// board.paste(&glider.transformed(Transform::Clockwise), 10, -5, Blend::Over)?;
/// assert_eq!(board.bounding_box()?.map(|cells| (cells.x, cells.y)), Some((10, -5)));
/// # Ok::<(), teralife::Error>(())
/// ```
#[derive(Clone)]
pub struct Clipping {
    /// The whole rectangle, whose corner is (0, 0).
    bounds: Bounds,
    /// The parts that have cells, each with its corner.
    parts: Vec<(Coord, Bitmap)>,
}

impl Clipping {
    /// The cells whose `states` are given row by row from the top.
    ///
    /// # Errors
    /// If there is not one state for each cell.
    pub fn from_states(size: Size, states: &[u8]) -> Result<Self> {
        if size.cells() != states.len() as u64 {
            return Err(Error::Refused(format!("{} states do not fill {size}", states.len())));
        }
        let highest = states.iter().copied().max().unwrap_or(0);
        let cells = Bitmap::from_states(size.width(), Bitmap::planes_for(u16::from(highest) + 1), states);
        Ok(Self { bounds: Bounds::of_area(size.area()), parts: vec![(Coord::default(), cells)] })
    }

    /// These cells, turned or flipped.
    pub fn transformed(&self, transform: Transform) -> Self {
        let part = |(corner, cells): &(Coord, Bitmap)| {
            let landing = transform.image_within(Bounds::of_area(cells.area()).shifted(*corner), self.bounds);
            (landing.corner(), cells.transformed(transform))
        };
        Self { bounds: transform.landing(self.bounds, Coord::default()), parts: self.parts.iter().map(part).collect() }
    }
}

impl Board {
    /// Copies the cells of the board's [bounds](Self::bounds).
    ///
    /// # Errors
    /// If there is no memory for them.
    pub fn clipping(&self) -> Result<Clipping> {
        let mut simulation = self.simulation.lock();
        let whole = simulation.reported_bounds()?;
        let mut places = Vec::new();
        for part in simulation.inspect(&self.progress, |board| Ok(board.cells().occupied()?))? {
            self.progress.check()?;
            places.extend(simulation.count(part)?.bounds);
        }
        let planes = simulation.spec().rule.planes();
        let bytes = |place: &Bounds| u128::from(Bitmap::bytes_for(place.width as u32, place.height as u32, planes));
        check_memory(places.iter().map(bytes).sum(), || format!("a copy of {whole}"))?;
        let part = |place: Bounds| {
            self.progress.report_strip(place, whole)?;
            Ok((place.corner().minus(whole.corner()), simulation.read(place)?))
        };
        Ok(Clipping {
            bounds: Bounds { x: 0, y: 0, ..whole },
            parts: places.into_iter().map(part).collect::<Result<_>>()?,
        })
    }

    /// Puts a clipping down with its top-left corner at (`x`, `y`).
    ///
    /// # Errors
    /// If it would leave a board that cannot grow round it, or has a state that the rule lacks. The board is then as it was.
    pub fn paste(&mut self, clipping: &Clipping, x: i64, y: i64, blend: Blend) -> Result<()> {
        let bounds = Bounds { x, y, ..clipping.bounds };
        if bounds.cells() == 0 {
            return Ok(());
        }
        self.check_writable(bounds)?;
        let rule = self.spec().rule;
        let patch = |(corner, cells): &(Coord, Bitmap)| {
            self.progress.check()?;
            Ok(Patch::new(corner.plus(bounds.corner()), &fitted_to(rule, cells)?)?)
        };
        let patches = clipping.parts.iter().map(patch).collect::<Result<_>>()?;
        let live = self.max_size().map(|_| self.bounding_box()).transpose()?.flatten();
        self.spec().check_edit(bounds, || Ok(live))?;
        if blend == Blend::Replace {
            self.clear(bounds)?;
        }
        self.edit(Edit::Put(patches, Blend::Over))
    }
}
