//! Makes whole shaders from the parts in `teralife-shaders`, a kernel's constants and its rule's circuit.

use teralife_core::{
    Result, Spec,
    rule::{
        table::circuit::{Circuit, Logic, Node, Op},
        tree::Lookup,
    },
};
use teralife_shaders as shaders;

use super::{KernelConfig, config::Sides, range_circuit::RangeCircuit, unroll::unroll};

/// The helper kernels, whose code depends only on the layout of cells and not on the rule.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Utility {
    Soup,
    Write,
    Copy,
    Read,
    Stats,
    Shade,
    Scatter,
    Seams,
    Joins,
    Gutters,
    List,
    RangeStrips,
    RangeUnpack,
    RangeFinish,
}

impl Utility {
    pub const ALL: [Self; 14] = [
        Self::Soup,
        Self::Write,
        Self::Copy,
        Self::Read,
        Self::Stats,
        Self::Shade,
        Self::Scatter,
        Self::Seams,
        Self::Joins,
        Self::Gutters,
        Self::List,
        Self::RangeStrips,
        Self::RangeUnpack,
        Self::RangeFinish,
    ];

    pub fn wgsl(self, halo: u32) -> String {
        layout(halo)
            + match self {
                Self::Soup => shaders::SOUP,
                Self::Write => shaders::WRITE,
                Self::Copy => shaders::COPY,
                Self::Read => shaders::READ,
                Self::Stats => shaders::STATS,
                Self::Shade => shaders::SHADE,
                Self::Scatter => shaders::SCATTER,
                Self::Seams => shaders::SEAMS,
                Self::Joins => shaders::JOINS,
                Self::Gutters => shaders::GUTTERS,
                Self::List => shaders::LIST,
                Self::RangeStrips => shaders::RANGE_STRIPS,
                Self::RangeUnpack => shaders::RANGE_UNPACK,
                Self::RangeFinish => shaders::RANGE_FINISH,
            }
    }
}

/// The shader files of a step kernel. The whole kernel is its constants, the layout, these files and a `rule` function.
fn step_files(sides: Sides) -> &'static str {
    match sides {
        Sides::Shuffled => shaders::STEP_SHUFFLED,
        Sides::Loaded => shaders::STEP_LOADED,
        Sides::Resident => shaders::STEP_RESIDENT,
    }
}

/// A hash of the step kernels' source, by which the saved results of checks on other versions can be told apart.
pub fn fingerprint() -> u64 {
    let sources = [Sides::Shuffled, Sides::Loaded, Sides::Resident].map(step_files).concat();
    xxhash_rust::xxh3::xxh3_64([&layout(0), &sources, shaders::GENERAL_RULE].concat().as_bytes())
}

fn layout(halo: u32) -> String {
    format!("const HALO = {halo}u;\n{}", shaders::LAYOUT)
}

pub(crate) fn constants(counts: &[(&str, u32)]) -> String {
    counts.iter().map(|(name, value)| format!("const {name} = {value}u;\n")).collect()
}

/// The source of a range rule's counting kernel: constants, the layout, `RANGE_COUNT` and the `generated` functions.
pub fn range_counter(counts: &[(&str, u32)], generated: &str) -> Result<String> {
    Ok(constants(counts) + &layout(0) + &unroll(&[shaders::RANGE_COUNT, generated].concat(), counts)?)
}

/// All that a step kernel's code depends on, but for its rule's circuit.
#[derive(Clone, Copy)]
pub struct KernelSpec {
    pub config: KernelConfig,
    pub spec: Spec,
    /// Whether the kernel updates the flags by which quiet tiles are skipped.
    pub notes_changes: bool,
    /// Whether the kernel can be told to step fewer generations than `config.generations`.
    pub is_partial: bool,
}

impl KernelSpec {
    fn has_dead_side(self) -> bool {
        !self.spec.topology.joins_sides() || !self.spec.topology.joins_top_and_bottom()
    }

    /// The one word of a group that the rule's own kernel masks, if the kernel keeps dead sides dead by multiplying, as
    /// `shaders/step/dead_sides.wgsl` explains. Only NVIDIA's cards multiply as fast as they mask, and with more than
    /// one plane they have no registers to spare for the factors.
    pub fn edge_word(self) -> Option<u32> {
        let suits_card = self.config.sides == Sides::Shuffled && self.config.logic == Logic::ThreeInput;
        let suits_rule = self.spec.rule.planes() == 1 && !self.spec.rule.births_from_nothing();
        (suits_card && suits_rule && self.has_dead_side()).then(|| self.spec.size().width() % 4)
    }

    /// The source of a kernel with one rule's circuit written into it.
    pub fn specialised(self, circuit: &Circuit) -> Result<String> {
        self.wgsl(self.has_dead_side(), self.edge_word(), &rule_function("rule", circuit), &[])
    }

    /// The source of a kernel that looks cells up in a rule table, which it is given as data.
    pub fn looking_up(self, lookup: &Lookup) -> Result<String> {
        let cells = |&(across, down): &(i64, i64)| {
            let row = ["up", "own", "down"][(down + 1) as usize];
            [format!("west_of({row})"), row.into(), format!("east_of({row})")][(across + 1) as usize].clone()
        };
        let asked = lookup.places().iter().map(cells).collect::<Vec<_>>().join(", ");
        let asked =
            format!("\nfn asked(up: Row, own: Row, down: Row) -> array<Row, PLACES> {{ return array({asked}); }}\n");
        let (search, mut counts) = match lookup {
            Lookup::Tree(tree) => (shaders::TREE_SEARCH, vec![("ROOT", tree.root)]),
            Lookup::Masks(masks) => (
                shaders::MASK_SEARCH,
                vec![("MASK_BLOCKS", masks.blocks() as u32), ("MASK_STATES", masks.states.into())],
            ),
        };
        counts.push(("PLACES", lookup.places().len() as u32));
        self.wgsl(self.has_dead_side(), self.edge_word(), &(asked + shaders::LOOKUP_RULE + search), &counts)
    }

    /// The source of a kernel that takes as data any edges and any 512-entry rule with this spec's number of planes.
    pub fn general(self) -> Result<String> {
        self.wgsl(true, None, shaders::GENERAL_RULE, &[])
    }

    /// The source of a range rule's own kernel.
    pub fn counting(self, circuit: &RangeCircuit) -> Result<String> {
        let counts = [("REACH", circuit.reach), ("COUNT_BITS", circuit.count_bits), ("ZERO_COUNT", circuit.zero)];
        self.assembled(&counts, &[], &[shaders::STEP_RANGE, &circuit.wgsl].concat())
    }

    fn wgsl(
        self,
        is_masked: bool,
        edge_word: Option<u32>,
        rule: &str,
        rules_counts: &[(&'static str, u32)],
    ) -> Result<String> {
        let Self { config, spec, .. } = self;
        let mut counts = rules_counts.to_vec();
        if config.sides == Sides::Resident {
            counts.extend([("GROUPS", config.groups(spec.size())), ("ROWS", KernelConfig::resident_rows(spec.size()))]);
        } else {
            counts.extend([
                ("GENERATIONS", config.generations),
                ("UNROLL", config.unroll),
                ("AHEAD", config.rows_ahead()),
                ("EDGE_WORD", edge_word.unwrap_or(0)),
            ]);
        }
        let switches = [
            ("MASKED", is_masked),
            ("MULTIPLIES", edge_word.is_some()),
            ("PARTIAL", self.is_partial),
            ("AGES", spec.rule.ages()),
            ("THREE_INPUT", config.logic == Logic::ThreeInput),
        ];
        self.assembled(&counts, &switches, &[step_files(config.sides), rule].concat())
    }

    /// A whole kernel: the given constants and those that every step kernel has, the layout, and `body`.
    fn assembled(self, counts: &[(&str, u32)], switches: &[(&str, bool)], body: &str) -> Result<String> {
        let rule = self.spec.rule;
        let counts = [&[("PLANES", rule.planes()), ("STATES", rule.states().into())], counts].concat();
        let switches = [&[("NOTES_CHANGES", self.notes_changes)], switches].concat();
        let mut wgsl = constants(&counts);
        wgsl.extend(switches.iter().map(|(name, value)| format!("const {name} = {value};\n")));
        wgsl += &layout(self.config.halo);
        wgsl += "\n// A group of cells in all its planes.\nalias Row = array<Group, PLANES>;\n";
        wgsl += &unroll(body, &counts)?;
        Ok(wgsl)
    }
}

pub(crate) fn rule_function(name: &str, circuit: &Circuit) -> String {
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
    let gates = circuit.gates();
    let functions = circuit.fused().functions();
    format!(
        "\n// The rule's circuit: {gates} gates, or {functions} functions of three inputs.\n\
         fn {name}(up: Row, own: Row, down: Row) -> Row {{\n{lines}    return Row({outputs});\n}}\n"
    )
}
