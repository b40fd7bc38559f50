//! Formats and parses numbers for people, and makes untrusted text safe to show.

/// The text with nothing in it that could steer a terminal, reorder a line or start a new one.
pub fn printable(text: &str) -> String {
    let steers = |c: char| c.is_control() || matches!(c, '\u{2028}'..='\u{202e}' | '\u{2066}'..='\u{2069}');
    let shown = |c| match c {
        '\t' => ' ',
        _ if steers(c) => '\u{fffd}',
        _ => c,
    };
    text.chars().map(shown).collect()
}

/// The text as a CSV cell, with a `'` before anything that could pass for a formula. [`from_csv_cell`] removes the `'`.
pub fn csv_cell(text: &str) -> String {
    let text = printable(text);
    if text.trim_start().starts_with(['=', '+', '-', '@', '\'']) { format!("'{text}") } else { text }
}

pub fn from_csv_cell(cell: &str) -> String {
    printable(cell.strip_prefix('\'').unwrap_or(cell))
}

pub fn bytes(count: u64) -> String {
    indicatif::BinaryBytes(count).to_string()
}

/// A count with commas between the thousands.
pub fn grouped(count: impl Into<u128>) -> String {
    match count.into() {
        count @ ..1000 => count.to_string(),
        count => format!("{},{:03}", grouped(count / 1000), count % 1000),
    }
}

/// The least count that [`brief`] rounds.
pub const LEAST_ROUNDED: u128 = 1_000_000_000_000;

/// Like [`grouped`], but a count of more than twelve digits is rounded, as in `1.2346e15`.
pub fn brief(count: impl Into<u128>) -> String {
    match count.into() {
        count @ ..LEAST_ROUNDED => grouped(count),
        count => format!("{count:.4e}"),
    }
}

/// Parses a count as people type it: `10000`, `10,000`, `10_000`, `1e4` or `2.5e6`.
pub fn parse_count(text: &str) -> Result<u64, &'static str> {
    const EXPECTED: &str = "expected a whole number below 2^64, such as 10000, 10,000 or 1e4";
    let text = text.trim().replace(['_', ' '], "");
    let (number, exponent) = text.split_once(['e', 'E']).unwrap_or((&text, "0"));
    let (whole, fraction) = number.split_once('.').unwrap_or((number, ""));
    // Refuse 1,5 and 10.000 rather than guess: in much of the world they are one and a half, and ten thousand.
    if whole.split(',').skip(1).any(|group| group.len() != 3) {
        return Err(EXPECTED);
    }
    let zeros = exponent.parse::<u32>().ok().and_then(|exponent| exponent.checked_sub(fraction.len() as u32));
    let digits = format!("{}{fraction}", whole.replace(',', "")).parse::<u64>().ok();
    digits.zip(zeros).and_then(|(digits, zeros)| digits.checked_mul(10u64.checked_pow(zeros)?)).ok_or(EXPECTED)
}

/// A rate to three digits, with k, M, G or T.
pub fn rate(value: f64) -> String {
    if value >= 1e15 {
        return format!("{value:.1e}");
    }
    let thousands = (value.max(1.0).log10() / 3.0).floor().min(4.0);
    let scaled = value / 1000f64.powf(thousands);
    let decimals = usize::from(scaled < 99.95) + usize::from(scaled < 9.995);
    format!("{scaled:.decimals$}{}", ["", " k", " M", " G", " T"][thousands as usize])
}

/// A line for each label and its value. A label with no value is left out.
pub fn fields<'a>(fields: impl IntoIterator<Item = (&'a str, Option<String>)>) -> String {
    let lines = fields.into_iter().filter_map(|(label, value)| Some(format!("{label:13} {}", printable(&value?))));
    lines.collect::<Vec<_>>().join("\n")
}

/// `, seed 7` for the end of a board's description, or nothing if it has no seed.
pub fn seed_clause(seed: Option<u64>) -> String {
    seed.map_or(String::new(), |seed| format!(", seed {seed}"))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn counts_are_read_as_people_type_them_and_never_guessed() {
        assert_eq!(["10000", "10,000", "10_000", " 10 000", "1e4", "0.1E5"].map(parse_count), [Ok(10_000); 6]);
        assert!(
            ["", "1,5", "10.000", "1.25e1", "-1", "1e20", "e4", "ten"].iter().all(|text| parse_count(text).is_err())
        );
    }

    #[test]
    fn a_csv_cell_is_no_formula_and_reads_back() {
        for text in ["=1", "-1+2", "+a", "@a", "'a"] {
            assert!(csv_cell(text).starts_with('\'') && from_csv_cell(&csv_cell(text)) == text, "{text}");
        }
        assert_eq!(csv_cell("B2-a/S\x1b"), "B2-a/S\u{fffd}");
    }

    #[test]
    fn rates_keep_three_digits() {
        assert_eq!([0.5, 61.27, 12_345.0, 3.5e11].map(rate), ["0.50", "61.3", "12.3 k", "350 G"]);
    }
}
