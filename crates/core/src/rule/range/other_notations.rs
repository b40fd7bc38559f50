//! Range rules as Catagolue and LifeViewer name them.

use crate::rule::scanner::Scanner;

/// LifeViewer's triangular neighbourhoods, by the letter after `L`. Each is the three rows of five cells round a
/// triangle whose flat side is on top.
const TRIANGULAR: [(char, [u32; 3]); 6] = [
    ('e', [0b00100, 0b01010, 0b00000]),
    ('v', [0b11011, 0b10001, 0b01110]),
    ('i', [0b10101, 0b01010, 0b00100]),
    ('o', [0b01010, 0b10001, 0b01010]),
    ('b', [0b01110, 0b11011, 0b01010]),
    ('r', [0b10001, 0b00000, 0b00100]),
];

fn listed(counts: impl IntoIterator<Item = u64>) -> String {
    counts.into_iter().map(|count| count.to_string()).collect::<Vec<_>>().join(",")
}

/// Takes a leading number of states such as `g4`. Gives 2 if there is no `g`.
fn early_states(scanner: &mut Scanner) -> Option<u64> {
    scanner.take("g").map_or(Some(2), |_| scanner.number())
}

/// Translates Catagolue's `r5b34t45s34t58`, whose survivals count the middle cell, to Golly's notation.
fn with_limits(mut scanner: Scanner) -> Option<String> {
    let states = early_states(&mut scanner)?;
    let mut after = |letter| scanner.take(letter).and_then(|_| scanner.number());
    let range = after("r")?;
    let birth = format!("{}..{}", after("b")?, after("t")?);
    let survival = format!("{}..{}", after("s")?, after("t")?);
    scanner.peek().is_none().then(|| format!("R{range},C{states},M1,S{survival},B{birth},NM"))
}

/// Translates Catagolue's `r2b000014s00002a`. Each number's lowest bit is the count 1, and a `z` after it the count 0.
fn with_bits(mut scanner: Scanner) -> Option<String> {
    let states = early_states(&mut scanner)?;
    let range = scanner.take("r").and_then(|_| scanner.number()).filter(|range| (1..=500).contains(range))?;
    let mut after = |letter| {
        scanner.take(letter)?;
        let mut counts = Vec::new();
        for place in (0..range * (range + 1)).rev() {
            let digit = scanner.take("0123456789abcdef")?.to_digit(16)?;
            counts.extend((0..4).filter(|bit| digit >> bit & 1 == 1).map(|bit| 4 * place + bit + 1));
        }
        Some(listed(counts.into_iter().chain(scanner.take("z").map(|_| 0))))
    };
    let birth = after("b")?;
    let survival = after("s")?;
    scanner.peek().is_none().then(|| format!("R{range},C{states},S{survival},B{birth}"))
}

/// Takes a list of neighbour counts for a triangular grid, in which X, Y and Z are 10, 11 and 12.
fn triangle_counts(scanner: &mut Scanner) -> Vec<u64> {
    const DIGITS: &str = "0123456789xyz";
    std::iter::from_fn(|| Some(DIGITS.find(scanner.take(DIGITS)?)? as u64)).collect()
}

/// Translates LifeViewer's `B45/S345L`, `345/45/3L` and `B2/S12LE` to Golly's notation.
fn triangular(mut scanner: Scanner) -> Option<Result<String, String>> {
    let early_states = early_states(&mut scanner)?;
    let first_letter = scanner.take("bs");
    let first = triangle_counts(&mut scanner);
    let slash = scanner.take("/_");
    let second_letter = scanner.take(if first_letter == Some('b') { "s" } else { "b" });
    slash.or(second_letter)?;
    let second = triangle_counts(&mut scanner);
    let late_states = scanner.take("/_").or(scanner.take("cg"));
    let states = late_states.map_or(Some(early_states), |_| scanner.number())?;
    scanner.take("l")?;
    let kind = scanner.take("eviobr").and_then(|letter| TRIANGULAR.into_iter().find(|&(known, _)| known == letter));
    if scanner.peek().is_some() {
        return None;
    }

    let (range, neighbours, neighbourhood) = match kind {
        Some((_, [above, own, below])) => {
            let without_middle = above << 9 | own >> 3 << 7 | (own & 0b11) << 5 | below;
            (2, without_middle.count_ones(), format!("@{:06X}L", without_middle << 5))
        }
        None => (1, 12, "L".into()),
    };
    if first.iter().chain(&second).any(|&count| count > neighbours.into()) {
        return Some(Err(format!("this neighbourhood has only {neighbours} cells")));
    }
    let [birth, survival] = if first_letter == Some('b') { [first, second] } else { [second, first] }.map(listed);
    Some(Ok(format!("R{range},C{states},S{survival},B{birth},N{neighbourhood}")))
}

/// For a text in Catagolue's or LifeViewer's notation, gives the rule in Golly's notation or what is wrong with it.
pub fn spelled_out(text: &str) -> Option<Result<String, String>> {
    let scanner = || Scanner::new(text, 0..text.len());
    with_limits(scanner()).or_else(|| with_bits(scanner())).map(Ok).or_else(|| triangular(scanner()))
}
