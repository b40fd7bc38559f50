//! The hash table that finds a node by its contents.
//!
//! HashLife spends most of its time waiting for this table's memory. A slot is therefore only four bytes, and callers
//! can fetch several slots before they need any, which no general table allows.

use std::sync::atomic::{
    AtomicU32,
    Ordering::{Acquire, Relaxed, Release},
    fence,
};

use super::pages::Pages;

const LEAST_BITS: u32 = 10;
/// The most slots that are fetched together.
pub const TOGETHER: usize = 128;

pub struct Index {
    /// A used slot has a number in its low `bits` bits, and a part of the hash above them. An unused one is 0.
    slots: Pages<u32>,
    bits: u32,
}

/// The slots of an index, which several threads may search and fill at once.
#[derive(Clone, Copy)]
pub struct Slots<'a> {
    slots: &'a [AtomicU32],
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

    #[inline(always)]
    pub fn slots(&mut self) -> Slots<'_> {
        Slots { slots: self.slots.shared(), bits: self.bits }
    }

    /// Indexes anew the numbers below `end` that have a hash. The old slots are freed first, so the two never take memory
    /// at once.
    pub fn rebuild(&mut self, end: usize, hash_of: impl Fn(u32) -> Option<u64>) {
        *self = Self::new();
        self.bits = (end * 2).next_power_of_two().ilog2().clamp(LEAST_BITS, 31);
        self.slots = Pages::zeroed(1 << self.bits);
        let slots = self.slots();
        for first in (0..end as u32).step_by(TOGETHER) {
            let mut numbers = [0; TOGETHER];
            let mut hashes = [0; TOGETHER];
            let mut count = 0;
            for number in first..(first + TOGETHER as u32).min(end as u32) {
                let Some(hash) = hash_of(number) else { continue };
                numbers[count] = number;
                hashes[count] = hash;
                count += 1;
            }
            slots.guess_all(&hashes, std::hint::black_box(&mut [0; TOGETHER]));
            for (&number, hash) in numbers[..count].iter().zip(hashes) {
                if let Err(slot) = slots.find(hash, |_| false) {
                    slots.fill(slot, hash, number);
                }
            }
        }
    }

    /// The most numbers that the table may hold before it is rebuilt.
    #[inline(always)]
    pub fn room(&self) -> usize {
        self.slots.len() / 8 * 5
    }

    /// Whether the table is slow to rebuild, and will need that soon after it holds `count` numbers.
    pub fn is_nearly_crowded_by(&self, count: usize) -> bool {
        self.slots.len() >= 1 << 19 && count + (1 << 15) > self.room()
    }

    pub fn bytes(&self) -> usize {
        self.slots.size()
    }
}

impl Slots<'_> {
    #[inline(always)]
    fn first_slot(self, hash: u64) -> usize {
        (hash >> (64 - self.bits)) as usize
    }

    #[inline(always)]
    fn tag(self, hash: u64) -> u32 {
        hash as u32 >> self.bits << self.bits
    }

    /// For each hash, the number in its first slot if the tag fits, or else 0.
    #[inline(always)]
    pub fn guess_all(self, hashes: &[u64], numbers: &mut [u32]) {
        // The shorter this loop is, the more of its loads the processor has under way.
        for (held, &hash) in numbers.iter_mut().zip(hashes) {
            *held = self.slots[self.first_slot(hash)].load(Relaxed);
        }
        fence(Acquire);
        for (held, &hash) in numbers.iter_mut().zip(hashes) {
            let number = *held ^ self.tag(hash);
            *held = if number >> self.bits == 0 { number } else { 0 };
        }
    }

    /// The number that `is_wanted`, or else the slot in which to put it.
    #[inline(always)]
    pub fn find(self, hash: u64, is_wanted: impl Fn(u32) -> bool) -> Result<u32, usize> {
        let mut slot = self.first_slot(hash);
        loop {
            let held = self.slots[slot].load(Acquire);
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

    /// Fills a slot while no other thread has the table.
    #[inline(always)]
    pub fn fill(self, slot: usize, hash: u64, number: u32) {
        self.slots[slot].store(self.tag(hash) | number, Relaxed);
    }

    /// Fills a slot unless another thread has done so first, and says whether it did.
    #[inline(always)]
    pub fn try_fill(self, slot: usize, hash: u64, number: u32) -> bool {
        self.slots[slot].compare_exchange(0, self.tag(hash) | number, Release, Relaxed).is_ok()
    }
}
