//! Replays the runs of the first release's drafts. Its boards grew from a first rectangle up to a limit, and then went
//! on against dead sides. The cells of such a draft come back only if its runs are repeated in the same way.

use serde::Deserialize;
use teralife_core::{Bounds, Extent, Generation, Progress, Span, Spec};
use teralife_sim::{Edit, Result, Simulation};

/// What a draft of version 2 says of a growing board.
#[derive(Clone, Copy, Deserialize)]
pub struct GrowthRecord {
    /// The x, y, width and height of the first rectangle, which counted towards the limit.
    first: (i64, i64, u64, u64),
    limit: [u64; 2],
    /// The axes along which the board had stopped growing.
    #[serde(default)]
    walls: [Option<Span>; 2],
}

/// Gives the spec with dead sides at the ends of each span that there is.
fn walled(spec: Spec, walls: [Option<Span>; 2]) -> Result<Spec> {
    if walls == [None; 2] {
        return Ok(spec);
    }
    let spans = [0, 1].map(|axis| walls[axis].unwrap_or(spec.bounds().spans()[axis]));
    let topology =
        spec.topology.cut_off().growing([0, 1].map(|axis| spec.topology.grows[axis] && walls[axis].is_none()));
    Ok(Spec { extent: Extent::covering(Bounds::of_spans(spans))?, topology, is_part: true, ..spec })
}

impl GrowthRecord {
    /// The spec with the walls that the board had, at the sides of its `frame`.
    pub fn within_walls(&self, spec: Spec, frame: Extent) -> Result<Spec> {
        walled(spec, [0, 1].map(|axis| self.walls[axis].map(|_| frame.bounds().spans()[axis])))
    }

    /// Runs to `last`, and puts up walls along an axis when it has no room left.
    pub fn run(&self, simulation: &mut Simulation, last: Generation, progress: &Progress) -> Result<()> {
        let (x, y, width, height) = self.first;
        let first = Bounds { x, y, width, height }.spans();
        while simulation.generation() < last {
            let spec = simulation.spec();
            let Some(live) = simulation.count_all()?.bounds else { break };
            let covered = |axis: usize, generations: u64| {
                live.spans()[axis].widened(generations * u64::from(spec.rule.range())).union(first[axis])
            };
            let fits = |axis: usize, generations| {
                !spec.topology.grows[axis] || covered(axis, generations).length() <= self.limit[axis]
            };
            let safe = (0..32).map(|power| 1 << power).take_while(|&count| fits(0, count) && fits(1, count)).last();
            if let Some(safe) = safe {
                simulation.run_until(last.min(simulation.generation().plus(safe)), progress)?;
                continue;
            }
            let wall = |axis: usize| {
                let spare = self.limit[axis].saturating_sub(covered(axis, 0).length());
                let widest = |margin| live.spans()[axis].widened(margin).union(first[axis]);
                let margin = (0..=spare).take_while(|&margin| widest(margin).length() <= self.limit[axis]).last();
                let start = widest(margin.unwrap_or(0)).start;
                Span { start, end: covered(axis, 0).end.max(start.saturating_add_unsigned(self.limit[axis])) }
            };
            let walls = [0, 1].map(|axis| (!fits(axis, 1)).then(|| wall(axis)));
            simulation.edit(Edit::SetSpec(walled(spec, walls)?), progress)?;
        }
        simulation.run_until(last, progress)
    }
}
