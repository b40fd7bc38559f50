//! Many boards at once on the GPU.

use teralife_core::{
    Bitmap, Result,
    batch::{Boards, LONGEST_PERIOD, Trials, Verdict},
};

use crate::device::{Gpu, Work};

/// The most words that an invocation steps in one dispatch. Mesa's software driver ends loops after 65,535 turns.
const WORDS_A_DISPATCH: u32 = 1 << 13;
/// The words that a submission steps in all its generations, on a card and on a software adapter, and its most generations.
const WORDS_A_SUBMISSION: [u64; 2] = [1 << 26, 1 << 21];
const MOST_DISPATCHES: u64 = 256;
/// `ROWS` in `shaders/batch/step.wgsl`.
const ROWS_AN_INVOCATION: u32 = 8;

/// One rule and its results, laid out as `Trial` is in `shaders/batch/survey.wgsl`.
#[repr(C)]
#[derive(Clone, Copy, Default, bytemuck::Pod, bytemuck::Zeroable)]
struct Trial {
    counts: [u32; 2],
    population: u32,
    changed: u32,
    period: u32,
    padding: u32,
}

pub fn judge(batch: &Trials, gpu: &Gpu) -> Result<Vec<Verdict>> {
    let pipeline = &gpu.lasting_pipeline("survey", teralife_shaders::BATCH_SURVEY);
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

/// Steps the boards in each of the bitmaps. After an error they are as they were.
pub fn step(boards: &Boards, bitmaps: &mut [Bitmap], gpu: &Gpu) -> Result<()> {
    let pipeline = &gpu.lasting_pipeline("batch", teralife_shaders::BATCH_STEP);
    let [width, height] = [boards.size.width(), boards.size.height()];
    let count = bitmaps.iter().map(|bitmap| bitmap.height() / height).sum::<u32>();
    let words = bitmaps.iter().map(Bitmap::words).collect::<Vec<_>>().concat();
    let rules: Vec<[u32; 2]> = boards.rules.iter().map(|rule| [rule.birth.into(), rule.survival.into()]).collect();
    let job = gpu.uniform(&[width, height, 2 * width.div_ceil(64), boards.wraps.into(), count]);
    let rules = gpu.storage_of("batch rules", &rules);
    let cells = [gpu.storage_of("batch cells", &words), gpu.storage("batch cells", size_of_val(&*words) as u64)];
    let invocations = u64::from(count) * u64::from(width.div_ceil(32) * height.div_ceil(ROWS_AN_INVOCATION));
    let passes =
        [0, 1].map(|from| gpu.dispatch(pipeline, &[&job, &rules, &cells[from], &cells[1 - from]], invocations));
    let at_once = (WORDS_A_SUBMISSION[usize::from(gpu.is_software())] / words.len() as u64).clamp(1, MOST_DISPATCHES);
    for first in (0..boards.generations).step_by(at_once as usize) {
        (boards.report)(first as f64 / boards.generations as f64)?;
        gpu.wait()?;
        gpu.run((first..boards.generations).take(at_once as usize).map(|generation| &passes[generation as usize % 2]));
    }
    let read = vec![cells[boards.generations as usize % 2].slice(..)];
    let finished = gpu.finish(gpu.start(&Work { read, ..Work::default() })?)?;
    let mut bytes = finished.bytes();
    for own in bitmaps.iter_mut().map(|bitmap| bytemuck::cast_slice_mut::<_, u8>(bitmap.words_mut())) {
        let (first, rest) = bytes.split_at(own.len());
        own.copy_from_slice(first);
        bytes = rest;
    }
    Ok(())
}

#[test]
fn the_batch_shaders_translate_to_hlsl_and_msl() {
    crate::device::testing::translates(teralife_shaders::BATCH_SURVEY);
    crate::device::testing::translates(teralife_shaders::BATCH_STEP);
}
