//! A board's starting state, and how options and a file's header settle into one.

use std::sync::Arc;

use crate::{
    engine::Spec,
    error::{Error, Result},
    grid::{Area, Bounds, Edges, Generation, Size, Soup, Symmetry},
    pattern::{Notes, Pattern},
    rule::{Rule, RuleError, Suffix, split_suffix},
    text::printable,
};

/// Dead cells on each side of a pattern that is given no size.
const MARGIN: u64 = 512;

#[derive(Clone)]
pub struct Recipe {
    pub spec: Spec,
    pub generation: Generation,
    pub soup: Option<(Soup, Area)>,
    /// It goes on top of the soup, if there are both.
    pub pattern: Option<Arc<Pattern>>,
}

/// What the user has asked for. Each of these wins over a file.
#[derive(Clone, Debug, Default)]
pub struct Wishes {
    pub size: Option<Size>,
    pub rule: Option<(Rule, Option<Suffix>)>,
    pub edges: Option<Edges>,
    pub density: Option<f64>,
    pub seed: Option<u64>,
    pub soup_size: Option<Size>,
    pub symmetry: Symmetry,
    pub crop: bool,
}

/// A seed that is short enough to type, and exact in any JSON reader.
pub fn fresh_seed() -> u64 {
    fastrand::u64(..1_000_000_000)
}

/// The area in the middle of a board that a soup fills: the whole board if no `patch` is given.
pub fn soup_area(board: Size, patch: Option<Size>, symmetry: Symmetry) -> Result<Area> {
    let (mut width, mut height) =
        patch.map_or((board.width(), board.height()), |patch| (patch.width(), patch.height()));
    if width > board.width() || height > board.height() {
        return Err(Error::Refused(format!("a {width}x{height} soup does not fit a {board} board")));
    }
    if symmetry.needs_square() {
        (width, height) = (width.min(height), width.min(height));
    }
    Ok(Area::new(board.width() / 2 - width / 2, board.height() / 2 - height / 2, width, height))
}

impl Recipe {
    pub fn empty(spec: Spec) -> Self {
        Self { spec, generation: Generation(0), soup: None, pattern: None }
    }

    pub fn seed(&self) -> Option<u64> {
        self.soup.map(|(soup, _)| soup.seed).or_else(|| self.pattern.as_ref()?.header.seed)
    }

    pub fn notes(&self) -> Notes {
        self.pattern.as_ref().map(|pattern| pattern.header.notes.clone()).unwrap_or_default()
    }

    /// Settles on a board, adding to `notices` whatever the user may not expect. With no pattern it is a soup,
    /// of `soup_board`'s size unless another is asked for.
    pub fn plan(
        pattern: Option<Pattern>,
        wishes: &Wishes,
        soup_board: Size,
        notices: &mut Vec<String>,
    ) -> Result<Self> {
        let (rule, suffix) = law(pattern.as_ref(), wishes)?;
        let mut edges = wishes.edges.or(suffix.map(|suffix| suffix.edges));
        if edges.is_none() && pattern.is_some() && rule.has_b0() {
            notices.push(format!("{rule} gives birth from nothing, so the edges wrap; --edges dead overrides that"));
            edges = Some(Edges::Wrap);
        }
        let roomy = pattern.as_ref().map_or((soup_board.width().into(), soup_board.height().into()), room_for);
        let size = match (wishes.size, suffix) {
            (Some(size), _) => Ok(size),
            (None, Some(Suffix { width, height, .. })) => {
                let size =
                    Size::new(if width == 0 { roomy.0 } else { width }, if height == 0 { roomy.1 } else { height });
                if let (Ok(size), true) = (&size, width == 0 || height == 0) {
                    notices.push(format!("the rule asks for an infinite strip; the board is {size}"));
                }
                size
            }
            (None, None) => Size::new(roomy.0, roomy.1),
        };
        let size = size.map_err(|error| match (&pattern, pattern.as_ref().and_then(|pattern| pattern.bounds)) {
            (Some(pattern), Some(bounds)) => {
                refusal(pattern, format!("the pattern is {bounds}: {error}. --size with --crop runs a part of it"))
            }
            _ => error.into(),
        })?;
        let spec = Spec { size, edges: edges.unwrap_or_default(), rule };

        let mut recipe = Self::empty(spec);
        if pattern.is_none() || wishes.density.is_some() {
            let soup = Soup::new(wishes.density.unwrap_or(0.5), wishes.seed.unwrap_or_else(fresh_seed));
            recipe.soup =
                Some((soup.with_symmetry(wishes.symmetry), soup_area(size, wishes.soup_size, wishes.symmetry)?));
        }
        if let Some(pattern) = pattern {
            notices.extend(
                pattern.header.warnings.iter().map(|warning| format!("{}: {warning}", printable(pattern.name()))),
            );
            notices.extend(check_fit(&pattern, &spec, wishes)?);
            recipe.generation = pattern.header.generation;
            recipe.pattern = Some(Arc::new(pattern));
        }
        Ok(recipe)
    }
}

fn refusal(pattern: &Pattern, cause: String) -> Error {
    Error::Pattern { place: pattern.name().into(), cause }
}

/// The rule and the suffix that hold. A fault in the file's counts only if no option stands in for it.
fn law(pattern: Option<&Pattern>, wishes: &Wishes) -> Result<(Rule, Option<Suffix>)> {
    let wished = wishes.rule.unwrap_or_default();
    let Some((pattern, text)) = pattern.and_then(|pattern| Some((pattern, pattern.header.rule.as_deref()?))) else {
        return Ok(wished);
    };
    let unusable = |options: &str, error: RuleError| {
        refusal(pattern, format!("its rule cannot be run ({options} would replace it): {error}"))
    };
    let (rule, suffix) = split_suffix(text);
    let rule = if wishes.rule.is_some() { wished.0 } else { rule.map_err(|error| unusable("--rule", error))? };
    let suffix = match suffix {
        _ if wished.1.is_some() => wished.1,
        // The size of an unsupported surface still holds once its edges are replaced.
        Err(_) if wishes.edges.is_some() || wishes.rule.is_some() => Suffix::size_of_any(text),
        suffix => suffix.map_err(|error| unusable("--edges dead or --edges wrap", error))?,
    };
    Ok((rule, suffix))
}

/// The sides of a board that holds the pattern at its coordinates, with a margin.
fn room_for(pattern: &Pattern) -> (u64, u64) {
    let bounds = pattern.bounds.unwrap_or(Bounds::centred(0, 0));
    let side = |start: i64, end: i64| (start.unsigned_abs().max(end.unsigned_abs()) + MARGIN).saturating_mul(2);
    (side(bounds.x, bounds.end().x), side(bounds.y, bounds.end().y))
}

/// Refuses a pattern that would lose cells unasked, and tells of those that it loses as asked.
fn check_fit(pattern: &Pattern, spec: &Spec, wishes: &Wishes) -> Result<Vec<String>> {
    let (mut losses, Spec { size, rule, .. }) = (Vec::new(), spec);
    if let Some(bounds) = pattern.bounds.filter(|&bounds| !size.bounds().contains(bounds)) {
        let misfit = format!("the pattern is {bounds} and does not fit a {size} board");
        if !wishes.crop {
            return Err(refusal(pattern, format!("{misfit}; give a larger --size, or --crop")));
        }
        losses.push(format!("{misfit}, so it is cropped"));
    }
    if u16::from(pattern.highest_state) >= rule.states() {
        let misfit =
            format!("its cells go up to state {}, and {rule} has only {} states", pattern.highest_state, rule.states());
        if wishes.rule.is_none() {
            return Err(refusal(pattern, format!("{misfit}; give its rule with --rule")));
        }
        losses.push(format!("{}: {misfit}, so any beyond those start dead", printable(pattern.name())));
    }
    Ok(losses)
}
