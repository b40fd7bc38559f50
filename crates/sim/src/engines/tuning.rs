//! Remembers in tuning.json what has been found out about each adapter and driver.
//!
//! Version 1 kept a kernel shape under the adapter's name alone. That shape had won among kernels that are all slower
//! than today's defaults, so such an entry is kept in the file and not used.

use std::{
    collections::BTreeMap,
    path::PathBuf,
    time::{Duration, SystemTime},
};

use parking_lot::Mutex;
use serde::{Deserialize, Serialize};
use teralife_formats::{folders, safe_file};
use teralife_gpu::{
    device::Gpu,
    engine::{KernelConfig, wgsl},
};

use crate::{Error, Result};

/// What is known of one adapter. Kernel shapes are kept by name, so a shape that a later version lacks is passed over.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Findings {
    /// The kernel shape that was fastest in `bench --tune`.
    pub tuned: Option<String>,
    /// The first kernel shape that gave the right cells, if one did.
    pub checked: Option<String>,
    /// The card's and the CPU's cell updates a second, by which `auto` chooses.
    pub gpu_rate: Option<f64>,
    pub cpu_rate: Option<f64>,
    /// The kernels' hash at the check, and on Metal the system's version. `None` means that no check has been made.
    pub conditions: Option<String>,
    /// When the check is to be made again, in seconds since 1970.
    pub expires: Option<u64>,
}

/// Gives the kernel shape of this name, if the device can run it.
pub fn config_named(gpu: &Gpu, name: Option<&str>) -> Option<KernelConfig> {
    KernelConfig::candidates(gpu).find(|config| Some(&*config.to_string()) == name)
}

/// Gives the time `duration` from now in seconds since 1970, as [`Findings::expires`] has it.
pub fn time_in(duration: Duration) -> u64 {
    (SystemTime::UNIX_EPOCH.elapsed().unwrap_or_default() + duration).as_secs()
}

/// Describes what a check depends on. Metal's compiler tells no version, so the system's version stands in for it.
fn conditions(backend: wgpu::Backend) -> String {
    let kernels = format!("kernels {:016x}", wgsl::fingerprint());
    if backend != wgpu::Backend::Metal {
        return kernels;
    }
    let versions = [sysinfo::System::os_version(), sysinfo::System::kernel_version()];
    format!("{kernels}, system {}", versions.map(Option::unwrap_or_default).join(" "))
}

/// The findings that could not be written, kept so that this process at least does not repeat the tests.
static UNSAVED: Mutex<BTreeMap<String, Findings>> = Mutex::new(BTreeMap::new());

/// One adapter's entry in one file.
pub struct Record {
    path: Option<PathBuf>,
    key: String,
    /// The present conditions, to compare with [`Findings::conditions`].
    pub conditions: String,
}

impl Record {
    pub fn of(gpu: &Gpu) -> Self {
        Self::in_file(folders::config().map(|folder| folder.join("tuning.json")), gpu)
    }

    pub fn in_file(path: Option<PathBuf>, gpu: &Gpu) -> Self {
        let wgpu::AdapterInfo { name, backend, driver, driver_info, .. } = &*gpu.info;
        let key = format!("{name} / {backend} / {driver} {driver_info} / version 2");
        Self { path, key, conditions: conditions(*backend) }
    }

    fn entries(&self) -> BTreeMap<String, serde_json::Value> {
        let bytes = self.path.as_ref().and_then(|path| std::fs::read(path).ok());
        bytes.and_then(|bytes| serde_json::from_slice(&bytes).ok()).unwrap_or_default()
    }

    /// Reads the findings. If the check has expired or its conditions have changed, only the tuned shape is given.
    pub fn read(&self) -> Findings {
        let unsaved = UNSAVED.lock().get(&self.key).cloned();
        let stored = || serde_json::from_value(self.entries().remove(&self.key)?).ok();
        let findings: Findings = unsaved.or_else(stored).unwrap_or_default();
        let holds = findings.conditions.as_ref() == Some(&self.conditions)
            && findings.expires.is_none_or(|expires| time_in(Duration::ZERO) < expires);
        if holds { findings } else { Findings { tuned: findings.tuned, ..Findings::default() } }
    }

    /// Writes the findings, and returns the file's path.
    pub fn write(&self, findings: &Findings) -> Result<&PathBuf> {
        let path = self.path.as_ref().ok_or(Error::NoSettingsFolder)?;
        let mut entries = self.entries();
        entries.insert(self.key.clone(), serde_json::json!(findings));
        Ok(safe_file::write_json(path, &entries).map(|()| path)?)
    }

    /// Writes the findings, or else keeps them in memory: a read-only folder must not stop a run.
    pub fn keep(&self, findings: Findings) {
        if self.write(&findings).is_err() {
            UNSAVED.lock().insert(self.key.clone(), findings);
        }
    }
}

#[test]
fn on_metal_the_conditions_of_a_check_include_the_system_s_version() {
    let kernel = sysinfo::System::kernel_version().unwrap();
    assert!(
        conditions(wgpu::Backend::Metal).ends_with(&kernel) && !conditions(wgpu::Backend::Vulkan).ends_with(&kernel)
    );
}
