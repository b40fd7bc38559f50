//! A benchmark's result, as JSON and as text that can be pasted into a forum.

use serde::Serialize;
use teralife_core::text::{bytes, fields, grouped, printable, rate, seed_clause};
use teralife_gpu::device::Gpu;

use crate::cli::{output::Summary, system};

type Field = (&'static str, Option<String>);

#[derive(Serialize)]
pub struct System {
    os: String,
    cpu: String,
    threads: usize,
    /// The backend and the driver of the device that stepped, if one did.
    backend: Option<String>,
    driver: Option<String>,
}

impl System {
    pub fn of(gpu: Option<&Gpu>, threads: Option<usize>) -> Self {
        Self {
            os: system::operating_system(),
            cpu: system::processor(),
            threads: threads.unwrap_or_else(system::cores),
            backend: gpu.map(|gpu| gpu.info.backend.to_string()),
            driver: gpu.map(|gpu| format!("{} {}", gpu.info.driver, gpu.info.driver_info).trim().into()),
        }
    }
}

/// The result of one engine on one board. The names are the JSON keys, which are a contract.
#[derive(Serialize)]
pub struct Row {
    #[serde(flatten)]
    pub summary: Summary,
    pub cell_updates_per_second: f64,
    pub generations_per_second: f64,
    /// The generations in each run.
    pub generations: u64,
    /// The median run by the device's own clock, if it has one. The summary's `seconds` is wall time.
    pub device_seconds: Option<f64>,
    /// With `--ash`, how many generations of the same board take as long as the run when every cell is computed.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub dense_generations: Option<f64>,
    pub runs: usize,
    pub spread: f64,
    pub memory_bytes: u64,
    pub method: String,
    pub skip_quiet: bool,
    /// Whether the digest is the known one, if one is known.
    pub confirmed: Option<bool>,
    pub version: &'static str,
    pub system: System,
    pub command: Vec<String>,
}

fn milliseconds(seconds: f64) -> String {
    format!("{:.1} ms", 1e3 * seconds)
}

impl Row {
    fn machine(&self) -> [Field; 5] {
        let System { os, cpu, threads, backend, driver } = &self.system;
        let adapter = self.summary.adapter.as_ref().zip(backend.as_ref());
        [
            ("version", Some(format!("Teralife {}", self.version))),
            ("system", Some(os.clone())),
            ("processor", Some(format!("{cpu}, {threads} thread{}", if *threads == 1 { "" } else { "s" }))),
            ("adapter", adapter.map(|(name, backend)| format!("{name}, through {backend}"))),
            ("driver", driver.clone().filter(|driver| !driver.is_empty())),
        ]
    }

    fn size(&self) -> String {
        format!("{}x{}", self.summary.width, self.summary.height)
    }

    fn workload(&self) -> String {
        let Summary { rule, edges, seed, .. } = &self.summary;
        let cells = if self.skip_quiet { "quiet regions skipped" } else { "every cell computed" };
        format!("{rule}, {edges} edges{}, {cells}", seed_clause(*seed))
    }

    fn command_line(&self) -> Field {
        let words = ["teralife"].into_iter().chain(self.command.iter().map(String::as_str));
        ("command", shlex::try_join(words).ok())
    }

    pub fn text(&self) -> String {
        let rates = format!(
            "{} cell updates/s, {} generations/s",
            rate(self.cell_updates_per_second),
            rate(self.generations_per_second)
        );
        let on_device = self.device_seconds.map(|seconds| format!(" ({} on the device)", milliseconds(seconds)));
        let runs = format!(
            "{} of {} generations, median {}{}, spread {:.0}%",
            self.runs,
            grouped(self.generations),
            milliseconds(self.summary.seconds),
            on_device.unwrap_or_default(),
            100.0 * self.spread
        );
        let cost = |count: f64| format!("as long as {} generations of every cell", grouped(count.round() as u64));
        let verdict = self.confirmed.map_or("", |is_known| if is_known { ", confirmed" } else { ", WRONG" });
        fields(self.machine().into_iter().chain([
            ("kernel", Some(format!("{}: {}", self.summary.engine, self.method))),
            ("workload", Some(format!("{}, {}", self.size(), self.workload()))),
            ("rate", Some(rates)),
            ("runs", Some(runs)),
            ("cost", self.dense_generations.map(cost)),
            ("memory", Some(bytes(self.memory_bytes))),
            ("digest", Some(format!("{}{verdict}", self.summary.digest))),
            self.command_line(),
        ]))
    }

    fn columns(&self) -> [(&'static str, String); 10] {
        [
            ("engine", self.summary.engine.clone()),
            ("kernel", printable(&self.method)),
            ("size", self.size()),
            ("generations/s", rate(self.generations_per_second)),
            ("cell updates/s", rate(self.cell_updates_per_second)),
            ("wall", milliseconds(self.summary.seconds)),
            ("device", self.device_seconds.map_or("-".into(), milliseconds)),
            ("spread", format!("{:.0}%", 100.0 * self.spread)),
            ("memory", bytes(self.memory_bytes)),
            ("digest", self.summary.digest.clone()),
        ]
    }
}

/// The results of several engines or sizes.
#[derive(Serialize)]
pub struct Report<'a> {
    results: &'a [Row],
    pub digests_equal: Option<bool>,
    version: &'static str,
    system: &'a System,
    command: &'a [String],
}

impl<'a> Report<'a> {
    /// Makes a report. There must be at least one row, and a GPU's row must come first.
    pub fn new(results: &'a [Row], digests_equal: Option<bool>) -> Self {
        let Row { version, system, command, .. } = &results[0];
        Self { results, digests_equal, version, system, command }
    }

    fn table(&self) -> String {
        let heads = self.results[0].columns().map(|(head, _)| head.to_owned());
        let rows = self.results.iter().map(|row| row.columns().map(|(_, text)| text));
        let lines: Vec<_> = [heads].into_iter().chain(rows).collect();
        let width = |column: usize| lines.iter().map(|line| line[column].chars().count()).max().unwrap_or(0);
        let pad = |(column, text): (usize, &String)| {
            if column < 2 { format!("{text:<0$}", width(column)) } else { format!("{text:>0$}", width(column)) }
        };
        let padded = lines.iter().map(|line| line.iter().enumerate().map(pad).collect::<Vec<_>>().join("  "));
        padded.collect::<Vec<_>>().join("\n")
    }

    pub fn text(&self) -> String {
        let first = &self.results[0];
        let verdict = self.digests_equal.map(|equal| {
            let generation = grouped(first.summary.generation);
            format!("the digests {} at generation {generation}", if equal { "are equal" } else { "DIFFER" })
        });
        let rest = [("workload", Some(first.workload())), ("cells", verdict), first.command_line()];
        format!("{}\n\n{}", fields(first.machine().into_iter().chain(rest)), self.table())
    }
}
