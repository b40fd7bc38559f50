//! A driver that is not Mesa's, and adapters that fail.

use teralife_testing::two_drivers;

use crate::place::Place;

#[test]
fn swiftshader_passes_the_check() {
    let report = Place::new().run_with(&[two_drivers()], "check --adapter swiftshader").ok().out;
    assert!(report.contains("SwiftShader") && report.contains("Every kernel equals the reference"), "{report}");
}

#[test]
fn swiftshader_steps_single_partial_and_whole_passes_of_every_family() {
    let place = Place::new();
    for (rule, generations) in
        [("Life", 1), ("Life", 37), ("345/2/4", 21), ("tlife", 9), ("LifeHistory", 9), ("Bosco", 3)]
    {
        let run = format!("run --size 512 --seed 1 --rule {rule} -g {generations} --json");
        let report = place.run_with(&[two_drivers()], &format!("{run} --adapter swiftshader")).json();
        assert!(report["adapter"].as_str().unwrap().contains("SwiftShader"));
        assert_eq!(report["digest"], place.run(&run).json()["digest"], "{rule}");
    }
}

#[test]
fn swiftshader_gives_the_cpus_haul() {
    let place = Place::new();
    let search = "search --root k_driver --soups 1100 --symmetry D2_x --json";
    let on_driver = place.run_with(&[two_drivers()], &format!("{search} --adapter swiftshader")).json();
    assert!(on_driver["engine"] == "gpu" && on_driver["objects"] == place.run(search).json()["objects"]);
}

/// Only a debug build can be told to lose its device.
#[cfg(debug_assertions)]
#[test]
fn a_search_that_loses_its_device_or_its_work_goes_on_with_the_cpu() {
    let place = Place::new();
    let search = "search --root k_driver --soups 40 --json";
    for fault in ["TERALIFE_LOSE_DEVICE", "TERALIFE_DROP_WORK"] {
        for submission in ["5", "40"] {
            let ran = place.run_with(&[(fault, submission)], &format!("{search} --engine gpu"));
            assert!(ran.err.contains("goes on with the CPU"), "{}", ran.err);
            assert_eq!(ran.json()["objects"], place.run(search).json()["objects"]);
        }
    }
}

#[test]
fn a_run_compiles_only_the_kernel_that_it_needs() {
    let log = Place::new().run("run --size 512 -g 1 --engine gpu -v").ok().err;
    assert_eq!(log.matches("compiled a kernel").count(), 1, "{log}");
}

/// Only a debug build can be told to break an adapter.
#[cfg(debug_assertions)]
#[test]
fn an_adapter_that_compiles_nothing_is_passed_over() {
    let place = Place::new();
    let broken = [two_drivers(), ("TERALIFE_AS_CARD", "llvmpipe"), ("TERALIFE_BREAK_ADAPTER", "llvmpipe")];
    let report = place.run_with(&broken, "run --size 99 -g 1 --engine gpu --json").json();
    assert!(report["adapter"].as_str().unwrap().contains("SwiftShader"));
    assert_eq!(place.run_with(&broken, "run --size 99 -g 1 --json").json()["engine"], "cpu");
    place.run_with(&broken, "run --size 99 -g 1 --adapter llvmpipe").fails(1, "llvmpipe");
}

#[cfg(debug_assertions)]
#[test]
fn a_lost_device_is_let_go_of_before_another_is_opened() {
    let place = Place::new();
    for command in ["run -g 400 --csv p.csv", "render -g 20 --image-size 64 -o a.gif"] {
        let arguments = format!("{command} --size 300 --engine gpu -v");
        let log = place.run_with(&[("TERALIFE_LOSE_DEVICE", "30")], &arguments).ok().err;
        assert!(log.contains("let go of the failed device"), "{log}");
    }
}
