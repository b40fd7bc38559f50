//! How much memory there is for a board on a card.

use teralife_core::{Error, Result, Size};

use super::{Gpu, adapter};

/// The share of a card's memory budget, in per cent, past which a driver would page or fail.
const CARD_SHARE: u8 = 97;
/// A board of fewer bytes than this is not checked, since the check opens a second device.
const WORTH_A_PROBE: u64 = 256 << 20;

/// The bytes that a board may take of Apple's unified memory. The GPU holds about two thirds of what is installed; the
/// driver grants more, but work on the excess fails silently. A little less leaves room for the window.
fn unified_limit(installed: u64) -> u64 {
    installed / 5 * 3
}

/// The bytes of `buffers` that `allocate` grants before its first refusal. Everything granted is freed again.
fn granted<T>(buffers: &[u64], allocate: impl Fn(u64) -> Option<T>) -> u64 {
    let held: Vec<T> = buffers.iter().map_while(|&bytes| allocate(bytes)).collect();
    buffers[..held.len()].iter().sum()
}

impl Gpu {
    /// Whether buffers come out of main memory.
    pub fn shares_host_memory(&self) -> bool {
        self.info.device_type != wgpu::DeviceType::DiscreteGpu
    }

    /// Refuses a board whose buffers, of these sizes, would overfill the card.
    pub fn check_room(&self, size: Size, buffers: &[u64]) -> Result<()> {
        let needed = buffers.iter().sum();
        if self.is_software() || needed < WORTH_A_PROBE {
            return Ok(());
        }
        let available = if self.info.backend == wgpu::Backend::Metal && self.shares_host_memory() {
            let memory = sysinfo::RefreshKind::nothing().with_memory(sysinfo::MemoryRefreshKind::nothing().with_ram());
            unified_limit(sysinfo::System::new_with_specifics(memory).total_memory())
        } else {
            self.probe().map_or(needed, |probe| granted(buffers, |bytes| probe.try_storage("probe", bytes)))
        };
        if available < needed { Err(self.out_of_memory(size, needed, available)) } else { Ok(()) }
    }

    pub(crate) fn out_of_memory(&self, size: Size, needed: u64, available: u64) -> Error {
        Error::Memory { size, needed, available, place: format!("the free memory of {}", self.info.name) }
    }

    /// Opens a second device on the same card, which refuses buffers past the card's memory budget. wgpu reveals the
    /// budget in no other way, and the working device cannot have such a threshold (see `adapter::for_work`).
    fn probe(&self) -> Option<Self> {
        let mut descriptor = adapter::for_work(wgpu::InstanceDescriptor::new_without_display_handle_from_env());
        descriptor.backends = self.info.backend.into();
        descriptor.memory_budget_thresholds.for_resource_creation = Some(CARD_SHARE);
        let adapters = adapter::adapters(&wgpu::Instance::new(descriptor));
        Self::unproven(adapters.iter().find(|adapter| adapter::info_of(adapter) == *self.info)?).ok()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_device_that_does_the_work_has_no_memory_threshold() {
        let descriptor = adapter::for_work(wgpu::InstanceDescriptor::new_without_display_handle_from_env());
        assert_eq!(descriptor.memory_budget_thresholds.for_resource_creation, None);
    }

    #[test]
    fn a_probe_is_another_device_whose_failure_leaves_the_first_healthy() {
        let gpu = Gpu::open(None).unwrap();
        let probe = gpu.probe().unwrap();
        assert_eq!(granted(&[4096, 8192], |bytes| probe.try_storage("probe", bytes)), 12288);
        probe.device.destroy();
        let mut words = [0u32];
        assert!(probe.read(&probe.storage("word", 4), &mut words).is_err());
        gpu.read(&gpu.storage_of("word", &[7u32]), &mut words).unwrap();
        assert_eq!(words, [7]);
    }

    #[test]
    fn room_is_counted_up_to_the_first_refusal() {
        assert_eq!(granted(&[10, 20, 500, 30], |bytes| (bytes < 100).then_some(())), 30);
    }

    #[test]
    fn unified_memory_is_capped_under_two_thirds() {
        assert!((9 << 30..(16 << 30) / 3 * 2).contains(&unified_limit(16 << 30)));
    }
}
