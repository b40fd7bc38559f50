//! The soup search on one core beside apgluxe, on two cores beside one, and the work that a GPU does and leaves.
//!
//! `APGLUXE` names a folder with a build of it for each case, called as `b3s23-C1` is. It is told not to contact Catagolue.

mod common;

use std::{
    path::Path,
    process::{Command, Stdio},
};

use common::{at_least, at_most, medians, seconds};
use teralife_core::{EngineKind, Progress};
use teralife_sim::{
    EngineFactory,
    search::{Numbers, Search, Soups},
};

const ROOT: &str = "k_bench";
const SOUPS: u64 = 100_000;
/// Each case's rule and symmetry, and the least ratio to apgluxe that it should reach.
const CASES: [(&str, &str, f64); 4] =
    [("b3s23", "C1", 1.5), ("b3s23", "D2_+1", 1.0), ("b3s23", "D8_1", 1.0), ("b3678s34678", "C1", 1.0)];

/// The soups a second of a whole command, which runs on the listed cores.
fn rate(cores: &str, program: &Path, arguments: &str) -> f64 {
    let mut command = Command::new("taskset");
    command.args(["-c", cores]).arg(program).args(arguments.split(' ')).stdin(Stdio::null());
    SOUPS as f64 / seconds(|| assert!(command.output().unwrap().status.success(), "{program:?} {arguments}"))
}

fn own_rate(cores: &str, rule: &str, symmetry: &str) -> f64 {
    let arguments = format!("search --rule {rule} --symmetry {symmetry} --root {ROOT} --soups {SOUPS} --engine cpu");
    rate(cores, Path::new(env!("CARGO_BIN_EXE_teralife")), &arguments)
}

fn beside_peer(folder: &Path) {
    for (rule, symmetry, target) in CASES {
        let peer = folder.join(format!("{rule}-{symmetry}"));
        let arguments = format!("-t 1 -v 0 -s {ROOT} -n {SOUPS}");
        let [own, peers] =
            medians(3, [Box::new(|| own_rate("0", rule, symmetry)), Box::new(|| rate("0", &peer, &arguments))]);
        at_least(&format!("{rule} {symmetry}: {own:.0} soups a second against {peers:.0}"), own / peers, target);
    }
}

fn on_device() {
    let search = |kind, threads| {
        let soups = Soups::new(Default::default(), Default::default(), ROOT).unwrap();
        let mut search = Search::new(soups, Numbers::of_shard(SOUPS, (1, 1)));
        let factory = EngineFactory { threads: Some(threads), ..EngineFactory::of(kind) };
        let time = seconds(|| search.run(&factory, &Progress::new(), |_, _| Ok(())).unwrap());
        (search, time)
    };
    let is_software = EngineFactory::of(EngineKind::Gpu).devices.get().unwrap().is_software();
    // With no thread of the CPU's own, a software adapter's leftovers are counted while it rests, and so are timed fairly.
    let (on_gpu, gpu_time) = search(EngineKind::Gpu, if is_software { 0 } else { 4 });
    let (on_cpu, cpu_time) = search(EngineKind::Cpu, 1);
    assert!(on_gpu.haul == on_cpu.haul && on_gpu.card_work.soups == SOUPS);
    let work = on_gpu.card_work;
    println!("{:58} {:8.0}", "soups a second on the adapter", SOUPS as f64 / gpu_time);
    println!("{:58} {:8.0}", "tile steps a soup", work.tile_steps as f64 / SOUPS as f64);
    println!("{:58} {:8.2}", "soups in 100 that the CPU runs again", 100.0 * work.soups_again as f64 / SOUPS as f64);
    at_most("the CPU's time beside it, as a share of that alone", work.cpu_time.as_secs_f64() / cpu_time, 0.1);
}

fn main() {
    match std::env::var_os("APGLUXE") {
        Some(folder) => beside_peer(Path::new(&folder)),
        None => println!("APGLUXE is not set, so the peer is left out"),
    }
    let [one, two] = medians(3, ["0", "0,1"].map(|cores| Box::new(move || own_rate(cores, "b3s23", "C1")) as _));
    at_least(&format!("two cores, at {two:.0} soups a second, against one"), two / one, 1.8);
    on_device();
}
