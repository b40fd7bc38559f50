//! The choices that make a [`Setup`].

use std::path::PathBuf;

use pyo3::prelude::*;
use teralife::{Progress, Result, Setup, Size};

pub type Sides = (u64, u64);

pub fn size((width, height): Sides) -> Result<Size> {
    Ok(Size::new(width, height)?)
}

/// The attributes of `teralife._options.Options`.
#[derive(FromPyObject)]
pub struct Options {
    size: Option<Sides>,
    max_size: Option<Sides>,
    rule: Option<String>,
    pub rule_path: Vec<PathBuf>,
    edges: Option<String>,
    density: Option<f64>,
    seed: Option<u64>,
    symmetry: Option<String>,
    crop: bool,
    engine: String,
    threads: Option<usize>,
    adapter: Option<String>,
}

impl Options {
    pub fn applied_to(&self, setup: Setup, progress: &Progress) -> Result<Setup> {
        let mut setup = setup.engine(self.engine.parse()?).progress(progress);
        setup = self.size.map(size).transpose()?.into_iter().fold(setup, Setup::size);
        setup = self.max_size.map(size).transpose()?.into_iter().fold(setup, Setup::max_size);
        setup = self.rule.as_deref().into_iter().fold(setup, Setup::rule);
        setup = self.rule_path.iter().fold(setup, Setup::rule_folder);
        setup = self.edges.as_deref().map(str::parse).transpose()?.into_iter().fold(setup, Setup::edges);
        setup = self.density.into_iter().fold(setup, Setup::density);
        setup = self.seed.into_iter().fold(setup, Setup::seed);
        setup = self.symmetry.as_deref().map(str::parse).transpose()?.into_iter().fold(setup, Setup::symmetry);
        setup = self.threads.into_iter().fold(setup, Setup::threads);
        setup = self.adapter.as_deref().into_iter().fold(setup, Setup::adapter);
        Ok(if self.crop { setup.crop() } else { setup })
    }
}
