//! The options that describe a board, which most commands share.

use std::{path::PathBuf, sync::Arc, time::Duration};

use teralife_core::{Edges, EngineKind, Size, SizeError, Symmetry};
use teralife_formats::{is_code, library};
use teralife_sim::{Config, EngineFactory, InitialState, Overrides, Result};

use super::{
    advice::notice_with_advice,
    choices,
    file_args::{FileArgs, read_pattern},
    output::notice,
};
use crate::setup::{Setup, Source};

/// A well-formed size, which may be too large. That is reported as a board that does not fit, not as a wrong call.
#[derive(Clone, Copy)]
pub struct Sides(u64, u64);

impl Sides {
    pub fn parse(text: &str) -> Result<Self, SizeError> {
        match text.parse::<Size>() {
            Err(SizeError::TooLarge(width, height)) => Ok(Self(width, height)),
            size => size.map(|size| Self(size.width().into(), size.height().into())),
        }
    }

    pub fn size(self) -> Result<Size> {
        Ok(Size::new(self.0, self.1)?)
    }
}

/// A parser of numbers from `least` to `most`.
pub fn number_between(least: f64, most: f64) -> impl Fn(&str) -> Result<f64, String> + Clone {
    move |text| {
        text.parse()
            .ok()
            .filter(|number| (least..=most).contains(number))
            .ok_or(format!("expected a number from {least} to {most}"))
    }
}

#[derive(clap::Args, Clone)]
pub struct BoardArgs {
    /// A pattern file, or - for standard input. Without one the board is a soup
    pub file: Option<PathBuf>,
    /// The board's size
    #[arg(long, value_name = "N|WxH", value_parser = Sides::parse, help_heading = "Board")]
    pub size: Option<Sides>,
    /// The largest box that the cells of a growing board may have; a run stops there
    #[arg(long, value_name = "N|WxH", help_heading = "Board")]
    max_size: Option<Size>,
    /// Such as B3/S23, 23/3, HighLife, B2-a/S12, 345/2/4, Bosco, WireWorld or B3/S23:T100,50
    #[arg(long, value_name = "R", help_heading = "Board")]
    rule: Option<String>,
    /// What lies beyond the sides [default: grow for a pattern that is given no size, or else dead]
    #[arg(long, value_parser = choices::edges(), help_heading = "Board")]
    edges: Option<Edges>,
    /// The share of a soup's cells that are alive [default: 0.5]
    #[arg(long, value_name = "DENSITY", value_parser = number_between(0.0, 1.0), help_heading = "Board")]
    pub soup: Option<f64>,
    /// The soup's seed [default: a fresh one, which is shown]
    #[arg(long, value_name = "N", help_heading = "Board")]
    pub seed: Option<u64>,
    /// Make the soup a patch in the middle of the board
    #[arg(long, value_name = "N|WxH", help_heading = "Board")]
    soup_size: Option<Size>,
    /// none, mirror-x, mirror-y, mirror-xy, rotate-180, rotate-90, diagonal, diagonals, full, or Catagolue's, such as D8_1
    #[arg(long, default_value = "none", help_heading = "Board")]
    symmetry: Symmetry,
    /// A built-in pattern, such as acorn, a name that a census gives, or an apgcode, such as xq4_153
    #[arg(long, value_name = "NAME|APGCODE", conflicts_with = "file", help_heading = "Board")]
    pub pattern: Option<String>,
    /// The soup that Catagolue makes from this id, with --symmetry
    #[arg(long, value_name = "ID", conflicts_with_all = ["file", "pattern"], help_heading = "Board")]
    hashsoup: Option<String>,
    /// Drop the cells that do not fit the board, rather than refuse
    #[arg(long, help_heading = "Board")]
    crop: bool,
    #[command(flatten)]
    pub reading: FileArgs,
    #[command(flatten)]
    pub stepping: EngineArgs,
}

#[derive(clap::Args, Clone)]
pub struct EngineArgs {
    /// What steps the board
    #[arg(long, value_parser = choices::engine(), default_value = "auto", help_heading = "Engine")]
    pub engine: EngineKind,
    /// Threads for the CPU engine [default: one a core]
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u16).range(1..=1024), help_heading = "Engine")]
    threads: Option<u16>,
    /// Part of an adapter's name, as `teralife devices` lists it
    #[arg(long, value_name = "NAME", help_heading = "Engine")]
    pub adapter: Option<String>,
}

impl EngineArgs {
    /// Gives a setup that has only the engine's options and the printing of notices.
    pub fn setup(&self) -> Setup {
        Setup {
            engine: self.engine,
            threads: self.threads.map(usize::from),
            adapter: self.adapter.clone(),
            compiling_patience: Some(Duration::from_secs(10)),
            listener: Some(Arc::new(|told| notice(notice_with_advice(told)))),
            ..Setup::default()
        }
    }
}

impl BoardArgs {
    fn source(&self) -> Source {
        let named = || self.pattern.clone().map(Source::Named).or(self.hashsoup.clone().map(Source::Hashsoup));
        self.file.clone().map(Source::File).or_else(named).unwrap_or_default()
    }

    pub fn factory(&self) -> EngineFactory {
        self.stepping.setup().factory()
    }

    pub fn config(&self, factory: EngineFactory) -> Config {
        self.stepping.setup().config(factory)
    }

    pub fn has_pattern(&self) -> bool {
        !matches!(self.source(), Source::Soup)
    }

    /// Gives the setup that the options describe, with its pattern and its rule read.
    pub fn read(&self) -> Result<Setup> {
        if let Some(name) = self.file.as_ref().filter(|path| !path.exists()).and_then(|path| path.to_str())
            && name != "-"
            && (library::find(name).is_ok() || is_code(name))
        {
            notice("a built-in pattern or an apgcode is opened with --pattern NAME");
        }
        let Self { max_size, edges, soup: density, seed, soup_size, symmetry, crop, .. } = *self;
        let size = self.size.map(Sides::size).transpose()?;
        let rule_folders = self.reading.rule_path.clone();
        let mut setup = Setup {
            source: self.source(),
            pattern: self.file.as_deref().map(read_pattern).transpose()?,
            overrides: Overrides {
                size,
                max_size,
                rule: None,
                rule_folders,
                edges,
                density,
                seed,
                soup_size,
                symmetry,
                crop,
            },
            rule: self.rule.clone(),
            ..self.stepping.setup()
        };
        setup.read().map(|()| setup)
    }

    /// Gives the board's initial state, and prints its notices. A soup is by default `side` cells square.
    pub fn initial(&self, side: u64) -> Result<InitialState> {
        self.read()?.initial(side)
    }
}
