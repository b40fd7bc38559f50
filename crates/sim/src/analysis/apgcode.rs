//! Finds an object's canonical apgcode, which is the least of the codes of all its phases and orientations.

use teralife_core::{Bitmap, Bounds, Cell, Coord, Rule, rule::Symmetry, text::grouped};
use teralife_formats::apgcode::{decode, encode};

use super::plane::{Shape, ShapeStepper, without_trails};
use crate::{Error, Result};

/// Catagolue writes no code for a phase whose box, with a margin of a cell, is larger, and no code that is longer.
const LARGEST_BOX: u64 = 40_000;
const LONGEST_CODE: usize = 1280;
/// The most cells in all the frames that [`phases`] makes.
const MOST_FRAME_CELLS: u64 = 1 << 28;

/// Makes apgcodes under one rule.
pub struct Coder {
    symmetries: Vec<Symmetry>,
    rule: Rule,
}

impl Coder {
    pub fn new(rule: Rule) -> Self {
        Self { symmetries: rule.symmetries(), rule }
    }

    /// Whether a phase of this size can have a code.
    pub fn fits(bounds: Bounds) -> bool {
        (bounds.width + 2).saturating_mul(bounds.height + 2) <= LARGEST_BOX
    }

    /// The cells in each orientation, counted from the corner of their box. On a triangular grid the box starts a column
    /// early if its first triangle would be upside down.
    pub fn orientations(&self, cells: &[(Coord, u8)]) -> impl Iterator<Item = Vec<(Cell, u8)>> {
        let is_triangular = self.rule.is_triangular();
        // Any shift that keeps triangles as they are would do. This one keeps the numbers small.
        let first = cells.first().map_or(Coord::default(), |&(cell, _)| Coord::new(cell.x & !1, cell.y & !1));
        self.symmetries.iter().map(move |symmetry| {
            let turned =
                cells.iter().map(|(cell, state)| (symmetry.apply([cell.x - first.x, cell.y - first.y]), *state));
            let [left, top] = [0, 1].map(|axis| turned.clone().map(|(place, _)| place[axis]).min().unwrap_or(0));
            let left = left - i64::from(is_triangular && (left + top) % 2 != 0);
            turned.map(|([x, y], state)| (Cell::new((x - left) as u32, (y - top) as u32), state)).collect()
        })
    }

    /// Gives the apgcode without its prefix: the shortest of any phase and orientation, then the first in ASCII order.
    pub fn least(&self, phases: impl IntoIterator<Item = Shape>) -> Option<String> {
        let codes = phases.into_iter().filter(|phase| Self::fits(phase.bounds())).flat_map(|phase| {
            let cells: Vec<_> = phase.live().collect();
            self.orientations(&cells).map(|cells| encode(&cells, self.rule)).collect::<Vec<_>>()
        });
        codes.filter(|code| code.len() <= LONGEST_CODE).min_by(|a, b| (a.len(), a).cmp(&(b.len(), b)))
    }
}

/// Gives the whole apgcode. `cells` is the part after the prefix, or `None` for an object too large to have one.
pub fn with_prefix(cells: Option<&str>, period: u64, moves: bool, population: u64) -> String {
    let class = match period {
        _ if moves => format!("q{period}"),
        1 => format!("s{population}"),
        _ => format!("p{period}"),
    };
    cells.map_or_else(|| format!("ov_{class}"), |cells| format!("x{class}_{cells}"))
}

/// Gives each phase of the object as a frame, all in one box. A spaceship moves through the box during its period. Under
/// a rule that alternates or flashes, only the even generations are given.
///
/// # Errors
/// If the code holds no cells, is not periodic under the rule as it says, or would make too many frames.
pub fn phases(code: &str, rule: Rule) -> Result<Vec<Bitmap>> {
    let refusal = |cause: String| Error::Unsuited { subject: code.into(), cause };
    let too_large = || refusal(format!("its phases cover more than {} cells", grouped(MOST_FRAME_CELLS)));
    let rule = without_trails(rule);
    let live = decode(code, Some(rule)).map_err(refusal)?;
    let period = match code.split_once('_') {
        Some((prefix, _)) if !prefix.starts_with("xs") => prefix[2..].parse().unwrap_or(u64::MAX),
        _ => 1,
    };
    let fits = |bounds: Bounds| {
        (bounds.width.max(64) * bounds.height.max(1)).saturating_mul(period.max(1)) <= MOST_FRAME_CELLS
    };
    let width = live.iter().map(|(cell, _)| cell.column + 1).max().unwrap_or(0);
    let height = live.iter().map(|(cell, _)| cell.row + 1).max().unwrap_or(0);
    let mut frame = Bounds::at(Coord::default(), width.into(), height.into());
    if !fits(frame) {
        return Err(too_large());
    }
    let mut cells = Bitmap::new(width, height, rule.planes());
    live.into_iter().for_each(|(cell, state)| cells.set(cell, state));

    let first = Shape::new(Coord::default(), cells);
    let mut phases = Vec::new();
    let stepper = ShapeStepper::new(rule)?;
    for phase in stepper.steps(&first) {
        if phases.len() as u64 == period.div_ceil(stepper.stride()) {
            if period == 0 || !stepper.are_alike(&phase, &first) {
                return Err(refusal(format!("it does not have period {period} under {rule}")));
            }
            break;
        }
        frame = super::plane::hull([frame, phase.bounds()]).unwrap_or(frame);
        if !fits(frame) {
            return Err(too_large());
        }
        phases.push(phase);
    }
    if stepper.is_upside_down(frame.corner()) {
        frame = Bounds { x: frame.x - 1, width: frame.width + 1, ..frame };
    }
    Ok(phases.iter().map(|phase| phase.view(frame)).collect())
}
