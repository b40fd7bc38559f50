//! A window's surface and the device that draws on it.

use std::sync::Arc;

use wgpu::CurrentSurfaceTexture as Current;
use winit::window::Window;

use crate::{
    error::{Error, Result},
    gpu::{self, Gpu},
};

pub struct Screen {
    pub gpu: Gpu,
    window: Arc<Window>,
    instance: wgpu::Instance,
    surface: Option<wgpu::Surface<'static>>,
    configuration: wgpu::SurfaceConfiguration,
    is_configured: bool,
}

impl Screen {
    pub fn open(window: &Arc<Window>, adapter_name: Option<&str>) -> Result<Self> {
        let instance =
            gpu::instance_from(wgpu::InstanceDescriptor::new_with_display_handle_from_env(Box::new(window.clone())));
        let (mut adapters, surface) = (gpu::adapters(&instance), instance.create_surface(window.clone()));
        // Those that cannot draw here go last, so that they are only ever named in an error.
        adapters.sort_by_key(|adapter| !surface.as_ref().is_ok_and(|surface| adapter.is_surface_supported(surface)));
        let adapter = gpu::choose(adapters, adapter_name)?;
        let unfit = || {
            Error::Adapter(format!("{} cannot draw in this window; see `teralife devices`", adapter.get_info().name))
        };
        let surface = surface.map_err(|_| unfit())?;
        let mut configuration = surface.get_default_config(&adapter, 1, 1).ok_or_else(unfit)?;
        configuration.format = egui_wgpu::preferred_framebuffer_format(&surface.get_capabilities(&adapter).formats)
            .map_err(|_| unfit())?;
        configuration.present_mode = wgpu::PresentMode::AutoVsync;
        let (gpu, window) = (Gpu::on(&adapter)?, window.clone());
        Ok(Self { gpu, window, instance, surface: Some(surface), configuration, is_configured: false })
    }

    pub fn format(&self) -> wgpu::TextureFormat {
        self.configuration.format
    }

    /// Lets go of the window, which can have only one surface at a time.
    pub fn close(&mut self) {
        let surface = self.surface.take();
        crate::gpu::quietly(|| drop(surface)).ok();
    }

    /// Shows what `paint` draws. Returns whether the frame has to be tried again.
    pub fn present(&mut self, paint: impl FnOnce(&wgpu::Texture)) -> bool {
        let (size, gpu) = (self.window.inner_size(), self.gpu.clone());
        // Minimised.
        if size.width == 0 || size.height == 0 {
            return false;
        }
        let most = gpu.device.limits().max_texture_dimension_2d;
        let (width, height) = (size.width.min(most), size.height.min(most));
        self.is_configured &= (width, height) == (self.configuration.width, self.configuration.height);
        (self.configuration.width, self.configuration.height) = (width, height);
        gpu.shielded(|| self.try_present(paint)).unwrap_or(true)
    }

    fn try_present(&mut self, paint: impl FnOnce(&wgpu::Texture)) -> bool {
        self.surface = self.surface.take().or_else(|| self.instance.create_surface(self.window.clone()).ok());
        let Some(surface) = &self.surface else { return true };
        if !self.is_configured {
            // It fails, harmlessly, if another thread submits meanwhile.
            let scope = self.gpu.device.push_error_scope(wgpu::ErrorFilter::Validation);
            surface.configure(&self.gpu.device, &self.configuration);
            self.is_configured = pollster::block_on(scope.pop()).is_none();
        }
        let current = if self.is_configured { surface.get_current_texture() } else { Current::Outdated };
        self.is_configured = matches!(current, Current::Success(_) | Current::Timeout | Current::Occluded);
        match current {
            Current::Success(texture) | Current::Suboptimal(texture) => {
                paint(&texture.texture);
                self.window.pre_present_notify();
                self.gpu.queue.present(texture);
                false
            }
            Current::Occluded => false,
            Current::Timeout | Current::Outdated | Current::Validation => true,
            Current::Lost => self.surface.take().is_some(),
        }
    }
}
