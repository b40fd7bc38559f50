//! A stand-in for an engine whose device has failed, so that nothing refers to the failed device any more.

use std::time::Duration;

use teralife_core::{
    Bitmap, Blend, Blocks, Bounds, Cells, Coord, Engine, EngineInfo, Error, Generation, LiveCells, Progress, Result,
    Soup, Spec, Transform,
};

/// An engine that remembers the board's spec and frame, and fails whenever cells are needed.
pub struct LostEngine {
    spec: Spec,
    frame: Bounds,
    info: EngineInfo,
}

impl LostEngine {
    pub fn in_place_of(engine: &dyn Engine) -> Self {
        Self { spec: engine.spec(), frame: engine.frame(), info: engine.info() }
    }
}

fn lost<T>() -> Result<T> {
    Err(Error::Device("it took the board's cells with it".into()))
}

impl Cells for LostEngine {
    fn spec(&self) -> Spec {
        self.spec
    }

    fn read(&self, _: Bounds) -> Result<Bitmap> {
        lost()
    }

    fn count(&self, _: Bounds) -> Result<LiveCells> {
        lost()
    }

    fn occupied(&self) -> Result<Vec<Bounds>> {
        lost()
    }

    fn awake(&self) -> Result<Vec<Bounds>> {
        lost()
    }

    fn shade(&self, _: Coord, _: Blocks) -> Result<Vec<u8>> {
        lost()
    }

    fn fingerprint(&self) -> Result<u64> {
        lost()
    }

    fn frame(&self) -> Bounds {
        self.frame
    }
}

impl Engine for LostEngine {
    fn info(&self) -> EngineInfo {
        self.info.clone()
    }

    fn set_spec(&mut self, _: Spec, _: &Progress) -> Result<()> {
        lost()
    }

    fn snapshot(&self, _: &Progress) -> Result<Box<dyn Engine>> {
        lost()
    }

    fn reserve(&mut self, _: Bounds, _: &Progress) -> Result<()> {
        lost()
    }

    fn fill_part(&mut self, _: Bounds, _: Bounds, _: Soup) -> Result<()> {
        lost()
    }

    fn write(&mut self, _: Coord, _: &Bitmap, _: Blend) -> Result<()> {
        lost()
    }

    fn scatter(&mut self, _: &[Coord]) -> Result<u64> {
        lost()
    }

    fn transform(&mut self, _: Bounds, _: Transform, _: Coord, _: &Progress) -> Result<()> {
        lost()
    }

    fn set_generation(&mut self, _: Generation) {}

    fn advance(&mut self, _: u64, _: Duration) -> Result<u64> {
        lost()
    }
}
