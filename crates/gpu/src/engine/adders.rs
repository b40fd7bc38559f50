//! Writes arithmetic on bit-sliced numbers as WGSL. A bit is a word, which holds that bit of 32 numbers.

use std::{
    collections::{HashMap, VecDeque},
    fmt,
    ops::Not,
};

use teralife_core::rule::table::circuit::Logic;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Bit {
    Constant(bool),
    Wire { index: usize, inverted: bool },
}

use Bit::{Constant, Wire};

impl Not for Bit {
    type Output = Self;

    fn not(self) -> Self {
        match self {
            Constant(value) => Constant(!value),
            Wire { index, inverted } => Wire { index, inverted: !inverted },
        }
    }
}

impl fmt::Display for Bit {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match *self {
            Constant(value) => f.write_str(if value { "~0u" } else { "0u" }),
            Wire { index, inverted } => write!(f, "{}w{index}", if inverted { "~" } else { "" }),
        }
    }
}

/// The bits of a number, lowest first.
pub type Number = Vec<Bit>;

/// Bits that are yet to be added up, in a column for each power of two. What overflows the last column is dropped.
#[derive(Clone)]
pub struct Addends(Vec<VecDeque<Bit>>);

impl Addends {
    pub fn new(columns: usize) -> Self {
        Self(vec![VecDeque::new(); columns])
    }

    /// Adds `bit` times `weight`.
    pub fn push(&mut self, bit: Bit, weight: u64) {
        for (power, column) in self.0.iter_mut().enumerate() {
            if weight >> power & 1 == 1 && bit != Constant(false) {
                column.push_back(bit);
            }
        }
    }

    pub fn push_number(&mut self, number: &[Bit]) {
        number.iter().enumerate().for_each(|(power, &bit)| self.push(bit, 1 << power));
    }
}

/// The statements that have been written so far. Each defines a wire, and no two compute the same.
pub struct Adders {
    logic: Logic,
    pub statements: String,
    wires: HashMap<String, usize>,
}

impl Adders {
    pub fn new(logic: Logic) -> Self {
        Self { logic, statements: String::new(), wires: HashMap::new() }
    }

    /// The number of wires. Few take more than one instruction on a card with three-input logic.
    pub fn wires(&self) -> usize {
        self.wires.len()
    }

    /// A wire for any expression of type `u32`.
    pub fn wire(&mut self, expression: String) -> Bit {
        let next = self.wires.len();
        let index = *self.wires.entry(expression).or_insert_with_key(|expression| {
            self.statements += &format!("    let w{next} = {expression};\n");
            next
        });
        Wire { index, inverted: false }
    }

    pub fn and(&mut self, a: Bit, b: Bit) -> Bit {
        match (a, b) {
            (Constant(true), other) | (other, Constant(true)) => other,
            (Constant(false), _) | (_, Constant(false)) => Constant(false),
            _ => self.wire(format!("{a} & {b}")),
        }
    }

    pub fn or(&mut self, a: Bit, b: Bit) -> Bit {
        match (a, b) {
            (Wire { .. }, Wire { .. }) => self.wire(format!("{a} | {b}")),
            _ => !self.and(!a, !b),
        }
    }

    fn xor(&mut self, a: Bit, b: Bit) -> Bit {
        match (a, b) {
            (Constant(false), other) | (other, Constant(false)) => other,
            (Constant(true), other) | (other, Constant(true)) => !other,
            _ => self.wire(format!("{a} ^ {b}")),
        }
    }

    /// The sum and the carry of three bits.
    fn full_adder(&mut self, mut bits: [Bit; 3]) -> (Bit, Bit) {
        bits.sort_by_key(|bit| matches!(bit, Constant(_)));
        let [a, b, c] = bits;
        match (c, self.logic) {
            (Constant(false), _) => (self.xor(a, b), self.and(a, b)),
            (Constant(true), _) => (!self.xor(a, b), self.or(a, b)),
            // NVIDIA's compiler makes one instruction of each, but only if they share no gate.
            (_, Logic::ThreeInput) => {
                (self.wire(format!("{a} ^ {b} ^ {c}")), self.wire(format!("({a} & {c}) | (({a} | {c}) & {b})")))
            }
            (_, Logic::TwoInput | Logic::FewestTwoInput) => {
                let sum = self.wire(format!("({a} ^ {b}) ^ {c}"));
                (sum, self.wire(format!("(({a} ^ {b}) & {c}) | ({a} & {b})")))
            }
        }
    }

    /// Adds within each column, with carry-save adders, until the column has at most `most` bits.
    pub fn reduce(&mut self, Addends(columns): &mut Addends, most: usize) {
        let mut carries = Vec::new();
        for column in columns {
            column.extend(carries.drain(..));
            while column.len() > most {
                let (sum, carry) = self.full_adder([(); 3].map(|()| column.pop_front().unwrap_or(Constant(false))));
                column.push_back(sum);
                carries.push(carry);
            }
        }
    }

    pub fn sum(&mut self, mut addends: Addends) -> Number {
        self.reduce(&mut addends, 1);
        addends.0.iter().map(|column| column.front().copied().unwrap_or(Constant(false))).collect()
    }

    /// Whether `number` is at least `least`.
    pub fn at_least(&mut self, number: &[Bit], least: i64) -> Bit {
        if least <= 0 || least >> number.len() != 0 {
            return Constant(least <= 0);
        }
        number.iter().enumerate().fold(Constant(true), |lower_bits_suffice, (power, &bit)| {
            if least >> power & 1 == 1 { self.and(bit, lower_bits_suffice) } else { self.or(bit, lower_bits_suffice) }
        })
    }

    /// The 32 numbers that start `by` places into `low` and go on in `high`.
    pub fn shifted(&mut self, low: &[Bit], high: &[Bit], by: usize) -> Number {
        let shift = |(&low, &high): (&Bit, &Bit)| match (low, high) {
            _ if by == 0 => low,
            (Constant(false), Constant(false)) => low,
            _ => self.wire(format!("{low} >> {by}u | {high} << {}u", 32 - by)),
        };
        low.iter().zip(high).map(shift).collect()
    }
}
