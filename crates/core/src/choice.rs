//! Reads the words by which users choose edges, an engine or a symmetry.

use std::str::FromStr;

use crate::{Edges, EngineKind, Symmetry, text::printable};

/// A word that names none of the choices. Its text lists them.
#[derive(Debug, thiserror::Error)]
#[error("{0}")]
pub struct ChoiceError(String);

fn choose<T: Copy>(word: &str, subject: &str, choices: &[T], name: impl Fn(T) -> String) -> Result<T, ChoiceError> {
    choices.iter().copied().find(|&choice| name(choice).eq_ignore_ascii_case(word)).ok_or_else(|| {
        let names: Vec<_> = choices.iter().copied().map(&name).collect();
        ChoiceError(format!("{subject} '{}' is not one of {}", printable(word), names.join(", ")))
    })
}

impl FromStr for Edges {
    type Err = ChoiceError;

    fn from_str(word: &str) -> Result<Self, ChoiceError> {
        choose(word, "the kind of edges", &Self::ALL, |edges| edges.to_string())
    }
}

impl FromStr for EngineKind {
    type Err = ChoiceError;

    fn from_str(word: &str) -> Result<Self, ChoiceError> {
        let kinds = [Self::Auto, Self::Gpu, Self::Cpu, Self::HashLife, Self::Reference];
        choose(word, "the engine", &kinds, |kind| kind.to_string())
    }
}

impl FromStr for Symmetry {
    type Err = ChoiceError;

    fn from_str(word: &str) -> Result<Self, ChoiceError> {
        choose(word, "the symmetry", &Self::ALL, Self::name).or_else(|plain| {
            word.parse().map(Self::Catagolue).map_err(|cause| ChoiceError(format!("{plain}, and {cause}")))
        })
    }
}
