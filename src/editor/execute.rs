//! Carries out commands.

use std::path::Path;

use super::{
    Command, Edit, Editor, Effect, History, MAX_BRUSH, Recipe, SPEEDS, Trip, Until, Watch, Wishes, activity,
    journal::Moment, soup_area,
};
use crate::{
    engine::Spec,
    error::Result,
    grid::{Generation, Size, Soup},
    pattern::{Encoding, Format, Pattern, library},
    progress::Progress,
    rule::{Rule, Suffix},
};

impl Editor {
    /// A command that fails leaves the board as it was, but a cancelled replay leaves it where it got to.
    pub fn execute(&mut self, command: Command, progress: &Progress) -> Result<()> {
        use Command::*;
        let leaves_cells = matches!(command, Faster | Slower | SetSpeed(_) | SetStep(_) | Select(_) | SetBrush(_));
        if !leaves_cells && !matches!(command, PenTo(_)) {
            self.pen = None;
            self.history.close_entry();
        }
        let spec = self.spec();
        match command {
            RunOrStop if self.pace.is_moving() => self.pace.stop(),
            RunOrStop => self.start()?,
            Escape if self.floating.is_some() => self.floating = None,
            Escape if self.pace.is_moving() => self.pace.stop(),
            Escape => self.selection = None,
            StepOne if self.is_rewound && self.generation() < self.history.span().1 => {
                self.go_to(self.generation().plus(1), progress)?
            }
            StepOne => self.travel(1),
            Step => self.travel(self.pace.step),
            StepBack => self.go_to(Generation(self.generation().0.saturating_sub(1)), progress)?,
            GoTo(generation) => self.go_to(generation, progress)?,
            Reset => self.go_to(Generation(0), progress).map(|()| self.is_rewound = false)?,
            Faster => self.pace.speed = (self.pace.speed + 1).min(SPEEDS.len() - 1),
            Slower => self.pace.speed = self.pace.speed.saturating_sub(1),
            SetSpeed(speed) => self.pace.speed = speed.min(SPEEDS.len() - 1),
            SetStep(step) => self.pace.step = step.max(1),
            SetUntil(until) => (self.until, self.watch) = (until, Watch::default()),
            Undo => self.undo_or_redo(self.history.undo_target(), progress)?,
            Redo => self.undo_or_redo(self.history.redo_target(), progress)?,

            Clear => self.edit(Edit::Restart(Recipe::empty(spec))).map(|()| self.pace.stop())?,
            Randomise(soup, patch) => {
                let soup = Some((soup, soup_area(spec.size, patch, soup.symmetry)?));
                self.edit(Edit::Restart(Recipe { soup, ..Recipe::empty(spec) }))?;
            }
            AddCells { count, seed, clear_first } => {
                if clear_first {
                    self.edit(Edit::Restart(Recipe::empty(spec)))?;
                }
                self.edit(Edit::Scatter(count, seed))?;
            }
            SetRule(rule, suffix) => self.set_rule(rule, suffix)?,
            SetEdges(edges) => self.set_spec(Spec { edges, ..spec })?,
            Resize(size) => self.set_spec(Spec { size, ..spec })?,
            New(size, edges) => self.replace(Recipe::empty(Spec { size, edges, ..spec }), progress)?,

            PenDown(at) => self.pen_down(at)?,
            PenTo(at) => self.pen_to(at)?,
            PenUp => {}
            SetBrush(side) => self.brush = side.clamp(1, MAX_BRUSH),
            SetDrawingState(state) => self.drawing_state = state.max(1),

            Select(area) => self.selection = area.and_then(|area| area.intersect(spec.size.area())),
            SelectAll => self.selection = self.engine().census(spec.size.area())?.area.or(Some(spec.size.area())),
            Copy => self.copy(progress)?,
            Cut => self.copy(progress).and_then(|()| self.execute(ClearInside, progress))?,
            Paste(text) => self.float(&Pattern::from_bytes("the clipboard", text)?)?,
            Stamp(name) => self.float(&library::find(name)?)?,
            Place(middle) => self.place(middle)?,
            ClearInside => self.edit(Edit::Fill(self.selected()?, Soup::EMPTY))?,
            ClearOutside => self.edit(Edit::ClearOutside(self.selected()?))?,
            FillSelection(soup) => self.edit(Edit::Fill(self.selected()?, soup.with_symmetry(Default::default())))?,
            Turn(turn) => self.turn(turn)?,
            FindActivity(last) => match activity::find(self.engine(), last, progress)? {
                Some(coord) => self.effects.push(Effect::Visit(coord)),
                None => self.notify("nothing is changing, apart from any blinking"),
            },

            Open(path) => {
                let pattern = Pattern::open(&path, progress)?.private()?;
                let format = pattern.format;
                self.open(pattern, progress)?;
                self.came_from(&path, format);
            }
            OpenBuiltIn(name) => self.open(library::find(name)?, progress)?,
            Save(path, encoding) => {
                self.history.with_contents(None, |contents| contents.save(&path, encoding, progress))?;
                self.notify(format!("saved {}", crate::text::printable(&path.to_string_lossy())));
                self.effects.extend(encoding.loss(&spec.rule).map(Effect::Notice));
                self.effects.push(Effect::Used(path.clone()));
                (self.file, self.unsaved) = (Some((path, encoding)), false);
            }
        }
        if !self.is_drawing() && !leaves_cells {
            self.history.close_entry();
        }
        Ok(())
    }

    /// Lets Save write back to a file, unless that would change its format or paint over a picture.
    pub fn came_from(&mut self, path: &Path, format: Format) {
        let encoding =
            Encoding::for_path(path, None).ok().filter(|found| found.format == format && format != Format::Png);
        if path != Path::new("-") {
            self.file = encoding.map(|encoding| (path.to_owned(), encoding));
            self.effects.push(Effect::Used(path.to_owned()));
        }
    }

    fn start(&mut self) -> Result<()> {
        self.pace.start();
        self.watch = Watch::default();
        if self.until == Until::Stable {
            self.watch.observe(self.history.board_mut())?;
        }
        Ok(())
    }

    /// Goes so many generations further than it is going already.
    fn travel(&mut self, generations: u64) {
        let now = self.generation();
        let trip = self.pace.trip.unwrap_or(Trip { from: now, to: now });
        (self.pace.running, self.pace.trip) = (false, Some(Trip { to: trip.to.plus(generations), ..trip }));
    }

    fn go_to(&mut self, generation: Generation, progress: &Progress) -> Result<()> {
        self.move_in_time(|history| history.seek(history.moment_of(generation), progress))?;
        self.is_rewound = true;
        if generation > self.generation() && generation > self.history.span().0 {
            self.travel(self.generation().until(generation));
        }
        Ok(())
    }

    fn move_in_time(&mut self, through: impl FnOnce(&mut History) -> Result<()>) -> Result<()> {
        self.pace.stop();
        let outcome = through(&mut self.history);
        self.changed();
        outcome
    }

    fn undo_or_redo(&mut self, target: Option<Moment>, progress: &Progress) -> Result<()> {
        let (Some(target), generation) = (target, self.generation()) else { return Ok(()) };
        self.move_in_time(|history| history.retrace(target, progress))?;
        // Taking back an edit after a save leaves a board that no file has, and taking back a Clear one that no
        // autosave has.
        if self.unsaved || generation == self.generation() && self.last_edit > 0 {
            (self.unsaved, self.last_edit) = (true, self.revision);
        }
        Ok(())
    }

    fn set_spec(&mut self, spec: Spec) -> Result<()> {
        if spec.size != self.spec().size {
            self.selection = None;
        }
        if spec == self.spec() { Ok(()) } else { self.edit(Edit::Respec(spec)) }
    }

    fn set_rule(&mut self, rule: Rule, suffix: Option<Suffix>) -> Result<()> {
        let old = self.spec();
        let Some(Suffix { edges, width, height }) = suffix else { return self.set_spec(Spec { rule, ..old }) };
        let side = |asked, present: u32| if asked == 0 { present.into() } else { asked };
        self.set_spec(Spec {
            size: Size::new(side(width, old.size.width()), side(height, old.size.height()))?,
            edges,
            rule,
        })
    }

    fn open(&mut self, pattern: Pattern, progress: &Progress) -> Result<()> {
        let mut notices = Vec::new();
        self.replace(Recipe::plan(Some(pattern), &Wishes::default(), self.spec().size, &mut notices)?, progress)?;
        self.effects.extend(notices.into_iter().map(Effect::Notice));
        Ok(())
    }

    /// The new board is built beside the old, which a failure therefore leaves alone.
    fn replace(&mut self, recipe: Recipe, progress: &Progress) -> Result<()> {
        History::new(self.history.setup.clone(), recipe, self.history.budget(), progress)
            .map(|history| self.take_up(history))
    }

    pub(super) fn take_up(&mut self, history: History) {
        self.pace.stop();
        *self = Self { pace: self.pace, until: self.until, brush: self.brush, ..Self::new(history) };
        let board = self.engine().area();
        self.effects.push(Effect::Show(self.history.origin().focus().intersect(board).unwrap_or(board)));
    }
}
