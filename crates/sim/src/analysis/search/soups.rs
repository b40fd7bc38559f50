//! Which soups a search is of.

use teralife_core::{Bitmap, Bounds, CatagolueSymmetry, Coord, Rule, Size};
use teralife_formats::{Pattern, soup_hash};

use crate::{
    Error, InitialState, Overrides, Plan, Result,
    plane::{check_rule, hull},
};

/// The longest root, in bytes.
const LONGEST_ROOT: usize = 100;

/// A root of apgsearch's form that no search is likely to have had.
pub fn fresh_root() -> String {
    "k_".chars().chain(std::iter::repeat_with(fastrand::alphanumeric).take(12)).collect()
}

/// The soups of one root, symmetry and rule. Soup `n` has the root followed by `n` as its id.
#[derive(Clone, Debug, PartialEq)]
pub struct Soups {
    pub rule: Rule,
    pub symmetry: CatagolueSymmetry,
    pub root: String,
    /// Each cell, counted from the corner of their box, with a bit of the hash that makes it alive.
    pub(super) layout: Vec<([u32; 2], u8)>,
    pub(super) sides: [u32; 2],
}

impl Soups {
    /// # Errors
    /// If the rule has no objects, or the root would not be one word of a haul and of an address.
    pub fn new(rule: Rule, symmetry: CatagolueSymmetry, root: &str) -> Result<Self> {
        check_rule(rule)?;
        if !(1..=LONGEST_ROOT).contains(&root.len())
            || !root.bytes().all(|byte| byte.is_ascii_graphic() && byte != b'/')
        {
            let cause =
                format!("it needs 1 to {LONGEST_ROOT} of ASCII's letters, digits and signs, with no space or slash");
            return Err(Error::Unsuited { subject: "the root".into(), cause });
        }
        let layout = symmetry.layout(root);
        let whole = hull(layout.iter().map(|&(cell, _)| Bounds::at(cell, 1, 1))).unwrap_or(Bounds::centred(0, 0));
        let placed = |(cell, bit): (Coord, u8)| ([(cell.x - whole.x) as u32, (cell.y - whole.y) as u32], bit);
        let layout = layout.into_iter().map(placed).collect();
        // A soup has no marks, so it does under History and Super just what it does under their plain rule.
        let rule = rule.with_marks(None).filter(|_| rule.leaves_trails()).unwrap_or(rule);
        Ok(Self { rule, symmetry, root: root.into(), layout, sides: [whole.width as u32, whole.height as u32] })
    }

    pub fn id(&self, soup: u64) -> String {
        format!("{}{soup}", self.root)
    }

    pub(super) fn cells(&self, soup: u64) -> Bitmap {
        let hash = soup_hash(&self.id(soup));
        let mut cells = Bitmap::new(self.sides[0], self.sides[1], self.rule.planes());
        let row_words = cells.stride() * self.rule.planes() as usize;
        let words = cells.words_mut();
        for &([column, row], bit) in &self.layout {
            let is_alive = hash[usize::from(bit / 64)] >> (bit % 64) & 1;
            words[row as usize * row_words + column as usize / 64] |= is_alive << (column % 64);
        }
        cells
    }

    /// The soup on the plane, as `--hashsoup` opens it.
    pub fn initial(&self, soup: u64) -> Result<InitialState> {
        let overrides = Overrides { rule: Some((self.rule, None)), ..Overrides::default() };
        Ok(Plan::new(Some(Pattern::hashsoup(&self.id(soup), self.symmetry)?), &overrides, Size::new(1, 1)?)?.initial)
    }
}
