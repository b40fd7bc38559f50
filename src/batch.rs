//! Many boards of one size, stepped together.

use teralife_core::Spec;
use teralife_sim::batch::Batch;

use crate::{Edges, Error, Result, Rule, Setup, Size};

/// Steps many boards of one size by the same number of generations, under one rule or a rule each.
///
/// A card steps the boards together, if there is one and the work repays the copying. Otherwise the cores share them out.
///
/// ```
/// use teralife::{BatchJob, Setup, Size};
///
/// let blinkers = [[0, 0, 0, 1, 1, 1, 0, 0, 0]; 2];
/// let mut stepped = [[0; 9]; 2];
/// let job = BatchJob::new(Setup::empty(), Size::new(3, 3)?, ["Life".parse()?, "B/S".parse()?], 1);
/// job.run(blinkers.as_flattened(), stepped.as_flattened_mut())?;
/// assert_eq!(stepped, [[0, 1, 0, 0, 1, 0, 0, 1, 0], [0; 9]]);
/// # Ok::<(), teralife::Error>(())
/// ```
#[must_use]
pub struct BatchJob {
    setup: Setup,
    size: Size,
    rules: Vec<teralife_core::Rule>,
    generations: u64,
}

impl BatchJob {
    /// Of the setup it takes the edges, which by default are dead, the engine's choices and the progress.
    pub fn new(setup: Setup, size: Size, rules: impl IntoIterator<Item = Rule>, generations: u64) -> Self {
        Self { setup, size, rules: rules.into_iter().map(|rule| rule.0).collect(), generations }
    }

    /// Steps the boards whose states are in `from`, row by row and one board after another, and writes them to `to`.
    ///
    /// # Errors
    /// If the two are not the same whole number of boards, there is neither one rule nor one for each board, a board has a
    /// state that its rule lacks, or the edges grow. Some boards may have been written by then.
    pub fn run(self, from: &[u8], to: &mut [u8]) -> Result<()> {
        let Self { setup, size, rules, generations } = self;
        let boards = from.len() as u64 / size.cells();
        let edges = setup.overrides.edges.unwrap_or_default();
        if boards * size.cells() != from.len() as u64 || to.len() != from.len() {
            let lengths = format!("{} states in and {} out", from.len(), to.len());
            return Err(Error::Refused(format!("{lengths} are not the same number of {size} boards")));
        }
        if rules.len() != 1 && rules.len() as u64 != boards {
            return Err(Error::Refused(format!("{} rules are given for {boards} boards", rules.len())));
        }
        if edges == Edges::Grow {
            return Err(Error::Refused("the boards of a batch keep their size, so their edges cannot grow".into()));
        }
        let spec = Spec::bounded(teralife_core::Extent::centred(size), edges.into(), Default::default())?;
        let config = setup.config(setup.factory());
        Ok(Batch { config, spec, rules: &rules, generations, progress: &setup.progress }.step(from, to)?)
    }
}
