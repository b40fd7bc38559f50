//! The figures of a pattern that repeats.

use rustc_hash::FxHashSet;
use teralife_core::{Bounds, Cell, Coord, Generation, Progress, rule::table::Table};

use super::{Identification, Kind};
use crate::{
    Result,
    apgcode::{Coder, with_prefix},
    names,
    plane::{Orbit, Runner, Shape, ShapeStepper, hull},
};

/// The most cells in all phases for which figures are gathered. Each phase counts for `A_PHASE` more.
const MOST_CELLS: u64 = 1 << 25;
const A_PHASE: u64 = 128;

/// Gathers a periodic pattern's figures, a generation at a time.
struct Figures {
    coder: Coder,
    code: Option<String>,
    population: [u64; 2],
    all_phases: Option<Bounds>,
    largest_phase: [u64; 2],
    changes: u64,
    /// The cells that ever change, unless the pattern moves.
    rotor: Option<FxHashSet<Coord>>,
    /// The neighbourhoods that the rule is asked about.
    seen: [bool; 512],
}

impl Figures {
    fn add_phase(&mut self, parts: &[Shape]) {
        let Some(bounds) = hull(parts.iter().map(Shape::bounds)) else { return };
        let population = parts.iter().map(Shape::population).sum();
        self.population = [self.population[0].min(population), self.population[1].max(population)];
        self.all_phases = hull(self.all_phases.into_iter().chain([bounds]));
        self.largest_phase = [self.largest_phase[0].max(bounds.width), self.largest_phase[1].max(bounds.height)];
        let code = self.coder.least(Coder::fits(bounds).then(|| Shape::union(parts)));
        self.code = self.code.take().into_iter().chain(code).min_by(|a, b| (a.len(), a).cmp(&(b.len(), b)));
    }

    fn add_change(&mut self, before: &Shape, after: &Shape) {
        let differences = before.differences(after);
        self.changes += differences.population();
        self.rotor.iter_mut().for_each(|rotor| rotor.extend(differences.live().map(|(cell, _)| cell)));
    }

    fn add_neighbourhoods(&mut self, part: &Shape, is_background_alive: bool) {
        let background = if is_background_alive { 511 } else { 0 };
        self.seen[background] = true;
        let mut alive = Shape { corner: part.corner, cells: part.cells.lowest_plane() };
        if part.cells.planes() > 1 {
            let dying = part.live().filter(|&(_, state)| state != 1).map(|(cell, _)| cell.minus(part.corner));
            dying.for_each(|cell| alive.cells.set(Cell::new(cell.x as u32, cell.y as u32), 0));
        }
        // What a dying cell becomes does not depend on its neighbours.
        for (cell, _) in alive.halo(1).live().filter(|&(cell, _)| alive.has(cell) || !part.has(cell)) {
            let row = |down: i64| (alive.occupied(cell.x - 1, cell.y + down) as u8).reverse_bits() as usize >> 5;
            self.seen[(row(-1) << 6 | row(0) << 3 | row(1)) ^ background] = true;
        }
    }
}

/// The cells of some parts, with their states.
fn cells_of(parts: &[Shape]) -> Vec<(Coord, u8)> {
    parts.iter().flat_map(Shape::live).collect()
}

/// Whether the cells are those of `first` in some orientation.
fn is_image(first: &[(Coord, u8)], cells: &[(Coord, u8)], coder: &Coder) -> bool {
    let sorted = |mut cells: Vec<_>| {
        cells.sort_unstable();
        cells
    };
    let own = || coder.orientations(cells).next().map(sorted);
    first.len() == cells.len() && own().is_some_and(|own| coder.orientations(first).any(|image| sorted(image) == own))
}

/// Describes a pattern that comes again after `period` generations, moved by `displacement`. Under a rule that alternates
/// or flashes, the figures of its phases are those of the even generations, as on Catagolue.
pub fn measure(mut runner: Runner, period: u64, displacement: Coord, progress: &Progress) -> Result<Identification> {
    let stepper = &ShapeStepper::new(runner.conditions())?;
    let rule = stepper.rule;
    let moves = displacement != Coord::default();
    let first = runner.parts(stepper)?;
    let is_still = |part: &Shape| Orbit { first: part.clone(), period: 1, displacement }.generations(stepper) == 1;
    let period = if period == stepper.stride() && first.iter().all(is_still) { 1 } else { period };
    let kind = match period {
        _ if moves => Kind::Spaceship,
        1 => Kind::StillLife,
        _ => Kind::Oscillator,
    };
    let bare =
        Identification { kind, period: Some(period), displacement: Some(displacement), ..Identification::default() };
    if period > 1 && period.saturating_mul(runner.population() + A_PHASE) > MOST_CELLS {
        return Ok(bare);
    }

    let mut figures = Figures {
        coder: Coder::new(rule),
        code: None,
        population: [u64::MAX, 0],
        all_phases: None,
        largest_phase: [0, 0],
        changes: 0,
        rotor: (!moves).then(FxHashSet::default),
        seen: [false; 512],
    };
    let is_compact =
        hull(first.iter().map(Shape::bounds)).is_some_and(|bounds| bounds.width.max(bounds.height) < 1 << 30);
    let first = cells_of(&first);
    let mut modulus = is_compact.then_some(period);
    for generation in 0..period {
        let parts = runner.parts(stepper)?;
        let now: Generation = runner.generation();
        if stepper.stride() == 1 || !now.is_odd() || period == 1 {
            figures.add_phase(&parts);
        }
        let may_be_image =
            generation > 0 && period.is_multiple_of(generation) && generation.is_multiple_of(stepper.stride());
        if may_be_image && modulus == Some(period) && is_image(&first, &cells_of(&parts), &figures.coder) {
            modulus = Some(generation);
        }
        for part in &parts {
            figures.add_change(part, &stepper.step_generation(part, generation));
            figures.add_neighbourhoods(part, rule.has_live_background(now));
        }
        runner.run(1, progress)?;
    }

    let apgcode = with_prefix(figures.code.as_deref(), period, moves, figures.population[0]);
    // On a background that flashes, every cell of the plane changes.
    let flashes = stepper.flashes();
    let volatility = figures.rotor.filter(|_| !flashes).map(|rotor| {
        let stator = first.iter().filter(|(cell, _)| !rotor.contains(cell)).count();
        rotor.len() as f64 / (rotor.len() + stator) as f64
    });
    let has_walls = rule.leaves_trails() && first.iter().any(|&(_, state)| state != 1);
    Ok(Identification {
        name: names::of_object(&apgcode, rule),
        apgcode: Some(apgcode),
        population: Some(figures.population),
        heat: (!flashes).then(|| figures.changes as f64 / period as f64),
        size: if moves {
            Some(figures.largest_phase)
        } else {
            figures.all_phases.map(|bounds| [bounds.width, bounds.height])
        },
        modulus,
        volatility,
        rules: rule.isotropic_range(Table::from_fn(|cells| figures.seen[cells])).filter(|_| !has_walls),
        ..bare
    })
}
