//! Compiles step kernels: the general one at once, and the rule's own on another thread.

use std::{
    cell::OnceCell,
    sync::mpsc::{self, Receiver, Sender},
    thread::JoinHandle,
};

use super::{Shape, Tool, uniforms, wgsl};
use crate::{engine::Spec, gpu::Gpu, rule::circuit::Circuit};

#[derive(Clone)]
pub struct Kernel {
    pub pipeline: wgpu::ComputePipeline,
    pub shape: Shape,
    /// The rule, for a kernel that takes it as data.
    pub law: Option<wgpu::Buffer>,
}

impl Kernel {
    /// Compiles it and runs it on nothing, since some drivers put off the real work until then.
    fn new(gpu: &Gpu, wgsl: &str, shape: Shape, law: Option<wgpu::Buffer>) -> Self {
        let pipeline = gpu.pipeline(wgsl);
        let band = uniforms::Band { pitch: 3, ..bytemuck::Zeroable::zeroed() };
        let pass = gpu.uniform(&[uniforms::Pass { band, ..bytemuck::Zeroable::zeroed() }]);
        let scratch = [(); 4].map(|()| gpu.storage(64));
        let buffers: Vec<_> = [&pass].into_iter().chain(&scratch).chain(&law).collect();
        gpu.run([&gpu.dispatch(&pipeline, &buffers, 1)]);
        Self { pipeline, shape, law }
    }
}

/// The kernels for a whole pass and for a single generation.
type Pair = [Kernel; 2];

struct Request {
    spec: Spec,
    reply: Sender<Pair>,
}

pub struct Kernels {
    gpu: Gpu,
    shape: Shape,
    spec: Spec,
    tools: [OnceCell<wgpu::ComputePipeline>; Tool::ALL.len()],
    general: OnceCell<Kernel>,
    specialised: Option<Pair>,
    /// Before the compiler, so that dropping it tells that to end.
    requests: Sender<Request>,
    _compiler: Joined,
    pending: Option<Receiver<Pair>>,
}

/// A thread that is waited for. One that is still in the driver when the process ends can crash it.
struct Joined(Option<JoinHandle<()>>);

impl Drop for Joined {
    fn drop(&mut self) {
        let _ = self.0.take().map(JoinHandle::join);
    }
}

impl Kernels {
    pub fn new(gpu: &Gpu, shape: Shape, spec: Spec) -> Self {
        let (requests, inbox) = mpsc::channel::<Request>();
        let device = gpu.clone();
        // If no thread can be had, requests go unanswered and the general kernel keeps serving.
        let compiler = std::thread::Builder::new().name("compiler".into()).spawn(move || {
            while let Ok(oldest) = inbox.recv() {
                let Request { spec, reply } = inbox.try_iter().last().unwrap_or(oldest);
                let _ = device.shielded(|| reply.send(specialise(&device, shape, &spec)).is_ok());
            }
        });
        let ((tools, general), _compiler) = (Default::default(), Joined(compiler.ok()));
        Self { gpu: gpu.clone(), shape, spec, tools, general, specialised: None, requests, _compiler, pending: None }
    }

    pub fn tool(&self, tool: Tool) -> &wgpu::ComputePipeline {
        self.tools[tool as usize].get_or_init(|| self.gpu.pipeline(&tool.wgsl(self.shape.halo)))
    }

    pub fn set_law(&mut self, spec: Spec) {
        (self.spec, self.specialised, self.pending) = (spec, None, None);
        if let Some(Kernel { law: Some(law), .. }) = self.general.get() {
            self.gpu.write(law, 0, &[uniforms::Law::new(&spec.rule)]);
        }
    }

    /// Asks for the rule's own kernels if that has not been done, and takes them up if they are ready.
    pub fn specialise(&mut self, wait: bool) {
        if self.specialised.is_none() {
            let pending = self.pending.get_or_insert_with(|| {
                let (reply, pending) = mpsc::channel();
                let _ = self.requests.send(Request { spec: self.spec, reply });
                pending
            });
            self.specialised = if wait { pending.recv().ok() } else { pending.try_recv().ok() };
        }
    }

    /// The shape of the longest pass that can be run now.
    pub fn longest(&self) -> Shape {
        self.specialised.as_ref().map_or(self.shape.single(), |[whole, _]| whole.shape)
    }

    pub fn of_length(&self, generations: u32) -> &Kernel {
        match &self.specialised {
            Some(pair) => &pair[usize::from(generations == 1)],
            None => self.general.get_or_init(|| {
                let law = self.gpu.uniform(&[uniforms::Law::new(&self.spec.rule)]);
                Kernel::new(
                    &self.gpu,
                    &wgsl::general(self.shape, self.spec.rule.planes()),
                    self.shape.single(),
                    Some(law),
                )
            }),
        }
    }
}

fn specialise(gpu: &Gpu, shape: Shape, spec: &Spec) -> Pair {
    let circuit = Circuit::new(&spec.rule);
    let shape = shape.fitted(spec.rule.planes(), circuit.gates());
    [shape, shape.single()].map(|shape| Kernel::new(gpu, &wgsl::specialised(shape, &circuit, spec.edges), shape, None))
}
