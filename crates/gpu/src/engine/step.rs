//! Steps slice by slice, with the next always queued behind the one that is running.

use std::time::{Duration, Instant};

use teralife_core::Result;

use super::{
    GpuGrid,
    slices::{Report, Slice},
};
use crate::device::{Gpu, Pending};

/// A call's budget is cut into so many slices. The last is left running when it returns.
const SLICES_IN_BUDGET: u32 = 4;

/// A slice that has been submitted.
pub struct Queued {
    slice: Slice,
    pending: Pending,
    target: Duration,
    /// When it was submitted, or when the one before it ended if that was later.
    started: Stopwatch,
}

/// Times a slice, and notices if a window's present kept the host from seeing its end.
#[derive(Clone, Copy)]
pub(super) struct Stopwatch {
    started: Instant,
    time_presenting: Duration,
}

impl Stopwatch {
    pub(super) fn start(gpu: &Gpu) -> Self {
        Self { started: Instant::now(), time_presenting: gpu.time_presenting() }
    }

    /// The slice's time, unless presenting has made that unknown. The device may have worked or idled during a
    /// present, so the rest is only a lower bound, which is worth knowing if it is over the `target`.
    pub(super) fn read(self, gpu: &Gpu, target: Duration) -> Option<Duration> {
        let took = self.started.elapsed();
        let held_up = gpu.time_presenting() - self.time_presenting;
        if held_up <= took / 8 { Some(took) } else { took.checked_sub(held_up).filter(|&rest| rest > target) }
    }
}

impl GpuGrid {
    /// Generations count as done once they are submitted, as whatever looks at the cells queues behind them.
    pub(super) fn step_for(&mut self, limit: u64, budget: Duration) -> Result<u64> {
        let start = Instant::now();
        let target = budget / SLICES_IN_BUDGET;
        if self.queue.front().is_some_and(|left| self.gpu.has_finished(&left.pending)) {
            self.finish_oldest(false)?;
        }
        if self.slicer.partway().is_some_and(|length| u64::from(length) > limit) {
            self.abandon_pass()?;
        }
        let mut done = 0;
        loop {
            done += self.queue_slice(limit - done, target)?;
            let left_running = usize::from(done < limit);
            while self.queue.len() > left_running {
                self.finish_oldest(true)?;
            }
            if done == limit || start.elapsed() >= budget - target {
                return Ok(done);
            }
        }
    }

    fn queue_slice(&mut self, limit: u64, target: Duration) -> Result<u64> {
        let (length, most_passes) = match self.slicer.partway() {
            Some(length) => (length, 1),
            None => self.kernels.next_passes(limit)?,
        };
        let slice = self.slicer.plan(length, most_passes, target);
        let pending = self.submit(&slice)?;
        self.slicer.submitted(&slice);
        let generations = self.slicer.generations(&slice);
        self.queue.push_back(Queued { slice, pending, target, started: Stopwatch::start(&self.gpu) });
        Ok(generations)
    }

    /// `is_timed` if the host has been waiting for it, and so sees when it ends.
    fn finish_oldest(&mut self, is_timed: bool) -> Result<()> {
        let Some(Queued { slice, pending, target, started }) = self.queue.pop_front() else { return Ok(()) };
        let finished = self.gpu.finish(pending)?;
        let took = started.read(&self.gpu, target).filter(|_| is_timed);
        if let Some(next) = self.queue.front_mut() {
            next.started = Stopwatch::start(&self.gpu);
        }
        self.device_time += finished.device_time.unwrap_or_default();

        let lengths: Vec<u32> = bytemuck::pod_collect_to_vec(finished.bytes());
        let mut report = Report { took, stepped: 0, awake: 0 };
        for (index, band) in self.bands.iter().enumerate() {
            let places = self.places(band, &slice, slice.listed > 0);
            let length = lengths.get(index).copied().unwrap_or(places.end);
            report.stepped += u64::from(length.min(places.end).saturating_sub(places.start));
            report.awake += u64::from(length);
        }
        tracing::debug!(?slice, took = ?report.took, awake = report.awake, "a slice has run");
        self.slicer.finished(&slice, &report, target);
        Ok(())
    }

    /// Waits for what is queued, and gives up a pass that is unfinished.
    pub(super) fn abandon_pass(&mut self) -> Result<()> {
        while !self.queue.is_empty() {
            self.finish_oldest(false)?;
        }
        // The flags of the tiles that it stepped tell of a generation that will not come.
        if self.slicer.abandon() {
            self.wake(self.spec.area());
        }
        Ok(())
    }
}
