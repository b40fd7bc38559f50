//! Buffers, the way to and from them, and how much room there is.

use wgpu::BufferUsages as Usage;

use super::Gpu;
use crate::{
    error::{Error, Result},
    grid::Size,
};

/// The bytes of main memory that this process could still take.
pub fn host_memory() -> u64 {
    let mut system = sysinfo::System::new();
    system.refresh_memory();
    // A container's use counts reclaimable cache, so only its resident part is taken off its limit.
    let container = system.cgroup_limits().map_or(u64::MAX, |limits| limits.total_memory.saturating_sub(limits.rss));
    match system.available_memory() {
        0 => container,
        available => available.min(container),
    }
}

/// Whether the system would grant so much. No page of it is touched.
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
        // Past a process's limit, a driver may report success and crash later.
        _ if !can_reserve(needed) => {
            let most = (0..64).rev().map(|parts| needed / 64 * parts).find(|&bytes| can_reserve(bytes));
            refuse(most.unwrap_or(0), "the memory that this process may take")
        }
        _ => Ok(()),
    }
}

impl Gpu {
    /// Whether buffers come out of main memory.
    pub fn shares_host_memory(&self) -> bool {
        self.info.device_type != wgpu::DeviceType::DiscreteGpu
    }

    fn buffer(&self, size: u64, usage: Usage) -> wgpu::Buffer {
        self.device.create_buffer(&wgpu::BufferDescriptor { label: None, size, usage, mapped_at_creation: false })
    }

    /// A buffer of zeros for kernels to work in.
    pub fn storage(&self, size: u64) -> wgpu::Buffer {
        self.buffer(size.max(4), Usage::STORAGE | Usage::COPY_SRC | Usage::COPY_DST)
    }

    /// Like [`Self::storage`], but running out of memory leaves the device usable.
    pub fn try_storage(&self, size: u64) -> Option<wgpu::Buffer> {
        let scope = self.device.push_error_scope(wgpu::ErrorFilter::OutOfMemory);
        let buffer = self.storage(size);
        pollster::block_on(scope.pop()).is_none().then_some(buffer)
    }

    pub fn storage_of<T: bytemuck::NoUninit>(&self, contents: &[T]) -> wgpu::Buffer {
        let buffer = self.storage(size_of_val(contents) as u64);
        self.write(&buffer, 0, contents);
        buffer
    }

    /// A uniform buffer, padded as WGSL pads a struct.
    pub fn uniform<T: bytemuck::NoUninit>(&self, contents: &[T]) -> wgpu::Buffer {
        let buffer = self.buffer((size_of_val(contents) as u64).next_multiple_of(16), Usage::UNIFORM | Usage::COPY_DST);
        self.write(&buffer, 0, contents);
        buffer
    }

    /// The write happens before the next submission.
    pub fn write<T: bytemuck::NoUninit>(&self, buffer: &wgpu::Buffer, offset: u64, contents: &[T]) {
        self.fault.shield(|| self.queue.write_buffer(buffer, offset, bytemuck::cast_slice(contents)));
    }

    /// Waits for the device and fills `into` from the start of the buffer.
    pub fn read<T: bytemuck::Pod>(&self, buffer: &wgpu::Buffer, into: &mut [T]) -> Result<()> {
        let size = size_of_val(into) as u64;
        let staging = self.buffer(size, Usage::MAP_READ | Usage::COPY_DST);
        self.submit(|encoder| encoder.copy_buffer_to_buffer(buffer, 0, &staging, 0, size));
        let (done, mapped) = std::sync::mpsc::channel();
        self.shielded(|| staging.map_async(wgpu::MapMode::Read, .., move |outcome| drop(done.send(outcome))))?;
        self.wait()?;
        // Another thread's poll may be the one that runs the callback.
        let view = mapped.recv().ok().and_then(|outcome| outcome.ok()).and_then(|()| staging.get_mapped_range(..).ok());
        let view = view.ok_or_else(|| Error::Device("a buffer could not be read back".into()))?;
        bytemuck::cast_slice_mut(into).copy_from_slice(&view);
        Ok(())
    }
}
