//! A window's surface and the device that draws on it.

use std::{sync::Arc, time::Duration};

use teralife_gpu::{
    AdapterError,
    device::{self, Gpu},
};
use wgpu::CurrentSurfaceTexture as Current;
use winit::window::Window;

use crate::Result;

pub struct Screen {
    pub gpu: Gpu,
    window: Arc<Window>,
    instance: wgpu::Instance,
    surface: Option<wgpu::Surface<'static>>,
    configuration: wgpu::SurfaceConfiguration,
    is_configured: bool,
    /// How long the driver took over the last present.
    pub present_time: Duration,
}

fn configuration_for(surface: &wgpu::Surface, adapter: &wgpu::Adapter) -> Option<wgpu::SurfaceConfiguration> {
    let capabilities = surface.get_capabilities(adapter);
    let mut configuration = surface.get_default_config(adapter, 1, 1)?;
    configuration.format = egui_wgpu::preferred_framebuffer_format(&capabilities.formats).ok()?;
    // A mailbox neither tears nor waits for the display.
    let has_mailbox = capabilities.present_modes.contains(&wgpu::PresentMode::Mailbox);
    configuration.present_mode = if has_mailbox { wgpu::PresentMode::Mailbox } else { wgpu::PresentMode::AutoVsync };
    Some(configuration)
}

impl Screen {
    /// Opens the best adapter that works, among the adapters that are `wanted` and whose titles contain `name`.
    pub fn open(window: &Arc<Window>, name: Option<&str>, wanted: impl Fn(&wgpu::AdapterInfo) -> bool) -> Result<Self> {
        device::wait_for_release();
        let instance =
            device::instance_from(wgpu::InstanceDescriptor::new_with_display_handle_from_env(Box::new(window.clone())));
        let mut adapters = device::candidates(device::adapters(&instance), name)?;
        adapters.retain(|adapter| wanted(&device::info_of(adapter)));
        let surface = instance.create_surface(window.clone()).ok();
        // An adapter is asked about the surface only in its turn: a driver that knows no such surface may crash.
        let (configuration, gpu) = device::first_working(adapters, |adapter| {
            let configuration = surface.as_ref().and_then(|surface| configuration_for(surface, adapter));
            Ok((
                configuration.ok_or(AdapterError::CannotPresent { adapter: adapter.get_info().name })?,
                Gpu::on(adapter)?,
            ))
        })?;
        let window = window.clone();
        Ok(Self { gpu, window, instance, surface, configuration, is_configured: false, present_time: Duration::ZERO })
    }

    pub fn format(&self) -> wgpu::TextureFormat {
        self.configuration.format
    }

    /// Lets go of the window, which can have only one surface at a time, and of the device, which has failed.
    pub fn give_up(self) {
        let gpu = self.gpu.clone();
        let _ = device::quietly(|| drop(self));
        gpu.give_up();
    }

    /// Shows what `paint` draws. Returns whether the frame has to be tried again.
    pub fn present(&mut self, paint: impl FnOnce(&wgpu::Texture)) -> bool {
        let size = self.window.inner_size();
        let gpu = self.gpu.clone();
        // A minimised window has no size, and is not drawn.
        if size.width == 0 || size.height == 0 {
            return false;
        }
        let most = gpu.device.limits().max_texture_dimension_2d;
        let width = size.width.min(most);
        let height = size.height.min(most);
        self.is_configured &= (width, height) == (self.configuration.width, self.configuration.height);
        self.configuration.width = width;
        self.configuration.height = height;
        gpu.shielded(|| self.try_present(paint)).unwrap_or(true)
    }

    fn try_present(&mut self, paint: impl FnOnce(&wgpu::Texture)) -> bool {
        self.surface = self.surface.take().or_else(|| self.instance.create_surface(self.window.clone()).ok());
        let Some(surface) = &self.surface else { return true };
        if !self.is_configured {
            // Configuring waits for the device to be idle, and fails if the window has changed size meanwhile.
            let scope = self.gpu.device.push_error_scope(wgpu::ErrorFilter::Validation);
            self.gpu.exclusively(|| surface.configure(&self.gpu.device, &self.configuration));
            self.is_configured = pollster::block_on(scope.pop()).is_none();
        }
        let current = if self.is_configured { surface.get_current_texture() } else { Current::Outdated };
        self.is_configured = matches!(current, Current::Success(_) | Current::Timeout | Current::Occluded);
        match current {
            Current::Success(texture) | Current::Suboptimal(texture) => {
                paint(&texture.texture);
                self.window.pre_present_notify();
                self.present_time = self.gpu.presenting(|| self.gpu.queue.present(texture));
                false
            }
            Current::Occluded => false,
            Current::Timeout | Current::Outdated | Current::Validation => true,
            Current::Lost => self.surface.take().is_some(),
        }
    }
}
