//! The hash table that finds a node by its contents.
//!
//! HashLife spends most of its time waiting for this table's memory. A slot is therefore only four bytes, and callers
//! can fetch several slots before they need any, which no general table allows.

use super::pages::Pages;

const LEAST_BITS: u32 = 10;
/// The most slots that are fetched together.
pub const TOGETHER: usize = 128;

pub struct Index {
    /// A used slot has a number in its low `bits` bits, and a part of the hash above them. An unused one is 0.
    slots: Pages<u32>,
    bits: u32,
}

/// A hash whose high and low halves are both well mixed.
#[inline(always)]
pub fn mix(first: u64, second: u64) -> u64 {
    let product = u128::from(first ^ 0x243f_6a88_85a3_08d3) * u128::from(second ^ 0x9e37_79b9_7f4a_7c15);
    (product as u64 ^ (product >> 64) as u64).wrapping_mul(0xd6e8_feb8_6659_fd93)
}

impl Index {
    pub fn new() -> Self {
        Self { slots: Pages::zeroed(1 << LEAST_BITS), bits: LEAST_BITS }
    }

    /// Indexes the numbers from 1 up to `end` anew. The old slots are freed first, so the two never take memory at once.
    pub fn rebuild(&mut self, end: usize, hash_of: impl Fn(u32) -> u64) {
        *self = Self::new();
        self.bits = (end * 2).next_power_of_two().ilog2().clamp(LEAST_BITS, 31);
        self.slots = Pages::zeroed(1 << self.bits);
        for first in (1..end as u32).step_by(TOGETHER) {
            let numbers = first..(first + TOGETHER as u32).min(end as u32);
            let mut hashes = [0; TOGETHER];
            numbers.clone().zip(&mut hashes).for_each(|(number, hash)| *hash = hash_of(number));
            self.guess_all(&hashes, std::hint::black_box(&mut [0; TOGETHER]));
            for (number, hash) in numbers.zip(hashes) {
                if let Err(slot) = self.find(hash, |_| false) {
                    self.fill(slot, hash, number);
                }
            }
        }
    }

    /// Whether the table must be rebuilt before it holds `count` numbers.
    #[inline(always)]
    pub fn is_crowded_by(&self, count: usize) -> bool {
        count * 8 > self.slots.len() * 5
    }

    /// Whether the table is slow to rebuild, and will need that soon after it holds `count` numbers.
    pub fn is_nearly_crowded_by(&self, count: usize) -> bool {
        self.slots.len() >= 1 << 19 && self.is_crowded_by(count + (1 << 15))
    }

    #[inline(always)]
    fn tag(&self, hash: u64) -> u32 {
        hash as u32 >> self.bits << self.bits
    }

    /// For each hash, the number in its first slot if the tag fits, or else 0.
    #[inline(always)]
    pub fn guess_all(&self, hashes: &[u64], numbers: &mut [u32]) {
        let slots = self.slots.all();
        // The shorter this loop is, the more of its loads the processor has under way.
        numbers.iter_mut().zip(hashes).for_each(|(held, hash)| *held = slots[(hash >> (64 - self.bits)) as usize]);
        for (held, &hash) in numbers.iter_mut().zip(hashes) {
            let number = *held ^ self.tag(hash);
            *held = if number >> self.bits == 0 { number } else { 0 };
        }
    }

    /// The number that `is_wanted`, or else the slot in which to put it.
    #[inline(always)]
    pub fn find(&self, hash: u64, is_wanted: impl Fn(u32) -> bool) -> Result<u32, usize> {
        let mut slot = (hash >> (64 - self.bits)) as usize;
        loop {
            let held = self.slots[slot];
            if held == 0 {
                return Err(slot);
            }
            let number = held ^ self.tag(hash);
            if number >> self.bits == 0 && is_wanted(number) {
                return Ok(number);
            }
            slot = (slot + 1) & (self.slots.len() - 1);
        }
    }

    #[inline(always)]
    pub fn fill(&mut self, slot: usize, hash: u64, number: u32) {
        self.slots[slot] = self.tag(hash) | number;
    }

    pub fn bytes(&self) -> usize {
        self.slots.size()
    }
}
