//! Many boards at once on the GPU.

use teralife_core::{
    Result,
    batch::{Batch, LONGEST_PERIOD, Verdict},
};

use crate::device::Gpu;

/// The most words that an invocation steps in one dispatch. Mesa's software driver ends loops after 65,535 turns.
const WORDS_A_DISPATCH: u32 = 1 << 13;

/// One rule and its results, laid out as `Trial` is in `shaders/batch.wgsl`.
#[repr(C)]
#[derive(Clone, Copy, Default, bytemuck::Pod, bytemuck::Zeroable)]
struct Trial {
    counts: [u32; 2],
    population: u32,
    changed: u32,
    period: u32,
    padding: u32,
}

pub fn judge(batch: &Batch, gpu: &Gpu) -> Result<Vec<Verdict>> {
    let pipeline = &gpu.lasting_pipeline("batch", teralife_shaders::BATCH);
    let soup = batch.soup;
    let count = batch.rules.len() as u32;
    let words = soup.width().div_ceil(32) * soup.height();
    let mut boards: Vec<_> = batch
        .rules
        .iter()
        .map(|rule| Trial { counts: [rule.birth.into(), rule.survival.into()], ..Trial::default() })
        .collect();
    let buffers = [
        gpu.storage_of("batch soup", soup.words()),
        gpu.storage("batch cells", 12 * u64::from(words) * u64::from(count)),
        gpu.storage_of("batch trials", &boards),
    ];
    let last = batch.generations + LONGEST_PERIOD;
    let at_once = (WORDS_A_DISPATCH / words).max(1);
    for first in (0..last).step_by(at_once as usize) {
        batch.progress.check()?;
        let stride = 2 * soup.stride() as u32;
        let end = last.min(first + at_once);
        let job = gpu.uniform(&[
            soup.width(),
            soup.height(),
            stride,
            batch.wraps().into(),
            count,
            first,
            end,
            batch.generations,
        ]);
        gpu.run([&gpu.dispatch(pipeline, &[&job, &buffers[0], &buffers[1], &buffers[2]], count.into())]);
        gpu.wait()?;
    }
    gpu.read(&buffers[2], &mut boards)?;
    let verdict = |board: &Trial| Verdict {
        grown_to: None,
        population: board.population.into(),
        changed: board.changed.into(),
        period: (board.period > 0).then_some(board.period),
    };
    Ok(boards.iter().map(verdict).collect())
}

#[test]
fn the_batch_shader_translates_to_hlsl_and_msl() {
    crate::device::testing::translates(teralife_shaders::BATCH);
}
