//! Makes, fills and frees buffers.

use std::time::Duration;

use wgpu::BufferUsages as Usage;

use super::Gpu;

/// Bytes on a device, which an engine fills and the renderer draws from.
pub struct DeviceBytes {
    gpu: Gpu,
    pub buffer: wgpu::Buffer,
}

impl DeviceBytes {
    pub fn new(gpu: &Gpu, label: &str, size: u64) -> Self {
        Self { gpu: gpu.clone(), buffer: gpu.storage(label, size) }
    }

    pub fn write(&self, offset: u64, bytes: &[u8]) {
        self.gpu.write(&self.buffer, offset, bytes);
    }
}

impl Gpu {
    pub(super) fn buffer(&self, label: &str, size: u64, usage: Usage) -> wgpu::Buffer {
        self.device.create_buffer(&wgpu::BufferDescriptor {
            label: Some(label),
            size,
            usage,
            mapped_at_creation: false,
        })
    }

    /// A buffer of zeros for kernels to work in.
    pub fn storage(&self, label: &str, size: u64) -> wgpu::Buffer {
        self.buffer(label, size.max(4), Usage::STORAGE | Usage::COPY_SRC | Usage::COPY_DST)
    }

    /// A storage buffer whose first words can give the size of an indirect dispatch.
    pub fn indirect_storage(&self, label: &str, size: u64) -> wgpu::Buffer {
        self.buffer(label, size, Usage::STORAGE | Usage::COPY_SRC | Usage::COPY_DST | Usage::INDIRECT)
    }

    /// Like [`Self::storage`], but running out of memory leaves the device usable.
    pub fn try_storage(&self, label: &str, size: u64) -> Option<wgpu::Buffer> {
        let scope = self.device.push_error_scope(wgpu::ErrorFilter::OutOfMemory);
        let buffer = self.storage(label, size);
        pollster::block_on(scope.pop()).is_none().then_some(buffer)
    }

    pub fn storage_of<T: bytemuck::NoUninit>(&self, label: &str, contents: &[T]) -> wgpu::Buffer {
        let buffer = self.storage(label, size_of_val(contents) as u64);
        self.write(&buffer, 0, contents);
        buffer
    }

    /// A uniform buffer, padded as WGSL pads a struct, and labelled with its type.
    pub fn uniform<T: bytemuck::NoUninit>(&self, contents: &[T]) -> wgpu::Buffer {
        let buffer = self.buffer(
            std::any::type_name::<T>(),
            (size_of_val(contents) as u64).next_multiple_of(16),
            Usage::UNIFORM | Usage::COPY_DST,
        );
        self.write(&buffer, 0, contents);
        buffer
    }

    /// Queues a write of `contents` to `buffer`, which happens before the next submission.
    pub fn write<T: bytemuck::NoUninit>(&self, buffer: &wgpu::Buffer, offset: u64, contents: &[T]) {
        self.fault.shield(|| self.queue.write_buffer(buffer, offset, bytemuck::cast_slice(contents)));
    }

    /// Frees buffers now, even on a device that has failed and is no longer polled.
    pub fn free<'a>(&self, buffers: impl IntoIterator<Item = &'a wgpu::Buffer>) {
        let _ = super::quietly(|| {
            buffers.into_iter().for_each(wgpu::Buffer::destroy);
            self.device.poll(wgpu::PollType::Wait { submission_index: None, timeout: Some(Duration::from_secs(2)) })
        });
    }
}
