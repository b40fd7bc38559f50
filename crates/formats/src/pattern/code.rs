//! Patterns that are one word: an apgcode, a Catagolue soup's id, or the address of either. Nothing is fetched.

use sha2::{Digest, Sha256};
use teralife_core::{Cell, Coord, Progress, Rule, text::printable};

use super::{Header, Pattern, Sink, Source, apgcode, notes::Kind, text::Text};
use crate::{Error, Result};

const SOUP_SIDE: u32 = 16;
/// A prefix that marks any text as a soup's id, even if the text does not have apgsearch's form.
const SOUP_LABEL: &str = "hashsoup ";

enum Code<'a> {
    Object(&'a str),
    Soup(&'a str),
    SymmetricSoup { symmetry: &'a str },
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
        ["hashsoup", "C1" | "G1", id, ref rule @ ..] => Some((Code::Soup(id), rule.first().copied())),
        ["hashsoup", symmetry, _, ..] => Some((Code::SymmetricSoup { symmetry }, None)),
        ["object", code, ref rule @ ..] => Some((Code::Object(code), rule.first().copied())),
        _ => None,
    }
}

/// The code in `text`, and the rule that may follow the code after a `/`. Other lines may only be comments.
fn parse(text: &str) -> Option<(Code<'_>, Option<&str>)> {
    if let Some(id) = text.strip_prefix(SOUP_LABEL) {
        return Some((Code::Soup(id.trim_end_matches(['\r', '\n'])), None));
    }
    let mut lines = text.split(['\r', '\n']).map(str::trim).filter(|line| !line.is_empty() && !line.starts_with('#'));
    let text = lines.next()?;
    let (word, rule) = text.split_once('/').map_or((text, None), |(word, rule)| (word, Some(rule)));
    if lines.next().is_some() {
        None
    } else if apgcode::is_meant(word) {
        Some((Code::Object(word), rule))
    } else if is_soup_id(word) {
        Some((Code::Soup(word), rule))
    } else {
        parse_address(text)
    }
}

pub fn is_code(text: &str) -> bool {
    parse(text).is_some()
}

fn soup_cells(id: &str) -> Vec<(Cell, u8)> {
    let hash = Sha256::digest(id);
    let live = (0..SOUP_SIDE * SOUP_SIDE).filter(|index| hash[*index as usize / 8] >> (7 - index % 8) & 1 == 1);
    live.map(|index| (Cell::new(index % SOUP_SIDE, index / SOUP_SIDE), 1)).collect()
}

pub(super) fn read(text: &mut Text, sink: &mut impl Sink) -> Result<Header> {
    let whole = super::text::decode(text.ahead());
    let (code, rule) = parse(&whole).ok_or_else(|| text.error("expected an apgcode or a soup's id"))?;
    let mut header = Header::default();
    header.set_rule(rule.unwrap_or_default());
    let (name, cells) = match code {
        Code::Object(code) => {
            let rule = text.rule.or_else(|| rule?.parse().ok());
            (code, apgcode::decode(code, rule).map_err(|cause| text.error(cause))?)
        }
        Code::Soup(id) => {
            header.declared = (SOUP_SIDE.into(), SOUP_SIDE.into());
            (id, soup_cells(id))
        }
        Code::SymmetricSoup { symmetry } => {
            let symmetry = printable(symmetry);
            return Err(text.error(format!("only Catagolue's asymmetric soups (C1) are made, and this is {symmetry}")));
        }
    };
    header.note(Kind::Name, &name[..name.floor_char_boundary(200)]);
    for (_, comment) in whole.lines().filter_map(super::text::tag) {
        header.note(Kind::Comment, comment);
    }
    for (cell, state) in cells {
        sink.run(Coord::new(cell.column.into(), cell.row.into()), 1, state)?;
    }
    Ok(header)
}

impl Pattern {
    /// The soup that Catagolue makes from `id`, which may be any text or the address of a soup's page.
    pub fn hashsoup(id: &str) -> Result<Self> {
        if id.is_empty() {
            return Err(Error::Pattern { place: "the soup's id".into(), cause: "it is empty".into() });
        }
        let label = if parse_address(id).is_some() { "" } else { SOUP_LABEL };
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
