//! What stands in for an engine whose device has failed, so that nothing refers to that device any more.

use std::time::Duration;

use teralife_core::{
    Error, Result,
    engine::{Cells, Engine, EngineInfo, Spec},
    grid::{Area, Bitmap, Blend, Blocks, Cell, Soup, Stats, Transform},
    progress::Progress,
};

/// It remembers what the board was, and has no cells.
pub struct LostEngine {
    spec: Spec,
    info: EngineInfo,
}

impl LostEngine {
    pub fn in_place_of(engine: &dyn Engine) -> Self {
        Self { spec: engine.spec(), info: engine.info() }
    }
}

fn lost<T>() -> Result<T> {
    Err(Error::Device("it took the board's cells with it".into()))
}

impl Cells for LostEngine {
    fn spec(&self) -> Spec {
        self.spec
    }

    fn read(&self, _: Area) -> Result<Bitmap> {
        lost()
    }

    fn stats(&self, _: Area) -> Result<Stats> {
        lost()
    }

    fn fingerprint(&self) -> Result<u64> {
        lost()
    }

    fn shade(&self, _: Blocks) -> Result<Vec<u8>> {
        lost()
    }

    fn awake(&self) -> Result<Vec<Area>> {
        lost()
    }
}

impl Engine for LostEngine {
    fn info(&self) -> EngineInfo {
        self.info.clone()
    }

    fn set_spec(&mut self, _: Spec) -> Result<()> {
        lost()
    }

    fn copied(&self, _: Spec, _: &Progress) -> Result<Box<dyn Engine>> {
        lost()
    }

    fn fill_part(&mut self, _: Area, _: Area, _: Soup) -> Result<()> {
        lost()
    }

    fn write(&mut self, _: Cell, _: &Bitmap, _: Blend) -> Result<()> {
        lost()
    }

    fn scatter(&mut self, _: &[Cell]) -> Result<u64> {
        lost()
    }

    fn transform(&mut self, _: Area, _: Transform, _: Cell, _: &Progress) -> Result<()> {
        lost()
    }

    fn advance(&mut self, _: u64, _: Duration) -> Result<u64> {
        lost()
    }
}
