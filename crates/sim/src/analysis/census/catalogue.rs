//! Remembers the shapes that a thread has met, so that each is classified only once.

use rustc_hash::FxHashMap;
use teralife_core::{Bitmap, Bounds, Coord, Rule};

use super::Species;
use crate::{
    Result,
    apgcode::{Coder, with_prefix},
    names,
    plane::{Cluster, Orbit, Shape, ShapeStepper, split},
};

/// The number of the species that stands for every object that is periodic only because of the board's edge.
pub const HELD_BY_EDGE: usize = 0;
/// The approximate bytes that an entry of a map takes, apart from its cells.
const ENTRY_BYTES: usize = 192;

pub struct Object {
    /// The object's index in [`Catalogue::species`].
    pub species: usize,
    pub shape: Shape,
    pub population: u64,
}

pub struct Catalogue {
    /// This stepper has no walls: it steps on the infinite plane.
    pub stepper: ShapeStepper,
    coder: Coder,
    pub species: Vec<Species>,
    species_by_code: FxHashMap<String, usize>,
    /// Keys are a bitmap's words and then its width.
    species_by_cells: FxHashMap<Box<[u64]>, usize>,
    /// Maps a cluster's cells to an index in `cluster_objects`, or to `None` if the cluster cannot stand alone.
    clusters: FxHashMap<Box<[u64]>, Option<usize>>,
    /// The objects of each known cluster, with coordinates counted from the cluster's corner.
    cluster_objects: Vec<Vec<Object>>,
    key: Vec<u64>,
    pub bytes: usize,
}

impl Catalogue {
    pub fn new(rule: Rule) -> Result<Self> {
        let held = Species { apgcode: "zz_EDGE".into(), name: Some("held by an edge"), period: 0, moves: false };
        Ok(Self {
            stepper: ShapeStepper::new(rule)?,
            coder: Coder::new(rule),
            species: vec![held],
            species_by_code: FxHashMap::default(),
            species_by_cells: FxHashMap::default(),
            clusters: FxHashMap::default(),
            cluster_objects: Vec::new(),
            key: Vec::new(),
            bytes: 0,
        })
    }

    /// Gives the species number of one object whose period is at most `longest`.
    fn species_of(&mut self, shape: &Shape, longest: u64) -> usize {
        let key: Box<[u64]> = shape.cells.words().iter().copied().chain([shape.cells.width().into()]).collect();
        if let Some(&number) = self.species_by_cells.get(&key) {
            return number;
        }
        let Some(orbit) = Orbit::of(shape, longest, &self.stepper) else { return HELD_BY_EDGE };
        let cells = self.coder.least(orbit.phases(&self.stepper));
        let apgcode = with_prefix(cells.as_deref(), orbit.period, orbit.moves(), shape.population());
        let number = *self.species_by_code.entry(apgcode).or_insert_with_key(|apgcode| {
            let name = names::of_object(apgcode, self.stepper.rule);
            self.species.push(Species { apgcode: apgcode.clone(), name, period: orbit.period, moves: orbit.moves() });
            self.bytes += 2 * apgcode.len() + ENTRY_BYTES;
            self.species.len() - 1
        });
        self.bytes += size_of_val(&*key) + ENTRY_BYTES;
        self.species_by_cells.insert(key, number);
        number
    }

    /// Splits a pattern that is periodic within `walls` into its objects.
    pub fn objects_of(&mut self, orbit: &Orbit, walls: Option<Bounds>) -> Vec<Object> {
        let walled = self.stepper.with_walls(walls);
        let object = |shape: Shape| {
            let is_held = walls.is_some() && {
                let both = walled.generations(&shape).zip(self.stepper.generations(&shape));
                both.take(orbit.period as usize + 1).any(|(inside, free)| inside != free)
            };
            let species = if is_held { HELD_BY_EDGE } else { self.species_of(&shape, orbit.period) };
            Object { species, population: shape.population(), shape }
        };
        split(orbit, &walled).into_iter().map(object).collect()
    }

    /// Gives the objects of a cluster of `cells`, placed from its corner, if the cluster alone has period 1 or 2.
    #[inline]
    pub fn objects_in(&mut self, cluster: &Cluster, cells: &Shape) -> Option<&[Object]> {
        let words = Bitmap::bytes_for(cluster.area.width, cluster.area.height, cells.cells.planes()) / 8;
        self.key.clear();
        self.key.resize(words as usize, 0);
        cluster.copy(&cells.cells, &mut self.key);
        self.key.push(cluster.area.width.into());
        let number = self.clusters.get(&self.key[..]).copied().unwrap_or_else(|| self.learn(cluster, cells))?;
        Some(&self.cluster_objects[number])
    }

    #[cold]
    fn learn(&mut self, cluster: &Cluster, cells: &Shape) -> Option<usize> {
        let corner = cluster.bounds_in(cells).corner();
        let shape = cluster.of(cells).shifted(Coord::new(-corner.x, -corner.y));
        let orbit = Orbit::of(&shape, 2, &self.stepper).filter(|orbit| !orbit.moves() && !shape.is_empty());
        let number = orbit.map(|orbit| {
            let objects = self.objects_of(&orbit, None);
            self.bytes +=
                objects.iter().map(|object| size_of_val(object.shape.cells.words()) + ENTRY_BYTES).sum::<usize>();
            self.cluster_objects.push(objects);
            self.cluster_objects.len() - 1
        });
        self.bytes += size_of_val(&self.key[..]) + ENTRY_BYTES;
        self.clusters.insert(self.key[..].into(), number);
        number
    }
}
