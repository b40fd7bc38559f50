//! A board's calls. Each takes a progress first, or `None` if it is too short to need one.

use std::{borrow::Cow, path::PathBuf, time::Instant};

use numpy::{PyArray1, PyReadonlyArray2, PyUntypedArrayMethods};
use pyo3::prelude::*;
use teralife::{Blend, Bounds, Rule, Setup, Transform, View};

use crate::{
    calls::{Progress, Report, call, report},
    guarded::GuardedBoard,
    options::{Options, Sides, size},
};

/// The x, y, width and height.
type Rectangle = (i64, i64, u64, u64);
type Watch<'a> = Option<&'a Progress>;

fn bounds((x, y, width, height): Rectangle) -> Bounds {
    Bounds { x, y, width, height }
}

fn rectangle(Bounds { x, y, width, height }: Bounds) -> Rectangle {
    (x, y, width, height)
}

fn sides_of(cells: &PyReadonlyArray2<u8>) -> Sides {
    (cells.shape()[1] as u64, cells.shape()[0] as u64)
}

#[derive(FromPyObject)]
enum Source {
    Text(String),
    Bytes(pyo3::pybacked::PyBackedBytes),
}

#[pyclass(frozen, module = "teralife._native")]
pub struct Clipping(teralife::Clipping);

#[pymethods]
impl Clipping {
    #[staticmethod]
    fn from_array(py: Python, progress: Watch, cells: PyReadonlyArray2<u8>) -> PyResult<Self> {
        let (sides, states) = (sides_of(&cells), cells.as_slice()?);
        call(py, progress, |_| teralife::Clipping::from_states(size(sides)?, states).map(Self))
    }
}

#[pyclass(frozen, module = "teralife._native")]
pub struct Board(GuardedBoard);

impl Board {
    fn build(py: Python, progress: Watch, options: Options, setup: Setup) -> PyResult<Self> {
        call(py, progress, |progress| {
            let started = Instant::now();
            Ok(Self(GuardedBoard::new(options.applied_to(setup, progress)?.build()?, started)))
        })
    }
}

#[pymethods]
impl Board {
    #[staticmethod]
    fn empty(py: Python, progress: Watch, options: Options) -> PyResult<Self> {
        Self::build(py, progress, options, Setup::empty())
    }

    #[staticmethod]
    fn soup(py: Python, progress: Watch, options: Options) -> PyResult<Self> {
        Self::build(py, progress, options, Setup::soup())
    }

    #[staticmethod]
    fn open(py: Python, progress: Watch, options: Options, path: PathBuf) -> PyResult<Self> {
        Self::build(py, progress, options, Setup::file(path))
    }

    #[staticmethod]
    fn from_text(py: Python, progress: Watch, options: Options, text: Source) -> PyResult<Self> {
        let setup = match text {
            Source::Text(text) => Setup::bytes(text),
            Source::Bytes(bytes) => Setup::bytes(&bytes[..]),
        };
        Self::build(py, progress, options, setup)
    }

    #[staticmethod]
    fn named(py: Python, progress: Watch, options: Options, name: &str) -> PyResult<Self> {
        Self::build(py, progress, options, Setup::named(name))
    }

    #[staticmethod]
    fn hashsoup(py: Python, progress: Watch, options: Options, id: &str) -> PyResult<Self> {
        Self::build(py, progress, options, Setup::hashsoup(id))
    }

    fn cost(&self, generations: u64) -> Option<u64> {
        self.0.cost(generations)
    }

    fn copy(&self, py: Python, progress: Watch) -> PyResult<Self> {
        let started = Instant::now();
        self.0.look(py, progress, |board| Ok(Self(GuardedBoard::new(board.try_clone()?, started))))
    }

    fn notices(&self, py: Python, progress: Watch) -> PyResult<Vec<String>> {
        self.0.look(py, progress, |board| Ok(board.notices().into()))
    }

    fn generation(&self, py: Python, progress: Watch) -> PyResult<u64> {
        self.0.look(py, progress, |board| Ok(board.generation()))
    }

    fn rule(&self, py: Python, progress: Watch) -> PyResult<String> {
        self.0.look(py, progress, |board| Ok(board.rule().to_string()))
    }

    fn states(&self, py: Python, progress: Watch) -> PyResult<u16> {
        self.0.look(py, progress, |board| Ok(board.rule().states()))
    }

    fn edges(&self, py: Python, progress: Watch) -> PyResult<String> {
        self.0.look(py, progress, |board| Ok(board.edges().to_string()))
    }

    fn engine(&self, py: Python, progress: Watch) -> PyResult<String> {
        self.0.look(py, progress, |board| Ok(board.engine().to_string()))
    }

    fn seed(&self, py: Python, progress: Watch) -> PyResult<Option<u64>> {
        self.0.look(py, progress, |board| Ok(board.seed()))
    }

    fn max_size(&self, py: Python, progress: Watch) -> PyResult<Option<(u32, u32)>> {
        self.0.look(py, progress, |board| Ok(board.max_size().map(|limit| (limit.width(), limit.height()))))
    }

    fn reaches(&self, py: Python, progress: Watch, region: Rectangle) -> PyResult<bool> {
        self.0.look(py, progress, |board| Ok(board.reaches(bounds(region))))
    }

    fn population(&self, py: Python, progress: Watch) -> PyResult<u128> {
        self.0.look(py, progress, |board| board.exact_population())
    }

    fn bounds(&self, py: Python, progress: Watch) -> PyResult<Rectangle> {
        self.0.look(py, progress, |board| board.bounds().map(rectangle))
    }

    fn bounding_box(&self, py: Python, progress: Watch) -> PyResult<Option<Rectangle>> {
        self.0.look(py, progress, |board| Ok(board.bounding_box()?.map(rectangle)))
    }

    fn digest(&self, py: Python, progress: Watch) -> PyResult<String> {
        self.0.look(py, progress, |board| board.digest())
    }

    fn set_rule(&self, py: Python, progress: Watch, text: &str, folders: Vec<PathBuf>, force: bool) -> PyResult<()> {
        self.0.change(py, progress, |board| {
            let rule = Rule::find(text, &folders)?;
            if force { board.force_rule(rule) } else { board.set_rule(rule) }
        })
    }

    fn set_max_size(&self, py: Python, progress: Watch, sides: Sides) -> PyResult<()> {
        self.0.change(py, progress, |board| board.set_max_size(size(sides)?))
    }

    fn step(&self, py: Python, progress: Watch, generations: u64) -> PyResult<()> {
        self.0.change(py, progress, |board| board.step(generations))
    }

    /// The first generation that comes again, the period, and whether the board has died.
    fn run_until_stable(&self, py: Python, progress: Watch, limit: u64) -> PyResult<Option<(u64, u64, bool)>> {
        let stable = self.0.change(py, progress, |board| board.run_until_stable(limit))?;
        Ok(stable.map(|stable| (stable.since, stable.period, stable.died)))
    }

    fn populations(&self, py: Python, progress: Watch, generations: u64, every: u64) -> PyResult<Vec<u128>> {
        self.0.change(py, progress, |board| board.populations(generations, every))
    }

    /// The states of a region, or else of the board's bounds, and the rectangle that they are of.
    fn read<'py>(
        &self,
        py: Python<'py>,
        progress: Watch,
        region: Option<Rectangle>,
    ) -> PyResult<(Bound<'py, PyArray1<u8>>, Rectangle)> {
        let (states, region) = self.0.look(py, progress, |board| {
            let region = region.map_or_else(|| board.bounds(), |region| Ok(bounds(region)))?;
            Ok((board.read(region)?, rectangle(region)))
        })?;
        Ok((PyArray1::from_vec(py, states), region))
    }

    fn write(&self, py: Python, progress: Watch, x: i64, y: i64, cells: PyReadonlyArray2<u8>) -> PyResult<()> {
        let ((width, height), states) = (sides_of(&cells), cells.as_slice()?);
        self.0.change(py, progress, |board| board.write(Bounds { x, y, width, height }, states))
    }

    fn clear(&self, py: Python, progress: Watch, region: Rectangle) -> PyResult<()> {
        self.0.change(py, progress, |board| board.clear(bounds(region)))
    }

    /// The x, the y and the state of each cell in turn.
    fn live_cells<'py>(&self, py: Python<'py>, progress: Watch) -> PyResult<Bound<'py, PyArray1<i64>>> {
        let numbers = self.0.look(py, progress, |board| {
            Ok(board.live_cells()?.into_iter().map(|cell| [cell.x, cell.y, cell.state.into()]).collect::<Vec<_>>())
        })?;
        Ok(PyArray1::from_vec(py, numbers.into_flattened()))
    }

    fn clipping(&self, py: Python, progress: Watch) -> PyResult<Clipping> {
        self.0.look(py, progress, |board| board.clipping().map(Clipping))
    }

    fn paste(
        &self,
        py: Python,
        progress: Watch,
        clipping: &Clipping,
        corner: (i64, i64),
        orientation: (bool, bool, usize),
        replace: bool,
    ) -> PyResult<()> {
        let (flips_x, flips_y, quarter_turns) = orientation;
        let flips = [flips_x.then_some(Transform::FlipLeftRight), flips_y.then_some(Transform::FlipTopBottom)];
        let turn = if quarter_turns == 3 { Transform::Anticlockwise } else { Transform::Clockwise };
        let transforms =
            flips.into_iter().flatten().chain(std::iter::repeat_n(turn, quarter_turns.min(4 - quarter_turns)));
        self.0.change(py, progress, |board| {
            let turned = transforms.fold(Cow::Borrowed(&clipping.0), |cells, way| Cow::Owned(cells.transformed(way)));
            board.paste(&turned, corner.0, corner.1, if replace { Blend::Replace } else { Blend::Over })
        })
    }

    /// Gives what the file lacks, a sentence each.
    fn save(&self, py: Python, progress: Watch, path: PathBuf, force: bool) -> PyResult<Vec<String>> {
        self.0.look(py, progress, |board| {
            let losses = board.losses_in_saving(&path)?;
            if force { board.force_save(path) } else { board.save(path) }.map(|()| losses)
        })
    }

    fn to_bytes(&self, py: Python, progress: Watch, format: &str) -> PyResult<Vec<u8>> {
        self.0.look(py, progress, |board| board.to_bytes(format))
    }

    fn census(&self, py: Python, progress: Watch, settle_limit: Option<u64>) -> PyResult<Report> {
        self.0.change(py, progress, |board| match settle_limit {
            Some(limit) => report(board.settle(limit)?),
            None => report(board.census()?),
        })
    }

    fn identify(&self, py: Python, progress: Watch, limit: u64) -> PyResult<Report> {
        self.0.look(py, progress, |board| report(board.identify(limit)?))
    }

    fn png(&self, py: Python, progress: Watch, region: Option<Rectangle>, side: u32) -> PyResult<Vec<u8>> {
        self.0.look(py, progress, |board| board.sketch(View { region: region.map(bounds), side })?.to_png())
    }

    fn gif(
        &self,
        py: Python,
        progress: Watch,
        timing: (u64, u64, f64),
        region: Option<Rectangle>,
        side: u32,
    ) -> PyResult<Vec<u8>> {
        let (generations, every, frames_a_second) = timing;
        let view = View { region: region.map(bounds), side };
        self.0.look(py, progress, |board| board.animate(generations, every, frames_a_second, view))
    }
}
