//! `bench`. The JSON keys here are a contract.

use crate::place::{Place, Ran};

#[test]
fn bench_reports_the_run_and_its_rate() {
    let place = Place::new();
    let bench = place.json("bench --size 200 --seed 1 -g 30");
    let run = place.json("run --size 200 --seed 1 -g 30");
    for key in ["generation", "population", "width", "height", "rule", "edges", "seed", "bounding_box", "digest"] {
        assert_eq!(bench[key], run[key], "{key}");
    }
    let updates = bench["cell_updates_per_second"].as_f64().unwrap() * bench["seconds"].as_f64().unwrap();
    assert!((updates / (200.0 * 200.0 * 30.0) - 1.0).abs() < 1e-6 && bench["skip_quiet"] == false);
    assert_eq!(place.json("bench --size 64 -g 3 --skip-quiet")["skip_quiet"], true);
}

#[test]
fn bench_times_a_soup_to_ash_and_gives_its_cost_in_dense_generations() {
    let place = Place::new();
    let bench = place.json("bench --ash --engine cpu");
    assert!(bench["generation"] == 30_000 && bench["width"] == 4096 && bench["skip_quiet"] == true, "{bench}");
    assert!(bench["confirmed"] == true && bench["dense_generations"].as_f64().unwrap() > 0.0, "{bench}");
    let text = place.run("bench --ash --size 200 -g 500").ok().out;
    assert!(text.contains("of 500 generations") && text.contains("generations of every cell"), "{text}");
}

#[test]
fn bench_compares_engines_over_a_sweep_of_sizes() {
    let table = Place::new().run("bench --compare --sweep 33,70 -g 5").ok().out;
    assert_eq!(table.lines().filter(|line| line.contains("33x33") || line.contains("70x70")).count(), 6);
    assert!(table.contains("cell updates/s") && table.contains("the digests are equal"), "{table}");
}

#[test]
fn bench_gives_the_device_s_own_time_beside_the_wall_s() {
    let place = Place::new();
    assert!(place.json("bench --engine gpu --size 300 -g 32")["device_seconds"].as_f64().unwrap() > 0.0);
    assert!(place.json("bench --engine cpu --size 300 -g 32")["device_seconds"].is_null());
}

/// Puts a sample of `tests/stored` in place, as if this machine's adapter had written it.
fn install_tuning(place: &Place, sample: &str) -> serde_json::Value {
    let info = teralife_gpu::device::Gpu::open(None).unwrap().info;
    let key = format!("{} / {} / {} {}", info.name, info.backend, info.driver, info.driver_info);
    let text = std::fs::read_to_string(format!("{}/tests/stored/{sample}", env!("CARGO_MANIFEST_DIR"))).unwrap();
    let text = text.replace("llvmpipe (LLVM 15.0.6, 256 bits) / vulkan / llvmpipe Mesa 22.3.6 (LLVM 15.0.6)", &key);
    std::fs::create_dir_all(place.path("home")).unwrap();
    place.write("home/tuning.json", &text);
    serde_json::from_str(&text).unwrap()
}

#[test]
fn tuning_is_remembered_beside_a_version_1_entry_which_no_longer_chooses_the_kernel() {
    let place = Place::new();
    let bench = || place.json("bench --engine gpu --size 300 --seed 1 -g 16");
    let untuned = bench();
    let stored = install_tuning(&place, "tuning-v1.json");
    let with_file = bench();
    assert_eq!((&with_file["method"], &with_file["digest"]), (&untuned["method"], &untuned["digest"]));

    let winner = place.json("bench --tune --size 128 -g 16")["winner"].take();
    let after: serde_json::Value = serde_json::from_str(&place.read("home/tuning.json")).unwrap();
    let (key, shape) = stored.as_object().unwrap().iter().next().unwrap();
    assert_eq!((&after[key], after.as_object().unwrap().len()), (shape, 2));
    let report = place.run("check").ok().out;
    assert!(report.contains(&format!("kernel in use {}", winner.as_str().unwrap())), "{report}");
    assert!(report.lines().any(|line| line.starts_with("gpu: batches") && line.ends_with(" ok")), "{report}");
    assert!(report.contains("general kernel") && report.contains("Every kernel equals the reference"));
}

#[test]
fn a_version_2_tuning_file_is_read_and_a_damaged_one_ignored() {
    let place = Place::new();
    let method = || place.json("bench --engine gpu --size 300 -g 4")["method"].take();
    let untuned = method();
    install_tuning(&place, "tuning-v2.json");
    assert_eq!(method(), "portable 104x12, unroll 1, fill 256");
    let checked = install_tuning(&place, "tuning-v2-checked.json");
    assert_eq!(method(), untuned);
    assert_eq!(serde_json::from_str::<serde_json::Value>(&place.read("home/tuning.json")).unwrap(), checked);
    place.write("home/tuning.json", "{");
    assert_eq!(method(), untuned);
}

#[test]
fn with_no_options_it_confirms_the_standard_workload_and_prints_a_block_to_post() {
    let block = Place::new().run("bench").ok().out;
    for part in [
        "Teralife 0.",
        "system",
        "processor",
        "kernel",
        "16384x16384",
        "seed 1",
        ", confirmed",
        "teralife bench --size",
    ] {
        assert!(block.contains(part), "{part}: {block}");
    }
}

#[test]
fn its_command_repeats_the_run() {
    let place = Place::new();
    place.write("-a b.rle", "b2o$2o$bo!");
    for arguments in
        [&["--size", "200x90", "--rule", "Day & Night"][..], &["--engine", "gpu", "--size", "99", "--", "-a b.rle"]]
    {
        let mut command = place.command("bench --json");
        command.args(arguments);
        let first = Ran::of(command, "").json();
        let mut command = place.command("");
        command.args(first["command"].as_array().unwrap().iter().map(|word| word.as_str().unwrap()));
        let second = Ran::of(command, "").json();
        for key in ["digest", "generations", "engine", "command", "version", "system"] {
            assert!(first[key] == second[key] && !first[key].is_null(), "{key}");
        }
        let system = &first["system"];
        assert!(system["os"].is_string() && system["cpu"].is_string() && system["threads"].is_u64());
        assert_eq!([system["backend"].is_string(), system["driver"].is_string()], [first["engine"] == "gpu"; 2]);
    }
}

#[test]
fn compared_engines_each_run_for_long_enough() {
    let report = Place::new().json("bench --compare --size 64");
    let rows = report["results"].as_array().unwrap();
    assert!(rows.len() == 3 && report["digests_equal"] == true);
    assert!(rows.iter().all(|row| row["seconds"].as_f64() >= Some(0.1) && row["generation"] == 64), "{report}");
}
