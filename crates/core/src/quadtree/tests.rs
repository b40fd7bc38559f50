use std::collections::BTreeMap;

use super::*;
use crate::{Area, Bitmap, Blend, Blocks, Cell, LiveCells, Measure, PlaceHash};

/// The states by row and column, which is reading order.
type Model = BTreeMap<(i64, i64), u8>;

fn listed(tree: &Quadtree) -> Vec<((i64, i64), u8)> {
    let mut cells = Vec::new();
    let list = |at: Coord, length: u64, state| {
        cells.extend((at.x..at.x + length as i64).map(|x| ((at.y, x), state)));
        Ok::<_, ()>(())
    };
    tree.for_runs(list).unwrap();
    cells
}

fn cells_of(bounds: Bounds) -> impl Iterator<Item = ((i64, i64), Cell)> {
    let columns = move |row| (0..bounds.width as u32).map(move |column| Cell::new(column, row));
    let place = move |cell: Cell| (bounds.y + i64::from(cell.row), bounds.x + i64::from(cell.column));
    (0..bounds.height as u32).flat_map(columns).map(move |cell| (place(cell), cell))
}

#[test]
fn random_edits_near_and_far_leave_the_cells_of_a_plain_map() {
    let mut random = fastrand::Rng::with_seed(1);
    for leaves in [Leaves::Sliced { planes: 1 }, Leaves::Sliced { planes: 3 }, Leaves::Bytes { planes: 5 }] {
        let planes = leaves.planes();
        let mut tree = Quadtree::new(leaves);
        let mut model = Model::new();
        for round in 0..120 {
            let base = [0, 0, (1 << 61) - 200, 200 - (1 << 61)][random.usize(..4)];
            let mut rectangle = || {
                let corner = Coord::new(base + random.i64(-70..70), base + random.i64(-70..70));
                Bounds::at(corner, random.u64(1..80), random.u64(1..80))
            };
            let [edited, seen] = [rectangle(), rectangle()];
            let mut cells = Bitmap::new(edited.width as u32, edited.height as u32, planes);
            let [filling, blend] = [random.u8(..1 << planes), round % 3];
            for (place, cell) in cells_of(edited) {
                let state = if blend == 2 { filling } else { random.u8(..1 << planes) * u8::from(random.u8(..) < 40) };
                cells.set(cell, state);
                if state != 0 || blend != 0 {
                    model.insert(place, state);
                }
            }
            model.retain(|_, state| *state != 0);
            match blend {
                2 => tree.fill(edited, filling),
                _ => tree.write(edited.corner(), &cells, if blend == 0 { Blend::Over } else { Blend::Replace }),
            }
            match round % 7 {
                0 => tree.collect(&mut Vec::new(), Keeping::Nothing),
                1 => tree = tree.copied(),
                _ => {}
            }

            let read = tree.read(seen);
            assert!(cells_of(seen).all(|(place, cell)| read.get(cell) == model.get(&place).copied().unwrap_or(0)));
            let stats = read.stats();
            let bounds = stats.area.map(|area| seen.part(area));
            assert_eq!(tree.count(seen), LiveCells { population: stats.population.into(), bounds });
            let mut alone = Quadtree::new(leaves);
            alone.write(seen.corner(), &read, Blend::Over);
            assert_eq!(alone.hash(), PlaceHash::of_bitmap(&read).shifted(seen.corner()));
        }
        assert_eq!(listed(&tree), model.into_iter().collect::<Vec<_>>());
    }
}

#[test]
fn shades_are_those_of_a_bitmap() {
    let mut random = fastrand::Rng::with_seed(2);
    let mut cells = Bitmap::new(256, 256, 2);
    (0..3000).for_each(|_| cells.set(Cell::new(random.u32(..200), random.u32(40..) % 256), random.u8(..4)));
    let corner = Square::centred(8).corner;
    let mut tree = Quadtree::new(Leaves::Sliced { planes: 2 });
    tree.write(corner, &cells, Blend::Replace);
    for level in 0..7 {
        let area = Area::new(0, 1, 256 >> level, (256 >> level) - 1);
        let mut expected = vec![0; area.cells() as usize];
        let rows = expected.chunks_mut(area.width as usize).zip(area.rows());
        rows.for_each(|(shades, row)| cells.shade_row(level, 0, row, shades));
        assert_eq!(tree.shade(corner, Blocks { level, area, measure: Measure::Density }), expected, "{level}");
    }
}

#[test]
fn a_vast_rectangle_is_filled_cut_and_counted_exactly_in_few_nodes() {
    let mut tree = Quadtree::new(Leaves::Sliced { planes: 1 });
    let side = (1 << 61) + 3;
    tree.fill(Bounds::centred(side, side), 1);
    tree.fill(Bounds::centred(side - 2, side - 2), 0);
    assert_eq!(
        tree.count_all(),
        LiveCells { population: 4 * u128::from(side - 1), bounds: Some(Bounds::centred(side, side)) }
    );
    tree.fill(Bounds::centred(side, side), 1);
    assert_eq!(tree.count_all().population, u128::from(side).pow(2));
    assert!(tree.nodes.count() < 5000);
}

#[test]
fn threads_that_add_the_same_nodes_get_the_same_ids_and_keep_them() {
    let mut nodes = Nodes::new(Leaves::Sliced { planes: 1 });
    let add_all = |shared: &mut SharedNodes| {
        let add = |word| {
            let leaf = shared.add_leaf(&[[word, 0, 0, 1]])?;
            let mut id = [EMPTY];
            shared.join_all::<1>(&[[leaf, EMPTY, EMPTY, leaf]], &mut id).map(|()| id[0])
        };
        (0..50_000).map(add).collect::<Option<Vec<_>>>()
    };
    let race = |shared: SharedNodes| {
        std::thread::scope(|scope| {
            let threads = [(); 4].map(|()| scope.spawn(|| add_all(&mut shared.clone())));
            threads.into_iter().map(|thread| thread.join().unwrap()).collect::<Vec<_>>()
        })
    };
    let lists =
        std::iter::repeat_with(|| nodes.share(4, race)).find(|lists| lists.iter().all(Option::is_some)).unwrap();
    assert!(lists.iter().all(|list| *list == lists[0]));
    nodes.index_nodes();
    nodes.index_leaves();
    for (word, &id) in (0..).zip(lists[0].as_ref().unwrap()) {
        let leaf = nodes.add_leaf(&[[word, 0, 0, 1]]);
        assert_eq!(nodes.join([leaf, EMPTY, EMPTY, leaf]), id);
    }
}
