//! Golly's bounded-grid suffix, as in `B3/S23:T100,50`.

use std::fmt;

use super::{Rule, RuleError, scanner::Scanner};
use crate::{Edges, Side, Size, Topology};

/// The edges and size that a suffix asks for. A side of 0 is infinite.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Suffix {
    pub topology: Topology,
    pub width: u64,
    pub height: u64,
}

/// The width or the height as it is written, such as `30*+1`.
#[derive(Clone, Copy)]
struct Dimension {
    length: u64,
    is_twisted: bool,
    shift: i32,
    position: usize,
}

impl Dimension {
    fn scan(scanner: &mut Scanner, what: &str) -> Result<Self, RuleError> {
        let position = scanner.position();
        let length = scanner.number().ok_or_else(|| scanner.expected(what))?;
        let is_twisted = scanner.take("*").is_some();
        let mut shift = 0;
        if let Some(sign) = scanner.take("+-") {
            let cells = scanner.number().ok_or_else(|| scanner.expected("the shift"))?;
            shift = (cells % if length == 0 { u64::MAX } else { length }).min(Size::MAX_SIDE.into()) as i32;
            shift *= if sign == '-' { -1 } else { 1 };
        }
        Ok(Self { length, is_twisted, shift, position })
    }

    /// Why Golly would refuse this dimension beside the `other` on a board with these `edges`, if it would.
    fn fault(&self, edges: Edges, other: &Self) -> Option<&'static str> {
        let may_shift = edges == Edges::Wrap || self.is_twisted;
        let may_be_infinite = matches!(edges, Edges::Dead | Edges::Wrap) && self.shift == 0 && other.shift == 0;
        let faults = [
            (self.is_twisted && edges != Edges::Klein, "only a Klein bottle (K) has a twisted side"),
            (self.is_twisted && other.is_twisted, "a Klein bottle has one twist; a cross-surface (C) has two"),
            (self.shift != 0 && !may_shift, "only a torus and the twisted side of a Klein bottle can be shifted"),
            (self.shift != 0 && other.shift != 0, "only one side can be shifted"),
            (self.length == 0 && !may_be_infinite, "only a plane and a torus with no shift can have a side of 0"),
            (edges == Edges::Sphere && self.length != other.length, "a sphere is square"),
        ];
        faults.into_iter().find_map(|(applies, cause)| applies.then_some(cause))
    }
}

const LETTERS: [(char, Edges); 5] =
    [('P', Edges::Dead), ('T', Edges::Wrap), ('K', Edges::Klein), ('C', Edges::Cross), ('S', Edges::Sphere)];

impl Suffix {
    pub fn new(size: Size, topology: impl Into<Topology>) -> Self {
        let topology = topology.into();
        let grows = topology.grows;
        let side = |length: u32, grows: bool| if grows { 0 } else { length.into() };
        Self { topology: topology.fixed(), width: side(size.width(), grows[0]), height: side(size.height(), grows[1]) }
    }

    /// Raises each side to twice the range of a range rule, as Golly does. Under such a rule, 0 is thus not infinite.
    pub fn fitted_to(self, rule: &Rule) -> Self {
        let least = if rule.is_range_rule() { 2 * u64::from(rule.range()) } else { 0 };
        Self { width: self.width.max(least), height: self.height.max(least), ..self }
    }

    /// The suffix's topology, growing along each axis whose side is 0.
    pub fn with_growth(&self) -> Topology {
        self.topology.growing([self.width == 0, self.height == 0])
    }

    /// Parses the suffix of a rule's text, if there is one. The part before the colon is not checked.
    pub fn of_rule(text: &str) -> Result<Option<Self>, RuleError> {
        text.find(':').map(|colon| Self::scan(Scanner::new(text, colon + 1..text.len()))).transpose()
    }

    /// A plane of the size in a rule's suffix. Only the numbers are read, so a faulty suffix still gives a size.
    pub fn size_of_any(rule: &str) -> Option<Self> {
        let number =
            |text: &str| text.split(|c: char| !c.is_ascii_digit()).find(|digits| !digits.is_empty())?.parse().ok();
        let mut sides = rule.split_once(':')?.1.split(',').map(number);
        let width = sides.next()??;
        Some(Self { topology: Topology::PLANE, width, height: sides.next().flatten().unwrap_or(width) })
    }

    fn scan(mut scanner: Scanner) -> Result<Self, RuleError> {
        let letter = scanner.take("ptkcs").map(|letter| letter.to_ascii_uppercase());
        let Some((_, edges)) = LETTERS.into_iter().find(|&(known, _)| Some(known) == letter) else {
            return Err(scanner.expected("P (plane), T (torus), K (Klein bottle), C (cross-surface) or S (sphere)"));
        };
        let width = Dimension::scan(&mut scanner, "the width")?;
        let mut height = Dimension { is_twisted: false, shift: 0, ..width };
        if scanner.take(",").is_some() {
            height = Dimension::scan(&mut scanner, "the height")?;
        }
        if scanner.peek().is_some() {
            return Err(scanner.expected("the end of the rule"));
        }
        for (own, other) in [(&height, &width), (&width, &height)] {
            if let Some(cause) = own.fault(edges, other) {
                return Err(scanner.error_at(own.position, cause));
            }
        }
        // Golly's shift moves the far side's cells, so it has the opposite sign to the shift of a `Join`.
        let topology = match edges {
            Edges::Wrap => Topology::TORUS.shifted(Side::Top, -width.shift).shifted(Side::Left, -height.shift),
            Edges::Klein if width.is_twisted => Topology::TORUS.twisted(Side::Top, -width.shift),
            Edges::Klein => Topology::TORUS.twisted(Side::Left, -height.shift),
            _ => edges.into(),
        };
        Ok(Self { topology, width: width.length, height: height.length })
    }
}

/// The infinite plane prints as an empty text.
impl fmt::Display for Suffix {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let edges = self.topology.edges();
        let letter = LETTERS.iter().find(|&&(_, known)| known == edges).map_or('P', |&(letter, _)| letter);
        let dimension = |length: u64, side: Side| {
            let join = self.topology.beyond(side);
            let twist = if edges == Edges::Klein && join.is_some_and(|join| join.reversed) { "*" } else { "" };
            match join.map_or(0, |join| -join.shift) {
                0 => format!("{length}{twist}"),
                shift => format!("{length}{twist}{shift:+}"),
            }
        };
        match edges {
            _ if self.width == 0 && self.height == 0 => Ok(()),
            Edges::Sphere => write!(f, ":S{}", self.width),
            _ => write!(f, ":{letter}{},{}", dimension(self.width, Side::Top), dimension(self.height, Side::Left)),
        }
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    fn suffix(text: &str) -> Result<Suffix, RuleError> {
        Suffix::of_rule(text).map(Option::unwrap)
    }

    #[test]
    fn suffixes_are_printed_as_golly_prints_them() {
        let typed = [":p30", ":T0,20", ":t30+35,20", ":T30,20-2", ":K30,20", ":K30*+1,20", ":c30", ":S30", ":T0"];
        let printed = [":P30,30", ":T0,20", ":T30+5,20", ":T30,20-2", ":K30,20*", ":K30*+1,20", ":C30,30", ":S30", ""];
        assert_eq!(typed.map(|text| suffix(text).unwrap().to_string()), printed);
    }

    #[test]
    fn surfaces_that_golly_lacks_are_refused_with_the_cause() {
        let faults =
            [(":T9*,9", "twisted"), (":K9*,9*", "one twist"), (":P9+1,9", "shifted"), (":T9+1,9+1", "one side")];
        for (text, cause) in
            faults.into_iter().chain([(":K0,9", "side of 0"), (":T9+1,0", "side of 0"), (":S9,8", "square")])
        {
            assert!(suffix(text).unwrap_err().cause().contains(cause), "{text}");
        }
    }

    proptest! {
        #![proptest_config(crate::grid::seeded_cases())]

        #[test]
        fn a_printed_suffix_reads_back(text in ":[PTKCS][1-9][0-9]?\\*?([+-][0-9])?(,[0-9]{1,2}\\*?([+-][0-9])?)?") {
            if let Ok(read) = suffix(&text) {
                prop_assert_eq!(suffix(&read.to_string()), Ok(read));
            }
        }
    }
}
