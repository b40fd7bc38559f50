//! Writes RLE.

use std::io::Write;

use teralife_core::{Bounds, Coord, Progress};

use crate::{Result, pattern::Contents};

const LINE_LENGTH: usize = 70;

/// The text of the runs, broken into lines.
struct Runs {
    text: Vec<u8>,
    line_length: usize,
}

impl Runs {
    #[inline]
    fn push(&mut self, mut count: u64, symbol: &[u8]) {
        if count == 0 {
            return;
        }
        let digits = if count == 1 { 0 } else { count.ilog10() as usize + 1 };
        if self.line_length + digits + symbol.len() > LINE_LENGTH {
            self.text.push(b'\n');
            self.line_length = 0;
        }
        self.line_length += digits + symbol.len();
        let start = self.text.len();
        for _ in 0..digits {
            self.text.insert(start, b'0' + (count % 10) as u8);
            count /= 10;
        }
        symbol.iter().for_each(|&byte| self.text.push(byte));
    }
}

pub fn write(contents: &Contents, out: &mut dyn Write, progress: &Progress) -> Result<()> {
    let Bounds { x, y, width, height } = contents.live.bounds.unwrap_or(Bounds::centred(0, 0));
    if !contents.is_clipping {
        writeln!(out, "#CXRLE Pos={x},{y} Gen={}", contents.generation)?;
    }
    contents.notes.write(out, ["#N ", "#O ", "#C "])?;
    writeln!(out, "x = {width}, y = {height}, rule = {}", contents.rule_with_suffix())?;
    let symbol = |state: u8| match (contents.rule.states(), state) {
        (2, _) => vec![if state == 0 { b'b' } else { b'o' }],
        (_, 0) => vec![b'.'],
        (_, 1..=24) => vec![b'A' + state - 1],
        _ => vec![b'p' + (state - 25) / 24, b'A' + (state - 1) % 24],
    };
    let symbols: Vec<_> = (0..=255).map(symbol).collect();
    let mut runs = Runs { text: Vec::new(), line_length: 0 };
    let mut next = Coord::new(x, y);
    contents.for_runs(progress, |at, length, state| {
        if at.y > next.y {
            runs.push(at.y.abs_diff(next.y), b"$");
            next = Coord::new(x, at.y);
        }
        runs.push(at.x.abs_diff(next.x), &symbols[0]);
        runs.push(length, &symbols[usize::from(state)]);
        next.x = at.x + length as i64;
        if runs.text.len() > 1 << 16 {
            out.write_all(runs.text.drain(..).as_slice())?;
        }
        Ok(())
    })?;
    runs.push(1, b"!");
    runs.text.push(b'\n');
    out.write_all(&runs.text)?;
    if let Some(file) = contents.rule.file_text().filter(|_| !contents.is_clipping) {
        // A table is known by its file's name, so add a heading with that name if the text does not start with one.
        let heading = format!("@RULE {}", contents.rule);
        if file.lines().next().map(str::trim_end) != Some(&heading) {
            writeln!(out, "{heading}")?;
        }
        out.write_all(file.as_bytes())?;
    }
    Ok(())
}
