use naga::{back, valid};

use super::{Shape, Tool, uniforms, wgsl};
use crate::{
    grid::{Edges, Size},
    rule::circuit::Circuit,
};

/// Checks that a shader is valid and that it translates for DirectX and Metal.
fn translates(wgsl: &str) {
    let module = naga::front::wgsl::parse_str(wgsl).unwrap_or_else(|error| panic!("{}", error.emit_to_string(wgsl)));
    let info = valid::Validator::new(valid::ValidationFlags::all(), valid::Capabilities::all())
        .subgroup_stages(valid::ShaderStages::all())
        .subgroup_operations(valid::SubgroupOperationSet::all())
        .validate(&module)
        .unwrap_or_else(|error| panic!("{}", error.emit_to_string(wgsl)));
    let hlsl = back::hlsl::Options { shader_model: back::hlsl::ShaderModel::V6_0, ..Default::default() };
    let reflection =
        back::hlsl::Writer::new(&mut String::new(), &hlsl, &Default::default()).write(&module, &info, None);
    assert!(reflection.unwrap().entry_point_names.iter().all(Result::is_ok));
    let msl = back::msl::Options { lang_version: (2, 3), ..Default::default() };
    let (_, reflection) = back::msl::write_string(&module, &info, &msl, &Default::default()).unwrap();
    assert!(reflection.entry_point_names.iter().all(Result::is_ok));
}

#[test]
fn every_shader_translates_to_hlsl_and_msl() {
    for shape in Shape::ALL {
        for rule in ["Life", "Star Wars", "tlife"] {
            let circuit = Circuit::new(&rule.parse().unwrap());
            translates(&wgsl::specialised(shape, &circuit, Edges::Dead));
            translates(&wgsl::general(shape, circuit.outputs.len() as u32));
        }
        Tool::ALL.iter().for_each(|tool| translates(&tool.wgsl(shape.halo)));
    }
}

#[test]
fn rust_and_wgsl_lay_their_structs_out_alike() {
    let general = wgsl::general(Shape::HARDWARE, 1);
    for (wgsl, name, offsets) in [
        (&general, "Band", uniforms::Band::OFFSETS),
        (&general, "Pass", uniforms::Pass::OFFSETS),
        (&general, "Rule", uniforms::Law::OFFSETS),
        (&Tool::Soup.wgsl(1), "Args", uniforms::SoupArgs::OFFSETS),
        (&Tool::Write.wgsl(1), "Args", uniforms::WriteArgs::OFFSETS),
        (&Tool::Copy.wgsl(1), "Args", uniforms::CopyArgs::OFFSETS),
        (&Tool::Shade.wgsl(1), "Args", uniforms::ShadeArgs::OFFSETS),
        (&Tool::Census.wgsl(1), "Tally", uniforms::Tally::OFFSETS),
    ] {
        let module = naga::front::wgsl::parse_str(wgsl).unwrap();
        let (_, found) = module.types.iter().find(|(_, known)| known.name.as_deref() == Some(name)).unwrap();
        let naga::TypeInner::Struct { members, .. } = &found.inner else { panic!("{name} is no struct") };
        let in_wgsl: Vec<_> =
            members.iter().map(|field| (field.name.as_deref().unwrap(), field.offset as usize)).collect();
        assert_eq!(in_wgsl, offsets, "{name}");
    }
}

#[test]
fn updates_per_iteration_add_up_to_the_board_over_all_turns_of_all_invocations() {
    let (shape, size) = (Shape::HARDWARE, "65536".parse::<Size>().unwrap());
    let wgsl = wgsl::specialised(shape, &Circuit::new(&Default::default()), Edges::Dead);
    let (rows_a_turn, generations) = (wgsl.matches("take_row(offset); }").count(), wgsl.matches("= fall(g,").count());
    let tile_rows = shape.tile_rows(size) as usize;
    let invocations = (65536usize.div_ceil(128 - 8 * shape.halo as usize) + 2) * (65536 / tile_rows);
    let turns = (tile_rows + 2 * generations).div_ceil(rows_a_turn);
    let kept = shape.updates_per_iteration(size) * (invocations * turns) as f64;
    assert!((kept / (size.cells() as f64 * generations as f64) - 1.0).abs() < 1e-9);
}
