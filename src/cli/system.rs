//! What a report says of the machine.

use sysinfo::{CpuRefreshKind, RefreshKind, System};

/// Describes the system, such as `Linux (Debian GNU/Linux 12), x86_64`.
pub fn operating_system() -> String {
    let name = System::long_os_version().unwrap_or_else(|| std::env::consts::OS.into());
    format!("{name}, {}", std::env::consts::ARCH)
}

/// The processor's name as its maker gives it.
pub fn processor() -> String {
    let system = System::new_with_specifics(RefreshKind::nothing().with_cpu(CpuRefreshKind::nothing()));
    let brand = system.cpus().first().map(|cpu| cpu.brand().trim()).filter(|brand| !brand.is_empty());
    brand.unwrap_or("unknown").into()
}

/// The cores that this process may use.
pub fn cores() -> usize {
    std::thread::available_parallelism().map_or(1, usize::from)
}
