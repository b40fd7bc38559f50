//! Runs soups to ash on the device, and counts their common objects there. `shaders/search/state.wgsl` explains how.

mod given;
mod source;

use std::collections::BTreeMap;

use given::Run;
use source::{KNOWN, RECORD_WORDS, ROUNDS, TILES_ACROSS, TURNS};
use teralife_core::{Area, Cell, Error, Progress, Result};

use crate::{
    device::{Dispatch, Gpu, Work},
    engine::KernelConfig,
};

pub use given::{KnownShape, LARGEST_SHAPE, MOST_SHAPES, ShapeKind};
pub use source::{Capacity, Recipe, Remarkable, TILE_SIDE};

/// The invocations of a pass for each soup. Each takes tiles from the list until there are none.
const LANES_A_SOUP: u64 = 8;
/// The last soups of a run are left to the host once they are this small a share, since they would leave the device idle.
const LAST_SHARE: u32 = 4096;
/// The words of `Queues` before its counts, and before its records.
const HEADER_WORDS: usize = 10;
const RECORDS_AT: u64 = 4 * (HEADER_WORDS as u64 + KNOWN as u64);
/// The subjects of records of whole soups, as `start_record` is given them.
const PERIODIC: u32 = TILES_ACROSS.pow(2) + 3;
const AGAIN: u32 = TILES_ACROSS.pow(2) + 4;

/// The part of a soup that the device has not counted.
#[derive(Default)]
pub struct Leftover {
    /// Whether nothing of the soup has been counted, and it has to be run again.
    pub is_whole: bool,
    /// The corner and the rows of each tile that has cells left.
    pub tiles: Vec<(Cell, [u32; TILE_SIDE as usize])>,
    /// The numbers of its ships among the known shapes.
    pub ships: Vec<usize>,
    /// If the soup is not asleep, a multiple of the period that it seems to have, and an area that its ships stay a pass's
    /// reach away from. Nothing of it has then been counted. Otherwise its period divides 4.
    pub periodic: Option<(u64, Area)>,
}

#[derive(Default)]
pub struct Harvest {
    /// How many there were of each known shape.
    pub counts: Vec<u64>,
    /// What is left of the soups, by their places in the run.
    pub leftovers: BTreeMap<u32, Leftover>,
    pub tile_steps: u64,
}

pub struct SoupRunner<'a> {
    gpu: Gpu,
    recipe: Recipe<'a>,
    capacity: Capacity,
    /// What is given, the queues, the slots and the pages.
    buffers: [wgpu::Buffer; 4],
    round: Vec<Dispatch>,
}

impl Harvest {
    /// Adds a record. `numbers` has the number of the shape in each place of the table.
    fn add(&mut self, record: &[u32; RECORD_WORDS as usize], numbers: &[usize]) {
        let [soup, subject, rest @ ..] = *record;
        let leftover = self.leftovers.entry(soup).or_default();
        if subject < TILES_ACROSS.pow(2) {
            let corner = Cell::new(subject % TILES_ACROSS * TILE_SIDE, subject / TILES_ACROSS * TILE_SIDE);
            return leftover.tiles.push((corner, rest));
        }
        let [period, ship_count, left, top, right, bottom, ships @ ..]: [u16; 2 * TILE_SIDE as usize] =
            bytemuck::cast(rest);
        leftover.is_whole = subject == AGAIN;
        leftover.ships = ships[..ship_count.into()].iter().map(|&place| numbers[usize::from(place)]).collect();
        leftover.periodic = (subject == PERIODIC)
            .then(|| (period.into(), Area::spanning(left.into()..right.into(), top.into()..bottom.into())));
    }
}

impl<'a> SoupRunner<'a> {
    /// Compiles the kernels, and takes as much memory as suits the device. The recipe must [suit it](Recipe::suits_device).
    pub fn new(gpu: &Gpu, recipe: Recipe<'a>) -> Result<Self> {
        let most = if gpu.is_software() { Capacity::SOFTWARE } else { Capacity::CARD };
        let allocate = |capacity: Capacity| {
            let queued = capacity.records() * RECORD_WORDS + 5 * capacity.pages() + capacity.jobs();
            let given = size_of_val(&given::words(&recipe, bytemuck::Zeroable::zeroed(), &[]).0[..]) as u64;
            let sizes = [given, RECORDS_AT + 4 * u64::from(queued), capacity.slot_bytes(), capacity.page_bytes()];
            let fits = sizes.iter().all(|&size| size <= gpu.binding_limit());
            let buffers = sizes.map(|size| fits.then(|| gpu.try_storage("soup search", size)).flatten());
            let [Some(given), Some(queues), Some(slots), Some(pages)] = buffers else { return None };
            Some((capacity, [given, queues, slots, pages]))
        };
        let allocated = (0..6).find_map(|halvings| allocate(Capacity { slots: most.slots >> halvings }));
        let (capacity, buffers) = allocated.ok_or_else(|| Error::Device("it has no memory for a search".into()))?;
        let kernels = recipe.kernels(capacity, KernelConfig::default_for(gpu).logic)?;
        let [slots, jobs] = [capacity.slots, capacity.jobs()].map(u64::from);
        let round = gpu.shielded(|| {
            let dispatches = kernels.iter().zip([LANES_A_SOUP * slots, slots, jobs, jobs, jobs, slots]).enumerate();
            let dispatches = dispatches.flat_map(|(number, ((name, source), invocations))| {
                let pipeline = gpu.pipeline(name, source);
                let [given, queues, slots, pages] = &buffers;
                let turns = 0..if number == 0 { TURNS } else { 1 };
                turns.map(move |turn| {
                    gpu.dispatch(&pipeline, &[&gpu.uniform(&[turn]), given, queues, slots, pages], invocations)
                })
            });
            dispatches.collect()
        })?;
        Ok(Self { gpu: gpu.clone(), recipe, capacity, buffers, round })
    }

    /// The soups that are stepped together.
    pub fn slots(&self) -> u32 {
        self.capacity.slots
    }

    /// Runs `count` soups whose numbers start at `first` and are `stride` apart. The last may be at most 2^31 after the first.
    /// After an error the runner is of no more use.
    pub fn run(
        &self,
        first: u64,
        stride: u32,
        count: u32,
        shapes: &[KnownShape],
        progress: &Progress,
    ) -> Result<Harvest> {
        let Self { gpu, buffers: [given, queues, ..], capacity, .. } = self;
        let digits = std::array::from_fn(|place| (first / 10u64.pow(place as u32) % 10) as u32);
        let run = Run { soups: count, stride, gives_up: 0, root_length: self.recipe.root.len() as u32, digits };
        let (words, numbers) = given::words(&self.recipe, run, shapes);
        gpu.write(given, 0, &words);
        let mut header = vec![0u32; RECORDS_AT as usize / 4];
        header[4] = capacity.pages() - 1;
        gpu.write(queues, 0, &header);
        let free_pages: Vec<_> = (1..capacity.pages()).rev().collect();
        gpu.write(queues, RECORDS_AT + 4 * u64::from(capacity.records() * RECORD_WORDS), &free_pages);

        let mut harvest = Harvest { counts: vec![0; shapes.len()], ..Harvest::default() };
        let mut waiting = 0;
        loop {
            progress.check()?;
            // The last submission's records are read before this one writes its own, and are sorted while it runs.
            let record_bytes = 4 * u64::from(waiting * RECORD_WORDS);
            let read = Vec::from_iter((waiting > 0).then(|| queues.slice(RECORDS_AT..RECORDS_AT + record_bytes)));
            let records = gpu.start(&Work { read, ..Work::default() })?;
            let rounds = gpu.start(&Work {
                cleared: vec![queues.slice(..8)],
                dispatches: (0..ROUNDS).flat_map(|_| &self.round).collect(),
                read: vec![queues.slice(..12)],
                timed: false,
            })?;
            bytemuck::cast_slice(gpu.finish(records)?.bytes()).iter().for_each(|record| harvest.add(record, &numbers));
            let [record_count, tile_steps, finished]: [u32; 3] =
                bytemuck::pod_read_unaligned(gpu.finish(rounds)?.bytes());
            harvest.tile_steps += u64::from(tile_steps);
            waiting = record_count;
            if finished == count && waiting == 0 {
                break;
            }
            if count - finished <= count / LAST_SHARE {
                gpu.write(given, 0, &[Run { gives_up: 1, ..run }]);
            }
        }
        gpu.read(queues, &mut header)?;
        let counted = header[HEADER_WORDS..].iter().zip(numbers).filter(|&(&count, _)| count > 0);
        counted.for_each(|(&count, number)| harvest.counts[number] = count.into());
        Ok(harvest)
    }
}

#[test]
fn the_search_shaders_translate_to_hlsl_and_msl() {
    let remarkable = Remarkable { lifespan: 25_000, death: 500, population: 3000 };
    let recipe =
        Recipe { rule: Default::default(), stride: 1, root: "k_", layout: &[([0, 0], 0)], sides: [1, 1], remarkable };
    for (_, source) in recipe.kernels(Capacity::CARD, teralife_core::rule::table::circuit::Logic::ThreeInput).unwrap() {
        crate::device::testing::translates(&source);
    }
}
