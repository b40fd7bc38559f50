//! Teralife's WGSL, a job a file, and which files make up each kernel. `teralife-gpu` adds a kernel's constants and
//! its rule's circuit.

macro_rules! files {
    ($($name:literal),+) => { concat!($("\n", include_str!(concat!($name, ".wgsl"))),+) };
}

// These are whole shaders.
pub const SERIAL: &str = files!("serial");
pub const BATCH_SURVEY: &str = files!("common", "step/counting", "batch/rows", "batch/survey");
pub const DRAW_GRID: &str = files!("draw/grid");
pub const EXPOSURE: &str = files!("draw/exposure");
pub const REDUCE: &str = files!("common", "draw/reduce");
pub const ACTIVITY: &str = files!("common", "draw/activity");
pub const TRAILS: &str = files!("common", "draw/trails");

/// Steps a batch of boards. It starts with the constants `PLANES` and `ROWS`.
pub const BATCH_STEP: &str =
    files!("common", "step/counting", "step/ageing", "step/rule_data", "batch/rows", "batch/step");

/// A soup search's kernels, in the order of their dispatches. Each starts with its constants, and those that step end with the
/// rule. All but the first run once after a round of passes.
pub const SEARCH: [(&str, &str); 6] = [
    ("step", files!("common", "search/state", "search/window", "search/step")),
    ("review", files!("common", "search/state", "search/shapes", "search/ships", "search/review")),
    ("envelope", files!("common", "search/state", "search/window", "search/envelope")),
    ("count", files!("common", "search/state", "search/shapes", "search/count")),
    ("release", files!("common", "search/state", "search/release")),
    ("sow", files!("common", "search/state", "search/id", "search/sow")),
];

/// How cells are stored. Every kernel below starts with a constant `HALO`, and then this.
pub const LAYOUT: &str = files!("common", "layout");

// These do not step, and so need nothing more.
pub const SOUP: &str = files!("cells/job", "cells/put", "cells/soup");
pub const WRITE: &str = files!("cells/job", "cells/put", "cells/write");
pub const COPY: &str = files!("cells/job", "cells/put", "cells/copy");
pub const READ: &str = files!("cells/job", "cells/read");
pub const STATS: &str = files!("cells/job", "step/tiles", "cells/stats");
pub const SHADE: &str = files!("cells/job", "cells/shade");
pub const SCATTER: &str = files!("cells/scatter");
pub const SEAMS: &str = files!("step/seams");
pub const JOINS: &str = files!("step/joins");
pub const GUTTERS: &str = files!("step/gutters");
pub const LIST: &str = files!("step/tiles", "step/list");
pub const RANGE_STRIPS: &str = files!("range/slab", "range/strips");
pub const RANGE_UNPACK: &str = files!("range/slab", "range/unpack");
pub const RANGE_FINISH: &str = files!("range/slab", "range/finish");

// A step kernel is one of these, and a function `rule`.
pub const STEP_SHUFFLED: &str =
    files!("step/tiles", "step/pass", "step/walk", "step/dead_sides", "step/lanes", "step/subgroup");
pub const STEP_LOADED: &str =
    files!("step/tiles", "step/pass", "step/walk", "step/dead_sides", "step/halo", "step/portable");
pub const STEP_RESIDENT: &str = files!("step/halo", "step/resident");

// A rule with no circuit is given as data. `LOOKUP_RULE` is followed by one of the two searches.
pub const GENERAL_RULE: &str = files!("step/counting", "step/ageing", "step/rule_data", "step/general");
pub const LOOKUP_RULE: &str = files!("step/lookup");
pub const TREE_SEARCH: &str = files!("step/tree");
pub const MASK_SEARCH: &str = files!("step/masks");

/// A range rule's own step kernel is this, and a function `count_row`.
pub const STEP_RANGE: &str = files!("step/tiles", "step/pass", "step/ageing", "step/range");

// The counting kernel for any range rule. Its spans of neighbours are either generated as code or listed as data.
pub const RANGE_COUNT: &str = files!("range/slab", "range/count");
pub const LISTED_SPANS: &str = files!("range/listed");
