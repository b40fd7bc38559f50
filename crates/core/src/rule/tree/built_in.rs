//! The rule tables that need no file. Their states are numbered as in Golly, so that its patterns run.

use super::{
    Lookup, Tree, TreeRule,
    nodes::{MOORE, VON_NEUMANN},
    von_neumann,
};

pub const NAMES: [&str; 4] = ["WireWorld", "Langtons-Ant", "Langtons-Loops", "JvN29"];

/// Brian Silverman's WireWorld, of 1987.
fn wire_world(cells: &[u8]) -> u8 {
    const HEAD: u8 = 1;
    const TAIL: u8 = 2;
    const WIRE: u8 = 3;
    let heads = cells[1..].iter().filter(|&&state| state == HEAD).count();
    match cells[0] {
        HEAD => TAIL,
        WIRE if heads == 1 || heads == 2 => HEAD,
        TAIL | WIRE => WIRE,
        _ => 0,
    }
}

/// States 0 and 1 are the two colours. An ant is 2 to 5 on the first and 6 to 9 on the second, facing north, east,
/// south or west. It turns right on the first and left on the second, changes the colour and steps forward.
fn langtons_ant(cells: &[u8]) -> u8 {
    let heading_after_turn = |state: u8| match state {
        2..=5 => Some((state - 1) % 4),
        6..=9 => Some((state - 3) % 4),
        _ => None,
    };
    let colour = match cells[0] {
        colour @ (0 | 1) => colour,
        ant => u8::from(ant < 6),
    };
    let arrives = |&heading: &u8| heading_after_turn(cells[1 + usize::from(heading + 2) % 4]) == Some(heading);
    let mut arrivals = (0..4).filter(arrives);
    match (arrivals.next(), arrivals.next()) {
        (Some(heading), None) => 2 + 4 * colour + heading,
        // Ants that meet are lost.
        _ => colour,
    }
}

/// The transitions of C. G. Langton's "Self-reproduction in cellular automata" (1984): a state, the next state, and the
/// rings of neighbours that cause the change, clockwise and in any rotation. With other rings a cell stays.
const LOOP_CHANGES: [(u8, u8, &str); 33] = [
    (0, 1, "0007 1232 1242 1262 1272 1275 1422 1432 1442 1472 1625 1722 1752 1762 1772 2527"),
    (0, 2, "0001 0011 0012 0013 0021 0026 0027 0062 0072 0102 0232 0522"),
    (0, 3, "0006"),
    (0, 5, "0052 0212 1252 1725"),
    (1, 0, "0271"),
    (1, 2, "1152"),
    (1, 3, "0226"),
    (1, 4, "0024 0124 0224 0242 0264 1124 1224 1242 2224 2243 2324"),
    (1, 5, "2425 2527"),
    (1, 6, "0202 0262"),
    (1, 7, "0007 0027 0127 0227 0232 0267 0272 0542 1127 1227 1272 2227 2254 2327 2426"),
    (2, 0, "0025 0252"),
    (2, 1, "0007 0232 0552 1126"),
    (2, 3, "0042 0207"),
    (2, 5, "0057 0572"),
    (2, 6, "0032 0321 0322"),
    (2, 7, "0051"),
    (3, 0, "0122"),
    (3, 1, "0004 0042 0102 0251"),
    (3, 2, "0002 0062"),
    (3, 6, "0007"),
    (4, 0, "0112 0122 0125 0212 0252"),
    (4, 1, "0222 0322"),
    (4, 6, "0232"),
    (5, 0, "0052 0222 1222"),
    (5, 2, "0002 0023 0027 0202 0212 0215 0272 1212 1242 1272"),
    (5, 4, "0224"),
    (6, 0, "0212"),
    (6, 1, "0001 0002 1213"),
    (6, 5, "1212 1222"),
    (7, 0, "0112 0122 0125 0212 0272"),
    (7, 1, "0222 0225 0232"),
    (7, 5, "0252"),
];

fn langtons_loops(cells: &[u8]) -> u8 {
    let fits =
        |ring: &str| (0..4).any(|turn| (0..4).all(|side| ring.as_bytes()[(side + turn) % 4] - b'0' == cells[1 + side]));
    let change = LOOP_CHANGES.iter().find(|(own, _, rings)| *own == cells[0] && rings.split(' ').any(fits));
    change.map_or(cells[0], |&(_, next, _)| next)
}

pub fn make(name: &str) -> Option<TreeRule> {
    let (tree, looks) = match name {
        "WireWorld" => (
            Tree::from_fn(4, &MOORE, wire_world),
            "@NAMES\n0 empty\n1 head\n2 tail\n3 wire\n@COLORS\n1 80 170 255\n2 255 255 255\n3 200 120 30",
        ),
        "Langtons-Ant" => {
            (Tree::from_fn(10, &VON_NEUMANN, langtons_ant), "@COLORS\n255 70 70 255 160 60\n1 90 170 150")
        }
        "Langtons-Loops" => (
            Tree::from_fn(8, &VON_NEUMANN, langtons_loops),
            "@NAMES\n1 core\n2 sheath\n4 turn left\n7 extend\n@COLORS\n1 60 100 255\n2 220 60 60\n3 60 220 90\n\
             4 250 220 60\n5 230 80 230\n6 255 255 255\n7 70 220 230",
        ),
        "JvN29" => (Tree::from_fn(29, &VON_NEUMANN, von_neumann::next_state), von_neumann::LOOKS),
        _ => return None,
    };
    let mut rule = TreeRule::new(name, Lookup::Tree(tree));
    rule.take_looks(looks);
    Some(rule)
}
