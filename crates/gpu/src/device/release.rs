//! Lets go of a device that has failed. DirectX 12 opens no new device on an adapter while anything in the process
//! still refers to the one that it removed.

use std::{
    sync::{Arc, Weak},
    time::{Duration, Instant},
};

use parking_lot::Mutex;

use super::{Gpu, fault::WeakFault};

/// How long other threads get to drop what they hold of a failed device.
const PATIENCE: Duration = Duration::from_secs(3);

/// The devices that have been given up since the last one was opened.
static GIVEN_UP: Mutex<Vec<WeakFault>> = Mutex::new(Vec::new());

pub(super) trait Release: Send + Sync {
    fn release(&self, failed: &Gpu);
}

type Slot<T> = Mutex<Option<(Gpu, T)>>;

impl<T: Send> Release for Slot<T> {
    fn release(&self, failed: &Gpu) {
        self.lock().take_if(|(gpu, _)| gpu.is_same(failed));
    }
}

/// Holds a value that was made on a device, until that device is given up. Clones share the value.
pub struct OnDevice<T>(Arc<Slot<T>>);

impl<T> Default for OnDevice<T> {
    fn default() -> Self {
        Self(Arc::default())
    }
}

impl<T> Clone for OnDevice<T> {
    fn clone(&self) -> Self {
        Self(self.0.clone())
    }
}

impl<T: Send + 'static> OnDevice<T> {
    pub fn new(gpu: &Gpu, value: T) -> Self {
        let held = Self::default();
        held.set(gpu, value);
        held
    }

    pub fn set(&self, gpu: &Gpu, value: T) {
        *self.0.lock() = Some((gpu.clone(), value));
        self.register(gpu);
        self.release_if_failed(gpu);
    }

    /// Drops the value if `gpu` has failed, since the device may have been given up just before this holder registered.
    fn release_if_failed(&self, gpu: &Gpu) {
        if gpu.health().is_err() {
            let _ = super::quietly(|| self.0.release(gpu));
        }
    }

    fn register(&self, gpu: &Gpu) {
        let own: Weak<dyn Release> = Arc::downgrade(&self.0) as _;
        let mut holders = gpu.shared.holders.lock();
        holders.retain(|holder| holder.strong_count() > 0 && !holder.ptr_eq(&own));
        holders.push(own);
    }

    /// Calls `work` on the value, first calling `make` if no value is held for `gpu`.
    pub fn with<R>(&self, gpu: &Gpu, make: impl FnOnce() -> T, work: impl FnOnce(&mut T) -> R) -> R {
        let mut slot = self.0.lock();
        slot.take_if(|(old, _)| !old.is_same(gpu));
        let (_, value) = slot.get_or_insert_with(|| {
            self.register(gpu);
            (gpu.clone(), make())
        });
        let outcome = work(value);
        drop(slot);
        self.release_if_failed(gpu);
        outcome
    }

    /// Calls `work` on the value, if one is held.
    pub fn peek<R>(&self, work: impl FnOnce(&mut T) -> R) -> Option<R> {
        self.0.lock().as_mut().map(|(_, value)| work(value))
    }
}

impl Gpu {
    /// Gives up this failed device: every [`OnDevice`] drops what it holds of the device.
    pub fn give_up(self) {
        let holders = std::mem::take(&mut *self.shared.holders.lock());
        GIVEN_UP.lock().push(self.fault.downgrade());
        // wgpu can panic in freeing what belongs to a lost device.
        let _ = super::quietly(move || holders.iter().filter_map(Weak::upgrade).for_each(|held| held.release(&self)));
    }
}

/// Waits until nothing is left of the devices that were given up. Adapters have to be listed anew after this.
pub fn wait_for_release() {
    let given_up = std::mem::take(&mut *GIVEN_UP.lock());
    let start = Instant::now();
    while given_up.iter().any(WeakFault::is_held) {
        if start.elapsed() > PATIENCE {
            return tracing::warn!("a failed device is still held");
        }
        std::thread::sleep(Duration::from_millis(5));
    }
    if !given_up.is_empty() {
        tracing::info!("let go of the failed device");
    }
}

#[test]
fn a_device_is_held_by_its_buffers_until_it_is_given_up() {
    let gpu = Gpu::open(None).unwrap();
    let fault = gpu.fault.downgrade();
    let held = OnDevice::new(&gpu, gpu.storage("held", 4));
    let loose = gpu.storage("loose", 4);
    gpu.give_up();
    assert!(held.peek(|_| ()).is_none() && fault.is_held());
    drop(loose);
    assert!(!fault.is_held());
}
