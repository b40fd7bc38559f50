//! The CPU engine against its peers and itself. `TERALIFE_PEER` is the path of rokicki/lifealg's `lifealgo`.

mod common;

use std::process::Command;

use common::{Trial, at_least, engine_rate, medians, rate, spec};
use teralife_core::{Edges, dense::DenseEngine};
use teralife_cpu::{Cpu, CpuOptions, Simd, Skipping, host::HostGrid};

/// The best instruction set, or the one that `TERALIFE_SIMD` names.
fn simd() -> Simd {
    let named = |name: String| Simd::available().find(|simd| simd.to_string() == name).expect("this processor has it");
    std::env::var("TERALIFE_SIMD").map_or(Simd::best(), named)
}

fn on_threads(threads: usize, size: &str, rule: &str) -> Trial<'static> {
    let options =
        CpuOptions { simd: simd(), threads: Some(threads), skipping: Skipping::Nothing, ..Default::default() };
    let stepper = Cpu::new(options).unwrap();
    engine_rate(Box::new(DenseEngine::new(spec(size, rule, Edges::Dead), |spec| HostGrid::new(spec, stepper)).unwrap()))
}

fn ours(size: &str, rule: &str) -> Trial<'static> {
    on_threads(1, size, rule)
}

/// The rate that it reports, which leaves out its start.
fn peer(path: std::ffi::OsString) -> Trial<'static> {
    Box::new(move || {
        let output = Command::new(&path).args("-w 4096 -h 4096 -m 2000 -i 100 -r avx23".split(' ')).output().unwrap();
        String::from_utf8_lossy(&output.stdout).split_whitespace().last().unwrap().parse().unwrap()
    })
}

fn main() {
    let life = spec("4096", "Life", Edges::Dead);
    println!("{}", simd());
    let [own, golly] = medians(5, [ours("4096", "Life"), common::bgolly_rate(life, "QuickLife", 100)]);
    rate("B3/S23 at 4096x4096", own);
    rate("bgolly, QuickLife", golly);
    match std::env::var_os("TERALIFE_PEER") {
        Some(path) => {
            let [own, peer] = medians(15, [ours("4096", "Life"), peer(path)]);
            rate("lifealg avx23", peer);
            at_least("teralife / avx23", own / peer, 2.1);
        }
        None => println!("lifealg was not run: TERALIFE_PEER is not set"),
    }

    // These have no names, so their kernels are generated.
    let [own, a, b, c] =
        medians(15, ["Life", "B34578/S0257", "B0257/S1346", "B36/S238"].map(|rule| ours("4096", rule)));
    rate("the slowest of three unnamed Life-like rules", a.min(b).min(c));
    at_least("that / B3/S23", a.min(b).min(c) / own, 0.5);

    let [own, huge] = medians(5, [ours("4096", "Life"), ours("65536", "Life")]);
    rate("B3/S23 at 65536x65536", huge);
    at_least("65536 / 4096", huge / own, 0.7);

    // Two cores that are shared with others may not give twice the work even on two boards.
    let mut apart = [(); 2].map(|()| ours("4096", "Life"));
    let both = Box::new(move || {
        let rates = std::thread::scope(|scope| apart.each_mut().map(|trial| scope.spawn(trial)).map(|run| run.join()));
        rates.into_iter().map(Result::unwrap).sum()
    });
    let [one, two, both] = medians(31, [ours("4096", "Life"), on_threads(2, "4096", "Life"), both]);
    rate("two threads", two);
    at_least("two threads / one", two / one, 1.85);
    println!("{:58} {:8.2}", "two boards, a thread each / one", both / one);
}
