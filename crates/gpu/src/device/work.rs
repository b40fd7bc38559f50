//! Submits work to the device, and reads results back with proof that the work was done.
//!
//! Metal reports a command buffer that failed as completed. So every compute pass ends by adding one to a serial
//! number, and whatever is read back comes with that number.

use std::{
    sync::{
        Arc,
        atomic::{AtomicBool, Ordering::Release},
        mpsc::Receiver,
    },
    time::Duration,
};

use parking_lot::Mutex;
use teralife_core::{Error, Result};

use super::Gpu;

/// How many workgroups a dispatch has.
#[derive(Clone)]
pub enum DispatchSize {
    Workgroups {
        across: u32,
        down: u32,
    },
    /// The size is the three numbers at the start of a buffer, which an earlier dispatch may write.
    Indirect(wgpu::Buffer),
}

impl DispatchSize {
    /// Enough workgroups for `invocations`, folded into two dimensions as `item` in `shaders/common.wgsl` expects.
    pub fn of_invocations(invocations: u64) -> Self {
        let workgroups = invocations.div_ceil(64).max(1);
        let down = workgroups.div_ceil(65_535);
        Self::Workgroups { across: workgroups.div_ceil(down) as u32, down: down as u32 }
    }
}

#[derive(Clone)]
pub struct Pipeline {
    pub label: Arc<str>,
    pub compiled: wgpu::ComputePipeline,
}

/// A compute pipeline with its buffers bound.
#[derive(Clone)]
pub struct Dispatch {
    pub pipeline: wgpu::ComputePipeline,
    pub bindings: wgpu::BindGroup,
    pub size: DispatchSize,
}

impl Dispatch {
    pub fn record(&self, pass: &mut wgpu::ComputePass) {
        pass.set_pipeline(&self.pipeline);
        pass.set_bind_group(0, &self.bindings, &[]);
        match &self.size {
            &DispatchSize::Workgroups { across, down } => pass.dispatch_workgroups(across, down, 1),
            DispatchSize::Indirect(buffer) => pass.dispatch_workgroups_indirect(buffer, 0),
        }
    }
}

/// The work of one submission: buffers are cleared, then the dispatches run, then slices are read back.
#[derive(Default)]
pub struct Work<'a> {
    pub cleared: Vec<wgpu::BufferSlice<'a>>,
    pub dispatches: Vec<&'a Dispatch>,
    pub read: Vec<wgpu::BufferSlice<'a>>,
    /// Whether to time the dispatches by the device's own clock, if the device has one.
    pub timed: bool,
}

/// Work that has been submitted.
pub struct Pending {
    submission: Submission,
    /// The buffer that receives two timestamps, the serial number and the slices that are read.
    staging: wgpu::Buffer,
    mapped: Receiver<bool>,
    serial: u32,
}

pub struct Finished {
    /// The mapped staging buffer, in which the slices that were read follow one another from `DATA_AT`.
    view: wgpu::BufferView,
    pub device_time: Option<Duration>,
}

impl Finished {
    pub fn bytes(&self) -> &[u8] {
        &self.view[DATA_AT as usize..]
    }
}

const SERIAL_AT: u64 = 16;
const DATA_AT: u64 = 24;

/// The serial number that proves a device's work was done, and the clock that times the work.
pub(super) struct Ledger {
    serial: wgpu::Buffer,
    add_one: Dispatch,
    /// The value that `serial` must have once all submitted work is done. The lock is held while work is submitted.
    expected: Mutex<u32>,
    /// Two timestamps, and the buffer that they are resolved to.
    clock: Option<(wgpu::QuerySet, wgpu::Buffer)>,
}

impl Ledger {
    fn new(gpu: &Gpu) -> Self {
        let serial = gpu.storage("serial number", 4);
        let add_one = gpu.dispatch(&gpu.pipeline("serial number", teralife_shaders::SERIAL), &[&serial], 1);
        let clock = gpu.device.features().contains(wgpu::Features::TIMESTAMP_QUERY).then(|| {
            let queries = wgpu::QuerySetDescriptor { label: Some("clock"), ty: wgpu::QueryType::Timestamp, count: 2 };
            let usage = wgpu::BufferUsages::QUERY_RESOLVE | wgpu::BufferUsages::COPY_SRC;
            (gpu.device.create_query_set(&queries), gpu.buffer("timestamps", SERIAL_AT, usage))
        });
        Self { serial, add_one, expected: Mutex::new(0), clock }
    }

    fn record(&self, encoder: &mut wgpu::CommandEncoder, work: &Work, staging: Option<&wgpu::Buffer>) {
        for slice in &work.cleared {
            encoder.clear_buffer(slice.buffer(), slice.offset(), Some(slice.size()));
        }
        let clock = self.clock.as_ref().filter(|_| work.timed);
        let timestamp_writes = clock.map(|(query_set, _)| wgpu::ComputePassTimestampWrites {
            query_set,
            beginning_of_pass_write_index: Some(0),
            end_of_pass_write_index: Some(1),
        });
        let mut pass =
            encoder.begin_compute_pass(&wgpu::ComputePassDescriptor { label: Some("kernels"), timestamp_writes });
        for dispatch in work.dispatches.iter().copied().chain([&self.add_one]) {
            dispatch.record(&mut pass);
        }
        drop(pass);

        let Some(staging) = staging else { return };
        if let Some((query_set, resolved)) = clock {
            encoder.resolve_query_set(query_set, 0..2, resolved, 0);
            encoder.copy_buffer_to_buffer(resolved, 0, staging, 0, SERIAL_AT);
        }
        let mut offset = DATA_AT;
        for slice in &work.read {
            encoder.copy_buffer_to_buffer(slice.buffer(), slice.offset(), staging, offset, slice.size());
            offset += slice.size();
        }
        encoder.copy_buffer_to_buffer(&self.serial, 0, staging, SERIAL_AT, 4);
    }
}

#[derive(Clone)]
pub struct Submission {
    pub(super) index: wgpu::SubmissionIndex,
    pub(super) is_done: Arc<AtomicBool>,
}

impl Gpu {
    fn ledger(&self) -> &Ledger {
        self.shared.ledger.get_or_init(|| Ledger::new(self))
    }

    /// The number of compute passes that have been submitted so far.
    pub fn serial(&self) -> u32 {
        *self.ledger().expected.lock()
    }

    /// Submits commands other than dispatches. Returns nothing if the device has failed.
    pub fn submit(&self, record: impl FnOnce(&mut wgpu::CommandEncoder)) -> Option<Submission> {
        let is_dropped = cfg!(debug_assertions) && super::fault::fail_on_cue(&self.device);
        self.fault.shield(|| {
            let mut encoder =
                self.device.create_command_encoder(&wgpu::CommandEncoderDescriptor { label: Some("submission") });
            if !is_dropped {
                record(&mut encoder);
            }
            let commands = encoder.finish();
            self.exclusively(|| {
                let submission = Submission { index: self.queue.submit([commands]), is_done: Arc::default() };
                let is_done = submission.is_done.clone();
                self.queue.on_submitted_work_done(move || is_done.store(true, Release));
                *self.shared.last.lock() = Some(submission.clone());
                submission
            })
        })
    }

    fn submit_work(&self, work: &Work, staging: Option<&wgpu::Buffer>) -> Option<(Submission, u32)> {
        let ledger = self.fault.shield(|| self.ledger())?;
        let mut expected = ledger.expected.lock();
        *expected = expected.wrapping_add(1);
        let submission = self.submit(|encoder| ledger.record(encoder, work, staging))?;
        Some((submission, *expected))
    }

    /// Submits the dispatches, which run in order. If they fail to run, the next read reports the failure.
    pub fn run<'a>(&self, dispatches: impl IntoIterator<Item = &'a Dispatch>) {
        self.submit_work(&Work { dispatches: dispatches.into_iter().collect(), ..Work::default() }, None);
    }

    /// Submits work and returns at once.
    pub fn start(&self, work: &Work) -> Result<Pending> {
        let size = DATA_AT + work.read.iter().map(wgpu::BufferSlice::size).sum::<u64>();
        let staging = self.buffer("staging", size, wgpu::BufferUsages::MAP_READ | wgpu::BufferUsages::COPY_DST);
        let submitted = self.submit_work(work, Some(&staging));
        let (done, mapped) = std::sync::mpsc::channel();
        self.shielded(|| staging.map_async(wgpu::MapMode::Read, .., move |outcome| _ = done.send(outcome.is_ok())))?;
        let (submission, serial) = submitted.ok_or_else(|| self.fail("it stopped answering"))?;
        Ok(Pending { submission, staging, mapped, serial })
    }

    /// Whether [`Self::finish`] would return at once.
    pub fn has_finished(&self, pending: &Pending) -> bool {
        self.has_done(&pending.submission)
    }

    /// Waits for the `pending` work, though not for work that was submitted later.
    ///
    /// # Errors
    /// [`Error::Device`] if the pending work, or any dispatch before it, was not done.
    pub fn finish(&self, pending: Pending) -> Result<Finished> {
        self.wait_for(pending.submission)?;
        // Another thread's poll may be the one that runs the callback.
        let view = pending.mapped.recv().is_ok_and(|is_mapped| is_mapped).then(|| pending.staging.get_mapped_range(..));
        let Some(Ok(view)) = view else { return Err(self.fail("a buffer could not be read back")) };
        if bytemuck::pod_read_unaligned::<u32>(&view[SERIAL_AT as usize..][..4]) != pending.serial {
            return Err(self.fail("it reported work as done that it had not done"));
        }
        // Some systems give zeros for timestamps.
        let [start, end]: [u64; 2] = bytemuck::pod_read_unaligned(&view[..SERIAL_AT as usize]);
        let nanoseconds = end.saturating_sub(start) as f64 * f64::from(self.queue.get_timestamp_period());
        let device_time = (start != 0 && nanoseconds > 0.0).then(|| Duration::from_nanos(nanoseconds as u64));
        Ok(Finished { view, device_time })
    }

    /// Runs the dispatches, waits, and fills `into` from the start of the buffer.
    pub fn run_and_read<T: bytemuck::Pod>(
        &self,
        dispatches: &[Dispatch],
        buffer: &wgpu::Buffer,
        into: &mut [T],
    ) -> Result<()> {
        let read = vec![buffer.slice(..size_of_val(into) as u64)];
        let work = Work { dispatches: dispatches.iter().collect(), read, ..Work::default() };
        let finished = self.finish(self.start(&work)?)?;
        bytemuck::cast_slice_mut(into).copy_from_slice(finished.bytes());
        Ok(())
    }

    /// Waits for the device and fills `into` from the start of the buffer.
    pub fn read<T: bytemuck::Pod>(&self, buffer: &wgpu::Buffer, into: &mut [T]) -> Result<()> {
        self.run_and_read(&[], buffer, into)
    }

    /// Marks the device as failed.
    fn fail(&self, cause: &str) -> Error {
        self.fault.record(cause.into());
        self.health().err().unwrap_or_else(|| Error::Device(cause.into()))
    }
}
