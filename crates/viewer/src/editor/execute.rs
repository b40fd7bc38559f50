//! Carries out commands.

use teralife_core::{Bounds, Coord, Extent, Generation, Progress, Rule, Spec, Suffix, Topology};
use teralife_formats::{Pattern, library};
use teralife_sim::{
    Edit, Error as SimError, InitialState, Notice, Plan, Simulation, Task, activity, soup_patch,
    stability::StabilityDetector,
};

use super::{
    Command, Document, Editor, Effect, MAX_BRUSH, Tools, Trip, Until,
    rules::{rule_file_at, rule_file_in},
};
use crate::{Error, Result};

impl Editor {
    /// Carries out a command. A failed or cancelled one leaves the board as it was, though the cells may be behind.
    pub fn execute(&mut self, command: Command, progress: &Progress) -> Result<()> {
        match self.carry_out(command.clone(), progress) {
            Err(Error::Sim(SimError::WouldCutOff { cells })) => {
                self.pace.stop();
                self.effects.push(Effect::WouldCutOff(command, cells));
                Ok(())
            }
            outcome => self.offering_room(outcome),
        }
    }

    /// Refuses to cut off any cells, unless the command has been confirmed.
    pub(super) fn check_cut(&self, cells: u128) -> Result<()> {
        if cells > 0 && !self.is_confirmed { Err(SimError::would_cut_off(cells).into()) } else { Ok(()) }
    }

    fn carry_out(&mut self, command: Command, progress: &Progress) -> Result<()> {
        use Command::*;
        let leaves_cells =
            matches!(command, Faster | Slower | Hyperspeed | SetSpeed(_) | SetStep(_) | Select(_) | SetBrush(_))
                || matches!(command, Nudge(..) | Follow | CopySeed);
        if !leaves_cells && !matches!(command, PenTo(_)) {
            self.tools.pen = None;
            self.simulation.close_entry();
        }
        let spec = self.spec();
        match command {
            RunOrStop if self.pace.is_moving() => self.pace.stop(),
            RunOrStop => self.start(progress)?,
            Stop => self.pace.stop(),
            Escape if self.tools.floating.is_some() => self.tools.floating = None,
            Escape if self.pace.is_moving() => self.pace.stop(),
            Escape => self.tools.selection = None,
            StepOne if self.is_rewound && self.generation() < self.simulation.timeline().span().1 => {
                self.go_to(self.generation().plus(1), progress)?
            }
            StepOne => self.travel(1),
            Step => self.travel(self.pace.step),
            StepBack => self.go_to(Generation(self.generation().0.saturating_sub(1)), progress)?,
            GoTo(generation) => self.go_to(generation, progress)?,
            Reset => self.go_to(Generation(0), progress).map(|()| self.is_rewound = false)?,
            SetGeneration(generation) => self.set_generation(generation, progress)?,
            Faster => self.pace.speed_up(),
            Slower => self.pace.slow_down(),
            Hyperspeed if self.pace.is_doubling => self.pace.is_doubling = false,
            Hyperspeed => self.start(progress).map(|()| self.pace.start_doubling())?,
            SetSpeed(speed) => self.pace.set_speed(speed),
            SetStep(step) => self.pace.step = step.max(1),
            SetUntil(until) => (self.pace.until, self.detector) = (until, StabilityDetector::default()),
            Undo if self.simulation.timeline().can_undo() => self.undo_or_redo(Task::Undo, progress)?,
            Redo if self.simulation.timeline().can_redo() => self.undo_or_redo(Task::Redo, progress)?,
            Undo | Redo => {}

            Clear => {
                self.edit(Edit::Restart(InitialState::empty(spec)), progress)?;
                self.pace.stop();
            }
            Randomise(soup, patch) => {
                let patch = soup_patch(spec.extent, patch, soup.symmetry)?;
                self.edit(Edit::Restart(InitialState::of_soup(spec, soup, patch)), progress)?;
            }
            AddCells { count, seed, clear_first } => self.add_cells(count, seed, clear_first, progress)?,
            SetRule(rule, suffix) => self.set_rule(rule, suffix, progress)?,
            ToggleHistory => self.toggle_history(progress)?,
            InstallRule(file, folder) => self.install_rule(&file, &folder, progress)?,
            SetEdges(topology) => self.set_edges(topology, spec.rule, progress)?,
            SetLimit(limit) => {
                let spec = self.simulation.spec_with_limit(Some(limit))?;
                self.set_spec(spec, progress)?
            }
            Resize(size) => self.set_spec(spec.resized(size)?, progress)?,
            New(size, topology) => {
                let spec = Spec::bounded(Extent::centred(size), topology, spec.rule)?;
                self.replace(InitialState::empty(spec), progress)?;
            }

            // The window may not have heard of the paste yet.
            PenDown(at) if self.tools.floating.is_some() => self.place(at, progress)?,
            PenDown(at) => self.pen_down(at)?,
            PenTo(at) => self.pen_to(at)?,
            PenUp => {}
            SetBrush(side) => self.tools.brush = side.clamp(1, MAX_BRUSH),
            SetDrawingState(state) => self.tools.chosen_state = state.max(1),
            Pick(at) => self.pick(at)?,

            Select(bounds) => self.tools.selection = bounds.and_then(|bounds| bounds.intersect(spec.reach())),
            SelectAll => self.tools.selection = self.simulation.count_all()?.bounds.or(Some(spec.bounds())),
            ShrinkSelection => self.shrink_selection()?,
            Lift => drop(self.lift()?),
            Move(by) => match &mut self.tools.floating {
                Some(floating) => floating.offset = Bounds::at(floating.offset, 1, 1).shifted(by).corner(),
                None => self.move_selection(by, false, progress)?,
            },
            Nudge(across, down) if self.tools.floating.is_none() && self.tools.selection.is_none() => {
                self.effects.push(Effect::Pan(across, down))
            }
            Nudge(across, down) => self.carry_out(Move(Coord::new(across.into(), down.into())), progress)?,
            Duplicate(by) => self.move_selection(by, true, progress)?,
            Advance => match self.tools.floating.clone() {
                Some(floating) => self.advance_floating(floating, progress)?,
                None => self.advance_selection(progress)?,
            },
            AdvanceOutside => self.advance_outside(progress)?,
            Copy => self.copy(progress)?,
            Cut => self.copy(progress).and_then(|()| self.execute(ClearInside, progress))?,
            Paste(ref text) | OpenText(ref text) if let Some(file) = rule_file_in(text) => self.offer_rule(file),
            Paste(text) => self.float(&Pattern::from_text_under("the clipboard", &text, spec.rule)?)?,
            Stamp(name) => self.float(&library::find(name)?)?,
            PasteFile(path) => self.float(&Pattern::open(&path, progress)?)?,
            SetPasteMode(mode) => self.tools.paste_mode = mode,
            NextPasteMode => {
                self.tools.paste_mode = self.tools.paste_mode.next();
                if self.tools.floating.is_none() {
                    self.notify(format!("paste mode: {}", self.tools.paste_mode.name()));
                }
            }
            UsePastedRule => {
                if let Some(rule) = self.tools.floating.as_ref().and_then(|floating| floating.rule) {
                    self.set_rule(rule, None, progress)?;
                }
            }
            Place(pointer) => self.place(pointer, progress)?,
            ClearInside => self.clear_inside(progress)?,
            ClearOutside => self.clear_outside(progress)?,
            FillSelection(soup) => {
                self.edit(Edit::Fill(self.selected()?, soup.with_symmetry(Default::default())), progress)?
            }
            Transform(transform) => self.transform(transform, progress)?,
            Identify(pointer) => self.identify(pointer, progress)?,
            TakeCensus => self.take_census(progress)?,
            SettleAndCount => self.settle_and_count(progress)?,
            CopyApgcode(pointer) => self.copy_apgcode(pointer, progress)?,
            CopySeed => {
                if let Some(seed) = self.simulation.timeline().origin().seed() {
                    self.effects.push(Effect::Clipboard(seed.to_string()));
                    self.notify(format!("copied the seed {seed}"));
                }
            }
            Follow if self.tools.selection.is_none() => self.effects.push(Effect::FollowPattern),
            Follow => self.track_selection(progress)?,
            FindActivity(last) => {
                match self.simulation.inspect(progress, |board| activity::find(board, last, progress))? {
                    Some(coord) => self.effects.push(Effect::Visit(coord)),
                    None => self.notify("nothing is changing, apart from any blinking"),
                }
            }

            Open(path) if let Some(file) = rule_file_at(&path)? => self.offer_rule(&file),
            Open(path) => {
                let pattern = Pattern::open(&path, progress)?.private()?;
                let format = pattern.format;
                self.open(pattern, progress)?;
                self.came_from(&path, format);
            }
            OpenBuiltIn(name) => self.open(library::find(name)?, progress)?,
            OpenText(text) => {
                self.open(Pattern::from_bytes("the clipboard", text)?, progress)?;
                // The pattern came from no file, so a save cannot lose anything of a file's.
                self.document.source = None;
            }
            OpenFind(find) => self.open_find(&find, progress)?,
            Save(path, encoding) => self.save(path, encoding, progress)?,
            SetNotes(notes) => self.set_notes(notes),
            SaveAgain | Screenshot(_) | Record(_) | StopRecording | RestoreDraft | DiscardDraft | LeaveFailedDevice
            | Quit => {}
            Confirmed(command) => {
                self.is_confirmed = true;
                let outcome = self.carry_out(*command, progress);
                self.is_confirmed = false;
                outcome?
            }
        }
        if !self.is_drawing() && !leaves_cells {
            self.simulation.close_entry();
        }
        Ok(())
    }

    fn start(&mut self, progress: &Progress) -> Result<()> {
        self.pace.start();
        self.detector = StabilityDetector::default();
        if self.pace.until == Until::Stable {
            self.detector.observe(&mut self.simulation, progress)?;
        }
        Ok(())
    }

    /// Starts a trip of so many generations, or lengthens the trip that is under way.
    fn travel(&mut self, generations: u64) {
        let now = self.generation();
        let trip = self.pace.trip.unwrap_or(Trip { from: now, to: now });
        self.pace.running = false;
        self.pace.trip = Some(Trip { to: trip.to.plus(generations), ..trip });
    }

    fn go_to(&mut self, generation: Generation, progress: &Progress) -> Result<()> {
        self.move_in_time(Task::Seek(generation), progress)?;
        self.is_rewound = true;
        if generation > self.generation() && generation > self.simulation.timeline().span().0 {
            self.travel(self.generation().until(generation));
        }
        Ok(())
    }

    fn move_in_time(&mut self, task: Task, progress: &Progress) -> Result<()> {
        self.pace.stop();
        let generation = self.generation();
        let span = self.simulation.timeline().span();
        let seed = self.simulation.timeline().origin().seed();
        self.simulation.finish(task, progress)?;
        self.changed();
        self.note_move_from(generation);
        let timeline = self.simulation.timeline();
        if (timeline.span().0, timeline.origin().seed()) != (span.0, seed) {
            self.begin_era();
        }
        Ok(())
    }

    fn undo_or_redo(&mut self, task: Task, progress: &Progress) -> Result<()> {
        self.move_in_time(task, progress)?;
        self.document.last_edit = self.document.revision;
        Ok(())
    }

    fn add_cells(&mut self, count: u64, seed: u64, clear_first: bool, progress: &Progress) -> Result<()> {
        if clear_first {
            self.edit(Edit::Restart(InitialState::empty(self.spec())), progress)?;
        }
        let within = self.spec().bounds();
        let added = self.edit(Edit::Scatter { within, count, seed }, progress);
        if added.is_err() && clear_first {
            self.move_in_time(Task::Undo, &Progress::new())?;
        }
        added
    }

    fn set_spec(&mut self, spec: Spec, progress: &Progress) -> Result<()> {
        let old = self.spec();
        if spec != old {
            let cut_off = self.simulation.cells_cut_off_by(spec, progress)?;
            self.check_cut(cut_off)?;
            self.edit(Edit::SetSpec(spec), progress)?;
        }
        self.tools.selection.take_if(|_| spec.extent != old.extent);
        Ok(())
    }

    fn set_edges(&mut self, topology: Topology, rule: Rule, progress: &Progress) -> Result<()> {
        let spec = self.simulation.spec_with(topology, rule)?;
        if topology.grows.contains(&true) && !spec.grows() {
            self.notify(Notice::CannotGrow(spec.size()).to_string());
        }
        self.set_spec(spec, progress)
    }

    pub(super) fn set_rule(&mut self, rule: Rule, suffix: Option<Suffix>, progress: &Progress) -> Result<()> {
        let Some(suffix) = suffix.map(|suffix| suffix.fitted_to(&rule)) else {
            return self.set_edges(self.spec().topology, rule, progress);
        };
        let mut spans = self.spec().bounds().spans();
        let asked = Bounds::centred(suffix.width.min(1 << 62), suffix.height.min(1 << 62)).spans();
        for axis in (0..2).filter(|&axis| asked[axis].length() > 0) {
            spans[axis] = asked[axis];
        }
        self.set_spec(Spec::bounded(Extent::covering(Bounds::of_spans(spans))?, suffix.with_growth(), rule)?, progress)
    }

    fn open(&mut self, pattern: Pattern, progress: &Progress) -> Result<()> {
        let Plan { initial, notices } = Plan::with_rule_folders(pattern, &self.document.rule_folders)?;
        self.replace(initial, progress)?;
        notices.iter().for_each(|notice| self.notify(notice.to_string()));
        Ok(())
    }

    /// Replaces the board. The new board is built beside the old, so a failure leaves the old one alone.
    fn replace(&mut self, initial: InitialState, progress: &Progress) -> Result<()> {
        self.take_up(Simulation::load(self.simulation.config().clone(), initial, progress)?);
        Ok(())
    }

    pub(super) fn take_up(&mut self, simulation: Simulation) {
        self.pace.stop();
        self.document = Document::new(&simulation, std::mem::take(&mut self.document.rule_folders));
        self.tools = Tools { brush: self.tools.brush, paste_mode: self.tools.paste_mode, ..Tools::default() };
        self.effects.push(Effect::Show(simulation.timeline().origin().focus()));
        self.simulation = simulation;
        self.changed();
    }
}
