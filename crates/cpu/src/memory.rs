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
///
/// The allocator is not asked, since glibc's sets aside another 64 MiB of addresses each time that it fails.
fn can_reserve(bytes: u64) -> bool {
    usize::try_from(bytes).is_ok_and(|bytes| memmap2::MmapMut::map_anon(bytes).is_ok())
}

/// How many of the `wanted` threads the process has addresses for. glibc sets aside 64 MiB for each, which under a limit
/// on addresses could leave none for a board that has already been judged to fit.
pub(crate) fn room_for_threads(wanted: usize) -> usize {
    if !cfg!(all(target_os = "linux", target_env = "gnu")) {
        return wanted;
    }
    let rooms: Vec<_> = (0..wanted).map_while(|_| memmap2::MmapMut::map_anon(192 << 20).ok()).collect();
    rooms.len().max(1)
}

/// The bytes that are free and that the system would also grant this process.
pub fn usable_memory() -> u64 {
    let free = host_memory();
    std::iter::successors(Some(free), |&bytes| Some(bytes / 8 * 7)).find(|&bytes| can_reserve(bytes)).unwrap_or(0)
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
