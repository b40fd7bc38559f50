use std::time::Duration;

use teralife_core::{Area, Blend, Cell, Edges, Result, SLICE, Size, Soup, Spec, dense::Grid};
use teralife_cpu::{host::HostGrid, reference::Reference};

use super::{
    GpuGrid, GpuOptions, KernelConfig, RuleKernel, Sides, Utility,
    kernels::{Lazy, Length, StepPipeline},
    uniforms,
    wgsl::KernelSpec,
};
use crate::device::{
    Gpu, Maker,
    testing::{self, translates},
};

/// Gives a bare grid the conveniences that `Engine` has.
trait Driven: Grid {
    fn area(&self) -> Area {
        self.spec().area()
    }

    fn fill(&mut self, area: Area, soup: Soup) -> Result<()> {
        self.fill_part(area, area, soup)
    }

    fn step(&mut self, mut generations: u64) -> Result<()> {
        while generations > 0 {
            generations -= self.advance(generations, SLICE)?;
        }
        Ok(())
    }
}

impl<G: Grid> Driven for G {}

fn spec(size: &str, rule: &str, edges: Edges) -> Spec {
    Spec::new(size.parse().unwrap(), edges, rule.parse().unwrap())
}

fn design(config: KernelConfig, spec: Spec) -> RuleKernel {
    RuleKernel::new(KernelSpec { config, spec, notes_changes: true, is_partial: false })
}

fn resident_step(rule: &str) -> KernelSpec {
    let spec = spec("200x100", rule, Edges::Wrap);
    design(KernelConfig::PORTABLE.resident(spec.size(), spec.rule.planes()).unwrap(), spec).step
}

/// A grid on a device of its own, so that the grid's submissions can be counted.
fn engine(size: &str, config: KernelConfig) -> (Gpu, GpuGrid) {
    let gpu = Gpu::open(None).unwrap();
    let mut engine = GpuGrid::new(&gpu, spec(size, "Life", Edges::Dead), GpuOptions::new(config)).unwrap();
    engine.prepare(10).unwrap();
    (gpu, engine)
}

#[test]
fn every_shader_translates_to_hlsl_and_msl() {
    for rule in ["Life", "Star Wars", "tlife"] {
        let resident = resident_step(rule);
        for config in KernelConfig::ALL.into_iter().chain([resident.config]) {
            let RuleKernel { step, circuit, .. } = design(config, resident.spec);
            translates(&step.specialised(circuit.as_ref().unwrap()).unwrap());
            translates(&KernelSpec { is_partial: true, ..step }.specialised(circuit.as_ref().unwrap()).unwrap());
            translates(&KernelSpec { config: config.single(step.spec.rule.planes()), ..step }.general().unwrap());
        }
    }
    for rule in ["Langtons-Ant", "LifeHistory"] {
        let kernel = design(KernelConfig::PORTABLE, spec("999", rule, Edges::Dead));
        translates(&kernel.wgsl(kernel.step).unwrap());
    }
    for rule in ["Bosco", "R9,C0,S9,B9,NN", "R30,C0,S9,B9,NC"] {
        let teralife_core::rule::Family::Range(rule) = *rule.parse::<teralife_core::rule::Rule>().unwrap().family()
        else {
            panic!("{rule}")
        };
        translates(&super::range_kernel::RangeKernel::new(rule, &rule.sums()[0]).unwrap().wgsl);
    }
    for rule in ["Bosco", "R50,C5,S9,B9", "R4,C0,S9,B9,NC", "R1,C3,S4-12,B6-9,NW12a3049b1,012"] {
        for maker in [Maker::Nvidia, Maker::Amd] {
            let kernel = design(KernelConfig::for_maker(maker), spec("999", rule, Edges::Dead));
            translates(&kernel.step.counting(kernel.range.as_ref().unwrap()).unwrap());
        }
    }
    for halo in 0..=3 {
        Utility::ALL.iter().for_each(|utility| translates(&utility.wgsl(halo)));
    }
}

#[test]
fn rust_and_wgsl_lay_their_structs_out_alike() {
    let resident = resident_step("Life");
    let general = KernelSpec { config: resident.config.single(1), ..resident }.general().unwrap();
    for (wgsl, name, offsets) in [
        (&general, "Band", uniforms::Band::OFFSETS),
        (&general, "Pass", uniforms::Pass::OFFSETS),
        (&general, "Rule", uniforms::RuleData::OFFSETS),
        (&resident.general().unwrap(), "ResidentPass", uniforms::ResidentPass::OFFSETS),
        (&Utility::List.wgsl(1), "Listing", uniforms::Listing::OFFSETS),
        (&Utility::Joins.wgsl(1), "Joins", uniforms::Joins::OFFSETS),
        (&Utility::Joins.wgsl(1), "Crossing", uniforms::Crossing::OFFSETS),
        (&Utility::Gutters.wgsl(1), "Gutters", uniforms::Gutters::OFFSETS),
        (&Utility::RangeFinish.wgsl(1), "Slab", uniforms::Slab::OFFSETS),
        (&Utility::Soup.wgsl(1), "Args", uniforms::SoupArgs::OFFSETS),
        (&Utility::Write.wgsl(1), "Args", uniforms::WriteArgs::OFFSETS),
        (&Utility::Copy.wgsl(1), "Args", uniforms::CopyArgs::OFFSETS),
        (&Utility::Shade.wgsl(1), "Args", uniforms::ShadeArgs::OFFSETS),
        (&Utility::Stats.wgsl(1), "Args", uniforms::StatsArgs::OFFSETS),
        (&Utility::Stats.wgsl(1), "Tally", uniforms::Tally::OFFSETS),
    ] {
        let module = naga::front::wgsl::parse_str(wgsl).unwrap();
        assert_eq!(testing::offsets(&module, name), offsets, "{name}");
    }
}

#[test]
fn updates_per_iteration_add_up_to_the_board_over_all_turns_of_all_invocations() {
    let spec = spec("65536", "Life", Edges::Dead);
    for (maker, owners_in_32) in [(Maker::Nvidia, 30), (Maker::Amd, 32)] {
        let (config, tiling) = GpuOptions::new(KernelConfig::for_maker(maker)).fitted(&spec);
        let RuleKernel { step, circuit, .. } = design(config, spec);
        let wgsl = step.specialised(circuit.as_ref().unwrap()).unwrap();
        let rows_a_turn = wgsl.matches("take_row(offset); }").count() as u32;
        let generations = wgsl.matches("= fall(stage,").count() as u32;
        let invocations = f64::from(tiling.slots_in_row(false) * tiling.down) * 32.0 / f64::from(owners_in_32);
        let turns = f64::from((tiling.height + 2 * generations).div_ceil(rows_a_turn));
        let kept = step.config.updates_per_iteration(spec.size(), tiling.height, generations) * invocations * turns;
        assert!((kept / (spec.size().cells() as f64 * f64::from(generations)) - 1.0).abs() < 1e-9, "{maker:?}");
    }
}

#[test]
fn more_planes_keep_a_pass_long() {
    let generations =
        |maker, rule| design(KernelConfig::for_maker(maker), spec("65536", rule, Edges::Dead)).step.config.generations;
    assert_eq!(
        ["Life", "Star Wars", "345/2/6", "23/3/256"].map(|rule| generations(Maker::Nvidia, rule)),
        [16, 10, 6, 2]
    );
    assert_eq!(["Life", "Star Wars", "23/3/256"].map(|rule| generations(Maker::Other, rule)), [8, 4, 2]);
}

#[test]
fn smaller_boards_have_shorter_passes() {
    let generations = |maker, size| {
        GpuOptions::new(KernelConfig::for_maker(maker)).fitted(&spec(size, "Life", Edges::Dead)).0.generations
    };
    assert_eq!(["4096", "16384", "65536"].map(|size| generations(Maker::Nvidia, size)), [8, 12, 16]);
    assert_eq!(["4096", "16384", "65536"].map(|size| generations(Maker::Amd, size)), [8, 8, 8]);
}

#[test]
fn a_small_board_has_an_invocation_for_every_lane_of_a_large_card() {
    for maker in [Maker::Nvidia, Maker::Amd] {
        let (_, tiling) = GpuOptions::new(KernelConfig::for_maker(maker)).fitted(&spec("4096", "Life", Edges::Dead));
        assert!(tiling.count() >= 16384, "{maker:?}: {tiling:?}");
    }
}

/// WGSL in which a workgroup stands in for one subgroup, with its lanes in a scrambled order.
const STAND_IN: &str = "
    var<workgroup> words: array<u32, LANES>;
    var<private> own_lane: u32;

    fn from_lane(word: u32, lane: u32) -> u32 {
        words[own_lane] = word;
        workgroupBarrier();
        let found = select(0xdeadbeefu, words[lane % LANES], lane < LANES);
        workgroupBarrier();
        return found;
    }

    fn from_west(word: u32) -> u32 { return from_lane(word, own_lane - 1u); }
    fn from_east(word: u32) -> u32 { return from_lane(word, own_lane + 1u); }

    @compute @workgroup_size(LANES)
    fn main(@builtin(workgroup_id) workgroup: vec3<u32>, @builtin(local_invocation_index) index: u32) {
        own_lane = (5u * index + 3u) % LANES;
        step_in_lane(unfolded(workgroup), own_lane, LANES);
    }
";

#[test]
fn subgroups_of_any_size_and_order_give_the_same_cells() {
    let gpu = Gpu::open(None).unwrap();
    let spec = spec("9000x30", "Life", Edges::Wrap);
    let config = KernelConfig { generations: 2, unroll: 1, ..KernelConfig::for_maker(Maker::Nvidia) };
    let outcome = |engine: &mut dyn Driven| {
        engine.fill(Area::new(0, 0, 8500, 9), Soup::new(0.4, 1)).unwrap();
        engine.fill(Area::new(4000, 20, 30, 5), Soup::new(0.4, 2)).unwrap();
        engine.step(24).unwrap();
        engine.read(engine.area()).unwrap()
    };
    let expected = outcome(&mut HostGrid::new(spec, Reference).unwrap());
    let RuleKernel { step, circuit, .. } = design(config, spec);
    let wgsl = step.specialised(circuit.as_ref().unwrap()).unwrap();
    let real = include_str!("../../../../shaders/step/subgroup.wgsl");
    assert!(wgsl.contains(real));
    for lanes in [8, 16, 32, 64] {
        let wgsl = wgsl.replace(real, &format!("const LANES = {lanes}u;{STAND_IN}"));
        let kernel = StepPipeline { slots_in_workgroup: lanes - 2, ..StepPipeline::new(&gpu, &wgsl, config, None) };
        let mut engine =
            GpuGrid::new(&gpu, spec, GpuOptions { tiles_in_band: Some(5), ..GpuOptions::new(config) }).unwrap();
        engine.kernels.own[Length::Whole as usize] = Lazy::Ready(kernel);
        assert!(outcome(&mut engine) == expected, "{lanes} lanes");
    }
}

#[test]
fn ten_generations_of_a_small_board_take_one_submission() {
    let twelve = KernelConfig { generations: 12, halo: 3, capacity: 36, ..KernelConfig::PLAIN };
    for (size, sides) in [("64", Sides::Resident), ("500", Sides::Loaded)] {
        let (gpu, mut engine) = engine(size, KernelConfig { invocations: 1, ..twelve });
        engine.fill(engine.spec.area(), Soup::new(0.5, 1)).unwrap();
        let before = gpu.serial();
        assert_eq!(engine.advance(10, Duration::from_secs(60)).unwrap(), 10);
        assert_eq!((gpu.serial() - before, engine.kernels.longest().sides), (1, sides));
    }
}

#[test]
fn a_slice_is_left_running_until_the_last() {
    let (_, mut engine) = engine("700", KernelConfig::PLAIN);
    engine.fill(engine.spec.area(), Soup::new(0.5, 1)).unwrap();
    let mut left = 12;
    while left > 0 {
        left -= engine.advance(left, Duration::ZERO).unwrap();
        assert_eq!(engine.queue.len(), usize::from(left > 0));
    }
}

#[test]
fn sleeping_tiles_take_no_lanes() {
    let (gpu, mut engine) = engine("4096", KernelConfig { invocations: 64, ..KernelConfig::PLAIN });
    let glider = [(1, 0), (2, 1), (0, 2), (1, 2), (2, 2)].map(|(column, row)| Cell::new(2000 + column, 2000 + row));
    engine.scatter(&glider).unwrap();
    (0..5).for_each(|_| engine.step(4).unwrap());
    let mut head = [0u32; 4];
    gpu.read(&engine.bands[0].lists[1 - engine.current], &mut head).unwrap();
    assert_eq!(head, [1, 1, 1, 9], "one workgroup, for the glider's tile and its neighbours");
}

#[test]
fn sleeping_tiles_are_not_counted_again() {
    let (gpu, mut engine) = engine("1000", KernelConfig::PLAIN);
    let board = Size::new(1000, 1000).unwrap().area();
    engine.fill(Area::new(500, 500, 2, 2), Soup::new(1.0, 0)).unwrap();
    (0..3).for_each(|_| engine.step(4).unwrap());
    assert_eq!(engine.stats(board).unwrap().population, 4);
    engine.step(4).unwrap();

    // Clear the cells without waking their tiles: only a count that looked at the cells would notice.
    gpu.submit(|encoder| encoder.clear_buffer(&engine.bands[0].buffers[engine.current], 0, None));
    assert_eq!(engine.stats(board).unwrap().population, 4);
    engine.wake(board);
    assert_eq!(engine.stats(board).unwrap().population, 0);
}

#[test]
fn a_tile_that_has_only_just_emptied_keeps_its_neighbour_awake() {
    // The blinker's tile repeats and the tile above is still, but cells that were in the upper tile doom the blinker.
    let (_, mut engine) = engine("1000", KernelConfig { unroll: 2, ..KernelConfig::PLAIN });
    let top = 3 * engine.tiling.height;
    let cells = [(1, top - 3), (2, top - 3), (1, top - 2), (0, top), (0, top + 1), (0, top + 2)];
    engine.scatter(&cells.map(|(column, row)| Cell::new(500 + column, row))).unwrap();
    let mut reference = HostGrid::new(engine.spec(), Reference).unwrap();
    reference.write(Cell::default(), &engine.read(engine.area()).unwrap(), Blend::Replace).unwrap();
    for generations in [2, 4, 4, 4] {
        engine.step(generations).unwrap();
        reference.step(generations).unwrap();
        assert!(engine.read(engine.area()).unwrap() == reference.read(engine.area()).unwrap());
    }
}
