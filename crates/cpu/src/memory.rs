//! How much main memory there is for a board.

use teralife_core::{Error, Result, Size};

/// The bytes of main memory that this process could still take.
pub fn host_memory() -> u64 {
    let mut system = sysinfo::System::new();
    system.refresh_memory();
    // A container's usage includes reclaimable cache, so only its resident memory is taken off its limit.
    let container = system.cgroup_limits().map_or(u64::MAX, |limits| limits.total_memory.saturating_sub(limits.rss));
    match system.available_memory() {
        0 => container,
        available => available.min(container),
    }
}

/// Whether the system would grant an allocation of `bytes`. No page of the allocation is touched.
fn can_reserve(bytes: u64) -> bool {
    let mut probe = Vec::<u8>::new();
    let granted = usize::try_from(bytes).is_ok_and(|bytes| probe.try_reserve_exact(bytes).is_ok());
    std::hint::black_box(probe);
    granted
}

/// Refuses a board before its allocation could bring the machine down.
pub fn check_host_memory(size: Size, needed: u64) -> Result<()> {
    if needed < 1 << 24 {
        return Ok(());
    }
    let refuse = |available, place: &str| Err(Error::Memory { size, needed, available, place: place.into() });
    match host_memory() {
        available if available < needed => refuse(available, "this machine's free memory"),
        // Check the process's own limit too: a driver that goes past the limit may report success and crash later.
        _ if !can_reserve(needed) => {
            let most = (0..64).rev().map(|parts| needed / 64 * parts).find(|&bytes| can_reserve(bytes));
            refuse(most.unwrap_or(0), "the memory that this process may take")
        }
        _ => Ok(()),
    }
}

#[test]
fn the_free_memory_is_known() {
    assert!((1 << 24..u64::MAX).contains(&host_memory()));
}
