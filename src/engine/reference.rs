//! The rule's definition, a cell at a time. The other engines are tested against it.

use std::time::{Duration, Instant};

use super::{
    EngineKind, Spec,
    host::{Buffers, Stepper},
};
use crate::grid::{Bitmap, Cell, Edges};

#[derive(Clone)]
pub struct Reference;

fn is_alive(cells: &Bitmap, edges: Edges, column: i64, row: i64) -> bool {
    let (width, height) = (i64::from(cells.width()), i64::from(cells.height()));
    let on_board = (0..width).contains(&column) && (0..height).contains(&row);
    let (column, row) = match edges {
        _ if on_board => (column, row),
        Edges::Dead => return false,
        Edges::Wrap => (column.rem_euclid(width), row.rem_euclid(height)),
    };
    cells.get(Cell::new(column as u32, row as u32)) == 1
}

fn next_state(spec: &Spec, cells: &Bitmap, cell: Cell) -> u8 {
    let mut neighbourhood = 0;
    for down in -1..=1 {
        for across in -1..=1 {
            let alive = is_alive(cells, spec.edges, i64::from(cell.column) + across, i64::from(cell.row) + down);
            neighbourhood = neighbourhood << 1 | usize::from(alive);
        }
    }
    spec.rule.next(cells.get(cell), neighbourhood)
}

impl Stepper for Reference {
    const KIND: EngineKind = EngineKind::Reference;

    fn method(&self) -> String {
        "a cell at a time".into()
    }

    fn advance(&mut self, spec: &Spec, buffers: &mut Buffers, limit: u64, budget: Duration) -> u64 {
        let (start, mut done) = (Instant::now(), 0);
        while done < limit && (done == 0 || start.elapsed() < budget) {
            for row in 0..spec.size.height() {
                for cell in (0..spec.size.width()).map(|column| Cell::new(column, row)) {
                    buffers.spare.set(cell, next_state(spec, &buffers.current, cell));
                }
            }
            buffers.swap();
            done += 1;
        }
        done
    }
}
