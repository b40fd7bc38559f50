//! Reads a census's rows by the names of their columns, so that a file may have been through a spreadsheet.

use std::{
    fs::File,
    io::{self, BufReader, Read},
    path::Path,
};

use csv::ByteRecord;
use teralife_core::text::{bytes, from_csv_cell, parse_count, printable};
use teralife_formats::{Error as FileError, decoding::decode};
use teralife_sim::{Error, Result};

use super::{
    origin::Origin,
    rows::{FIRST_COLUMNS, HEADER, Row},
};

const LONGEST_ROW: u64 = 16 << 20;

/// Where each of [`HEADER`]'s columns is in a file.
pub struct Columns(Vec<Option<usize>>);

fn text_of(field: &[u8]) -> String {
    decode(field).trim_matches(|c: char| c.is_whitespace() || "\u{feff}\u{1a}".contains(c)).into()
}

fn is_header(record: &ByteRecord) -> bool {
    record.iter().any(|field| field.len() < 40 && text_of(field).eq_ignore_ascii_case("apgcode"))
}

/// Parses a whole number as a spreadsheet may give it back, such as `1,234` or `1234.0`, but not a rounded `1.2E+09`.
fn parse_number(text: &str) -> Option<u64> {
    parse_count(text.strip_suffix(".0").unwrap_or(text)).ok().filter(|_| !text.contains(['e', 'E']))
}

fn parse_coordinate(text: &str) -> Option<i64> {
    let size = i64::try_from(parse_number(text.strip_prefix('-').unwrap_or(text))?).ok()?;
    Some(if text.starts_with('-') { -size } else { size })
}

impl Columns {
    /// Gives the columns of a file that this program has written under `header`.
    pub fn in_order(header: &[&str]) -> Self {
        Self((0..HEADER.len()).map(|index| (index < header.len()).then_some(index)).collect())
    }

    fn of(header: &ByteRecord) -> Result<Self, String> {
        let names: Vec<_> = header.iter().map(|field| text_of(field).to_lowercase()).collect();
        let place = |&wanted: &&str| {
            let mut places = (0..names.len()).filter(|&place| names[place] == wanted);
            match (places.next(), places.next()) {
                (None, _) if FIRST_COLUMNS.contains(&wanted) => {
                    Err(format!("expected a census's header, with the column '{wanted}'"))
                }
                (_, Some(_)) => Err(format!("the column '{wanted}' is there twice")),
                (place, None) => Ok(place),
            }
        };
        HEADER.iter().map(place).collect::<Result<_, _>>().map(Self)
    }

    pub fn row(&self, record: &ByteRecord) -> Result<Row, String> {
        let field = |name: &str| {
            let place = self.0[HEADER.iter().position(|known| *known == name)?]?;
            Some(
                record
                    .get(place)
                    .map(text_of)
                    .ok_or(format!("the row ends before the column '{name}', so the file is cut short")),
            )
        };
        let text = |name| field(name).unwrap_or(Ok(String::new()));
        let bad = |name: &str, expected: &str, found: &str| {
            format!("in the column '{name}', {expected}, found '{:.40}'", printable(found))
        };
        let number =
            |name| text(name).and_then(|text| parse_number(&text).ok_or(bad(name, "expected a whole number", &text)));
        let is_given = |name| text(name).map(|text| !text.is_empty());
        let coordinate = |name| {
            text(name).and_then(|text| parse_coordinate(&text).ok_or(bad(name, "expected a whole number", &text)))
        };

        let apgcode = text("apgcode")?;
        let count = number("count")?;
        if !apgcode.chars().all(|c| c.is_ascii_alphanumeric() || c == '_') || (apgcode.is_empty() && count > 0) {
            return Err(bad("apgcode", "expected an apgcode", &apgcode));
        }
        if count > 0 && !is_given("rule")? {
            return Err(bad("rule", "expected a rule", ""));
        }
        let soups = text("soups")?;
        Ok(Row {
            apgcode,
            name: from_csv_cell(&text("name")?),
            count,
            x: is_given("x")?.then(|| coordinate("x")).transpose()?,
            y: is_given("y")?.then(|| coordinate("y")).transpose()?,
            seed: is_given("seed")?.then(|| number("seed")).transpose()?,
            generation: number("generation")?,
            rule: from_csv_cell(&text("rule")?),
            boards: number("boards")?,
            unsettled: number("unsettled")?,
            origin: Origin {
                options: from_csv_cell(&text("options")?),
                pattern: from_csv_cell(&text("pattern")?),
                soups: soups.parse().map_err(|expected| bad("soups", expected, &soups))?,
            },
            total: field("total").map(|_| number("total")).transpose()?,
        })
    }
}

/// Guesses the delimiter: the commonest one in the first line that has `apgcode`, which is a column's name.
fn delimiter_in(start: &[u8]) -> u8 {
    let start = String::from_utf8_lossy(start).to_lowercase();
    let header = start.split(['\r', '\n']).find(|line| line.contains("apgcode")).unwrap_or_default();
    [b'\t', b';', b',']
        .into_iter()
        .max_by_key(|&delimiter| header.matches(char::from(delimiter)).count())
        .unwrap_or(b',')
}

/// Hands each row to `take`, and returns whether there is a `total` column. The file may be several joined end to end.
pub fn read_rows(path: &Path, mut take: impl FnMut(Row) -> Result<(), String>) -> Result<bool> {
    let refusal = |line: u64, cause: String| {
        Error::File(FileError::Pattern { place: format!("{}:{line}", path.display()), cause })
    };
    let unreadable = |cause: io::Error| FileError::Io(cause).in_file("read", path);
    let mut decoder = encoding_rs_io::DecodeReaderBytesBuilder::new();
    let decoded = decoder.utf8_passthru(true).strip_bom(true).build(File::open(path).map_err(unreadable)?);
    let mut stream = BufReader::new(decoded);
    let mut start = Vec::new();
    stream.by_ref().take(4096).read_to_end(&mut start).map_err(unreadable)?;
    let mut builder = csv::ReaderBuilder::new();
    builder.has_headers(false).flexible(true).delimiter(delimiter_in(&start));
    let mut reader = builder.from_reader(start.as_slice().chain(stream).take(LONGEST_ROW));

    let mut columns: Option<Columns> = None;
    let mut record = ByteRecord::new();
    while reader.read_byte_record(&mut record).map_err(|cause| unreadable(cause.into()))? {
        // After CR LF the csv crate has not yet counted the line's end, and it never counts a bare CR.
        let line = record.position().map_or(1, |position| position.line().max(position.record() + 1));
        if reader.get_ref().limit() == 0 {
            return Err(refusal(line, format!("expected a census, whose rows have at most {}", bytes(LONGEST_ROW))));
        }
        reader.get_mut().set_limit(LONGEST_ROW);
        let is_blank = record.iter().all(|field| text_of(field).is_empty());
        let taken = match &columns {
            _ if is_blank || record[0].starts_with(b"sep=") => Ok(()),
            Some(columns) if !is_header(&record) => columns.row(&record).and_then(&mut take),
            _ => Columns::of(&record).map(|found| columns = Some(found)),
        };
        taken.map_err(|cause| refusal(line, cause))?;
    }
    let columns = columns.ok_or_else(|| refusal(1, "it is empty; expected a census".into()))?;
    Ok(columns.0.last().is_some_and(Option::is_some))
}
