//! What the marked rules do, a cell at a time.

use super::*;

/// A cell's own state and the states of its neighbours.
struct Surroundings<'a, F> {
    plain: &'a TableRule,
    state_at: F,
    own: u8,
    neighbours: States,
}

impl<F: Fn(i64, i64) -> u8> Surroundings<'_, F> {
    fn sees(&self, states: States) -> bool {
        self.neighbours.0 & states.0 != 0
    }

    /// Whether the plain rule makes the cell alive, if the states in `alive` count as live.
    fn lives(&self, alive: States) -> bool {
        self.plain.next_state(|across, down| alive.has((self.state_at)(across, down)).into()) == 1
    }

    /// The state of a newborn cell: its parents' colour, if they all share one apart from marked parents.
    fn newborn(&self) -> u8 {
        let parents = States(self.neighbours.0 & ALIVE.0);
        let sole_but_for =
            |marked: u8, colours: States| colours.iter().find(|&colour| parents.0 & !(1 << marked) == 1 << colour);
        let leaves_no_trail = parents.0 != 0 && parents.iter().all(|state| state == 7 || WITHOUT_TRAIL.has(state));
        let colour = sole_but_for(3, WITHOUT_TRAIL).or(sole_but_for(7, WITH_OWN_TRAIL));
        colour.unwrap_or(if leaves_no_trail { 13 } else { 1 })
    }

    /// The next state under Super, and so under History, which is Super with only its first seven states.
    fn next_in_super(&self) -> u8 {
        let is_at_wall = self.sees(States::of(&[WALL]));
        let lives = self.lives(ALIVE);
        match self.own {
            WALL => WALL,
            7 | 8 | 13.. if is_at_wall => 0,
            own if ALIVE.has(own) && lives && !is_at_wall => own,
            5 => 4,
            own @ (1 | 3 | 7 | 9 | 11) => own + 1,
            own if ALIVE.has(own) => 0,
            own @ (4 | 8) if lives => own - 1,
            _ if lives => self.newborn(),
            14 => 0,
            own => LABELS.iter().find(|label| label.0 == own && self.sees(label.1)).map_or(own, |label| label.2),
        }
    }

    fn next_in_investigator(&self) -> u8 {
        match self.own {
            0 if self.neighbours == States::of(&[0]) => 0,
            0 if self.sees(EGGS) => 1,
            0 if self.sees(CATALYSTS) && !self.neighbours.has(1) => 0,
            0 => self.lives(ON_FOR_BIRTH).into(),
            1 => (!self.sees(KILLERS) && self.lives(ON_FOR_SURVIVAL)).into(),
            own => BLINKING.iter().find(|pair| pair.contains(&own)).map_or(own, |pair| pair[0] + pair[1] - own),
        }
    }
}

impl MarkedRule {
    /// The rule's definition: a cell's next state. `state_at(across, down)` gives the state at an offset from the cell.
    pub fn next_state(&self, state_at: impl Fn(i64, i64) -> u8) -> u8 {
        let neighbours = self.plain.neighbourhood.places().map(|(across, down)| 1 << state_at(across, down));
        let neighbours = States(neighbours.fold(0, |all, state| all | state));
        let surroundings = Surroundings { plain: &self.plain, own: state_at(0, 0), state_at, neighbours };
        match self.marks {
            Marks::History | Marks::Super => surroundings.next_in_super(),
            Marks::Investigator => surroundings.next_in_investigator(),
        }
    }
}
