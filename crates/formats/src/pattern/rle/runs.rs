//! Reads the cells of RLE.

use teralife_core::Coord;

use crate::{
    Result,
    pattern::{Header, Sink, notes::Kind, text::Text},
};

pub fn read(text: &mut Text, sink: &mut impl Sink, many_states: bool, header: &mut Header) -> Result<()> {
    let mut at = Coord::default();
    let mut count = 0i64;
    while let Some(byte) = text.byte()? {
        let state = match byte {
            b'0'..=b'9' => {
                count = count.saturating_mul(10).saturating_add(i64::from(byte - b'0')).min(2 * Coord::MAX);
                continue;
            }
            b'b' | b'o' => u8::from(byte == b'o'),
            b'.' => 0,
            b'$' => {
                at = Coord::new(0, at.y + std::mem::take(&mut count).max(1));
                if at.y > Coord::MAX {
                    return Err(text.error("expected at most 2^61 rows"));
                }
                continue;
            }
            b'!' => return Ok(()),
            b'\r' | b'\n' => {
                text.end_line(byte)?;
                continue;
            }
            // Skip spaces, and what forums put in: the `>` of a quotation and the two bytes of a no-break space.
            b' ' | b'\t' | b'>' | 0xc2 | 0xa0 => continue,
            b'#' => {
                let line = text.line()?.unwrap_or_default();
                let tagged = line.split_once(' ').filter(|(tag, _)| tag.len() < 2);
                header.note(Kind::Comment, tagged.map_or(&line, |(_, rest)| rest));
                text.start_line();
                continue;
            }
            b'A'..=b'X' if many_states => byte - b'A' + 1,
            b'p'..=b'y' if many_states => read_high_state(text, byte)?,
            b'B' => 0,
            b'O' | b'x' | b'y' | b'z' | b'X' | b'Y' | b'Z' => 1,
            _ => {
                return Err(text.error(format!("expected a run of cells, '$' or '!', found '{}'", byte.escape_ascii())));
            }
        };
        let length = std::mem::take(&mut count).max(1);
        if at.x + length > Coord::MAX {
            return Err(text.error("expected at most 2^61 columns"));
        }
        if state != 0 {
            sink.run(at, length as u64, state)?;
        }
        at.x += length;
    }
    let rows = at.y as u64 + u64::from(at.x > 0);
    let declared = header.declared.1;
    if count > 0 {
        return Err(text.error("it ends in a count with no '!', so the file is cut short"));
    }
    if rows < declared {
        let cause = format!("it has {rows} of its {declared} rows and no '!', so the file seems to be cut short");
        return Err(text.error(cause));
    }
    header.warn("the pattern has no final '!'");
    Ok(())
}

/// Reads a two-letter state that starts with `prefix`. With no second letter it is 1, as some files use it for alive.
fn read_high_state(text: &mut Text, prefix: u8) -> Result<u8> {
    while let Some(byte @ (b'\r' | b'\n' | b' ')) = text.peek()? {
        text.byte()?;
        if byte != b' ' {
            text.end_line(byte)?;
        }
    }
    let Some(letter @ b'A'..=b'X') = text.peek()? else { return Ok(1) };
    text.byte()?;
    (24 * (prefix - b'p' + 1))
        .checked_add(letter - b'A' + 1)
        .ok_or_else(|| text.error("expected a state up to yO, which is 255"))
}
