//! Works out a new board from the user's options and a file's header.

use std::{fmt, path::PathBuf};

use teralife_core::{Area, Bounds, Edges, Extent, Rule, Size, Soup, Suffix, Symmetry, Topology, text::printable};
use teralife_formats::{Format, Pattern};

use super::{InitialState, new_board::NewBoard};
use crate::{Error, Misfit, Result};

/// What the user has asked for. Each choice wins over the file's.
#[derive(Clone, Debug, Default)]
pub struct Overrides {
    pub size: Option<Size>,
    pub max_size: Option<Size>,
    pub rule: Option<(Rule, Option<Suffix>)>,
    /// The folders in which a file's rule table is looked for, after the file's own folder.
    pub rule_folders: Vec<PathBuf>,
    pub edges: Option<Edges>,
    pub density: Option<f64>,
    pub seed: Option<u64>,
    pub soup_size: Option<Size>,
    pub symmetry: Symmetry,
    pub crop: bool,
}

/// Golly's window and the first release both write `Gen=` after generation 0, and mean other cells under B0.
const TRUE_STATES: &str = "its cells are taken for true states, as Teralife 0.1.0 saved them. If Golly saved it, add the \
    line #C Teralife background: {\"cells\":true,\"outside\":true}";

/// Something about a new board that the user may not expect.
#[derive(Debug)]
pub enum Notice {
    WrapsForB0(Rule),
    /// The board stays at this size, because its rule gives birth from nothing.
    CannotGrow(Size),
    /// A limit was given for a board that does not grow.
    UnusedLimit,
    /// HashLife was asked for, and the board or its rule is not one that it steps.
    NoHashLife,
    /// A file's name, and its reader's warning.
    InFile(String, String),
    /// Cells are dropped rather than refused, as the user has asked or as Golly would.
    Dropped(Misfit),
}

impl fmt::Display for Notice {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::WrapsForB0(rule) => write!(f, "{rule} gives birth from nothing, so the edges wrap"),
            Self::CannotGrow(size) => write!(f, "the rule gives birth from nothing, so the board stays {size}"),
            Self::UnusedLimit => f.write_str("the board has a fixed size, so its maximum size has no effect"),
            Self::NoHashLife => f.write_str(
                "HashLife needs the infinite plane and a rule of range 1, so the CPU engine steps this board",
            ),
            Self::InFile(name, warning) => write!(f, "{}: {warning}", printable(name)),
            Self::Dropped(misfit @ Misfit::States { .. }) => write!(f, "{misfit}, so any beyond those start dead"),
            Self::Dropped(misfit) => write!(f, "{misfit}, so it is cropped"),
        }
    }
}

pub struct Plan {
    pub initial: InitialState,
    pub notices: Vec<Notice>,
}

/// A seed that is short enough to type, and exact in any JSON reader.
pub fn fresh_seed() -> u64 {
    fastrand::u64(..1_000_000_000)
}

/// The rectangle in the middle of a board that a soup fills: the whole board if no `patch` is given.
pub fn soup_patch(extent: Extent, patch: Option<Size>, symmetry: Symmetry) -> Result<Bounds> {
    let board = extent.size;
    let patch = patch.unwrap_or(board);
    let [width, height] = symmetry.fitted([patch.width(), patch.height()]);
    if patch.width() > board.width() || patch.height() > board.height() {
        return Err(Error::SoupTooLarge { patch, board });
    }
    if width == 0 || height == 0 {
        let cause = format!("a {patch} soup is too small to have it");
        return Err(Error::Unsuited { subject: format!("the symmetry {}", symmetry.name()), cause });
    }
    Ok(extent.bounds_of(Area::new(board.width() / 2 - width / 2, board.height() / 2 - height / 2, width, height)))
}

impl Plan {
    /// Plans a board. With no pattern the board is a soup, whose size is `soup_board` unless another is asked for.
    pub fn new(pattern: Option<Pattern>, overrides: &Overrides, soup_board: Size) -> Result<Self> {
        let mut notices = Vec::new();
        let (rule, suffix) = rule_and_suffix(pattern.as_ref(), overrides)?;
        let has_soup = pattern.is_none() || overrides.density.is_some();
        let is_fixed = overrides.size.is_some() || has_soup;
        let topology = match (overrides.edges, suffix) {
            (Some(edges), _) => edges.into(),
            (None, Some(suffix)) if overrides.size.is_some() => suffix.topology,
            (None, Some(suffix)) => suffix.with_growth(),
            (None, None) if pattern.is_some() && rule.needs_bounds() => {
                notices.push(Notice::WrapsForB0(rule));
                Edges::Wrap.into()
            }
            (None, None) => Topology::from(if is_fixed { Edges::Dead } else { Edges::Grow }),
        };
        let first = NewBoard { pattern: pattern.as_ref(), overrides, suffix, topology, rule, soup_board };
        let mut initial = first.empty()?;
        let is_files_board = overrides.rule.is_none() && overrides.edges.is_none() && suffix.is_some();
        initial.spec.has_background_outside = is_files_board
            && initial.spec.topology == Topology::PLANE
            && rule.births_from_nothing()
            && pattern.as_ref().is_some_and(|pattern| pattern.header.background.outside);
        let spec = initial.spec;
        if topology.grows.contains(&true) && !spec.grows() {
            notices.push(Notice::CannotGrow(spec.size()));
        } else if overrides.max_size.is_some() && !spec.grows() {
            notices.push(Notice::UnusedLimit);
        }

        if has_soup {
            let soup = Soup::new(overrides.density.unwrap_or(0.5), overrides.seed.unwrap_or_else(fresh_seed));
            let patch = soup_patch(spec.extent, overrides.soup_size, overrides.symmetry)?;
            initial.soup = Some((soup.with_symmetry(overrides.symmetry), patch));
        }
        if let Some(mut pattern) = pattern {
            let warnings = pattern.header.warnings.iter().cloned();
            notices.extend(warnings.map(|warning| Notice::InFile(pattern.name().into(), warning)));
            let generation = pattern.header.generation;
            let has_true_states = pattern.format == Format::Rle && !pattern.header.background.cells;
            if has_true_states && generation.0 > 0 && !spec.grows() && rule.has_live_background(generation) {
                notices.push(Notice::InFile(pattern.name().into(), TRUE_STATES.into()));
            }
            notices.extend(check_fit(&pattern, &initial, overrides)?);
            pattern.note_board(initial.bounds);
            initial.generation = pattern.header.generation;
            initial = initial.with_pattern(pattern);
        }
        Ok(Self { initial, notices })
    }

    /// Plans a board for a pattern as its file describes it, with no overrides.
    pub fn of_pattern(pattern: Pattern) -> Result<Self> {
        Self::with_rule_folders(pattern, &[])
    }

    pub fn with_rule_folders(pattern: Pattern, folders: &[PathBuf]) -> Result<Self> {
        Self::new(Some(pattern), &Overrides { rule_folders: folders.into(), ..Overrides::default() }, Size::new(1, 1)?)
    }
}

pub(super) fn refusal(pattern: &Pattern, misfit: Misfit) -> Error {
    Error::Misfit { name: pattern.name().into(), misfit: Box::new(misfit) }
}

/// Gives the rule and the suffix to use. An option wins over the file, and a fault in what it replaces is ignored.
fn rule_and_suffix(pattern: Option<&Pattern>, overrides: &Overrides) -> Result<(Rule, Option<Suffix>)> {
    let (asked_rule, asked_suffix) = overrides.rule.unwrap_or_default();
    let asked_suffix = asked_suffix.map(|suffix| suffix.fitted_to(&asked_rule));
    let Some(pattern) = pattern else { return Ok((asked_rule, asked_suffix)) };
    let Some(text) = pattern.header.rule.as_deref() else {
        return match pattern.header.mentioned_rule.as_deref().filter(|_| overrides.rule.is_none()) {
            Some(mentioned) => Err(refusal(pattern, Misfit::RuleInDoubt(printable(mentioned)))),
            None => Ok((asked_rule, asked_suffix)),
        };
    };
    let rule = match overrides.rule {
        Some((asked, _)) => asked,
        None => {
            pattern.rule_named(text, &overrides.rule_folders)?.map_err(|error| refusal(pattern, Misfit::Rule(error)))?
        }
    };
    let suffix = match Suffix::of_rule(text) {
        _ if asked_suffix.is_some() => asked_suffix,
        // A suffix with faulty edges still gives the size, once an option has replaced the edges.
        Err(_) if overrides.edges.is_some() || overrides.rule.is_some() => Suffix::size_of_any(text),
        suffix => suffix.map_err(|error| refusal(pattern, Misfit::Edges(error)))?,
    };
    // A board that Teralife saved while it grew along one axis goes on doing so.
    Ok((rule, suffix.map(|suffix| if pattern.header.is_endless { suffix } else { suffix.fitted_to(&rule) })))
}

/// Refuses a pattern that would lose cells unasked, and gives a notice for each loss that was asked for.
fn check_fit(pattern: &Pattern, initial: &InitialState, overrides: &Overrides) -> Result<Vec<Notice>> {
    let spec = initial.spec;
    let mut misfits = Vec::new();
    if let Some(bounds) = pattern.bounds.filter(|&bounds| !initial.bounds.contains(bounds)) {
        let has_own_grid = pattern.header.rule.as_ref().is_some_and(|rule| rule.contains(':'));
        let is_resized = overrides.size.is_some() || overrides.rule.is_some_and(|(_, suffix)| suffix.is_some());
        misfits
            .push((Misfit::OffBoard { bounds, board: initial.size() }, overrides.crop || has_own_grid && !is_resized));
    }
    if u16::from(pattern.highest_state) >= spec.rule.states() && !pattern.loses_trails_in(spec.rule.states()) {
        misfits.push((Misfit::States { highest: pattern.highest_state, rule: spec.rule }, overrides.rule.is_some()));
    }
    let judge = |(misfit, is_asked)| if is_asked { Ok(Notice::Dropped(misfit)) } else { Err(refusal(pattern, misfit)) };
    misfits.into_iter().map(judge).collect()
}
