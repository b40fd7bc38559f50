//! The record of what has been done to a board, and the moments in that record. The journal never touches an engine.

use teralife_core::Generation;
use teralife_formats::Notes;

use super::{Edit, InitialState, patch::SpillFile};
use crate::Result;

/// Stands for all the edits that a board has had, so that two moments with the same mark differ only by running,
/// or in their rule, size and edges.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct EditMark(u64);

impl EditMark {
    /// The mark of a board that is as its file or its seed made it.
    pub const NONE: Self = Self(0);

    pub fn fresh() -> Self {
        Self(fastrand::u64(1..))
    }
}

pub enum JournalEntry {
    Run(u64),
    Edit { edit: Box<Edit>, inverse: Option<Box<Edit>> },
}

struct Recorded {
    entry: JournalEntry,
    /// The generation that the board has after the entry.
    reaches: Generation,
    edits: EditMark,
}

/// A place in the journal: after so many whole entries, and so many generations into the next, which is then a run.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub struct Moment {
    pub entries: usize,
    pub generations: u64,
}

impl Moment {
    pub fn after(entries: usize) -> Self {
        Self { entries, generations: 0 }
    }
}

pub struct Journal {
    pub start: InitialState,
    entries: Vec<Recorded>,
    /// The number of entries that have not been undone. Only Redo reaches the rest.
    pub standing: usize,
    /// The bytes that the entries take in memory.
    bytes: u64,
    spill_file: Option<SpillFile>,
    /// The entries before this index have their cells in `spill_file`.
    spilled: usize,
}

impl JournalEntry {
    fn bytes(&self) -> u64 {
        let edits = if let Self::Edit { edit, inverse } = self { [Some(edit), inverse.as_ref()] } else { [None; 2] };
        size_of::<Recorded>() as u64
            + edits.into_iter().flatten().map(|edit| size_of::<Edit>() as u64 + edit.bytes()).sum::<u64>()
    }
}

impl Journal {
    pub fn new(start: InitialState) -> Self {
        Self { start, entries: Vec::new(), standing: 0, bytes: 0, spill_file: None, spilled: 0 }
    }

    pub fn bytes(&self) -> u64 {
        self.bytes
    }

    /// Moves the cells of the recorded edits from memory to a temporary file.
    pub fn spill(&mut self) -> Result<()> {
        let file = self.spill_file.clone().map_or_else(SpillFile::new, Ok)?;
        self.spill_file = Some(file.clone());
        for Recorded { entry, .. } in &mut self.entries[self.spilled..] {
            let before = entry.bytes();
            let JournalEntry::Edit { edit, inverse } = entry else { continue };
            let outcome = inverse.iter_mut().chain([edit]).try_for_each(|edit| match &mut **edit {
                Edit::Put(patches, _) => patches.iter_mut().try_for_each(|patch| patch.spill(&file)),
                _ => Ok(()),
            });
            self.bytes -= before - entry.bytes();
            outcome?;
        }
        // A stroke may yet be added to the last entry.
        self.spilled = self.entries.len().saturating_sub(1);
        Ok(())
    }

    pub fn end(&self) -> Moment {
        Moment::after(self.entries.len())
    }

    pub fn entry(&self, index: usize) -> &JournalEntry {
        &self.entries[index].entry
    }

    pub fn generation(&self, moment: Moment) -> Generation {
        moment
            .entries
            .checked_sub(1)
            .map_or(self.start.generation, |last| self.entries[last].reaches)
            .plus(moment.generations)
    }

    pub fn edits(&self, moment: Moment) -> EditMark {
        moment.entries.checked_sub(1).map_or(self.start.edits, |last| self.entries[last].edits)
    }

    /// Gives other notes to the start that `moment` belongs to, and so to every moment that follows from that start.
    pub fn set_notes(&mut self, moment: Moment, notes: Notes) {
        let first = self.origin(moment).0.entries;
        let end =
            (first..self.entries.len()).find(|&index| self.restart(index).is_some()).unwrap_or(self.entries.len());
        let change = EditMark::fresh().0;
        self.entries[first.saturating_sub(1)..end].iter_mut().for_each(|recorded| recorded.edits.0 ^= change);
        let restart = first.checked_sub(1).and_then(|index| match &mut self.entries[index].entry {
            JournalEntry::Edit { edit, .. } => Some(&mut **edit),
            JournalEntry::Run(_) => None,
        });
        let initial = if let Some(Edit::Restart(initial)) = restart { initial } else { &mut self.start };
        initial.edits.0 ^= change;
        initial.notes = notes.into();
    }

    /// Adds an entry at `moment`, and forgets every later entry.
    pub fn record(&mut self, moment: Moment, entry: JournalEntry, reaches: Generation) {
        let generation = self.generation(moment);
        let before = self.edits(moment);
        let edits = match &entry {
            JournalEntry::Run(_) => before,
            JournalEntry::Edit { edit, .. } => match &**edit {
                Edit::SetSpec(_) => before,
                Edit::Restart(initial) => initial.edits,
                _ => EditMark::fresh(),
            },
        };
        self.spilled = self.spilled.min(moment.entries.saturating_sub(1));
        self.bytes -= self.entries.drain(moment.entries..).map(|recorded| recorded.entry.bytes()).sum::<u64>();
        let cut_run = (moment.generations > 0).then_some(Recorded {
            entry: JournalEntry::Run(moment.generations),
            reaches: generation,
            edits: before,
        });
        for recorded in cut_run.into_iter().chain([Recorded { entry, reaches, edits }]) {
            self.bytes += recorded.entry.bytes();
            self.entries.push(recorded);
        }
        self.standing = self.entries.len();
    }

    /// Merges the last two entries if both are runs, or both put cells with one blend. Returns whether it did.
    pub fn merge_last(&mut self) -> bool {
        let [.., first, second] = &mut self.entries[..] else { return false };
        let before = first.entry.bytes() + second.entry.bytes();
        match (&mut first.entry, &mut second.entry) {
            (JournalEntry::Run(length), JournalEntry::Run(more)) => *length += *more,
            (JournalEntry::Edit { edit, inverse }, JournalEntry::Edit { edit: more, inverse: undo_more }) => {
                let (Edit::Put(patches, blend), Edit::Put(more, same)) = (&mut **edit, &mut **more) else {
                    return false;
                };
                if blend != same {
                    return false;
                }
                patches.append(more);
                match (inverse.as_deref_mut(), undo_more.as_deref_mut()) {
                    (Some(Edit::Put(undo, _)), Some(Edit::Put(more, _))) => drop(undo.splice(..0, more.drain(..))),
                    _ => *inverse = None,
                }
            }
            _ => return false,
        }
        first.reaches = second.reaches;
        first.edits = second.edits;
        self.bytes = self.bytes + first.entry.bytes() - before;
        self.standing -= 1;
        self.entries.pop().is_some()
    }

    fn restart(&self, index: usize) -> Option<&InitialState> {
        let JournalEntry::Edit { edit, .. } = self.entry(index) else { return None };
        if let Edit::Restart(initial) = &**edit { Some(initial) } else { None }
    }

    /// Gives the last fresh start at or before `moment`, with the moment of that start.
    pub fn origin(&self, moment: Moment) -> (Moment, &InitialState) {
        let restart =
            (0..moment.entries).rev().find_map(|index| Some((Moment::after(index + 1), self.restart(index)?)));
        restart.unwrap_or((Moment::default(), &self.start))
    }

    /// Gives the last moment before the next fresh start or undone entry.
    pub fn finish(&self, moment: Moment) -> Moment {
        Moment::after(
            (moment.entries..self.standing).find(|&index| self.restart(index).is_some()).unwrap_or(self.standing),
        )
    }

    /// Finds the last moment at `generation`, or at the nearest generation, since the start that `near` belongs to.
    pub fn moment_of(&self, generation: Generation, near: Moment) -> Moment {
        let (origin, initial) = self.origin(near);
        let finish = self.finish(near);
        let generation = generation.clamp(initial.generation, self.generation(finish));
        let whole = origin.entries
            + self.entries[origin.entries..finish.entries].partition_point(|recorded| recorded.reaches <= generation);
        Moment { entries: whole, generations: self.generation(Moment::after(whole)).until(generation) }
    }
}
