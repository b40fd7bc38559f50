//! The GPU engine against two textbook kernels, on a 4096x4096 torus.

#[path = "../common/mod.rs"]
mod common;

use common::{Trial, at_least, medians, rate, seconds};
use teralife_core::{Bitmap, Edges, EngineKind};
use teralife_gpu::device::Gpu;

const SIDE: u32 = 4096;

struct Baseline {
    wgsl: &'static str,
    cells_in_word: u32,
    generations: u32,
}

impl Baseline {
    fn words(&self, cells: &Bitmap) -> Vec<u32> {
        let packed: &[u32] = bytemuck::cast_slice(cells.words());
        match self.cells_in_word {
            1 => packed.iter().flat_map(|word| (0..32).map(move |bit| word >> bit & 1)).collect(),
            _ => packed.to_vec(),
        }
    }

    /// Checks that two generations take `start` to `expected`, and returns the timed run.
    fn trial<'a>(self, gpu: &'a Gpu, start: &Bitmap, expected: &Bitmap) -> Trial<'a> {
        let pipeline = gpu.pipeline("baseline", &format!("const SIDE = {SIDE}u;\n{}", self.wgsl)).compiled;
        let mut words = self.words(start);
        let [a, b] = [(); 2].map(|()| gpu.storage_of("cells", &words));
        let bindings =
            [[&a, &b], [&b, &a]].map(|buffers| gpu.bind("baseline", &pipeline.get_bind_group_layout(0), &buffers));
        let step = move |generations| {
            gpu.submit(|encoder| {
                let mut pass = encoder.begin_compute_pass(&Default::default());
                pass.set_pipeline(&pipeline);
                for bindings in bindings.iter().cycle().take(generations as usize) {
                    pass.set_bind_group(0, bindings, &[]);
                    pass.dispatch_workgroups(SIDE / self.cells_in_word / 8, SIDE / 8, 1);
                }
            });
            gpu.wait().unwrap();
        };
        step(2);
        gpu.read(&a, &mut words).unwrap();
        assert!(words == self.words(expected), "a baseline does not compute Life");
        Box::new(move || f64::from(SIDE * SIDE * self.generations) / seconds(|| step(self.generations)))
    }
}

fn main() {
    let factory = common::dense(EngineKind::Gpu);
    let spec = common::spec("4096", "Life", Edges::Wrap);
    let gpu = factory.devices.get().unwrap();
    let mut engine = common::soup(&factory, spec);
    let start = engine.read(engine.spec().bounds()).unwrap();
    engine.step(2).unwrap();
    let expected = engine.read(engine.spec().bounds()).unwrap();
    println!("{}, {}", gpu.info.name, engine.info().method);

    let plain = Baseline { wgsl: include_str!("plain.wgsl"), cells_in_word: 1, generations: 2 };
    let packed = Baseline { wgsl: include_str!("packed.wgsl"), cells_in_word: 32, generations: 32 };
    let trials =
        [plain.trial(&gpu, &start, &expected), packed.trial(&gpu, &start, &expected), common::soup_rate(factory, spec)];
    let [plain, packed, ours] = medians(15, trials);
    rate("plain", plain);
    rate("packed", packed);
    rate("teralife", ours);
    at_least("teralife / plain", ours / plain, 250.0);
    at_least("teralife / packed", ours / packed, 10.0);
}
