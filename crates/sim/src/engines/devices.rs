//! The device in use, which is replaced once it has failed or proved unfit.

use std::{collections::BTreeMap, sync::Arc};

use parking_lot::Mutex;
use teralife_gpu::device::{Gpu, OnDevice, check_not_forked};

use crate::Result;

/// Opens a device on any adapter but the listed ones.
type OpenDevice = dyn Fn(&[wgpu::AdapterInfo]) -> Result<Gpu> + Send + Sync;

/// Holds the device in use, and opens another when needed. Clones share the device.
#[derive(Clone)]
pub struct Devices {
    present: OnDevice<Gpu>,
    /// The adapters on which no kernel is right. The list is locked while a device is opened.
    unfit: Arc<Mutex<Vec<wgpu::AdapterInfo>>>,
    open: Arc<OpenDevice>,
}

impl Devices {
    pub fn new(first: Option<Gpu>, open: impl Fn(&[wgpu::AdapterInfo]) -> Result<Gpu> + Send + Sync + 'static) -> Self {
        let present = first.map_or_else(OnDevice::default, |gpu| OnDevice::new(&gpu, gpu.clone()));
        Self { present, unfit: Arc::default(), open: Arc::new(open) }
    }

    /// Uses the best adapter that works, among the adapters whose titles contain `name`.
    pub fn named(name: Option<String>) -> Self {
        Self::new(None, move |unfit| Ok(Gpu::open_except(name.as_deref(), unfit)?))
    }

    /// Like [`Self::named`], but the whole process shares the device. Opening one is slow, and a driver allows few.
    pub fn shared(name: Option<String>) -> Self {
        static BY_NAME: Mutex<BTreeMap<Option<String>, Devices>> = Mutex::new(BTreeMap::new());
        BY_NAME.lock().entry(name.clone()).or_insert_with(|| Self::named(name)).clone()
    }

    pub fn get(&self) -> Result<Gpu> {
        check_not_forked()?;
        let unfit = self.unfit.lock();
        match self.present.peek(|gpu| gpu.clone()) {
            Some(gpu) if gpu.health().is_ok() => return Ok(gpu),
            Some(failed) => failed.give_up(),
            None => {}
        }
        let gpu = (self.open)(&unfit)?;
        self.present.set(&gpu, gpu.clone());
        Ok(gpu)
    }

    /// Goes on to the next adapter. If there is none, the present device stays, since it may still do for drawing.
    pub fn pass_over(&self, gpu: &Gpu) -> Result<Gpu> {
        let mut unfit = self.unfit.lock();
        let with_this = [&unfit[..], &[(*gpu.info).clone()]].concat();
        let next = (self.open)(&with_this)?;
        *unfit = with_this;
        self.present.set(&next, next.clone());
        Ok(next)
    }

    pub fn is_open(&self) -> bool {
        check_not_forked().is_ok() && self.present.peek(|_| ()).is_some()
    }
}
