use super::{Shape, Tool, uniforms, wgsl};
use crate::{
    gpu::testing::{self, translates},
    grid::{Edges, Size},
    rule::circuit::Circuit,
};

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
        assert_eq!(testing::offsets(&module, name), offsets, "{name}");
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
