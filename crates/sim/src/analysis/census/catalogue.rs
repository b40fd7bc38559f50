//! Remembers the shapes that a thread has met, so that each is classified only once.

use rustc_hash::FxHashMap;
use teralife_core::{Bitmap, Bounds, Coord};

use super::Species;
use crate::{
    Result,
    apgcode::{Coder, with_prefix},
    names,
    plane::{Cluster, Conditions, Orbit, Shape, ShapeStepper, split},
};

/// The number of the species that stands for every object that is periodic only because of the board's edge.
pub const HELD_BY_EDGE: usize = 0;
/// The approximate bytes that an entry of a map takes, apart from its cells.
const ENTRY_BYTES: usize = 192;

#[derive(Clone)]
pub struct Object {
    /// The object's index in [`Catalogue::species`].
    pub species: usize,
    pub shape: Shape,
    pub population: u64,
}

impl Object {
    fn shifted(self, by: Coord) -> Self {
        Self { shape: self.shape.shifted(by), ..self }
    }
}

pub struct Catalogue {
    /// This stepper has no walls: it steps on the infinite plane.
    pub stepper: ShapeStepper,
    coder: Coder,
    pub species: Vec<Species>,
    species_by_code: FxHashMap<String, usize>,
    /// The keys of these maps are [the stepper's](ShapeStepper::key).
    species_by_cells: FxHashMap<Box<[u64]>, usize>,
    /// Maps a cluster's cells to an index in `cluster_objects`, or to `None` if the cluster cannot stand alone.
    clusters: FxHashMap<Box<[u64]>, Option<usize>>,
    /// The objects of each known cluster, with coordinates counted from the cluster's corner.
    cluster_objects: Vec<Vec<Object>>,
    /// The same for periodic patterns of any period.
    orbit_objects: FxHashMap<Box<[u64]>, Vec<Object>>,
    key: Vec<u64>,
    pub bytes: usize,
}

impl Catalogue {
    pub fn new(conditions: Conditions) -> Result<Self> {
        let name = Some("held by an edge");
        let held = Species { apgcode: "zz_EDGE".into(), name, period: 0, moves: false, grows: false, population: 0 };
        let stepper = ShapeStepper::new(conditions)?;
        Ok(Self {
            coder: Coder::new(stepper.rule),
            stepper,
            orbit_objects: FxHashMap::default(),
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
        let key = self.stepper.key(shape);
        if let Some(&number) = self.species_by_cells.get(&key) {
            return number;
        }
        let Some(orbit) = Orbit::of(shape, longest, &self.stepper) else { return HELD_BY_EDGE };
        let mut population = u64::MAX;
        let phases = orbit.phases(&self.stepper).map(|phase| self.stepper.in_even_generation(phase));
        let cells = self.coder.least(phases.inspect(|phase| population = population.min(phase.population())));
        let period = orbit.generations(&self.stepper);
        let apgcode = with_prefix(cells.as_deref(), period, orbit.moves(), population);
        let number = *self.species_by_code.entry(apgcode).or_insert_with_key(|apgcode| {
            let name = names::of_object(apgcode, self.stepper.rule);
            self.species.push(Species {
                apgcode: apgcode.clone(),
                name,
                period,
                moves: orbit.moves(),
                grows: false,
                population,
            });
            self.bytes += 2 * apgcode.len() + ENTRY_BYTES;
            self.species.len() - 1
        });
        self.bytes += size_of_val(&*key) + ENTRY_BYTES;
        self.species_by_cells.insert(key, number);
        number
    }

    /// Splits a pattern that is periodic within `walls` into its objects.
    pub fn objects_of(&mut self, orbit: &Orbit, walls: Option<Bounds>) -> Vec<Object> {
        let corner = orbit.first.corner;
        let key = walls.is_none().then(|| self.stepper.key(&orbit.first));
        if let Some(objects) = key.as_ref().and_then(|key| self.orbit_objects.get(key)) {
            return objects.iter().map(|object| object.clone().shifted(corner)).collect();
        }
        let objects = self.split(orbit, walls);
        if let Some(key) = key {
            self.bytes += 2 * size_of_val(&*key) + (1 + objects.len()) * ENTRY_BYTES;
            self.orbit_objects
                .insert(key, objects.iter().map(|object| object.clone().shifted(corner.times(-1))).collect());
        }
        objects
    }

    fn split(&mut self, orbit: &Orbit, walls: Option<Bounds>) -> Vec<Object> {
        let walled = self.stepper.with_walls(walls);
        let object = |shape: Shape| {
            let is_held = walls.is_some() && {
                let both = walled.steps(&shape).zip(self.stepper.steps(&shape));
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
        self.key.push(self.stepper.end_of_key(cluster.bounds_in(cells)));
        let number = self.clusters.get(&self.key[..]).copied().unwrap_or_else(|| self.learn(cluster, cells))?;
        Some(&self.cluster_objects[number])
    }

    #[cold]
    fn learn(&mut self, cluster: &Cluster, cells: &Shape) -> Option<usize> {
        let corner = cluster.bounds_in(cells).corner();
        let shape = cluster.of(cells);
        let orbit = Orbit::of(&shape, 2, &self.stepper).filter(|orbit| !orbit.moves() && !shape.is_empty());
        let number = orbit.map(|orbit| {
            let objects: Vec<_> =
                self.split(&orbit, None).into_iter().map(|object| object.shifted(corner.times(-1))).collect();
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
