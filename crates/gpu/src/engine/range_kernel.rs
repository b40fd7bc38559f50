//! Fits `shaders/range/count.wgsl` to a rule.

use teralife_core::{
    Error, Result,
    rule::range::{CountRanges, RangeRule, Sums},
};

use super::wgsl::range_counter;

/// The most spans and ranges of counts that are written into the code. A rule with more has them read from a list.
const MOST_IN_CODE: usize = 16;
/// The most loop turns in an invocation. Mesa's software driver allows 65,535, and more would near a card's watchdog.
const MOST_TURNS: u32 = 60_000;

pub struct RangeKernel {
    pub wgsl: String,
    /// The rule's spans and then its ranges of counts, five words each, if they are not written into the code.
    pub list: Option<Vec<[i32; 5]>>,
    /// `lanes` is the number of invocations in a workgroup, and `words` is how many words across a workgroup decides.
    pub lanes: u32,
    pub words: u32,
    /// The number of rows that are counted above a tile to start its running sums.
    pub warm_up: u32,
    most_rows: u32,
}

/// How many words to either side a span can reach.
pub fn margin(rule: &RangeRule) -> u32 {
    (rule.shape.reach() + Sums::OVERREACH).div_ceil(32)
}

fn written_out(spans: &[[i32; 5]], sums: &Sums) -> String {
    let add = |[down, layer, left, right, weight]: &[i32; 5]| {
        format!("    add_span(Span({down}, {layer}, {left}, {right}, {weight}));\n")
    };
    let any_of = |ranges: &CountRanges| {
        ranges.iter().fold("0u".to_owned(), |any, range| {
            format!("{any} | within({}, {})", range.start(), range.end() - range.start())
        })
    };
    let spans: String = spans.iter().map(add).collect();
    let births = any_of(&sums.birth);
    let survivals = any_of(&sums.survival);
    format!(
        "fn add_spans() {{\n{spans}}}\n\nfn outcomes_of_row() -> vec2<u32> {{\n    return vec2({births}, {survivals});\n}}\n"
    )
}

fn listed(spans: &[[i32; 5]], sums: &Sums) -> Vec<[i32; 5]> {
    let entry = |range: &std::ops::RangeInclusive<i32>, kind| [0, kind, *range.start(), *range.end(), 0];
    let ranges =
        sums.birth.iter().map(|range| entry(range, 0)).chain(sums.survival.iter().map(|range| entry(range, 1)));
    spans.iter().copied().chain(ranges).collect()
}

impl RangeKernel {
    pub fn new(rule: &RangeRule, sums: &Sums) -> Result<Self> {
        let mut spans = Vec::new();
        for (layer, (_, weight)) in (0..).zip(rule.counted_states()) {
            spans.extend(sums.spans.iter().map(|span| [span.down, layer, span.left, span.right, span.weight * weight]));
        }
        let list = Some(listed(&spans, sums)).filter(|list| list.len() > MOST_IN_CODE);
        let warm_up = if sums.slopes.is_empty() { 0 } else { 2 * rule.shape.reach() };
        let turns_a_row = 3 + list.as_ref().map_or(0, Vec::len) as u32;
        let most_rows =
            (MOST_TURNS / turns_a_row).checked_sub(warm_up).filter(|&rows| rows > 0).ok_or(Error::TooIntricate)?;

        let apron = if sums.is_slanted() { margin(rule) } else { 0 };
        let lanes = if apron > 4 { 128 } else { 64 };
        let counts = [
            ("COLUMNS", 32),
            ("LANES", lanes),
            ("APRON", apron),
            ("SUMS", sums.slopes.len() as u32),
            ("SPANS", spans.len() as u32),
        ];
        let slopes: String = sums.slopes.iter().map(|slope| format!("{slope}, ")).collect();
        let functions = if list.is_some() { teralife_shaders::LISTED_SPANS.into() } else { written_out(&spans, sums) };
        let wgsl = range_counter(&counts, &format!("\nconst SLOPES = array({slopes}0i);\n\n{functions}"))?;
        Ok(Self { wgsl, list, lanes, words: lanes - 4 * apron, warm_up, most_rows })
    }

    /// A tile's height: enough to make warming up cheap, but less if that is needed to keep `invocations` busy.
    pub fn tile_rows(&self, words_across: u32, rows: u32, invocations: u32) -> u32 {
        let rows_each = u64::from(words_across) * u64::from(rows) / u64::from(invocations);
        (rows_each.min(16 * u64::from(self.warm_up)) as u32).max(2 * self.warm_up).clamp(1, self.most_rows)
    }
}
