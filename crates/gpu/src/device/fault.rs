//! Turns wgpu's three ways of failing (error callback, loss callback and panic) into one stored message.

use std::{
    cell::Cell,
    panic::{AssertUnwindSafe, catch_unwind},
    sync::{Arc, OnceLock, Weak},
};

use teralife_core::{Error, Result};

thread_local! {
    static SHIELDED: Cell<bool> = const { Cell::new(false) };
}

/// Whether a panic on this thread is about to become an [`Error::Device`], so that a hook need not print it.
pub fn panic_is_expected() -> bool {
    SHIELDED.get()
}

/// Runs a library's code that reports failure by panicking, and returns the panic's message as an error.
pub fn quietly<T>(work: impl FnOnce() -> T) -> Result<T, String> {
    let outer = SHIELDED.replace(true);
    let outcome = catch_unwind(AssertUnwindSafe(work));
    SHIELDED.set(outer);
    outcome.map_err(|panic| match panic.downcast::<String>() {
        Ok(message) => *message,
        Err(panic) => panic.downcast_ref::<&str>().copied().unwrap_or("the driver gave up").to_owned(),
    })
}

/// The first thing that went wrong on a device. Nothing computed after it can be trusted.
#[derive(Clone, Default)]
pub struct Fault(Arc<OnceLock<String>>);

/// Tells whether anything is left of a device. wgpu keeps a device's error callback, and so its [`Fault`], for as long
/// as any of its buffers or pipelines lasts.
pub struct WeakFault(Weak<OnceLock<String>>);

impl WeakFault {
    pub fn is_held(&self) -> bool {
        self.0.strong_count() > 0
    }
}

impl Fault {
    pub fn downgrade(&self) -> WeakFault {
        WeakFault(Arc::downgrade(&self.0))
    }

    pub fn watching(device: &wgpu::Device) -> Self {
        let fault = Self::default();
        let on_error = fault.clone();
        let on_loss = fault.clone();
        device.on_uncaptured_error(Arc::new(move |error| {
            on_error.record(match error {
                wgpu::Error::OutOfMemory { .. } => "it ran out of memory".into(),
                other => other.to_string(),
            });
        }));
        device.set_device_lost_callback(move |_, message| on_loss.record(format!("it was lost {message}")));
        fault
    }

    pub fn record(&self, message: String) {
        self.0.get_or_init(|| {
            tracing::warn!(cause = message, "the device has failed");
            message.trim().to_owned()
        });
    }

    pub fn check(&self) -> Result<()> {
        self.0.get().map_or(Ok(()), |message| Err(Error::Device(message.clone())))
    }

    /// Runs `work` unless the device has failed. A panic is recorded as the device's fault, and gives `None`.
    pub fn shield<T>(&self, work: impl FnOnce() -> T) -> Option<T> {
        self.check().ok()?;
        quietly(work).map_err(|message| self.record(message)).ok()
    }
}

/// Lets a test of the whole program lose the device, at the submissions that `TERALIFE_LOSE_DEVICE` lists.
/// Returns whether `TERALIFE_DROP_WORK` lists the present submission, which must then silently do nothing.
pub fn fail_on_cue(device: &wgpu::Device) -> bool {
    static SUBMISSIONS: std::sync::atomic::AtomicU64 = std::sync::atomic::AtomicU64::new(0);
    let count = SUBMISSIONS.fetch_add(1, std::sync::atomic::Ordering::Relaxed);
    let is_cued = |name| std::env::var(name).is_ok_and(|cues| cues.split(',').any(|cue| cue.parse() == Ok(count)));
    if is_cued("TERALIFE_LOSE_DEVICE") {
        device.destroy();
    }
    is_cued("TERALIFE_DROP_WORK")
}

/// Lets a test of the whole program meet other hardware. In a debug build, an adapter whose name contains
/// `TERALIFE_AS_CARD` passes for a card, and one whose name contains `TERALIFE_BREAK_ADAPTER` compiles no shader.
pub fn is_cued_adapter(variable: &str, title: &str) -> bool {
    cfg!(debug_assertions) && std::env::var(variable).is_ok_and(|part| title.contains(&part))
}

/// Lets a test of the window meet a driver whose present blocks, for `TERALIFE_BLOCK_PRESENT` milliseconds.
pub fn block_on_cue() {
    if cfg!(debug_assertions)
        && let Some(milliseconds) = std::env::var("TERALIFE_BLOCK_PRESENT").ok().and_then(|text| text.parse().ok())
    {
        std::thread::sleep(std::time::Duration::from_millis(milliseconds));
    }
}
