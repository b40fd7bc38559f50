//! Takes the ships that have escaped out of a field, and puts one back if something may reach it after all.

use teralife_core::{Area, Bounds, Cell, Coord};
use teralife_cpu::fields::{Field, PASS};

use crate::{
    analysis::lookahead::{Course, Recogniser, Track},
    plane::{Orbit, Shape, ShapeStepper, longest_side},
};

/// A ship is put back once a field's cells may come this near to it within a pass, and is taken out only with some more room.
const SAFE_GAP: u32 = PASS;
const ESCAPE_GAP: u32 = 2 * PASS;
const SPARE_ROOM: u32 = 3 * PASS;
/// The longest side and the longest period of a ship that is learnt.
const LARGEST_SHIP: u32 = 64;
const LONGEST_PERIOD: u64 = 256;
/// While ships are being learnt, cells this far apart are first tried as one. Two ships may fly too close to be parted.
const WIDE_GAP: u32 = 8;

/// The ships that a thread knows.
pub struct Shipyard {
    recogniser: Recogniser,
    stepper: ShapeStepper,
    /// No known ship has a longer side.
    longest_side: u32,
    /// The ships that have been learnt, for whoever takes them.
    pub learnt: Vec<Orbit>,
}

/// The least box round `seed` that has no live cell within `gap` of it, unless that has a side over `longest`.
fn island(field: &Field, seed: Cell, gap: u32, longest: u32) -> Option<Area> {
    let mut area = Area::of_cell(seed);
    loop {
        let wider = field.live_box(area.widened(gap))?;
        if wider == area {
            return Some(area);
        }
        area = Some(wider).filter(|wider| wider.width.max(wider.height) <= longest)?;
    }
}

/// The outermost row or column on each side of `area`.
fn rims(area: Area) -> [Area; 4] {
    let [column, row] = [Area { width: 1, ..area }, Area { height: 1, ..area }];
    [column, row, Area { left: area.right() - 1, ..column }, Area { top: area.bottom() - 1, ..row }]
}

fn corner_of(cells: &Shape) -> Cell {
    Cell::new(cells.corner.x as u32, cells.corner.y as u32)
}

impl Shipyard {
    pub fn new(stepper: &ShapeStepper) -> Self {
        Self { recogniser: Recogniser::new(stepper), stepper: stepper.clone(), longest_side: 0, learnt: Vec::new() }
    }

    fn learn(&mut self, cells: &Shape, now: u64) -> Option<Track> {
        let orbit = Orbit::of(cells, LONGEST_PERIOD, &self.stepper).filter(Orbit::moves)?;
        let track = self.recogniser.learn(&orbit, now);
        self.longest_side = self.longest_side.max(longest_side(track.course_at(now).bounds) as u32);
        self.learnt.push(orbit);
        Some(track)
    }

    /// The ship that has a cell on a `rim` of the field's cells, if there is one.
    fn ship_at(&mut self, field: &Field, rim: Area, now: u64, may_learn: bool) -> Option<Track> {
        let seed = field.live_box(rim)?.corner();
        let (gaps, longest) = match may_learn {
            true => (&[WIDE_GAP, self.stepper.reach()][..], LARGEST_SHIP),
            false => (&[self.stepper.reach()][..], self.longest_side),
        };
        gaps.iter().find_map(|&gap| {
            let area = island(field, seed, gap, longest)?;
            let cells = Shape { corner: Coord::new(area.left.into(), area.top.into()), cells: field.read(area) };
            self.recogniser.recognise(&cells, now, 0).or_else(|| may_learn.then(|| self.learn(&cells, now))?)
        })
    }

    /// An area round the field's cells that no ship will come near, if there is one with room to spare.
    pub fn safe_area(&self, field: &Field, escaped: &[Track], now: u64) -> Option<Area> {
        let is_safe = escaped.iter().all(|ship| !self.may_meet_cells(ship, field, now, SAFE_GAP + SPARE_ROOM));
        field.reach().filter(|_| is_safe).map(|reach| reach.widened(SPARE_ROOM))
    }

    fn may_meet_cells(&self, ship: &Track, field: &Field, now: u64, gap: u32) -> bool {
        let meets =
            |reach| ship.course_at(now).meeting(&Course::still(Bounds::of_area(reach)), self.stepper.reach() + gap);
        field.reach().and_then(meets).is_some()
    }

    fn may_meet(&self, ship: &Track, other: &Track, now: u64) -> bool {
        let [own, others] = [ship, other].map(|track| track.course_at(now));
        let reach = self.stepper.reach();
        own.meeting(&others, reach).is_some() && (own.velocity != others.velocity || ship.comes_near(other, reach))
    }

    /// Moves from the field to `escaped` the ships on the outside that will meet nothing. The field is at step `now`. Ships are
    /// looked for only beyond its `earlier` box.
    pub fn take_out(
        &mut self,
        field: &mut Field,
        escaped: &mut Vec<Track>,
        earlier: Option<Area>,
        now: u64,
        may_learn: bool,
    ) {
        field.tighten();
        let mut lifted = Vec::new();
        let mut side = 0;
        while let Some(reach) = field.reach().filter(|_| side < 4) {
            let rim = rims(reach)[side];
            let is_new = may_learn || earlier.is_none_or(|earlier| earlier.intersect(rim).is_none());
            let changes = field.changes().iter().filter(|_| is_new);
            let mut changing = changes.filter_map(|&change| change.widened(PASS).intersect(rim));
            match changing.find_map(|rim| self.ship_at(field, rim, now, may_learn)) {
                Some(ship) => {
                    let cells = ship.cells_at(now);
                    field.toggle(corner_of(&cells), &cells.cells);
                    field.tighten();
                    lifted.push(ship);
                }
                None => side += 1,
            }
        }
        // A ship that has to stay may be in the way of another.
        while let Some(stays) = (0..lifted.len()).position(|number| {
            let ship = &lifted[number];
            let mut others = escaped.iter().chain(&lifted[..number]).chain(&lifted[number + 1..]);
            self.may_meet_cells(ship, field, now, ESCAPE_GAP) || others.any(|other| self.may_meet(ship, other, now))
        }) {
            let cells = lifted.swap_remove(stays).cells_at(now);
            field.toggle(corner_of(&cells), &cells.cells);
        }
        escaped.append(&mut lifted);
    }

    /// Puts back the ships that the field's cells may reach. Says whether there was room for them.
    pub fn put_back(&self, field: &mut Field, escaped: &mut Vec<Track>, now: u64) -> bool {
        while let Some(reached) = escaped.iter().position(|ship| self.may_meet_cells(ship, field, now, SAFE_GAP)) {
            let cells = escaped.swap_remove(reached).cells_at(now);
            if !Bounds::of_area(Field::ROOM).contains(cells.bounds()) {
                return false;
            }
            field.toggle(corner_of(&cells), &cells.cells);
            field.wake(cells.cells.area().offset(corner_of(&cells)));
        }
        true
    }
}
