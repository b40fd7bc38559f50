//! Writes the named rules' circuits and all functions of three bits as Rust, so that they need no time to be found or
//! compiled when the program runs.

use std::{env, fs, path::Path};

use teralife_core::{
    Rule,
    rule::{
        named,
        table::circuit::{Circuit, Logic, Node, ThreeInputGate},
    },
};

/// The Rust expression for a node's value. `in_row` lists the wires that are computed once for each row and kept.
fn expression(node: Node, in_row: &[usize]) -> String {
    match node {
        Node::Zero => "any.splat(0)".into(),
        Node::Input { plane, line } => format!("cells[{plane}][{line}]"),
        Node::Beside { wire, place } => {
            format!("rows[{place}][{}]", in_row.iter().position(|&known| known == wire).expect("it is in a row"))
        }
        Node::Not(a) => format!("w{a}.xor(w{a}.splat(!0))"),
        Node::Gate(op, a, b) => format!("w{a}.gate(Op::{op:?}, w{b})"),
    }
}

/// The match arm of `jump`, in `src/kernels/counting.rs`, that computes the three-bit function with this truth `table`.
fn function(table: u8) -> String {
    let Circuit { nodes, outputs } = Circuit::of_three(table);
    let wires = nodes.iter().enumerate().map(|(wire, &node)| format!("let w{wire} = {};", expression(node, &[])));
    format!(
        "{table} => each_row!({table}, cells => {{ let any = cells[0][0]; {} w{} }}),\n",
        wires.collect::<String>(),
        outputs[0]
    )
}

/// A struct `name` that implements `Gates`, of `src/kernels/named.rs`, with the gates of `circuit`.
fn gates(name: &str, circuit: &Circuit) -> String {
    let planes = circuit.outputs.len();
    let fused = circuit.fused();
    let mut in_row = Vec::new();
    let mut row = String::new();
    let mut next = String::new();
    for (wire, &node) in circuit.nodes.iter().enumerate() {
        let mut value = expression(node, &in_row);
        if let Some(ThreeInputGate { inputs: [a, b, c], table }) = fused.0[wire] {
            value += &format!(".or_fused::<{table}>(w{a}, w{b}, w{c})");
        }
        if !matches!(node, Node::Beside { .. }) && node.operands().all(|operand| in_row.contains(&operand)) {
            row += &format!("let w{wire} = {value};\n");
            value = format!("rows[1][{}]", in_row.len());
            in_row.push(wire);
        }
        next += &format!("let w{wire} = {value};\n");
    }
    let list = |wires: &[usize]| wires.iter().map(|wire| format!("w{wire}")).collect::<Vec<_>>().join(", ");
    let wires = in_row.len();
    let kept = list(&in_row);
    let outputs = list(&circuit.outputs);
    format!(
        "struct {name};
        #[allow(unused_variables, reason = \"only some wires are read from other rows\")]
        impl Gates<{wires}, {planes}> for {name} {{
            #[inline(always)]
            fn row<V: Lanes>(cells: [[V; 3]; {planes}]) -> [V; {wires}] {{ let any = cells[0][0]; {row} [{kept}] }}
            #[inline(always)]
            fn next<V: Lanes>(rows: [&[V; {wires}]; 3]) -> [V; {planes}] {{ let any = rows[0][0]; {next} [{outputs}] }}
        }}\n"
    )
}

fn main() {
    let mut code = String::new();
    let mut arms = String::new();
    let mut circuits = String::new();
    for (index, named) in named::RULES.iter().enumerate() {
        let rule: Rule = named.notation.parse().expect("named rules parse");
        // The CPU walks down columns, so a circuit's lines are columns, and `Node::Beside` means above or below. A
        // circuit of hundreds of gates is left out, as it is not worth the time that it takes to compile.
        let Some(circuit) = rule.circuit(Logic::FewestTwoInput, true).filter(|circuit| circuit.gates() < 200) else {
            continue;
        };
        code += &gates(&format!("Rule{index}"), &circuit);
        arms += &format!("{:?} => simd.compile(Built(Rule{index})),\n", named.notation);
        circuits += &format!("{:?} => (&{:?}, &{:?}),\n", named.notation, circuit.nodes, circuit.outputs);
    }
    code += &format!(
        "/// The kernel of a named rule, by its canonical text.
        pub fn kernel(simd: Simd, rule: &str) -> Option<Compiled> {{ Some(match rule {{ {arms} _ => return None }}) }}
        /// The circuit of a named rule, whose lines are columns.
        #[cfg(target_arch = \"x86_64\")]
        pub fn circuit(rule: &str) -> Option<teralife_core::rule::table::circuit::Circuit> {{
            use teralife_core::rule::table::circuit::{{Circuit, Node::{{self, *}}, Op::*}};
            let (nodes, outputs): (&[Node], &[usize]) = match rule {{ {circuits} _ => return None }};
            Some(Circuit {{ nodes: nodes.to_vec(), outputs: outputs.to_vec() }})
        }}"
    );
    let tables: String = (0..=255).map(function).collect();
    let folder = env::var_os("OUT_DIR").expect("cargo sets it");
    fs::write(Path::new(&folder).join("named.rs"), code).expect("OUT_DIR is writable");
    fs::write(Path::new(&folder).join("tables.rs"), format!("match table {{ {tables} }}"))
        .expect("OUT_DIR is writable");
    println!("cargo::rerun-if-changed=build.rs");
}
