//! Finds adapters and picks one.

use std::sync::{LazyLock, OnceLock};

use crate::AdapterError;

/// The id of the process that has loaded the drivers.
static LOADED_BY: OnceLock<u32> = OnceLock::new();

/// Who made an adapter, which decides the kernel that suits it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Maker {
    Nvidia,
    Amd,
    Apple,
    Intel,
    /// Any other maker, and any card without subgroups.
    Other,
}

impl Maker {
    pub fn of(info: &wgpu::AdapterInfo) -> Self {
        // Metal gives no PCI vendor, but its adapters' names start with the maker's name.
        let name = info.name.to_lowercase();
        let makers = [
            (0x10de, "nvidia", Self::Nvidia),
            (0x1002, "amd", Self::Amd),
            (0x106b, "apple", Self::Apple),
            (0x8086, "intel", Self::Intel),
        ];
        let found = makers.into_iter().find(|&(vendor, word, _)| info.vendor == vendor || name.starts_with(word));
        found.map_or(Self::Other, |(.., maker)| maker)
    }
}

/// An instance with the backends that `WGPU_BACKEND` names, or else Vulkan, Metal and DirectX 12.
pub fn instance() -> wgpu::Instance {
    instance_from(wgpu::InstanceDescriptor::new_without_display_handle_from_env())
}

pub fn instance_from(descriptor: wgpu::InstanceDescriptor) -> wgpu::Instance {
    LOADED_BY.get_or_init(std::process::id);
    wgpu::Instance::new(for_work(descriptor))
}

/// Refuses a process that was forked after the drivers were loaded. It lacks their threads, and would hang or crash in them.
pub fn check_not_forked() -> Result<(), AdapterError> {
    if LOADED_BY.get().is_some_and(|&process| process != std::process::id()) {
        Err(AdapterError::Forked)
    } else {
        Ok(())
    }
}

/// Sets backends and flags, but no memory threshold: one would refuse staging buffers too, which loses the device.
pub(super) fn for_work(mut descriptor: wgpu::InstanceDescriptor) -> wgpu::InstanceDescriptor {
    descriptor.backends = wgpu::Backends::from_env().unwrap_or(wgpu::Backends::PRIMARY);
    // This validation would add a dispatch before each indirect one, whose sizes are within the limits anyway.
    descriptor.flags.remove(wgpu::InstanceFlags::VALIDATION_INDIRECT_CALL);
    descriptor
}

/// An adapter's description. In a debug build, `TERALIFE_AS_CARD` can make the adapter pass for a card.
pub fn info_of(adapter: &wgpu::Adapter) -> wgpu::AdapterInfo {
    let mut info = adapter.get_info();
    if super::fault::is_cued_adapter("TERALIFE_AS_CARD", &title_of(&info)) {
        info.device_type = wgpu::DeviceType::IntegratedGpu;
    }
    info
}

/// An adapter's name and backend, such as `Apple M2 (metal)`. One card can be an adapter of several backends.
pub fn title_of(info: &wgpu::AdapterInfo) -> String {
    format!("{} ({})", info.name, info.backend)
}

/// Every adapter, the likely fastest first.
pub fn adapters(instance: &wgpu::Instance) -> Vec<wgpu::Adapter> {
    let mut adapters = pollster::block_on(instance.enumerate_adapters(wgpu::Backends::all()));
    adapters.sort_by_key(|adapter| match info_of(adapter).device_type {
        wgpu::DeviceType::DiscreteGpu => 0,
        wgpu::DeviceType::IntegratedGpu => 1,
        wgpu::DeviceType::VirtualGpu | wgpu::DeviceType::Other => 2,
        wgpu::DeviceType::Cpu => 3,
    });
    adapters
}

/// Whether any adapter that can run the kernels is hardware.
pub fn has_card() -> bool {
    static HAS_CARD: LazyLock<bool> = LazyLock::new(|| {
        let is_card = |adapter: &wgpu::Adapter| info_of(adapter).device_type != wgpu::DeviceType::Cpu;
        candidates(adapters(&instance()), None).is_ok_and(|adapters| adapters.iter().any(is_card))
    });
    check_not_forked().is_ok() && *HAS_CARD
}

/// The adapters that can run the kernels and whose titles contain `name`, in any case. Finding none is an error.
pub fn candidates(mut adapters: Vec<wgpu::Adapter>, name: Option<&str>) -> Result<Vec<wgpu::Adapter>, AdapterError> {
    let title = |adapter: &wgpu::Adapter| title_of(&adapter.get_info());
    let titles = adapters.iter().map(title).collect::<Vec<_>>().join(", ");
    if adapters.is_empty() {
        return Err(AdapterError::NoAdapter);
    }
    let wanted = name.unwrap_or_default();
    adapters.retain(|adapter| title(adapter).to_lowercase().contains(&wanted.to_lowercase()));
    if adapters.is_empty() {
        return Err(AdapterError::UnknownAdapter { wanted: wanted.into(), known: titles });
    }
    adapters.retain(|adapter| {
        adapter.get_downlevel_capabilities().flags.contains(wgpu::DownlevelFlags::COMPUTE_SHADERS)
            && adapter.limits().max_storage_buffers_per_shader_stage >= 4
    });
    if adapters.is_empty() { Err(AdapterError::NoComputeShaders { adapters: titles }) } else { Ok(adapters) }
}

/// The result of `open` for the first adapter on which it succeeds. If every adapter fails, the error comes from the
/// first adapter that can draw in the window, or else from the first of all.
pub fn first_working<T>(
    adapters: impl IntoIterator<Item = wgpu::Adapter>,
    mut open: impl FnMut(&wgpu::Adapter) -> Result<T, AdapterError>,
) -> Result<T, AdapterError> {
    let mut errors = Vec::new();
    for adapter in adapters {
        match open(&adapter) {
            Ok(opened) => return Ok(opened),
            Err(error) => {
                tracing::warn!(%error, "an adapter is passed over");
                errors.push(error);
            }
        }
    }
    let error = errors.into_iter().min_by_key(|error| matches!(error, AdapterError::CannotPresent { .. }));
    Err(error.unwrap_or(AdapterError::NoAdapter))
}
