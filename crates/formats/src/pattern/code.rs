//! Patterns that are one word: an apgcode, a Catagolue soup's id, or the address of either. Nothing is fetched.

use sha2::{Digest, Sha256};
use teralife_core::{Bounds, CatagolueSymmetry, Coord, Progress, Rule};

use super::{Header, Pattern, Sink, Source, apgcode, notes::Kind, text::Text};
use crate::{Error, Result};

/// A prefix that marks any text as a soup's id, even if the text does not have apgsearch's form. A symmetry and a slash may
/// come before the prefix.
const SOUP_LABEL: &str = "hashsoup ";

enum Code<'a> {
    Object(&'a str),
    Soup { id: &'a str, symmetry: &'a str },
}

/// Whether `text` has the form of apgsearch's ids: a letter, an underscore, twelve random characters and a number.
fn is_soup_id(text: &str) -> bool {
    let [b'a'..=b'z', b'_', rest @ ..] = text.as_bytes() else { return false };
    rest.len() > 12 && rest.iter().all(u8::is_ascii_alphanumeric)
}

fn parse_address(address: &str) -> Option<(Code<'_>, Option<&str>)> {
    let path = address.trim_start_matches("https://").trim_start_matches("http://");
    let words: Vec<_> = path.split(['?', '#']).next()?.split('/').filter(|word| !word.is_empty()).collect();
    if !words.first()?.starts_with("catagolue.") || address.contains(char::is_whitespace) {
        return None;
    }
    match words[1..] {
        ["hashsoup", symmetry, id, ref rule @ ..] => Some((Code::Soup { id, symmetry }, rule.first().copied())),
        ["object", code, ref rule @ ..] => Some((Code::Object(code), rule.first().copied())),
        _ => None,
    }
}

/// The code in `text`, and the rule that may follow the code after a `/`. Other lines may only be comments.
fn parse(text: &str) -> Option<(Code<'_>, Option<&str>)> {
    let symmetric = text.split_once('/').filter(|(symmetry, _)| symmetry.parse::<CatagolueSymmetry>().is_ok());
    let (symmetry, labelled) = symmetric.unwrap_or(("C1", text));
    if let Some(id) = labelled.strip_prefix(SOUP_LABEL) {
        return Some((Code::Soup { id: id.trim_end_matches(['\r', '\n']), symmetry }, None));
    }
    let mut lines = text.split(['\r', '\n']).map(str::trim).filter(|line| !line.is_empty() && !line.starts_with('#'));
    let text = lines.next()?;
    let (word, rule) = text.split_once('/').map_or((text, None), |(word, rule)| (word, Some(rule)));
    if lines.next().is_some() {
        None
    } else if apgcode::is_meant(word) {
        Some((Code::Object(word), rule))
    } else if is_soup_id(word) {
        Some((Code::Soup { id: word, symmetry: "C1" }, rule))
    } else {
        parse_address(text)
    }
}

pub fn is_code(text: &str) -> bool {
    parse(text).is_some()
}

/// The 256 bits of a soup's id, in the order of [`CatagolueSymmetry::layout`]: bit `n` is in word `n / 64`, lowest first.
pub fn soup_hash(id: &str) -> [u64; 4] {
    let bytes: [u8; 32] = Sha256::digest(id).into();
    std::array::from_fn(|word| u64::from_be_bytes(bytes.as_chunks().0[word]).reverse_bits())
}

pub(super) fn read(text: &mut Text, sink: &mut impl Sink) -> Result<Header> {
    let whole = super::text::decode(text.ahead());
    let (code, rule) = parse(&whole).ok_or_else(|| text.error("expected an apgcode or a soup's id"))?;
    let mut header = Header::default();
    header.set_rule(rule.unwrap_or_default());
    let (name, cells) = match code {
        Code::Object(code) => {
            let rule = text.rule.or_else(|| rule?.parse().ok());
            let cells = apgcode::decode(code, rule).map_err(|cause| text.error(cause))?.into_iter();
            (code, cells.map(|(cell, state)| (Coord::new(cell.column.into(), cell.row.into()), state)).collect())
        }
        Code::Soup { id, symmetry } => {
            let symmetry = symmetry.parse::<CatagolueSymmetry>().map_err(|cause| text.error(cause.to_string()))?;
            let layout = symmetry.layout(id);
            let whole = layout
                .iter()
                .map(|&(cell, _)| Bounds::at(cell, 1, 1))
                .fold(Bounds::at(layout[0].0, 1, 1), Bounds::union);
            header.declared = (whole.width, whole.height);
            let hash = soup_hash(id);
            let live = layout.into_iter().filter(|&(_, bit)| hash[usize::from(bit / 64)] >> (bit % 64) & 1 == 1);
            let mut cells: Vec<_> = live.map(|(cell, _)| (cell.minus(whole.corner()), 1)).collect();
            cells.dedup();
            (id, cells)
        }
    };
    header.note(Kind::Name, &name[..name.floor_char_boundary(200)]);
    for (_, comment) in whole.lines().filter_map(super::text::tag) {
        header.note(Kind::Comment, comment);
    }
    for (cell, state) in cells {
        sink.run(cell, 1, state)?;
    }
    Ok(header)
}

impl Pattern {
    /// The soup that Catagolue makes from `id`, which may be any text or the address of a soup's page. An address has its own
    /// symmetry.
    pub fn hashsoup(id: &str, symmetry: CatagolueSymmetry) -> Result<Self> {
        if id.is_empty() {
            return Err(Error::Pattern { place: "the soup's id".into(), cause: "it is empty".into() });
        }
        let label = match parse_address(id) {
            Some(_) => String::new(),
            None if symmetry == CatagolueSymmetry::default() => SOUP_LABEL.into(),
            None => format!("{symmetry}/{SOUP_LABEL}"),
        };
        Self::from_bytes(id, format!("{label}{id}"))
    }

    /// Reads a text for a board of `rule`. An apgcode needs the rule to tell which states its dying cells are in.
    pub fn from_text_under(name: &str, text: &str, rule: Rule) -> Result<Self> {
        match parse(text) {
            Some((Code::Object(code), None)) => {
                let mut source = Source::from_bytes(name, format!("{code}/{rule}").into());
                source.rule = Some(rule);
                Self::scan(source, &Progress::new())
            }
            _ => Self::from_bytes(name, text),
        }
    }
}
