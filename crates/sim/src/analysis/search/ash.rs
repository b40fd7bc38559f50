//! Counts the objects of settled soups, with the census's catalogue.

use teralife_core::{Area, Rule};

use super::haul::{Find, Haul};
use crate::{
    Result,
    census::Catalogue,
    plane::{Cluster, Orbit, Shape, ShapeStepper},
};

pub struct AshCounter {
    catalogue: Catalogue,
    /// What has been counted, by the catalogue's numbers of the species.
    finds: Vec<Find>,
    /// The species of each object of the soup in hand.
    objects: Vec<usize>,
    /// The clusters of period 1 or 2 that have been counted, if anybody wants them.
    pub met: Option<Vec<Shape>>,
}

impl AshCounter {
    pub fn new(rule: Rule) -> Result<Self> {
        Ok(Self { catalogue: Catalogue::new(rule.into())?, finds: Vec::new(), objects: Vec::new(), met: None })
    }

    pub fn stepper(&self) -> &ShapeStepper {
        &self.catalogue.stepper
    }

    /// Roughly the bytes of all the shapes that have been learnt.
    pub fn bytes(&self) -> usize {
        self.catalogue.bytes
    }

    /// Notes the objects of a block that comes again within `longest` generations, and never reaches its own sides. Gives
    /// `false`, and forgets the soup in hand, if it is no such block. Two rows and columns on each side must be empty.
    pub fn add_block(&mut self, block: &Shape, longest: u64) -> bool {
        let stepper = &self.catalogue.stepper;
        let mut later = stepper.step_block(block);
        let mut swept = block.mask_with(&later, |a, b| a | b);
        let mut period = 1;
        while later != *block {
            if period * stepper.stride() >= longest {
                self.objects.clear();
                return false;
            }
            later = stepper.step_block(&later);
            period += 1;
            if later != *block {
                let more = later.mask_with(&later, |a, _| a);
                swept.words_mut().iter_mut().zip(more.words()).for_each(|(swept, more)| *swept |= more);
            }
        }
        let inside = Area::new(1, 1, swept.width() - 2, swept.height() - 2);
        if period > 2 && swept.stats().area.is_some_and(|area| area.union(inside) != inside) {
            self.objects.clear();
            return false;
        }
        let swept = Shape { corner: block.corner, cells: swept };
        let mut envelope = if stepper.range() > 1 { stepper.envelope(&swept, &swept) } else { swept.cells };
        Cluster::take_each::<2>(
            &mut envelope,
            block.cells.area(),
            |_, _| u64::MAX,
            |cluster| {
                if let Some(objects) = self.catalogue.objects_in(cluster, block) {
                    self.objects.extend(objects.iter().map(|object| object.species));
                    self.met.iter_mut().for_each(|met| met.push(cluster.of(block)));
                } else if let Some(orbit) = Orbit::of(&cluster.of(block), period, &self.catalogue.stepper) {
                    self.add_orbit(&orbit);
                }
            },
        );
        true
    }

    /// Notes the objects of a pattern that is periodic alone.
    pub fn add_orbit(&mut self, orbit: &Orbit) {
        self.objects.extend(self.catalogue.objects_of(orbit, None).iter().map(|object| object.species));
    }

    /// The codes of the objects of such a pattern, which are not counted.
    pub fn codes_of(&mut self, orbit: &Orbit) -> Vec<String> {
        let objects = self.catalogue.objects_of(orbit, None);
        objects.iter().map(|object| self.catalogue.species[object.species].apgcode.clone()).collect()
    }

    /// Counts the objects that have been noted as those of one soup, and gives the sum of their least populations.
    pub fn end_soup(&mut self, soup: u64) -> u64 {
        self.finds.resize(self.catalogue.species.len(), Find::default());
        let count = |species: usize| {
            self.finds[species].count += 1;
            self.finds[species].add_sample(soup);
            self.catalogue.species[species].population
        };
        self.objects.drain(..).map(count).sum()
    }

    /// Moves all that has been counted into `haul`.
    pub fn empty_into(&mut self, haul: &mut Haul) {
        for (find, species) in self.finds.iter_mut().zip(&self.catalogue.species).filter(|(find, _)| find.count > 0) {
            haul.add_find(species.apgcode.clone(), std::mem::take(find));
        }
    }
}
