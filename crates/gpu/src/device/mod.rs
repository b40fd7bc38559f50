//! The graphics device: choosing an adapter, running kernels, moving bytes, and noticing when it fails.

mod adapter;
mod background;
mod fault;
mod memory;
mod presenting;
mod release;
mod room;
#[cfg(test)]
pub mod testing;
mod work;

use std::{
    collections::HashMap,
    sync::{
        Arc, OnceLock, Weak,
        atomic::{
            AtomicBool,
            Ordering::{Acquire, Relaxed},
        },
    },
    time::Duration,
};

use parking_lot::Mutex;
use teralife_core::{Error, Result};

use crate::AdapterError;

pub use adapter::{
    Maker, adapters, candidates, check_not_forked, first_working, has_card, info_of, instance, instance_from, title_of,
};
pub use background::{Background, is_working_in_background};
pub use fault::{panic_is_expected, quietly};
pub use memory::DeviceBytes;
pub use release::{OnDevice, wait_for_release};
pub use work::{Dispatch, DispatchSize, Pending, Pipeline, Submission, Work};

/// An open device. Clones share it.
#[derive(Clone)]
pub struct Gpu {
    pub device: wgpu::Device,
    pub queue: wgpu::Queue,
    pub info: Arc<wgpu::AdapterInfo>,
    adapter: wgpu::Adapter,
    fault: fault::Fault,
    shared: Arc<Shared>,
}

#[derive(Default)]
struct Shared {
    ledger: OnceLock<work::Ledger>,
    /// This lock is held for each submission, and by any code that needs no submission to happen meanwhile.
    submitting: Mutex<()>,
    last: Mutex<Option<Submission>>,
    draws_window: AtomicBool,
    /// The lasting pipelines, by their WGSL. Boards come and go, and all share the kernels that do not step.
    pipelines: Mutex<HashMap<String, Arc<OnceLock<Pipeline>>>>,
    presenting: Mutex<presenting::Presenting>,
    holders: Mutex<Vec<Weak<dyn release::Release>>>,
}

/// How long a thread that must not wait inside wgpu sleeps between looks at the device.
const NAP: Duration = Duration::from_micros(100);

/// How long a new device gets to compile and run a kernel of one line.
const PROOF_LIMIT: Duration = Duration::from_secs(30);

impl Gpu {
    /// Opens the best working adapter among those whose titles contain `name`.
    pub fn open(name: Option<&str>) -> Result<Self, AdapterError> {
        Self::open_except(name, &[])
    }

    /// Like [`Self::open`], but skips the adapters in `unfit`.
    pub fn open_except(name: Option<&str>, unfit: &[wgpu::AdapterInfo]) -> Result<Self, AdapterError> {
        wait_for_release();
        let candidates = candidates(adapters(&instance()), name)?;
        first_working(candidates.into_iter().filter(|adapter| !unfit.contains(&info_of(adapter))), Self::on)
    }

    /// Opens a device on `adapter` and proves that it can run a kernel, since some listed adapters compile nothing.
    pub fn on(adapter: &wgpu::Adapter) -> Result<Self, AdapterError> {
        let gpu = Self::unproven(adapter)?;
        let proving = gpu.clone();
        let proof = Background::start("compiler", move || {
            if fault::is_cued_adapter("TERALIFE_BREAK_ADAPTER", &title_of(&proving.info)) {
                proving.shielded(|| proving.pipeline("broken", "no shader"))?;
            }
            proving.finish(proving.start(&Work::default())?).map(drop)
        });
        let unavailable = |error| {
            let cause = match error {
                Error::Device(cause) => cause.split_whitespace().collect::<Vec<_>>().join(" "),
                other => other.to_string(),
            };
            AdapterError::AdapterUnavailable { adapter: title_of(&gpu.info), cause }
        };
        proof.and_then(|proof| proof.finish(PROOF_LIMIT)).map_err(unavailable)?;
        Ok(gpu)
    }

    fn unproven(adapter: &wgpu::Adapter) -> Result<Self, AdapterError> {
        let info = info_of(adapter);
        let descriptor = wgpu::DeviceDescriptor {
            label: Some("teralife"),
            required_features: adapter.features() & (wgpu::Features::SUBGROUP | wgpu::Features::TIMESTAMP_QUERY),
            required_limits: adapter.limits(),
            memory_hints: wgpu::MemoryHints::MemoryUsage,
            ..Default::default()
        };
        let (device, queue) = pollster::block_on(adapter.request_device(&descriptor))
            .map_err(|cause| AdapterError::AdapterUnavailable { adapter: title_of(&info), cause: cause.to_string() })?;
        tracing::info!(
            adapter = info.name,
            backend = %info.backend,
            kind = ?info.device_type,
            driver = format!("{} {}", info.driver, info.driver_info),
            features = %device.features(),
            subgroups = ?(info.subgroup_min_size..=info.subgroup_max_size),
            "opened a device"
        );
        let fault = fault::Fault::watching(&device);
        Ok(Self { device, queue, info: Arc::new(info), adapter: adapter.clone(), fault, shared: Arc::default() })
    }

    /// Opens another device on the same adapter. A failure of either device is not recorded against the other.
    pub fn reopened(&self) -> Result<Self, AdapterError> {
        Self::unproven(&self.adapter)
    }

    pub fn is_same(&self, other: &Self) -> bool {
        Arc::ptr_eq(&self.shared, &other.shared)
    }

    /// Notes that a window draws with the device. Threads then stop waiting inside wgpu, which would block presenting.
    pub fn share_with_window(&self) {
        self.shared.draws_window.store(true, Relaxed);
    }

    /// Does the work while no other thread submits.
    pub fn exclusively<T>(&self, work: impl FnOnce() -> T) -> T {
        let _submitting = self.shared.submitting.lock();
        work()
    }

    pub fn is_software(&self) -> bool {
        self.info.device_type == wgpu::DeviceType::Cpu
    }

    pub fn maker(&self) -> Maker {
        Maker::of(&self.info)
    }

    pub fn has_subgroups(&self) -> bool {
        self.device.features().contains(wgpu::Features::SUBGROUP) && self.info.subgroup_min_size >= 4
    }

    /// The most bytes that a kernel can reach in one buffer.
    pub fn binding_limit(&self) -> u64 {
        let limits = self.device.limits();
        limits.max_storage_buffer_binding_size.min(limits.max_buffer_size)
    }

    pub fn module(&self, label: &str, wgsl: &str) -> wgpu::ShaderModule {
        let descriptor =
            wgpu::ShaderModuleDescriptor { label: Some(label), source: wgpu::ShaderSource::Wgsl(wgsl.into()) };
        let checks = wgpu::ShaderRuntimeChecks {
            force_loop_bounding: cfg!(debug_assertions),
            ..wgpu::ShaderRuntimeChecks::checked()
        };
        // SAFETY: only the bounding of loops is turned off. The shaders are Teralife's own, and all their loops end.
        unsafe { self.device.create_shader_module_trusted(descriptor, checks) }
    }

    pub fn pipeline(&self, label: &str, wgsl: &str) -> Pipeline {
        tracing::debug!(label, thread = std::thread::current().name(), "compiling a shader");
        let compiled = self.device.create_compute_pipeline(&wgpu::ComputePipelineDescriptor {
            label: Some(label),
            layout: None,
            module: &self.module(label, wgsl),
            entry_point: Some("main"),
            compilation_options: Default::default(),
            cache: None,
        });
        Pipeline { label: label.into(), compiled }
    }

    /// Like [`Self::pipeline`], but each shader is compiled once and kept for as long as the device lasts.
    pub fn lasting_pipeline(&self, label: &str, wgsl: &str) -> Pipeline {
        // The table is not locked during a compilation, which would hold up a window that needs another kernel.
        let slot = self.shared.pipelines.lock().entry(wgsl.into()).or_default().clone();
        slot.get_or_init(|| self.pipeline(label, wgsl)).clone()
    }

    /// Binds `buffers` in order, from binding 0.
    pub fn bind(&self, label: &str, layout: &wgpu::BindGroupLayout, buffers: &[&wgpu::Buffer]) -> wgpu::BindGroup {
        let entry = |(binding, buffer): (u32, _)| wgpu::BindGroupEntry {
            binding,
            resource: wgpu::Buffer::as_entire_binding(buffer),
        };
        let entries: Vec<_> = (0..).zip(buffers.iter().copied()).map(entry).collect();
        self.device.create_bind_group(&wgpu::BindGroupDescriptor { label: Some(label), layout, entries: &entries })
    }

    pub fn dispatch(&self, pipeline: &Pipeline, buffers: &[&wgpu::Buffer], invocations: u64) -> Dispatch {
        self.dispatch_over(pipeline, buffers, DispatchSize::of_invocations(invocations))
    }

    pub fn dispatch_over(&self, pipeline: &Pipeline, buffers: &[&wgpu::Buffer], size: DispatchSize) -> Dispatch {
        let bindings = self.bind(&pipeline.label, &pipeline.compiled.get_bind_group_layout(0), buffers);
        Dispatch { pipeline: pipeline.compiled.clone(), bindings, size }
    }

    /// Waits for everything that has been submitted so far.
    ///
    /// # Errors
    /// [`Error::Device`] if anything on this device has failed, now or earlier.
    pub fn wait(&self) -> Result<()> {
        let last = self.shared.last.lock().clone();
        last.map_or_else(|| self.health(), |last| self.wait_for(last))
    }

    pub fn wait_for(&self, submission: Submission) -> Result<()> {
        if self.shared.draws_window.load(Relaxed) {
            while !self.has_done(&submission) {
                std::thread::sleep(NAP);
            }
        } else {
            self.poll(wgpu::PollType::Wait { submission_index: Some(submission.index), timeout: None });
        }
        self.health()
    }

    /// Whether the submission has finished, or never will. A wait with a timeout of zero would tell too, but wgpu
    /// panics if another thread's poll sees the work finish meanwhile.
    fn has_done(&self, submission: &Submission) -> bool {
        self.poll(wgpu::PollType::Poll);
        submission.is_done.load(Acquire) || self.health().is_err()
    }

    fn poll(&self, how: wgpu::PollType) {
        if let Some(Err(cause)) = self.fault.shield(|| self.device.poll(how)) {
            self.fault.record(cause.to_string());
        }
    }

    pub fn health(&self) -> Result<()> {
        self.fault.check()
    }

    /// Runs code that may panic inside wgpu on a lost device, and reports that as the device's failure.
    pub fn shielded<T>(&self, work: impl FnOnce() -> T) -> Result<T> {
        let value = self.fault.shield(work);
        self.health()?;
        value.ok_or_else(|| Error::Device("it stopped answering".into()))
    }
}
