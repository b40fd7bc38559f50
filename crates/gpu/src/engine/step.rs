//! Steps a board slice by slice, with the next slice always queued behind the one that is running.

use std::time::{Duration, Instant};

use teralife_core::Result;

use super::{
    GpuGrid,
    slices::{Report, Slice},
};
use crate::device::{Gpu, Pending};

/// The budget of a call is cut into this many slices. The last slice may still be running when the call returns.
const SLICES_IN_BUDGET: u32 = 4;

pub struct Queued {
    slice: Slice,
    pending: Pending,
    target: Duration,
    /// Runs from the slice's submission, or from the end of the slice before if that was later.
    started: Stopwatch,
}

/// Times a slice, and notices if presenting a window's frame kept the host from seeing the slice end.
#[derive(Clone, Copy)]
pub(super) struct Stopwatch {
    started: Instant,
    time_presenting: Duration,
}

impl Stopwatch {
    pub(super) fn start(gpu: &Gpu) -> Self {
        Self { started: Instant::now(), time_presenting: gpu.time_presenting() }
    }

    /// The slice's time, or `None` if presenting has hidden it. The device may have worked or idled meanwhile, so the
    /// time outside presenting is only a lower bound, which is given only if it is over `target`.
    pub(super) fn read(self, gpu: &Gpu, target: Duration) -> Option<Duration> {
        let took = self.started.elapsed();
        let held_up = gpu.time_presenting() - self.time_presenting;
        if held_up <= took / 8 { Some(took) } else { took.checked_sub(held_up).filter(|&rest| rest > target) }
    }
}

impl GpuGrid {
    /// The slots that have been given a lane, over all the passes that have finished. Lending slots count too.
    pub fn stepped_slots(&self) -> u64 {
        self.stepped_slots
    }

    /// Steps for about `budget`. A generation counts as done once submitted, as any read of the cells queues behind it.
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

    /// Waits for the oldest slice and reports it. `is_timed` says that the host has been waiting, so saw the slice end.
    fn finish_oldest(&mut self, is_timed: bool) -> Result<()> {
        let Some(Queued { slice, pending, target, started }) = self.queue.pop_front() else { return Ok(()) };
        let finished = self.gpu.finish(pending)?;
        let took = started.read(&self.gpu, target).filter(|_| is_timed);
        if let Some(next) = self.queue.front_mut() {
            next.started = Stopwatch::start(&self.gpu);
        }
        self.device_time += finished.device_time.unwrap_or_default();

        let report = self.report(&slice, finished.bytes(), took);
        self.stepped_slots += report.stepped;
        tracing::debug!(?slice, took = ?report.took, awake = report.awake, "a slice has run");
        self.slicer.finished(&slice, &report, target);
        Ok(())
    }

    /// The report on a slice, from the counts that `submit` had read back.
    fn report(&self, slice: &Slice, counts: &[u8], took: Option<Duration>) -> Report {
        let mut report = Report { took, stepped: 0, awake: 0 };
        if self.range.is_some() {
            // The slicer plans as if no strip slept, so it must not put a quiet slice's time down to all the rows.
            let rows = u64::from(bytemuck::pod_read_unaligned::<u32>(counts));
            report.stepped = rows * u64::from(self.tiling.slots_in_row(false)) / u64::from(self.tiling.height);
            return report;
        }
        let lengths: Vec<[u32; 2]> = bytemuck::pod_collect_to_vec(counts);
        for (index, band) in self.bands.iter().enumerate() {
            let unlisted = self.places(band, slice, false);
            report.stepped += u64::from(slice.passes - slice.listed) * unlisted.len() as u64;
            if let Some(&[last, earlier]) = lengths.get(index) {
                let places = self.places(band, slice, true);
                report.stepped += u64::from(earlier) + u64::from(last.min(places.end).saturating_sub(places.start));
                report.awake += u64::from(last);
            }
        }
        report
    }

    /// Waits for every queued slice, and gives up any unfinished pass.
    pub(super) fn abandon_pass(&mut self) -> Result<()> {
        while !self.queue.is_empty() {
            self.finish_oldest(false)?;
        }
        // The abandoned pass left flags that describe a generation which will not come, so every tile is woken.
        if self.slicer.abandon() {
            self.wake(self.spec.area());
        }
        Ok(())
    }
}
