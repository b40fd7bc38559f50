//! Writes out the loops that are marked `@unroll`. Drivers cannot be relied on to do it, and an array that is indexed
//! in a loop leaves the registers.
//!
//! The mark is not WGSL, so a misspelt one cannot pass for a plain loop.

use teralife_core::{Error, Result};

/// Each line `@unroll for index in 0..COUNT { body }` becomes a block for each index.
pub fn unroll(source: &str, counts: &[(&str, u32)]) -> Result<String> {
    let mut written = String::new();
    for line in source.lines() {
        let Some((indent, directive)) = line.split_once("@unroll") else {
            written += &format!("{line}\n");
            continue;
        };
        let (index, count, body) = parse(directive, counts)
            .filter(|_| indent.trim().is_empty())
            .ok_or_else(|| Error::Unroll { line: line.trim().into() })?;
        for value in 0..count {
            written += &format!("{indent}{{ const {index} = {value}u; {body} }}\n");
        }
    }
    Ok(written)
}

fn parse<'a>(directive: &'a str, counts: &[(&str, u32)]) -> Option<(&'a str, u32, &'a str)> {
    let (index, rest) = directive.strip_prefix(" for ")?.split_once(" in 0..")?;
    let (name, body) = rest.strip_suffix(" }")?.split_once(" { ")?;
    let &(_, count) = counts.iter().find(|(known, _)| *known == name)?;
    Some((index, count, body))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_marked_loop_is_written_out() {
        let written = unroll("a();\n  @unroll for i in 0..N { f(i); }", &[("N", 2)]).unwrap();
        assert_eq!(written, "a();\n  { const i = 0u; f(i); }\n  { const i = 1u; f(i); }\n");
    }

    #[test]
    fn any_other_spelling_is_an_error() {
        for line in [
            "@unroll for i in 0..M { f(i); }",
            "@unroll for i in 1..N { f(i); }",
            "@unroll for i in 0..N {f(i);}",
            "@unroll for i in 0..N {",
            "@unrolled for i in 0..N { f(i); }",
            "g(); @unroll for i in 0..N { f(i); }",
        ] {
            assert!(unroll(line, &[("N", 2)]).unwrap_err().to_string().contains(line), "{line}");
        }
        for line in ["@unrol for i in 0..N { f(i); }", "@Unroll for i in 0..N { f(i); }", "for i in 0..N { f(i); }"] {
            let left = unroll(&format!("fn f(i: u32) {{}}\nfn g() {{\n{line}\n}}"), &[("N", 2)]).unwrap();
            assert!(naga::front::wgsl::parse_str(&left).is_err(), "{line}");
        }
    }
}
