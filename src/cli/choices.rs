//! The words by which options choose among the other crates' enums, which know nothing of clap.

use clap::builder::{PossibleValue, PossibleValuesParser, TypedValueParser};
use teralife_core::{Edges, EngineKind};
use teralife_gpu::{
    device::Maker,
    render::{Colouring, Theme},
};

/// Makes a parser for the choices. Each choice is a value, its word and its line of help, which may be empty.
fn one_of<T: Copy + Send + Sync + 'static, const N: usize>(
    choices: [(T, &'static str, &'static str); N],
) -> impl TypedValueParser<Value = T> {
    let words =
        choices.map(|(_, word, help)| if help.is_empty() { word.into() } else { PossibleValue::new(word).help(help) });
    PossibleValuesParser::new(words).try_map(move |typed| {
        choices
            .iter()
            .find(|(_, word, _)| word.eq_ignore_ascii_case(&typed))
            .map(|&(value, ..)| value)
            .ok_or("unknown choice")
    })
}

pub fn edges() -> impl TypedValueParser<Value = Edges> {
    one_of(Edges::ALL.map(|edges| (edges, edges.name(), "")))
}

pub fn engine() -> impl TypedValueParser<Value = EngineKind> {
    one_of([
        (EngineKind::Auto, "auto", "Whichever is the fastest for the board and this machine"),
        (EngineKind::Gpu, "gpu", "Compute shaders, on a software adapter if need be"),
        (EngineKind::Cpu, "cpu", "SIMD on all cores"),
        (EngineKind::HashLife, "hashlife", "Leaps over what repeats, on the infinite plane under a rule of range 1"),
        (EngineKind::Reference, "reference", "A cell at a time: slow, and plainly right"),
    ])
}

pub fn maker() -> impl TypedValueParser<Value = Maker> {
    one_of([
        (Maker::Nvidia, "nvidia", ""),
        (Maker::Amd, "amd", ""),
        (Maker::Apple, "apple", ""),
        (Maker::Intel, "intel", ""),
        (Maker::Other, "any", "Any other, and any card without subgroups"),
    ])
}

pub fn theme() -> impl TypedValueParser<Value = Theme> {
    one_of([
        (Theme::Dark, "dark", ""),
        (Theme::Light, "light", ""),
        (Theme::ColourBlind, "colour-blind", "Blue and orange, which differ in lightness too"),
        (Theme::Pink, "pink", "Hot pink on black"),
    ])
}

pub fn colouring() -> impl TypedValueParser<Value = Colouring> {
    one_of([
        (Colouring::Density, "density", "The share of cells that are alive"),
        (Colouring::Activity, "activity", "Dim where cells are at rest, and hot where they are changing"),
    ])
}
