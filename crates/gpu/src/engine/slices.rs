//! Cuts stepping into submissions that each take about as long as the caller can wait, and could never take
//! so long that a driver resets the card.

use std::{collections::BTreeMap, ops::Range, time::Duration};

use super::tiles::Tiling;

/// The most seconds that a slice may take if every tile that could wake does. Windows resets a card after two.
const WORST_CASE: f64 = 0.25;
/// The cells a second that even a software adapter takes through a pass. This sizes slices until one is timed.
const MODEST_RATE: f64 = 2e8;
/// A list has to spare a pass at least this share of its slots to be worth making.
const LEAST_SAVING: f64 = 0.2;
/// The listed passes that it takes to count awake slots: one list finds the calm tiles, and the next leaves them out.
const LISTS_TO_COUNT: u32 = 2;

/// One submission: some passes over the same rows of tiles. A slice of several passes covers every row.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Slice {
    /// The number of generations in a pass.
    pub length: u32,
    /// The rows of tiles to step. In a pass with a list, they stand for as many list entries as they could have.
    pub rows: Range<u32>,
    pub passes: u32,
    /// How many of the last passes step only the slots in a list.
    pub listed: u32,
}

/// What is known of a slice once it has run.
pub struct Report {
    /// The time that the slice took, or `None` if the host was not watching when the slice ended.
    pub took: Option<Duration>,
    /// The slots that the slice stepped, in all its passes.
    pub stepped: u64,
    /// The slots in the last pass's lists, including any that other slices step.
    pub awake: u64,
}

/// What the slicer needs to know of the board and its kernel.
#[derive(Clone, Copy)]
pub struct Limits {
    pub tiling: Tiling,
    pub skips: bool,
    /// The cells by which a change can spread in a generation.
    pub speed: u32,
    /// The number of slots below which a pass gets no faster, as the device is no longer full.
    pub filling_slots: u64,
    pub most_passes: u32,
    /// Whether a slice has all the passes that it may, however long they take.
    pub ignores_time: bool,
}

/// The cost in seconds of passes of one length.
#[derive(Clone, Copy)]
struct Cost {
    /// The cost of one slot. It errs on the high side, since it includes a pass's overheads.
    slot: f64,
    last_pass: f64,
}

/// The awake slots as they were last counted, and the generations that have been submitted since.
#[derive(Clone, Copy)]
struct Awake {
    slots: u64,
    age: u64,
}

pub struct Slicer {
    limits: Limits,
    /// The last slice, if it left a pass unfinished.
    partway: Option<Slice>,
    costs: BTreeMap<u32, Cost>,
    /// The awake slots for passes of even length and of odd length. Blinkers sleep only through even passes.
    awake: [Awake; 2],
    /// The generations that have been submitted and not reported.
    unreported: u64,
    /// Whether the last pass that was submitted had an odd length.
    last_was_odd: bool,
}

impl Slicer {
    /// A slicer for a board on which every tile is asleep.
    pub fn new(limits: Limits) -> Self {
        let slots = if limits.skips { 0 } else { limits.tiling.slots() };
        let awake = [Awake { slots, age: 0 }; 2];
        Self { limits, partway: None, costs: BTreeMap::new(), awake, unreported: 0, last_was_odd: false }
    }

    /// The length of the pass that is unfinished, if one is.
    pub fn partway(&self) -> Option<u32> {
        self.partway.as_ref().map(|slice| slice.length)
    }

    /// Gives up the unfinished pass, and says whether there was one.
    pub fn abandon(&mut self) -> bool {
        self.partway.take().is_some()
    }

    /// Notes that `rows` rows of tiles have been woken. Every submitted slice must have been reported first.
    pub fn wake(&mut self, rows: u32) {
        let tiling = self.limits.tiling;
        // Four neighbouring rows can wake too, because a change can cross the thin last row of a torus.
        let woken = u64::from(rows + 4) * u64::from(tiling.slots_in_row(true));
        self.awake.iter_mut().for_each(|awake| awake.slots = tiling.slots().min(awake.slots + woken));
    }

    /// Forgets the measured costs when the rule changes, since the new rule's kernels may be far slower.
    pub fn forget_costs(&mut self) {
        self.costs.clear();
    }

    fn cost(&self, length: u32) -> Cost {
        let tiling = self.limits.tiling;
        let modest = f64::from(tiling.width) * f64::from(tiling.height) / MODEST_RATE;
        // An untimed pass is put at twice a longer one: it does less work, but a partial kernel has extra branches.
        let longer = self.costs.range(length..).next().map(|(_, cost)| 2.0 * cost.slot);
        self.costs.get(&length).copied().unwrap_or(Cost { slot: longer.unwrap_or(modest), last_pass: 0.0 })
    }

    /// The most slots that can be awake after `generations` more, if change spreads as fast as it can.
    fn could_wake(&self, length: u32, generations: u64) -> f64 {
        let tiling = self.limits.tiling;
        let awake = self.awake[length as usize % 2];
        let reach = (awake.age + generations) * u64::from(self.limits.speed);
        let spread = |side: u32| (2 * reach.div_ceil(side.into()) + 1) as f64;
        (awake.slots as f64 * spread(tiling.width) * spread(tiling.height)).min(tiling.slots() as f64)
    }

    /// Plans the next slice, with at most `most_passes` passes of `length` generations, to take about `target`.
    pub fn plan(&self, length: u32, most_passes: u64, target: Duration) -> Slice {
        let Limits { tiling, skips, filling_slots, .. } = self.limits;
        let cost = if self.limits.ignores_time { Cost { slot: 0.0, last_pass: 0.0 } } else { self.cost(length) };
        let target = target.as_secs_f64().min(WORST_CASE / 2.0);
        let awake = self.awake[length as usize % 2].slots;
        let wants_lists = (awake.max(filling_slots) as f64) < (1.0 - LEAST_SAVING) * tiling.slots() as f64;
        let expected = cost.slot * if wants_lists { awake } else { tiling.slots() } as f64;
        let worst = |passes: u64| {
            let slots =
                if wants_lists { self.could_wake(length, passes * u64::from(length)) } else { tiling.slots() as f64 };
            cost.slot * slots * passes as f64
        };

        // Part of a pass fills a card badly, so a whole pass is allowed up to twice the target.
        let pass_fits = expected <= 2.0 * target && worst(1) <= WORST_CASE;
        if self.partway.is_some() || !pass_fits {
            let first = self.partway.as_ref().map_or(0, |slice| slice.rows.end);
            let rows = (target / cost.slot / f64::from(tiling.slots_in_row(true))) as u32;
            let end = if pass_fits { tiling.down } else { first.saturating_add(rows.max(1)).min(tiling.down) };
            return Slice { length, rows: first..end, passes: 1, listed: skips.into() };
        }
        let mut passes = (target / expected.max(cost.last_pass).max(1e-9)) as u64;
        passes = passes.min(most_passes).clamp(1, self.limits.most_passes.into());
        while worst(passes) > WORST_CASE {
            passes = passes * 3 / 4;
        }
        let passes = passes as u32;
        let listed = if wants_lists { passes } else { passes.min(LISTS_TO_COUNT) };
        Slice { length, rows: 0..tiling.down, passes, listed: if skips { listed } else { 0 } }
    }

    /// The generations that a slice completes.
    pub fn generations(&self, slice: &Slice) -> u64 {
        if slice.rows.end == self.limits.tiling.down { u64::from(slice.passes) * u64::from(slice.length) } else { 0 }
    }

    pub fn submitted(&mut self, slice: &Slice) {
        let generations = self.generations(slice);
        self.partway = (generations == 0).then(|| slice.clone());
        self.unreported += generations;
        self.last_was_odd = slice.length % 2 == 1;
        if self.last_was_odd {
            // An odd pass wakes blinkers, and the next even pass steps them once more before they sleep again.
            self.awake[0] = self.awake[1];
        }
        self.awake.iter_mut().for_each(|awake| awake.age += generations);
    }

    /// Learns the cost and the number of awake slots from the report on the oldest unreported slice.
    pub fn finished(&mut self, slice: &Slice, report: &Report, target: Duration) {
        let generations = self.generations(slice);
        self.unreported -= generations;
        let parity = slice.length as usize % 2;
        let all = self.limits.tiling.slots();
        if let Some(took) = report.took {
            self.learn(slice, report.stepped, took, took >= target / 2);
        }
        // A list is made before its pass, so the count is already one pass old.
        let counted = Awake { slots: report.awake.min(all), age: self.unreported + u64::from(slice.length) };
        if slice.listed > 0 && parity == 1 {
            self.awake = [counted; 2];
        } else if slice.listed > 0 && !(self.last_was_odd && self.unreported > 0) {
            self.awake[0] = counted;
        }
    }

    fn learn(&mut self, slice: &Slice, slots: u64, took: Duration, was_long: bool) {
        let mut cost = self.cost(slice.length);
        if slots > 0 {
            // A short slice is mostly overheads, so it may only lower the cost. A drop is capped, as clocks can err.
            let measured = (took.as_secs_f64() / slots as f64).max(cost.slot / 4.0);
            cost.slot = if was_long { measured } else { measured.min(cost.slot) };
        }
        cost.last_pass = took.as_secs_f64() / f64::from(slice.passes);
        self.costs.insert(slice.length, cost);
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use teralife_core::Size;

    const TARGET: Duration = Duration::from_millis(20);

    /// A slicer, and a made-up card whose time is a fixed cost a pass and a cost a slot.
    struct Card {
        slicer: Slicer,
        tiling: Tiling,
        seconds_a_slot: f64,
    }

    impl Card {
        fn new(side: u64, seconds_a_dense_pass: f64) -> Self {
            let tiling = Tiling::new(Size::new(side, side).unwrap(), 128, 256);
            let limits =
                Limits { tiling, skips: true, speed: 1, filling_slots: 1 << 14, most_passes: 256, ignores_time: false };
            let slicer = Slicer::new(limits);
            Self { slicer, tiling, seconds_a_slot: seconds_a_dense_pass / tiling.slots() as f64 }
        }

        /// Runs the next slice with `awake` slots awake, and returns the slice and the seconds that it took.
        fn run(&mut self, length: u32, awake: u64) -> (Slice, f64) {
            let slice = self.slicer.plan(length, u64::MAX, TARGET);
            let place = |row: u32| awake.min(u64::from(row) * u64::from(self.tiling.slots_in_row(true)));
            let stepped = place(slice.rows.end) - place(slice.rows.start);
            let unlisted = u64::from(slice.passes - slice.listed) * self.tiling.slots();
            let slots = unlisted + u64::from(slice.listed) * stepped;
            let seconds = f64::from(slice.passes) * 1e-5 + slots as f64 * self.seconds_a_slot;
            self.slicer.submitted(&slice);
            self.slicer.finished(
                &slice,
                &Report { took: Some(Duration::from_secs_f64(seconds)), stepped: slots, awake },
                TARGET,
            );
            (slice, seconds)
        }

        fn settle(&mut self, awake: u64) -> (Slice, f64) {
            (0..200).map(|_| self.run(16, awake)).last().unwrap()
        }
    }

    #[test]
    fn a_busy_board_gets_slices_of_about_the_target_and_few_lists() {
        let mut card = Card::new(65536, 0.003);
        card.slicer.wake(card.tiling.down);
        let (slice, seconds) = card.settle(card.tiling.slots());
        assert!((0.015..0.025).contains(&seconds), "{seconds}");
        assert_eq!((slice.passes, slice.listed), (6, 2));
    }

    #[test]
    fn edits_on_a_sleeping_board_never_lead_to_a_slice_near_the_watchdog() {
        for seconds_a_dense_pass in [0.003, 0.05, 4.0] {
            let mut card = Card::new(65536, seconds_a_dense_pass);
            for _ in 0..5 {
                assert_eq!(card.settle(0).0.passes, 256);
                card.slicer.wake(1);
                card.run(16, 9);
            }
            card.slicer.wake(card.tiling.down);
            let longest = (0..50).map(|_| card.run(16, card.tiling.slots()).1).fold(0.0, f64::max);
            assert!(longest < WORST_CASE, "{longest} s, at {seconds_a_dense_pass} s a pass");
        }
    }

    #[test]
    fn a_slice_allows_for_seeds_that_spread_at_the_speed_of_light() {
        let mut card = Card::new(65536, 0.05);
        let (slice, _) = card.settle(900);
        let reach = f64::from(slice.passes * slice.length);
        let woken = 900.0 * (1.0 + 2.0 * reach / 128.0) * (1.0 + 2.0 * reach / 256.0);
        assert!(slice.passes > 1 && woken * f64::from(slice.passes) * card.seconds_a_slot < WORST_CASE, "{slice:?}");
    }

    #[test]
    fn an_odd_pass_allows_for_the_blinkers_that_it_wakes() {
        let mut card = Card::new(65536, 4.0);
        card.slicer.wake(card.tiling.down);
        card.settle(card.tiling.slots());
        card.settle(0);
        assert!(card.run(1, card.tiling.slots()).1 < WORST_CASE);
    }
}
