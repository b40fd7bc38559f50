//! The record of what has been done to a board, and the moments in it. It knows nothing of cells.

use super::{Edit, Recipe};
use crate::grid::Generation;

pub enum Deed {
    Run(u64),
    Edit { edit: Box<Edit>, inverse: Option<Box<Edit>> },
}

struct Entry {
    deed: Deed,
    /// The generation after it.
    reaches: Generation,
}

/// After so many whole entries, and so many generations into the next, which is then a run.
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
    pub start: Recipe,
    entries: Vec<Entry>,
    /// The entries that have not been undone. Only Redo reaches the rest.
    pub standing: usize,
    bytes: u64,
}

impl Deed {
    fn bytes(&self) -> u64 {
        let edits = if let Self::Edit { edit, inverse } = self { [Some(edit), inverse.as_ref()] } else { [None; 2] };
        size_of::<Entry>() as u64
            + edits.into_iter().flatten().map(|edit| size_of::<Edit>() as u64 + edit.bytes()).sum::<u64>()
    }
}

impl Journal {
    pub fn new(start: Recipe) -> Self {
        Self { start, entries: Vec::new(), standing: 0, bytes: 0 }
    }

    pub fn bytes(&self) -> u64 {
        self.bytes
    }

    pub fn end(&self) -> Moment {
        Moment::after(self.entries.len())
    }

    pub fn deed(&self, index: usize) -> &Deed {
        &self.entries[index].deed
    }

    pub fn generation(&self, moment: Moment) -> Generation {
        moment
            .entries
            .checked_sub(1)
            .map_or(self.start.generation, |last| self.entries[last].reaches)
            .plus(moment.generations)
    }

    /// Adds a deed at `moment`, and forgets all that came after that.
    pub fn record(&mut self, moment: Moment, deed: Deed, reaches: Generation) {
        let generation = self.generation(moment);
        self.bytes -= self.entries.drain(moment.entries..).map(|entry| entry.deed.bytes()).sum::<u64>();
        let cut_run =
            (moment.generations > 0).then_some(Entry { deed: Deed::Run(moment.generations), reaches: generation });
        for entry in cut_run.into_iter().chain([Entry { deed, reaches }]) {
            self.bytes += entry.deed.bytes();
            self.entries.push(entry);
        }
        self.standing = self.entries.len();
    }

    /// Makes one entry of the last two if they are both runs, or both strokes. Returns whether it did.
    pub fn merge_last(&mut self) -> bool {
        let [.., first, second] = &mut self.entries[..] else { return false };
        let before = first.deed.bytes() + second.deed.bytes();
        match (&mut first.deed, &mut second.deed) {
            (Deed::Run(length), Deed::Run(more)) => *length += *more,
            (Deed::Edit { edit, inverse }, Deed::Edit { edit: more, inverse: undo_more }) => {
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
        self.bytes = self.bytes + first.deed.bytes() - before;
        self.standing -= 1;
        self.entries.pop().is_some()
    }

    fn restart(&self, index: usize) -> Option<&Recipe> {
        let Deed::Edit { edit, .. } = self.deed(index) else { return None };
        if let Edit::Restart(recipe) = &**edit { Some(recipe) } else { None }
    }

    /// The last fresh start up to `moment`.
    pub fn origin(&self, moment: Moment) -> (Moment, &Recipe) {
        let restart =
            (0..moment.entries).rev().find_map(|index| Some((Moment::after(index + 1), self.restart(index)?)));
        restart.unwrap_or((Moment::default(), &self.start))
    }

    /// The last moment before the next fresh start or undone entry.
    pub fn finish(&self, moment: Moment) -> Moment {
        Moment::after(
            (moment.entries..self.standing).find(|&index| self.restart(index).is_some()).unwrap_or(self.standing),
        )
    }

    /// The last moment at `generation` since the start that `near` belongs to, or the nearest that there is.
    pub fn moment_of(&self, generation: Generation, near: Moment) -> Moment {
        let ((origin, recipe), finish) = (self.origin(near), self.finish(near));
        let generation = generation.clamp(recipe.generation, self.generation(finish));
        let whole = origin.entries
            + self.entries[origin.entries..finish.entries].partition_point(|entry| entry.reaches <= generation);
        Moment { entries: whole, generations: self.generation(Moment::after(whole)).until(generation) }
    }
}
