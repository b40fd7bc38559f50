//! Numbers and strangers' text, made fit to show.

/// The text with nothing in it that could steer a terminal, reorder a line or start a new one.
pub fn printable(text: &str) -> String {
    let steers = |c: char| c.is_control() || matches!(c, '\u{2028}'..='\u{202e}' | '\u{2066}'..='\u{2069}');
    text.chars()
        .map(|c| {
            if c == '\t' {
                ' '
            } else if steers(c) {
                '\u{fffd}'
            } else {
                c
            }
        })
        .collect()
}

pub fn bytes(count: u64) -> String {
    indicatif::BinaryBytes(count).to_string()
}

/// A count with commas between the thousands.
pub fn grouped(count: u64) -> String {
    indicatif::HumanCount(count).to_string()
}

/// A rate to three digits, with k, M, G or T.
pub fn rate(value: f64) -> String {
    let thousands = (value.max(1.0).log10() / 3.0).floor().min(4.0);
    let scaled = value / 1000f64.powf(thousands);
    let decimals = usize::from(scaled < 99.95) + usize::from(scaled < 9.995);
    format!("{scaled:.decimals$}{}", ["", " k", " M", " G", " T"][thousands as usize])
}

/// `, seed 7` for the end of a board's description, or nothing if it has no seed.
pub fn seed_clause(seed: Option<u64>) -> String {
    seed.map_or(String::new(), |seed| format!(", seed {seed}"))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn rates_keep_three_digits() {
        assert_eq!([0.5, 61.27, 12_345.0, 3.5e11].map(rate), ["0.50", "61.3", "12.3 k", "350 G"]);
    }
}
