//! What one pattern is.

use std::fmt;

use serde::{Serialize, Serializer};
use teralife_core::{
    Generation,
    text::{fields, grouped},
};
use teralife_sim::{Result, Simulation, identify};

use crate::{Kind, Object, Progress, census::table};

/// What a pattern does on the infinite plane. A pattern that becomes a single object has that object's kind and
/// figures. An identification prints as `teralife identify` does.
// The names are the command line's JSON keys, which are a contract.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Identification {
    /// The kind of pattern, such as a still life, a spaceship or a gun.
    #[serde(serialize_with = "in_words")]
    pub kind: Kind,
    /// The generations after which the pattern repeats.
    pub period: Option<u64>,
    /// How far the pattern moves across and down in a period.
    pub displacement: Option<[i64; 2]>,
    /// The speed, such as `c/4 diagonal`.
    pub speed: Option<String>,
    /// Catagolue's code for the pattern.
    pub apgcode: Option<String>,
    /// The pattern's common name.
    pub name: Option<&'static str>,
    /// The first generation from which only periodic objects remain.
    pub settles_at: Option<u64>,
    /// The least and the greatest population, once the pattern has settled.
    pub population: Option<[u64; 2]>,
    /// The cells that change in a generation, on average.
    pub heat: Option<f64>,
    /// The compass point that the pattern moves towards, with north at the top.
    pub direction: Option<&'static str>,
    /// The width and height round all of an oscillator's phases, or the most that any of a spaceship's has.
    pub size: Option<[u64; 2]>,
    /// The generations after which the pattern comes again in any orientation, which is known as its mod.
    #[serde(rename = "mod")]
    pub modulus: Option<u64>,
    /// The share of the cells that are ever alive that ever change, unless the pattern moves.
    pub volatility: Option<f64>,
    /// The least and the greatest isotropic rule in which the pattern does the same.
    pub rules: Option<[String; 2]>,
    /// Why the pattern is unknown, if it is.
    pub reason: Option<String>,
    /// The objects that the pattern settles into, commonest first.
    pub objects: Vec<Object>,
    /// The number of generations that the pattern was run for.
    pub generations: u64,
    /// The rule that the pattern was run under.
    pub rule: String,
    /// The seed, if the pattern is a soup.
    pub seed: Option<u64>,
    #[serde(skip)]
    found: identify::Identification,
}

fn in_words<S: Serializer>(kind: &Kind, serializer: S) -> std::result::Result<S::Ok, S::Error> {
    serializer.collect_str(kind)
}

impl Identification {
    /// Runs a copy of the board's cells for at most `limit` generations.
    pub(crate) fn of_board(simulation: &mut Simulation, limit: u64, progress: &Progress) -> Result<Self> {
        let rule = simulation.spec().rule;
        let found = simulation.inspect(progress, |board| {
            identify::identify_within(board.cells(), board.spec().reach(), board.generation(), limit, progress)
        })?;
        Ok(Self::new(found, simulation.generation(), rule, simulation.timeline().origin().seed()))
    }

    pub(crate) fn new(
        found: identify::Identification,
        first: Generation,
        rule: teralife_core::rule::Rule,
        seed: Option<u64>,
    ) -> Self {
        Self {
            kind: found.kind,
            period: found.period,
            displacement: found.displacement.map(|way| [way.x, way.y]),
            speed: found.speed(),
            apgcode: found.apgcode.clone(),
            name: found.name,
            settles_at: found.settles_at.map(|count| first.plus(count).0),
            population: found.population,
            heat: found.heat,
            direction: found.direction(),
            size: found.size,
            modulus: found.modulus,
            volatility: found.volatility,
            rules: found.rules.map(|rules| rules.map(|rule| rule.to_string())),
            reason: found.reason.map(|reason| reason.to_string()),
            objects: found.objects.iter().map(Object::of).collect(),
            generations: found.generations,
            rule: rule.to_string(),
            seed,
            found,
        }
    }
}

impl fmt::Display for Identification {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let kind = self.kind;
        let [modulus, population, heat, volatility, size, least_rule, greatest_rule] = self.found.figures();
        let summary = fields([
            ("kind", Some(kind.to_string())),
            ("name", self.name.map(String::from)),
            ("apgcode", self.apgcode.clone()),
            ("period", self.period.map(grouped)),
            (
                "speed",
                self.speed.as_ref().zip(self.direction).map(|(speed, direction)| format!("{speed}, {direction}")),
            ),
            ("displacement", self.displacement.filter(|&way| way != [0, 0]).map(|[x, y]| format!("{x}, {y}"))),
            (
                if kind == Kind::Dies { "dies at" } else { "settles at" },
                self.settles_at.filter(|_| self.found.settles_at > Some(0)).map(grouped),
            ),
            modulus,
            population,
            heat,
            volatility,
            size,
            least_rule,
            greatest_rule,
            ("gave up after", (kind == Kind::Unknown).then(|| format!("{} generations", grouped(self.generations)))),
            ("because", self.reason.clone()),
            ("rule", Some(self.rule.clone())),
            ("seed", self.seed.map(|seed| seed.to_string())),
        ]);
        let is_several = self.objects.iter().map(|object| object.count).sum::<u64>() > 1;
        if is_several { write!(f, "{summary}\n\n{}", table(&self.objects)) } else { f.write_str(&summary) }
    }
}
