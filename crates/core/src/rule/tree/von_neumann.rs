//! John von Neumann's automaton of 29 states, in which he showed that a machine can build itself.

pub const LOOKS: &str = "@COLORS\n255 60 60 255 230 60\n\
    9 100 110 255\n10 100 110 255\n11 100 110 255\n12 100 110 255\n\
    13 60 255 90\n14 60 255 90\n15 60 255 90\n16 60 255 90\n\
    17 255 80 100\n18 255 80 100\n19 255 80 100\n20 255 80 100\n\
    21 210 90 255\n22 210 90 255\n23 210 90 255\n24 210 90 255\n\
    25 255 140 30\n26 255 255 130\n27 30 215 215\n28 255 255 255";

/// What each sensitised state becomes without a pulse and with one. The pulses spell out the cell that is being built.
const BUILDING: [[u8; 2]; 8] = [[2, 3], [4, 5], [6, 7], [8, 11], [12, 17], [18, 19], [20, 25], [9, 10]];

#[derive(Clone, Copy)]
enum Cell {
    Ground,
    Sensitised,
    /// An arrow sends pulses to the neighbour `points_to`: 0 is north, 1 east, 2 south and 3 west.
    Arrow {
        is_special: bool,
        is_excited: bool,
        points_to: usize,
    },
    /// A confluent cell passes a pulse on two generations later.
    Confluent {
        is_excited: bool,
        will_be_excited: bool,
    },
}

impl Cell {
    fn of(state: u8) -> Self {
        match state {
            0 => Self::Ground,
            1..=8 => Self::Sensitised,
            9..=24 => Self::Arrow {
                is_special: state >= 17,
                is_excited: (state - 9) & 4 != 0,
                points_to: [1, 0, 3, 2][usize::from(state - 9) % 4],
            },
            _ => Self::Confluent { is_excited: (state - 25) & 2 != 0, will_be_excited: (state - 25) & 1 != 0 },
        }
    }
}

/// What the neighbours send to a cell.
#[derive(Default)]
struct Inputs {
    ordinary: bool,
    special: bool,
    /// Whether an ordinary arrow with no pulse points at the cell.
    idle: bool,
    /// Whether the cell is an arrow that gets a pulse, from its own kind or a confluent cell, but not from its front.
    carried: bool,
}

/// A cell's next state. `cells` holds the cell, and then its neighbours to the north, east, south and west.
pub fn next_state(cells: &[u8]) -> u8 {
    let own = cells[0];
    let mut inputs = Inputs::default();
    for side in 0..4 {
        let takes = |kind: Option<bool>| {
            matches!(Cell::of(own), Cell::Arrow { is_special, points_to, .. }
                if points_to != side && kind.is_none_or(|kind| kind == is_special))
        };
        match Cell::of(cells[1 + side]) {
            Cell::Arrow { is_special, is_excited, points_to } if points_to == (side + 2) % 4 => {
                inputs.ordinary |= is_excited && !is_special;
                inputs.special |= is_excited && is_special;
                inputs.idle |= !is_excited && !is_special;
                inputs.carried |= is_excited && takes(Some(is_special));
            }
            Cell::Confluent { is_excited, .. } => inputs.carried |= is_excited && takes(None),
            _ => {}
        }
    }
    let has_pulse = inputs.ordinary || inputs.special;
    match Cell::of(own) {
        Cell::Ground => has_pulse.into(),
        Cell::Sensitised => BUILDING[usize::from(own - 1)][usize::from(has_pulse)],
        Cell::Arrow { is_special: true, .. } if inputs.ordinary => 0,
        Cell::Arrow { is_special: false, .. } | Cell::Confluent { .. } if inputs.special => 0,
        Cell::Arrow { is_excited, .. } => own - 4 * u8::from(is_excited) + 4 * u8::from(inputs.carried),
        Cell::Confluent { will_be_excited, .. } => {
            25 + 2 * u8::from(will_be_excited) + u8::from(inputs.ordinary && !inputs.idle)
        }
    }
}
