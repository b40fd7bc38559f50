//! A rule, as the library's users see it.

use std::{fmt, path::PathBuf, str::FromStr};

use teralife_core::rule::Counts;
use teralife_formats::rule_search::RuleSearch;

use crate::RuleError;

/// A cellular automaton's rule, parsed from any of the usual notations and printed in Golly's. A name may also be that
/// of a `.rule` file in the user's folder of rules, or in Golly's. The default is Conway's Life.
///
/// ```
/// let rule: teralife::Rule = "23/36".parse()?;
/// assert_eq!(rule.to_string(), "B36/S23");
/// assert_eq!(rule, "HighLife".parse()?);
/// # Ok::<(), teralife::RuleError>(())
/// ```
#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub struct Rule(pub(crate) teralife_core::rule::Rule);

impl Rule {
    /// Like parsing, but a `.rule` file is first looked for in `folders`.
    pub fn find(text: &str, folders: &[PathBuf]) -> Result<Self, RuleError> {
        RuleSearch::in_folders(folders).parse(text).map(Self)
    }

    /// The number of cell states, from 2 to 256.
    pub fn states(&self) -> u16 {
        self.0.states()
    }

    /// The bits that a state takes in [packed rows](crate::Board::read_packed), from 1 to 8.
    pub fn bits_per_cell(&self) -> u32 {
        self.0.planes()
    }

    /// Gives the 262,144 Life-like rules, in the order of `teralife survey --rules all`.
    pub fn all_life_like() -> impl Iterator<Item = Self> {
        (0..1 << 18).map(|bits| Self(teralife_core::rule::Rule::life_like(Counts::from_bits(bits))))
    }
}

impl FromStr for Rule {
    type Err = RuleError;

    fn from_str(text: &str) -> Result<Self, RuleError> {
        Self::find(text, &[])
    }
}

impl fmt::Display for Rule {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.fmt(f)
    }
}

impl fmt::Debug for Rule {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{self}")
    }
}
