//! Random rules and rectangles, from seeded generators.

use base64::Engine;
use fastrand::Rng;
use teralife_core::{Area, Bitmap, Bounds, Cell, Edges, Rule, Size, Soup, Symmetry, Topology, Transform};
use teralife_formats::rule_search::split_suffix;

#[derive(Clone, Copy, Debug)]
pub enum Family {
    LifeLike,
    WithB0,
    Hensel,
    Map,
    Hexagonal,
    VonNeumann,
    Generations,
    HenselGenerations,
    HexagonalGenerations,
    VonNeumannGenerations,
}

pub const FAMILIES: [Family; 10] = {
    use Family::*;
    [
        LifeLike,
        WithB0,
        Hensel,
        Map,
        Hexagonal,
        VonNeumann,
        Generations,
        HenselGenerations,
        HexagonalGenerations,
        VonNeumannGenerations,
    ]
};

fn counts(random: &mut Rng, least: usize, most: usize, lettered: bool) -> String {
    let mut text = String::new();
    for count in least..=most {
        if random.f32() < 0.45 {
            let known = &"cekainyqjrtwz"[..[0, 2, 6, 10, 13][count.min(8 - count)]];
            let letters: String = known.chars().filter(|_| lettered && random.f32() < 0.3).collect();
            text += &format!("{count}{}{letters}", if !letters.is_empty() && random.bool() { "-" } else { "" });
        }
    }
    text
}

/// As a user might type it.
pub fn notation(random: &mut Rng, family: Family) -> String {
    use Family::*;
    let (most, mark) = match family {
        Hexagonal | HexagonalGenerations => (6, "H"),
        VonNeumann | VonNeumannGenerations => (4, "V"),
        _ => (8, ""),
    };
    let lettered = matches!(family, Hensel | HenselGenerations);
    let birth = counts(random, 1, most, lettered);
    let survival = counts(random, 0, most, lettered);
    match family {
        LifeLike | Hensel | Hexagonal | VonNeumann => format!("B{birth}/S{survival}{mark}"),
        WithB0 => format!("B0{birth}/S{survival}"),
        Map => {
            let mut table: Vec<_> = (0..random.choice([64, 64, 16, 4]).unwrap()).map(|_| random.u8(..)).collect();
            table[0] &= 0x7f;
            let states = random.choice(["", "", "/3"]).unwrap();
            format!("MAP{}{states}", base64::engine::general_purpose::STANDARD_NO_PAD.encode(table))
        }
        _ => format!("{survival}/{birth}/{}{mark}", random.choice([3, 3, 4, 5, 8, 9, 25, 100, 256]).unwrap()),
    }
}

pub fn rule(random: &mut Rng, family: Family) -> Rule {
    notation(random, family).parse().unwrap()
}

pub fn edges(random: &mut Rng) -> Edges {
    if random.bool() { Edges::Dead } else { Edges::Wrap }
}

/// Golly's suffixes for every kind of joined edge. Only a square gets a sphere.
pub fn suffixes(random: &mut Rng, size: Size) -> Vec<String> {
    let width = size.width();
    let height = size.height();
    let shift = random.i32(-150..150);
    let mut suffixes = vec![
        format!(":T{width}{shift:+},{height}"),
        format!(":T{width},{height}{shift:+}"),
        format!(":K{width}*,{height}"),
        format!(":K{width},{height}*"),
        format!(":K{width}*+1,{height}"),
        format!(":K{width},{height}*+1"),
        format!(":C{width},{height}"),
    ];
    suffixes.extend((width == height).then(|| format!(":S{width}")));
    suffixes
}

pub fn topology_of(suffix: &str, size: Size) -> Topology {
    split_suffix(suffix).1.unwrap().unwrap().topology.fitted_to(size).unwrap()
}

/// As often a plane or a torus as any other.
pub fn topology(random: &mut Rng, size: Size) -> Topology {
    let suffixes = suffixes(random, size);
    if random.bool() { edges(random).into() } else { topology_of(&random.choice(suffixes).unwrap(), size) }
}

pub fn transform(random: &mut Rng) -> Transform {
    random
        .choice([Transform::FlipLeftRight, Transform::FlipTopBottom, Transform::Clockwise, Transform::Anticlockwise])
        .unwrap()
}

pub fn soup(random: &mut Rng) -> Soup {
    Soup::new(random.choice([0.05, 0.37, 0.5, 0.5, 0.9]).unwrap(), random.u64(..))
}

/// One that any rectangle can have.
pub fn symmetry(random: &mut Rng) -> Symmetry {
    random.choice(Symmetry::ALL.into_iter().filter(|kind| !kind.needs_square()).collect::<Vec<_>>()).unwrap()
}

/// A part of `board`, at most `longest` a side, and often at its edge.
pub fn part(random: &mut Rng, board: Bounds, longest: u32) -> Bounds {
    let [columns, rows] = [board.width as u32, board.height as u32].map(|side| {
        let length = random.u32(1..=side.min(longest));
        let start = [0, side - length].get(random.usize(..6)).copied().unwrap_or(random.u32(..=side - length));
        start..start + length
    });
    board.part(Area::spanning(columns, rows))
}

/// Half are dead, and the rest are in any state.
pub fn cells(random: &mut Rng, bounds: Bounds, states: u16) -> Bitmap {
    let area = bounds.within(bounds);
    let mut cells = Bitmap::new(area.width, area.height, Bitmap::planes_for(states));
    for (column, row) in (0..area.height).flat_map(|row| (0..area.width).map(move |column| (column, row))) {
        cells.set(Cell::new(column, row), [0, 0, 1, random.u16(..states) as u8][random.usize(..4)]);
    }
    cells
}
