//! Checks on shaders that need no device.

use naga::{back, valid};

/// Checks that a shader is valid and that it translates for DirectX and Metal.
pub fn translates(wgsl: &str) {
    let module = naga::front::wgsl::parse_str(wgsl).unwrap_or_else(|error| panic!("{}", error.emit_to_string(wgsl)));
    let info = valid::Validator::new(valid::ValidationFlags::all(), valid::Capabilities::all())
        .subgroup_stages(valid::ShaderStages::all())
        .subgroup_operations(valid::SubgroupOperationSet::all())
        .validate(&module)
        .unwrap_or_else(|error| panic!("{}", error.emit_to_string(wgsl)));
    for entry in &module.entry_points {
        let entry = Some((entry.stage, entry.name.as_str()));
        let (module, info) =
            back::pipeline_constants::process_overrides(&module, &info, entry, &Default::default()).unwrap();
        let hlsl = back::hlsl::Options { shader_model: back::hlsl::ShaderModel::V6_0, ..Default::default() };
        let reflection =
            back::hlsl::Writer::new(&mut String::new(), &hlsl, &Default::default()).write(&module, &info, None);
        assert!(reflection.unwrap().entry_point_names.iter().all(Result::is_ok));
        let msl = back::msl::Options { lang_version: (2, 3), ..Default::default() };
        let (_, reflection) = back::msl::write_string(&module, &info, &msl, &Default::default()).unwrap();
        assert!(reflection.entry_point_names.iter().all(Result::is_ok));
    }
}

/// The names and offsets of a struct's members.
pub fn offsets<'a>(module: &'a naga::Module, name: &str) -> Vec<(&'a str, usize)> {
    let (_, found) = module.types.iter().find(|(_, known)| known.name.as_deref() == Some(name)).unwrap();
    let naga::TypeInner::Struct { members, .. } = &found.inner else { panic!("{name} is no struct") };
    members.iter().map(|member| (member.name.as_deref().unwrap(), member.offset as usize)).collect()
}
