//! One soup's life in a field, up to the proof that it has settled.

use teralife_core::{Area, Bitmap, Cell};
use teralife_cpu::fields::{Field, PASS};

use super::ships::Shipyard;
use crate::analysis::lookahead::Track;

/// The generations between two looks for ships that have escaped.
const BETWEEN_LOOKS: u64 = 64;
/// From this generation on, unknown ships are looked for whenever the run has doubled. Fast ones reach the edge before that.
const FIRST_LEARNING: u64 = 4096;
/// A snapshot serves for a quarter of the run so far, and for at least this many generations.
const SHORTEST_WAIT: u64 = 128;

/// The cells at one generation, with which later ones are compared.
struct Snapshot {
    taken_at: u64,
    area: Area,
    cells: Bitmap,
    /// The box round that generation's changes, which is quicker to compare.
    changing: Area,
    /// A box round all that the field has held since.
    swept: Area,
    ships: usize,
}

pub struct Culture {
    pub soup: u64,
    pub age: u64,
    /// The ships that are out of the field. None will meet another, or the field's cells as they are now.
    pub escaped: Vec<Track>,
    /// No ship will come near the field's cells while they stay within this area.
    safe_area: Option<Area>,
    /// The box of the field's cells at the last look for ships.
    last_seen: Option<Area>,
    snapshot: Option<Snapshot>,
    next_snapshot: u64,
}

pub enum State {
    Growing,
    /// The field's cells have a period that divides this one. Any that there are stay within a pass's reach of the area.
    Settled {
        period: u64,
        area: Option<Area>,
    },
    /// The soup has outgrown its field.
    TooMuch,
}

impl Culture {
    /// Puts a soup's cells in the middle of an empty field, which they must fit.
    pub fn sow(soup: u64, cells: &Bitmap, field: &mut Field) -> Self {
        let room = Field::ROOM;
        let corner =
            Cell::new(room.left + (room.width - cells.width()) / 2, room.top + (room.height - cells.height()) / 2);
        field.toggle(corner, cells);
        field.wake(cells.area().offset(corner));
        Self {
            soup,
            age: 0,
            escaped: Vec::new(),
            safe_area: None,
            last_seen: None,
            snapshot: None,
            next_snapshot: SHORTEST_WAIT,
        }
    }

    /// Looks at the field after a pass. A step of the shipyard's is `stride` generations.
    #[inline]
    pub fn tend(&mut self, field: &mut Field, shipyard: &mut Shipyard, stride: u64) -> State {
        self.age += u64::from(PASS);
        let Some(changing) = field.changes().iter().copied().reduce(Area::union) else {
            field.tighten();
            return State::Settled { period: PASS.into(), area: field.reach() };
        };
        let now = self.age / stride;
        let ships = self.escaped.len();
        if ships > 0 && self.safe_area.is_none_or(|safe| safe.union(changing) != safe) {
            self.safe_area = shipyard.safe_area(field, &self.escaped, now);
            if self.safe_area.is_none() {
                if !shipyard.put_back(field, &mut self.escaped, now) {
                    return State::TooMuch;
                }
                self.safe_area = field.reach();
            }
        }
        self.snapshot.take_if(|_| self.escaped.len() != ships);
        let is_cramped = !field.has_room();
        if is_cramped || self.age.is_multiple_of(BETWEEN_LOOKS) {
            let may_learn = is_cramped || self.age >= FIRST_LEARNING && self.age.is_power_of_two();
            let ships = self.escaped.len();
            shipyard.take_out(field, &mut self.escaped, self.last_seen, now, may_learn);
            self.last_seen = field.reach();
            self.safe_area.take_if(|_| self.escaped.len() > ships);
            if !field.has_room() {
                return State::TooMuch;
            }
        }
        let Some(reach) = field.reach() else { return State::Growing };
        if let Some(snapshot) = self.snapshot.as_mut().filter(|snapshot| snapshot.ships == self.escaped.len()) {
            snapshot.swept = snapshot.swept.union(reach);
            if snapshot.changing == changing
                && field.read(snapshot.area) == snapshot.cells
                && field.live_box(reach).is_some_and(|live| live.union(snapshot.area) == snapshot.area)
            {
                return State::Settled { period: self.age - snapshot.taken_at, area: Some(snapshot.swept) };
            }
        }
        if self.age >= self.next_snapshot {
            self.next_snapshot = self.age + SHORTEST_WAIT.max(self.age / 4);
            let cells = field.read(reach);
            let ships = self.escaped.len();
            self.snapshot = Some(Snapshot { taken_at: self.age, area: reach, cells, changing, swept: reach, ships });
        }
        State::Growing
    }
}
