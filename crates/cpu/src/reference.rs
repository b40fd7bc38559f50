//! The reference engine, which applies the rule's definition a cell at a time. The other engines are tested against it.

use std::time::{Duration, Instant};

use teralife_core::{Bitmap, Cell, EngineKind, Spec, Surface};

use crate::host::{Buffers, GridStepper};

pub struct Reference;

fn next_state(spec: &Spec, surface: &Surface, cells: &Bitmap, cell: Cell) -> u8 {
    let corner = spec.corner_among_triangles();
    let is_odd = (corner.x + i64::from(cell.column) + corner.y + i64::from(cell.row)) & 1 == 1;
    spec.rule.next_state(is_odd, |across, down| {
        let neighbour = surface.cell_at(i64::from(cell.column) + across, i64::from(cell.row) + down);
        neighbour.map_or(0, |neighbour| cells.get(neighbour))
    })
}

impl GridStepper for Reference {
    const KIND: EngineKind = EngineKind::Reference;

    fn for_another_board(&self) -> Self {
        Self
    }

    fn method(&self) -> String {
        "a cell at a time".into()
    }

    fn advance(&mut self, spec: &Spec, buffers: &mut Buffers, limit: u64, budget: Duration) -> u64 {
        let start = Instant::now();
        let surface = spec.surface();
        let mut done = 0;
        while done < limit && (done == 0 || start.elapsed() < budget) {
            for row in 0..spec.size().height() {
                for cell in (0..spec.size().width()).map(|column| Cell::new(column, row)) {
                    buffers.spare.set(cell, next_state(spec, &surface, &buffers.current, cell));
                }
            }
            buffers.swap();
            done += 1;
        }
        done
    }
}
