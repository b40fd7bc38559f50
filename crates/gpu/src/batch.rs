//! Many boards at once on the GPU.

use teralife_core::{
    Bitmap, Result,
    batch::{Boards, LONGEST_PERIOD, Trials, Verdict},
};

use crate::{
    device::Gpu,
    engine::{uniforms::RuleData, unroll::unroll, wgsl::constants},
};

/// The most words that an invocation steps in one dispatch. Mesa's software driver ends loops after 65,535 turns.
const WORDS_A_DISPATCH: u32 = 1 << 13;
/// The words that a submission steps in all its generations, on a card and on a software adapter, and its most generations.
const WORDS_A_SUBMISSION: [u64; 2] = [1 << 26, 1 << 21];
/// Looking each cell up in a table takes about this many times as long as counting its neighbours.
const LOOKUP_COST: u64 = 8;
const MOST_DISPATCHES: u64 = 256;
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

fn step_wgsl(planes: u32) -> Result<String> {
    let counts = [("PLANES", planes), ("ROWS", ROWS_AN_INVOCATION)];
    Ok(constants(&counts) + &unroll(teralife_shaders::BATCH_STEP, &counts)?)
}

/// Steps the boards in `cells`.
pub fn step(boards: &Boards, cells: &mut Bitmap, gpu: &Gpu) -> Result<()> {
    let pipeline = &gpu.lasting_pipeline("batch", &step_wgsl(cells.planes())?);
    let [width, height] = [boards.size.width(), boards.size.height()];
    let count = cells.height() / height;
    let job = gpu.uniform(&[width, height, 2 * width.div_ceil(64), boards.wraps.into(), count]);
    let phases = if boards.rules.iter().any(|rule| rule.alternates()) { 2 } else { 1 };
    let data_of =
        |phase: usize| boards.rules.iter().filter_map(move |rule| rule.phases()[phase].table().map(RuleData::new));
    let data: Vec<Vec<_>> = (0..phases).map(|phase| data_of(phase).collect()).collect();
    let rules: Vec<_> = data.iter().map(|data| gpu.storage_of("batch rules", data)).collect();
    let words = cells.words();
    let buffers = [gpu.storage_of("batch cells", words), gpu.storage("batch cells", size_of_val(words) as u64)];
    let invocations = u64::from(count) * u64::from(width.div_ceil(32) * height.div_ceil(ROWS_AN_INVOCATION));
    let passes = [0, 1].map(|from| {
        gpu.dispatch(pipeline, &[&job, &rules[from % phases], &buffers[from], &buffers[1 - from]], invocations)
    });
    let cost = words.len() as u64 * if data.iter().flatten().all(|rule| rule.counting != 0) { 1 } else { LOOKUP_COST };
    let at_once = (WORDS_A_SUBMISSION[usize::from(gpu.is_software())] / cost).clamp(1, MOST_DISPATCHES);
    for first in (0..boards.generations).step_by(at_once as usize) {
        let generations = at_once.min(boards.generations - first);
        gpu.wait()?;
        (boards.report)(generations)?;
        gpu.run((first..first + generations).map(|generation| &passes[generation as usize % 2]));
    }
    gpu.read(&buffers[boards.generations as usize % 2], cells.words_mut())
}

#[test]
fn the_batch_shaders_translate_to_hlsl_and_msl() {
    crate::device::testing::translates(teralife_shaders::BATCH_SURVEY);
    for planes in [1, 3] {
        crate::device::testing::translates(&step_wgsl(planes).unwrap());
    }
}
