//! `teralife devices`.

use teralife_core::{
    Size,
    text::{bytes, fields},
};
use teralife_cpu::{Simd, memory::host_memory};
use teralife_gpu::device::{self, Gpu};

use super::{
    Outcome,
    output::{notice, print},
};

pub fn describe(info: &wgpu::AdapterInfo, limits: &wgpu::Limits, has_subgroups: bool) -> String {
    let kind = match info.device_type {
        wgpu::DeviceType::DiscreteGpu => "discrete GPU",
        wgpu::DeviceType::IntegratedGpu => "integrated GPU",
        wgpu::DeviceType::Cpu => "software",
        _ => "virtual or unknown",
    };
    let subgroups = format!("{} to {} lanes", info.subgroup_min_size, info.subgroup_max_size);
    fields([
        ("adapter", Some(device::title_of(info))),
        ("kind", Some(kind.into())),
        ("driver", Some(format!("{} {}", info.driver, info.driver_info))),
        ("binding limit", Some(bytes(limits.max_storage_buffer_binding_size))),
        ("subgroups", Some(if has_subgroups { subgroups } else { "none".into() })),
    ])
}

/// Describes the largest two-state board in `memory` bytes, at two bits a cell and a sixth more for halos and drawing.
fn largest_grid(memory: u64) -> String {
    let side = (memory.saturating_mul(24) / 7).min(Size::MAX_CELLS).isqrt() / 1024 * 1024;
    format!("{side}x{side} in {}", bytes(memory))
}

pub fn main() -> Outcome {
    let adapters = device::adapters(&device::instance());
    let in_main_memory = format!("{} of free memory", largest_grid(host_memory()));
    for adapter in &adapters {
        let info = device::info_of(adapter);
        // No graphics API that wgpu offers tells a card's memory.
        let on_card = || format!("by the card's memory: {}", [4, 8, 24].map(|gib| largest_grid(gib << 30)).join(", "));
        let largest =
            if info.device_type == wgpu::DeviceType::DiscreteGpu { on_card() } else { in_main_memory.clone() };
        print(describe(&info, &adapter.limits(), adapter.features().contains(wgpu::Features::SUBGROUP)))?;
        let fault = Gpu::on(adapter).err().map(|error| error.to_string());
        print(fields([("largest grid", fault.is_none().then_some(largest)), ("fault", fault)]) + "\n")?;
    }
    if let Err(error) = device::candidates(adapters, None) {
        notice(super::advice::with_advice(&error.into()));
    }
    let cores = super::system::cores();
    Ok(print(fields([
        ("cpu engine", Some(format!("{}, {cores} cores", Simd::best()))),
        ("largest grid", Some(in_main_memory)),
    ]))?)
}
