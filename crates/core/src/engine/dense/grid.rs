//! The part of a dense engine that differs between the CPU and a GPU.

use std::{any::Any, time::Duration};

use crate::{Area, Bitmap, Blend, Blocks, Cell, EngineInfo, Progress, Result, Soup, Spec, Stats, Transform};

/// A fixed rectangle in which every cell is stored; the rectangle is the extent of the grid's spec. Areas lie within it
/// and count from its corner. Methods act as their namesakes in `Cells` and `Engine` do, and `stats` as `count`.
pub trait Grid: Any + Send {
    fn spec(&self) -> Spec;
    fn info(&self) -> EngineInfo;
    fn read(&self, area: Area) -> Result<Bitmap>;
    fn stats(&self, area: Area) -> Result<Stats>;
    fn awake(&self) -> Result<Vec<Area>>;
    fn shade(&self, blocks: Blocks) -> Result<Vec<u8>>;
    fn fingerprint(&self) -> Result<u64>;

    /// Changes the grid in place to `spec`, which must [have the layout](Spec::has_layout_of) of the present spec.
    fn set_spec(&mut self, spec: Spec) -> Result<()>;

    /// A new grid for `spec`, with each of this grid's cells that fits there at its world coordinates.
    fn copied(&self, spec: Spec, progress: &Progress) -> Result<Box<dyn Grid>>;

    fn fill_part(&mut self, part: Area, whole: Area, soup: Soup) -> Result<()>;
    fn write(&mut self, at: Cell, cells: &Bitmap, blend: Blend) -> Result<()>;
    fn scatter(&mut self, cells: &[Cell]) -> Result<u64>;
    fn transform(&mut self, area: Area, transform: Transform, to: Cell, progress: &Progress) -> Result<()>;
    fn advance(&mut self, limit: u64, budget: Duration) -> Result<u64>;

    fn prepare(&mut self, _generations: u64) -> Result<()> {
        Ok(())
    }
}
