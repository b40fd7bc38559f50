//! Puts the files of `shaders/` together into whole shaders.

use super::Shape;
use crate::{
    gpu::COMMON_WGSL,
    grid::Edges,
    rule::circuit::{Circuit, Node, Op},
};

macro_rules! shaders {
    ($($name:literal),+) => { concat!($("\n", include_str!(concat!("../../../shaders/", $name, ".wgsl"))),+) };
}

/// The kernels that do not step, and so depend on nothing but the layout.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Tool {
    Soup,
    Write,
    Copy,
    Read,
    Census,
    Shade,
    Scatter,
    Seams,
    Ends,
}

impl Tool {
    pub const ALL: [Self; 9] = [
        Self::Soup,
        Self::Write,
        Self::Copy,
        Self::Read,
        Self::Census,
        Self::Shade,
        Self::Scatter,
        Self::Seams,
        Self::Ends,
    ];

    pub fn wgsl(self, halo: u32) -> String {
        layout(halo)
            + match self {
                Self::Soup => shaders!("cells/job", "cells/put", "cells/soup"),
                Self::Write => shaders!("cells/job", "cells/put", "cells/write"),
                Self::Copy => shaders!("cells/job", "cells/put", "cells/copy"),
                Self::Read => shaders!("cells/job", "cells/read"),
                Self::Census => shaders!("cells/job", "cells/census"),
                Self::Shade => shaders!("cells/job", "cells/shade"),
                Self::Scatter => shaders!("cells/scatter"),
                Self::Seams => shaders!("step/seams"),
                Self::Ends => shaders!("step/ends"),
            }
    }
}

fn layout(halo: u32) -> String {
    format!("const HALO = {halo}u;\n\n{COMMON_WGSL}{}", shaders!("layout"))
}

/// The step kernel for one rule.
pub fn specialised(shape: Shape, circuit: &Circuit, edges: Edges) -> String {
    step(shape, circuit.outputs.len() as u32, edges == Edges::Dead, &rule_function(circuit))
}

/// The step kernel that takes any rule of `planes` planes as data.
pub fn general(shape: Shape, planes: u32) -> String {
    step(shape.single(), planes, true, shaders!("step/counting", "step/general"))
}

fn step(shape: Shape, planes: u32, masked: bool, rule: &str) -> String {
    let constants = [("GENERATIONS", shape.generations), ("UNROLL", shape.unroll), ("PLANES", planes)];
    let declared: String = constants.iter().map(|(name, value)| format!("const {name} = {value}u;\n")).collect();
    let halo = if shape.subgroups { shaders!("step/subgroup") } else { shaders!("step/portable") };
    let body = [shaders!("step/step", "step/quiet"), halo, rule].concat();
    let body: String =
        body.lines().map(|line| unrolled(line, &constants).unwrap_or_else(|| format!("{line}\n"))).collect();
    format!("{declared}const MASKED = {masked};\n{}{body}", layout(shape.halo))
}

/// `for (var i = 0u; i < COUNT; i++) { body } // unrolled`, written out. Drivers cannot be relied on to
/// do it, and an array that is indexed in a loop leaves the registers.
fn unrolled(line: &str, constants: &[(&str, u32)]) -> Option<String> {
    let (indent, rest) = line.strip_suffix(" // unrolled")?.split_once("for (var ")?;
    let (index, _) = rest.split_once(' ')?;
    let (head, body) = rest.split_once(") { ")?;
    let &(_, count) = constants.iter().find(|(name, _)| head.contains(name))?;
    Some((0..count).map(|value| format!("{indent}{{ const {index} = {value}u; {body}\n")).collect())
}

fn rule_function(circuit: &Circuit) -> String {
    let expression = |node| match node {
        Node::Zero => "Group()".into(),
        Node::Input { plane, line } => format!("{}[{plane}]", ["up", "own", "down"][line]),
        Node::Beside { wire, place } => format!("{}(w{wire})", if place == 0 { "west" } else { "east" }),
        Node::Not(a) => format!("~w{a}"),
        Node::Gate(Op::And, a, b) => format!("w{a} & w{b}"),
        Node::Gate(Op::Or, a, b) => format!("w{a} | w{b}"),
        Node::Gate(Op::Xor, a, b) => format!("w{a} ^ w{b}"),
        Node::Gate(Op::AndNot, a, b) => format!("w{a} & ~w{b}"),
    };
    let lines: String = circuit
        .nodes
        .iter()
        .enumerate()
        .map(|(wire, &node)| format!("    let w{wire} = {};\n", expression(node)))
        .collect();
    let outputs = circuit.outputs.iter().map(|wire| format!("w{wire}")).collect::<Vec<_>>().join(", ");
    let (gates, functions) = (circuit.gates(), circuit.fused().functions());
    format!(
        "\n// The rule's circuit: {gates} gates, or {functions} functions of three inputs.\n\
         fn rule(up: Row, own: Row, down: Row) -> Row {{\n{lines}    return Row({outputs});\n}}\n"
    )
}
