//! Where `tracing`'s messages go, wgpu's among them.

use std::{fs::File, io, sync::Mutex};

use tracing_subscriber::{EnvFilter, Layer, fmt, layer::SubscriberExt, util::SubscriberInitExt};

/// The filters for each number of `-v`. Teralife's warnings reach users as notices, so by default nothing is logged.
const FILTERS: [&str; 3] = ["off", "warn,teralife=info", "info,naga=warn,teralife=debug"];

/// Starts logging. Standard error follows `verbosity`, or else `RUST_LOG`. A `file` gets what `-v` would show.
pub fn start(verbosity: u8, file: Option<File>) {
    let asked = EnvFilter::try_from_default_env().ok().filter(|_| verbosity == 0);
    let filter = asked.unwrap_or_else(|| EnvFilter::new(FILTERS[usize::from(verbosity).min(2)]));
    let terminal = fmt::layer().with_writer(io::stderr).with_timer(fmt::time::uptime()).with_filter(filter);
    let file = file.map(|file| fmt::layer().with_writer(Mutex::new(file)).with_filter(EnvFilter::new(FILTERS[1])));
    if tracing_subscriber::registry().with(terminal).with(file).try_init().is_ok() {
        let system = [std::env::consts::OS, std::env::consts::ARCH].join(" ");
        tracing::info!(version = env!("CARGO_PKG_VERSION"), system, "started");
    }
}
