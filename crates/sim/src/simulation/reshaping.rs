//! Makes the specs that a board can change to, and counts the cells that a change would lose.

use teralife_core::{Bounds, Extent, Progress, Rule, Size, Spec, Topology};

use super::{Simulation, new_board::MARGIN};
use crate::Result;

impl Simulation {
    /// Gives a spec with other edges or another rule, whose board holds all the present cells.
    pub fn spec_with(&mut self, topology: Topology, rule: Rule) -> Result<Spec> {
        let spec = self.spec();
        if topology == spec.topology && !(spec.grows() && rule.needs_bounds()) {
            return Ok(Spec { rule, ..spec });
        }
        // Golly centres a bounded axis on 0.
        let cells = self.count_all()?.bounds.map(|cells| cells.widened(MARGIN));
        let spans = spec.enlarged(spec.bounds(), cells).spans();
        let mut sides =
            spans.map(|span| (2 * span.start.unsigned_abs()).max((2 * span.end.unsigned_abs()).saturating_sub(1)));
        if rule.is_triangular() {
            // An even corner keeps each triangle the way up that it is.
            sides = sides.map(|side| side.next_multiple_of(4));
        }
        if topology == Topology::SPHERE {
            sides = [sides[0].max(sides[1]); 2];
        }
        let centred = Bounds::centred(sides[0], sides[1]).spans();
        let grows = |axis: usize| topology.grows[axis] && !rule.needs_bounds();
        let bounds =
            Bounds::of_spans([0, 1].map(|axis| if grows(axis) { spec.bounds().spans()[axis] } else { centred[axis] }));
        Ok(Spec::bounded(Extent::covering(bounds)?, topology, rule)?.with_limit(spec.limit, cells))
    }

    /// Gives the present spec with another limit to its growth.
    pub fn spec_with_limit(&mut self, limit: Option<Size>) -> Result<Spec> {
        Ok(self.spec().with_limit(limit, self.count_all()?.bounds))
    }

    /// Counts the cells for which a board of the `new` spec has no place or no state. Trails are not counted.
    pub fn cells_cut_off_by(&mut self, new: Spec, progress: &Progress) -> Result<u128> {
        self.inspect(progress, |simulation| {
            let cells = simulation.cells();
            let old = cells.spec();
            let lacks_states = new.rule.states() < old.rule.states() || old.rule.loses_trails_under(&new.rule);
            if !lacks_states && new.reach().contains(old.reach()) {
                return Ok(0);
            }
            let kept = cells.count(new.reach())?;
            let mut cut_off = cells.count_all()?.population - kept.population;
            if let Some(live) = kept.bounds.filter(|_| lacks_states) {
                for part in cells.occupied()?.into_iter().filter_map(|part| part.intersect(live)) {
                    progress.report_strip(part, live)?;
                    cut_off += u128::from(old.rule.cells_lost_under(&new.rule, &cells.read(part)?));
                }
            }
            Ok(cut_off)
        })
    }
}
