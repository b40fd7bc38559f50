//! What the host gives a soup search's kernels to read, laid out as `Given` is in `shaders/search/state.wgsl`.

use bytemuck::{Pod, Zeroable};

use super::source::{KNOWN, LONGEST_ROOT, Recipe};

/// The longest side of a shape that the kernels can know.
pub const LARGEST_SHAPE: u32 = 16;
/// The most shapes that they can know.
pub const MOST_SHAPES: usize = KNOWN as usize / 2;

/// What the kernels do with a shape.
#[derive(Clone, Copy, PartialEq, Eq)]
#[repr(u32)]
pub enum ShapeKind {
    /// It has period 1 or 2, and is counted.
    CommonAsh = 1,
    /// It is taken out once it has escaped, and reported.
    RareShip = 2,
    /// It is taken out, and counted.
    CommonShip = 3,
}

#[derive(Clone, Copy, Default, Pod, Zeroable)]
#[repr(C)]
pub struct KnownShape {
    /// The rows from the top of the shape's box, with its left column in the lowest bit.
    pub rows: [u16; LARGEST_SHAPE as usize],
    /// For a ship, the left, top, right and bottom of a box that holds every phase if it glides at the velocity, in cells a
    /// generation.
    pub bounds: [f32; 4],
    pub velocity: [f32; 2],
    /// A [`ShapeKind`].
    pub kind: u32,
    pub population: u32,
}

#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub(super) struct Run {
    pub soups: u32,
    pub stride: u32,
    pub gives_up: u32,
    pub root_length: u32,
    pub digits: [u32; 20],
}

/// The first 32 bits after the point of a root of each of the first primes, which is how SHA-256 defines its numbers.
fn fractions_of_primes(count: usize, root: fn(f64) -> f64) -> impl Iterator<Item = u32> {
    let primes = (2u32..).filter(|&number| (2..number).all(|divisor| !number.is_multiple_of(divisor)));
    primes.take(count).map(move |prime| (root(prime.into()).fract() * 2f64.powi(32)) as u32)
}

/// Gives all the words of `Given`, and for each place in its table the number of the shape there.
pub(super) fn words(recipe: &Recipe, run: Run, shapes: &[KnownShape]) -> (Vec<u32>, Vec<usize>) {
    let mut table = vec![KnownShape::default(); KNOWN as usize];
    let mut numbers = vec![0; KNOWN as usize];
    for (number, shape) in shapes.iter().enumerate().take(MOST_SHAPES) {
        let rows: [u32; 8] = bytemuck::cast(shape.rows);
        let hash = rows.iter().fold(0u32, |hash, rows| (hash ^ rows ^ hash >> 15).wrapping_mul(0x9e37_79b1));
        let mut places = (hash as usize >> 16..).map(|place| place % table.len());
        let place = places.find(|&place| table[place].kind == 0).unwrap_or(0);
        table[place] = *shape;
        numbers[place] = number;
    }
    let mut words = bytemuck::cast_slice(&[run]).to_vec();
    words.extend(recipe.root.bytes().map(u32::from).chain(std::iter::repeat(0)).take(LONGEST_ROOT as usize));
    words.extend(fractions_of_primes(8, f64::sqrt).chain(fractions_of_primes(64, f64::cbrt)));
    words.extend(bytemuck::cast_slice(&table));
    let area = recipe.area();
    words.extend(
        recipe.layout.iter().map(|&([x, y], bit)| (area.left + x) | (area.top + y) << 12 | u32::from(bit) << 24),
    );
    words.push(0);
    words.resize(words.len().next_multiple_of(4), 0);
    (words, numbers)
}
