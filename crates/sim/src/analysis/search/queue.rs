//! The work of a search that no thread has taken yet.

use std::{collections::VecDeque, ops::Range};

use parking_lot::{Condvar, Mutex};

use super::card::Leftovers;

/// The numbers of a search's soups. Elsewhere a soup is known by its place among them.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Numbers {
    pub first: u64,
    pub stride: u64,
    pub count: u64,
}

impl Numbers {
    /// Part `part` of `parts`, counted from 1, of the numbers below `end`. The parts take turns.
    pub fn of_shard(end: u64, (part, parts): (usize, usize)) -> Self {
        let [first, stride] = [part as u64 - 1, parts as u64];
        Self { first, stride, count: end.saturating_sub(first).div_ceil(stride) }
    }

    pub fn at(self, place: u64) -> u64 {
        self.first + place * self.stride
    }
}

pub enum Task {
    Soups(Range<u64>),
    Leftovers(Leftovers),
}

#[derive(Default)]
struct Waiting {
    /// The places of the soups that nobody has taken, and of any that a card has given back.
    soups: Range<u64>,
    returned: Vec<Range<u64>>,
    leftovers: VecDeque<Leftovers>,
    has_card: bool,
    /// Whether all the soups are for the card, for as long as there is one.
    is_reserved: bool,
}

pub struct Queue {
    waiting: Mutex<Waiting>,
    changed: Condvar,
}

/// Takes up to `most` places from the start of `places`.
fn cut(places: &mut Range<u64>, most: u64) -> Option<Range<u64>> {
    let first = places.start;
    places.start = places.end.min(first.saturating_add(most));
    (first < places.start).then_some(first..places.start)
}

impl Queue {
    pub fn new(soups: Range<u64>, has_card: bool, is_reserved: bool) -> Self {
        Self { waiting: Waiting { soups, has_card, is_reserved, ..Waiting::default() }.into(), changed: Condvar::new() }
    }

    /// Waits for a task for the CPU, of at most so many soups. `None` means that there will be no more.
    pub fn take(&self, most: u64) -> Option<Task> {
        let mut waiting = self.waiting.lock();
        loop {
            let Waiting { soups, returned, leftovers, has_card, is_reserved } = &mut *waiting;
            if let Some(leftovers) = leftovers.pop_front() {
                return Some(Task::Leftovers(leftovers));
            }
            let fresh = Some(soups).filter(|_| !(*has_card && *is_reserved));
            let taken = returned.iter_mut().chain(fresh).find_map(|places| cut(places, most));
            if taken.is_some() || !*has_card {
                return taken.map(Task::Soups);
            }
            self.changed.wait(&mut waiting);
        }
    }

    /// Takes soups for the card. Beside the CPU it gets at most half of those that are left, and no fewer than `least`.
    pub fn take_for_card(&self, least: u64, most: u64) -> Option<Range<u64>> {
        let Waiting { soups, is_reserved, .. } = &mut *self.waiting.lock();
        let half = Some((soups.end - soups.start) / 2).filter(|&half| half >= least).unwrap_or(0);
        cut(soups, if *is_reserved { most } else { most.min(half) })
    }

    /// Takes leftovers, if more than so many are waiting.
    pub fn take_backlog(&self, most_waiting: usize) -> Option<Leftovers> {
        let leftovers = &mut self.waiting.lock().leftovers;
        if leftovers.len() > most_waiting { leftovers.pop_front() } else { None }
    }

    pub fn add_leftovers(&self, leftovers: Vec<Leftovers>) {
        self.waiting.lock().leftovers.extend(leftovers);
        self.changed.notify_all();
    }

    pub fn give_back(&self, soups: Range<u64>) {
        self.waiting.lock().returned.push(soups);
    }

    /// Leaves all that is left to the CPU.
    pub fn go_without_card(&self) {
        self.waiting.lock().has_card = false;
        self.changed.notify_all();
    }
}
