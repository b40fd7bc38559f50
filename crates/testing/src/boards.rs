//! Devices and boards for tests.

use std::sync::LazyLock;

use teralife_core::{Bounds, Cells, Edges, EngineKind, Progress, Size, Spec};
use teralife_formats::{Contents, Encoding, Notes, Pattern};
use teralife_gpu::device::Gpu;
use teralife_sim::{Devices, EngineFactory, InitialState, Overrides, Plan, Result, Simulation, Task};

use crate::patterns::{Live, live};

pub static QUIETLY: std::sync::LazyLock<Progress> = std::sync::LazyLock::new(Progress::new);

/// Gives a program Mesa's software adapter and SwiftShader, which share no code.
pub fn two_drivers() -> (&'static str, &'static str) {
    static FILES: LazyLock<String> = LazyLock::new(|| {
        let mesa = format!("/usr/share/vulkan/icd.d/lvp_icd.{}.json", std::env::consts::ARCH);
        let mesa =
            if std::path::Path::new(&mesa).exists() { mesa } else { "/usr/share/vulkan/icd.d/lvp_icd.json".into() };
        let swiftshader = std::env::var("TERALIFE_SWIFTSHADER");
        let swiftshader = swiftshader.unwrap_or("/usr/lib/chromium/vk_swiftshader_icd.json".into());
        let advice = "apt install chromium-common, or name its vk_swiftshader_icd.json in TERALIFE_SWIFTSHADER";
        assert!(std::path::Path::new(&swiftshader).exists(), "SwiftShader is needed: {advice}");
        format!("{mesa}:{swiftshader}")
    });
    ("VK_ICD_FILENAMES", &FILES)
}

/// With no adapter this fails, and its message names the package to install.
pub fn gpu() -> Gpu {
    static GPU: LazyLock<Gpu> = LazyLock::new(|| Gpu::open(None).unwrap_or_else(|error| panic!("{error}")));
    GPU.clone()
}

pub fn factory(kind: EngineKind) -> EngineFactory {
    EngineFactory { devices: Devices::new(None, |_| Ok(gpu())), ..EngineFactory::of(kind) }
}

pub fn spec(size: &str, rule: &str, edges: Edges) -> Spec {
    Spec::new(size.parse().unwrap(), edges, rule.parse().unwrap())
}

pub fn digest(engine: &dyn Cells) -> String {
    engine.digest(&QUIETLY).unwrap()
}

/// In reading order.
pub fn cells_on(board: &dyn Cells) -> Vec<Live> {
    let cells = |bounds: Bounds| live(&board.read(bounds).unwrap(), bounds.x, bounds.y);
    let mut all: Vec<_> = board.occupied().unwrap().into_iter().flat_map(cells).collect();
    all.sort_by_key(|cell| (cell.1, cell.0));
    all
}

pub fn plan(pattern: Pattern, overrides: &Overrides) -> Result<Plan> {
    Plan::new(Some(pattern), overrides, Size::new(1, 1)?)
}

pub fn initial(pattern: Pattern, overrides: &Overrides) -> Result<InitialState> {
    Ok(plan(pattern, overrides)?.initial)
}

pub fn board(kind: EngineKind, initial: &InitialState) -> Simulation {
    Simulation::load(factory(kind), initial.clone(), &QUIETLY).unwrap()
}

pub fn run(board: &mut Simulation, generations: u64) {
    board.finish(Task::Run(generations), &QUIETLY).unwrap();
}

/// The board as a file in the format of this name.
pub fn written(board: &mut Simulation, notes: &Notes, format: &str) -> Vec<u8> {
    let mut bytes = Vec::new();
    let encoding = Encoding::named(format).unwrap();
    let write = |contents: &Contents| Contents { notes, ..*contents }.write(&mut bytes, encoding, &QUIETLY);
    board.with_contents(None, &QUIETLY, write).unwrap();
    bytes
}
