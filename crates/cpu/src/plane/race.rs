//! Decides between HashLife and the tiles, by timing both on the pattern as it runs.
//!
//! They take turns, which grow longer as the run goes on. The faster leads, and the other gets a short turn after each of
//! the leader's, so no time is wasted but for the difference in speed. Times are in seconds, and rates in generations a
//! second.

/// The shortest turn of a leader.
const SHORTEST_TURN: f64 = 0.002;
/// The share of a leader's turn that the other gets.
const CHALLENGE: f64 = 1.0 / 8.0;
/// HashLife is slow until it has met what repeats. It may therefore also have this share of the time that tiles would
/// need for the rest of the run.
const WARMING_UP: f64 = 0.12;
/// About what it takes to move a block of one plane to the tiles and back: in a fire, and where it may need tiles of
/// its own.
const MOVING_A_BLOCK: [f64; 2] = [1e-7, 8e-7];
/// About what it takes tiles to step such a block for a generation under Life, if most are asleep.
const STEPPING_A_BLOCK: f64 = 1e-9;
/// No pattern that has a tile awake is stepped at a higher rate.
pub const FASTEST_TILES: f64 = 6e6;
/// A rate of the tiles is trusted until the run has gone on for this many times as long. A turn of theirs spoils
/// HashLife's long leaps, so the further ahead HashLife is, the nearer it is to the second number.
const TRUSTED: [f64; 2] = [2.0, 64.0];

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Stepper {
    HashLife,
    Tiles,
}

pub struct Race {
    pub stepper: Stepper,
    /// The longest turn, and the most time for warming up in all.
    patience: f64,
    total: f64,
    warmed_up: f64,
    /// The time that the present turn has taken, the time that it is given, and the generations that it has stepped.
    turn: f64,
    given: f64,
    generations: f64,
    /// The rate of the last leap, and of the tiles' last turn.
    hashlife_rate: f64,
    tiles_rate: Option<f64>,
    /// The time at which the tiles' last turn ended.
    tiles_timed_at: f64,
    /// The blocks that the pattern had when the tiles took it.
    tiled_blocks: f64,
    /// Whether it was crowded then.
    was_crowded: bool,
}

/// How much work a pattern is for tiles.
pub struct Bulk {
    /// The occupied blocks of all planes.
    pub blocks: f64,
    /// How many times as long as under Life a block takes.
    pub slowness: f64,
    pub is_crowded: bool,
}

/// How HashLife's present leap has gone so far.
pub struct LeapTiming {
    pub generations: f64,
    pub seconds: f64,
    pub is_finished: bool,
}

impl Race {
    /// Behind a window, turns are short, so that a slow one is hardly seen.
    pub fn new(is_watched: bool) -> Self {
        Self {
            stepper: Stepper::HashLife,
            patience: if is_watched { 1.0 } else { 30.0 },
            total: 0.0,
            warmed_up: 0.0,
            turn: 0.0,
            given: SHORTEST_TURN,
            generations: 0.0,
            hashlife_rate: 0.0,
            tiles_rate: None,
            tiles_timed_at: 0.0,
            tiled_blocks: 0.0,
            was_crowded: false,
        }
    }

    /// The time until the race wants to be asked again.
    pub fn time_left(&self) -> f64 {
        (self.given - self.turn).max(SHORTEST_TURN / 8.0)
    }

    pub fn add(&mut self, generations: u64, seconds: f64) {
        self.generations += generations as f64;
        self.turn += seconds;
        self.total += seconds;
    }

    fn leaders_turn(&self) -> f64 {
        (self.total / 2.0).clamp(SHORTEST_TURN, self.patience)
    }

    fn begin(&mut self, stepper: Stepper, given: f64) {
        if stepper != self.stepper {
            tracing::debug!(?stepper, self.total, self.hashlife_rate, self.tiles_rate, given, "the turn changes");
        }
        *self = Self { stepper, turn: 0.0, given, generations: 0.0, ..*self };
    }

    /// Whether the tiles were the faster when both were last timed.
    pub fn do_tiles_lead(&self) -> bool {
        self.tiles_rate.is_some_and(|rate| rate > self.hashlife_rate) && self.given >= self.leaders_turn() / 2.0
    }

    /// Ends the tiles' turn, since they have no room.
    pub fn leave_to_hashlife(&mut self) {
        self.begin(Stepper::HashLife, self.leaders_turn());
    }

    /// The time that HashLife may yet have for warming up, if tiles would need `rest` for the rest of the run.
    fn warming_up(&self, rest: f64, is_crowded: bool) -> f64 {
        // A crowded pattern is mostly a fire, which HashLife never gets used to.
        let hope = if is_crowded { 0.25 } else { 1.0 };
        hope * (WARMING_UP * rest).min(self.patience / 8.0) - self.warmed_up
    }

    /// Judges HashLife's turn, in a run that has `left` generations to go. The `bulk` is `None` if tiles would not fit.
    pub fn after_hashlife(&mut self, leap: LeapTiming, left: u64, bulk: impl FnOnce() -> Option<Bulk>) {
        let at_best = leap.generations / leap.seconds.max(1e-9);
        if leap.is_finished {
            self.hashlife_rate = at_best;
        }
        if self.turn < self.given {
            return;
        }
        let rate = self.hashlife_rate.min(at_best);
        // Measuring the pattern may take as long as a leap.
        let bulk = if rate > FASTEST_TILES { None } else { bulk() };
        let Some(bulk) = bulk else { return self.begin(Stepper::HashLife, self.leaders_turn()) };
        // A pattern that has grown since will be slower in tiles.
        let measured = self.tiles_rate.map(|rate| rate * (self.tiled_blocks / bulk.blocks).min(1.0));
        let trust = |tiles: f64| (TRUSTED[0] * (rate / tiles).powi(2)).clamp(TRUSTED[0], TRUSTED[1]);
        let trusted = measured.filter(|&tiles| self.total < trust(tiles) * self.tiles_timed_at);
        let hoped = FASTEST_TILES.min(1.0 / (bulk.blocks * bulk.slowness * STEPPING_A_BLOCK));
        let tiles_rate = trusted.unwrap_or(hoped.max(measured.unwrap_or(0.0)));
        if rate > tiles_rate {
            return self.begin(Stepper::HashLife, self.leaders_turn());
        }
        // Generations that tiles step leave HashLife an awkward number, so it warms up before they get a turn.
        let extra = self.warming_up(left as f64 / tiles_rate, bulk.is_crowded).min(self.leaders_turn());
        if self.tiles_rate.is_none() && extra > 0.0 {
            self.warmed_up += extra;
            self.given = self.turn + extra;
            return;
        }
        let moving = bulk.blocks * MOVING_A_BLOCK[usize::from(!bulk.is_crowded)];
        // A leap that is given up is lost, so one that is still ahead of the tiles goes on.
        if at_best > tiles_rate || self.total < 8.0 * moving {
            self.given = self.turn + self.given / 8.0;
            return;
        }
        self.hashlife_rate = rate;
        self.tiled_blocks = bulk.blocks;
        self.was_crowded = bulk.is_crowded;
        let leads = measured.is_some_and(|tiles| tiles > rate);
        self.begin(Stepper::Tiles, (self.leaders_turn() * if leads { 1.0 } else { CHALLENGE }).max(moving));
    }

    /// Judges the tiles' turn, in a run that has `left` generations to go.
    pub fn after_tiles(&mut self, left: u64) {
        if self.turn < self.given || self.generations == 0.0 {
            return;
        }
        let rate = *self.tiles_rate.insert(self.generations / self.turn);
        self.tiles_timed_at = self.total;
        let warming_up = self.warming_up(left as f64 / rate, self.was_crowded);
        if self.hashlife_rate > rate {
            self.begin(Stepper::HashLife, self.leaders_turn());
        } else if self.turn < self.leaders_turn() / 2.0 && warming_up < self.leaders_turn() {
            self.begin(Stepper::Tiles, self.leaders_turn());
        } else {
            // Its turns grow fourfold at most, so that a pattern that dies down soon has not paid for all its warming up.
            let extra = warming_up.clamp(0.0, 3.0 * self.total);
            self.warmed_up += extra;
            self.begin(Stepper::HashLife, CHALLENGE * self.leaders_turn() + extra);
        }
    }

    /// The power of two with which HashLife's turn starts: tiles would need a small part of the turn for such a leap.
    pub fn first_power(&self) -> u32 {
        self.tiles_rate.map_or(6, |rate| (rate * self.given / 32.0).max(1.0).log2() as u32)
    }
}
