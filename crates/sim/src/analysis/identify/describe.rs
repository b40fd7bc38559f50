//! An identification in words.

use std::fmt;

use teralife_core::{Coord, text::grouped};

use super::{Identification, Kind};
use crate::{census::Entry, plane::gcd};

/// The most kinds of object that a summary lists.
const MOST_LISTED: usize = 4;

impl Identification {
    /// Gives the speed in lowest terms, such as `c/4 diagonal`, `2c/5 orthogonal` or `(2,1)c/6 oblique`.
    pub fn speed(&self) -> Option<String> {
        let way = self.displacement.filter(|&way| way != Coord::default())?;
        let [x, y] = [way.x, way.y].map(i64::unsigned_abs);
        let common = gcd(gcd(x, y), self.period?);
        let [long, short, period] = [x.max(y), x.min(y), self.period?].map(|number| number / common);
        let cells = if long == 1 { String::new() } else { long.to_string() };
        let per = if period == 1 { String::new() } else { format!("/{period}") };
        Some(match short {
            0 => format!("{cells}c{per} orthogonal"),
            _ if short == long => format!("{cells}c{per} diagonal"),
            _ => format!("({long},{short})c{per} oblique"),
        })
    }

    /// Gives the compass point that the pattern moves towards, with north at the top.
    pub fn direction(&self) -> Option<&'static str> {
        let way = self.displacement.filter(|&way| way != Coord::default())?;
        let points =
            [["north-west", "north", "north-east"], ["west", "", "east"], ["south-west", "south", "south-east"]];
        Some(points[(way.y.signum() + 1) as usize][(way.x.signum() + 1) as usize])
    }

    /// Gives the figures of a periodic pattern as text, each with its label.
    pub fn figures(&self) -> [(&'static str, Option<String>); 7] {
        let range = |[least, most]: [u64; 2]| {
            if least == most { grouped(least) } else { format!("{} to {}", grouped(least), grouped(most)) }
        };
        [
            ("mod", self.modulus.filter(|_| self.kind != Kind::StillLife).map(grouped)),
            ("population", self.population.map(range)),
            ("heat", self.heat.map(|heat| format!("{heat:.1}"))),
            ("volatility", self.volatility.filter(|_| self.kind != Kind::StillLife).map(|share| format!("{share:.2}"))),
            ("size", self.size.map(|[width, height]| format!("{width}x{height}"))),
            ("least rule", self.rules.map(|[least, _]| least.to_string())),
            ("greatest rule", self.rules.map(|[_, greatest]| greatest.to_string())),
        ]
    }

    /// Gives a phrase such as `a spaceship of period 4, going south-east at c/4 diagonal`.
    pub fn summary(&self) -> String {
        let period = grouped(self.period.unwrap_or(0));
        let settles_at = grouped(self.settles_at.unwrap_or(0));
        let mut text = match self.kind {
            Kind::StillLife => "a still life".into(),
            Kind::Oscillator => format!("an oscillator of period {period}"),
            Kind::Spaceship => format!("a spaceship of period {period}"),
            Kind::Gun => format!("a gun of period {period}"),
            Kind::Growing if self.period.is_some() => format!("a puffer or a rake of period {period}"),
            Kind::Growing => "grows for ever".into(),
            Kind::Dies => format!("dies after {settles_at} generations"),
            Kind::Settles => format!("settles after {settles_at} generations into {}", self.object_list()),
            Kind::Unknown => format!("unknown after {} generations", grouped(self.generations)),
        };
        if let Some(reason) = self.reason {
            text += &format!(": {reason}");
        }
        if let Some((direction, speed)) = self.direction().zip(self.speed()) {
            text += &format!(", going {direction} at {speed}");
        }
        if self.period.is_some() && self.settles_at > Some(0) {
            text += &format!(", after {settles_at} generations");
        }
        text
    }

    fn object_list(&self) -> String {
        let item = |entry: &Entry| format!("{} × {}", grouped(entry.count), entry.species.title());
        let mut items: Vec<_> = self.objects.iter().take(MOST_LISTED).map(item).collect();
        let others: u64 = self.objects.iter().skip(MOST_LISTED).map(|entry| entry.count).sum();
        items.extend((others > 0).then(|| format!("{} more", grouped(others))));
        items.join(", ")
    }
}

/// One line, such as `glider: a spaceship of period 4, going south-east at c/4 diagonal (xq4_153)`.
impl fmt::Display for Identification {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if let Some(name) = self.name {
            write!(f, "{name}: ")?;
        }
        f.write_str(&self.summary())?;
        self.apgcode.iter().try_for_each(|apgcode| write!(f, " ({apgcode})"))
    }
}
