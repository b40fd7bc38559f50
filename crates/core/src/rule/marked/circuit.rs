//! The marked rules as circuits. Each circuit computes the same next states as `definition.rs`.

use super::*;
use crate::{
    Bitmap,
    rule::table::circuit::{Builder, Circuit, Logic, Node, Op, Wire},
};

struct Gates<'a> {
    builder: Builder,
    plain: &'a TableRule,
    logic: Logic,
    planes: u32,
}

impl Gates<'_> {
    fn bit(&mut self, line: usize, plane: u32) -> Wire {
        self.builder.add(Node::Input { plane, line })
    }

    fn and(&mut self, a: Wire, b: Wire) -> Wire {
        self.builder.gate(Op::And, a, b)
    }

    fn or(&mut self, a: Wire, b: Wire) -> Wire {
        self.builder.gate(Op::Or, a, b)
    }

    fn unless(&mut self, a: Wire, b: Wire) -> Wire {
        self.builder.gate(Op::AndNot, a, b)
    }

    fn any(&mut self, wires: Vec<Wire>) -> Wire {
        wires.into_iter().reduce(|a, b| self.or(a, b)).unwrap_or_else(|| self.builder.add(Node::Zero))
    }

    /// Whether the cell in `line` (0 before, 1 the cell itself, 2 after) is in one of `states`.
    fn is_in(&mut self, line: usize, states: States) -> Wire {
        if states == ALIVE {
            return self.bit(line, 0);
        }
        let mut matches = Vec::new();
        for state in states.iter() {
            let zero = self.builder.add(Node::Zero);
            let mut is_state = self.builder.add(Node::Not(zero));
            for plane in (0..self.planes).rev() {
                let bit = self.bit(line, plane);
                is_state = if state >> plane & 1 == 1 { self.and(is_state, bit) } else { self.unless(is_state, bit) };
            }
            matches.push(is_state);
        }
        self.any(matches)
    }

    fn is(&mut self, states: &[u8]) -> Wire {
        self.is_in(1, States::of(states))
    }

    /// Whether a signal is set for any neighbour of the cell. `lines` holds the signal's wire in each line.
    fn beside_any(&mut self, lines: [Wire; 3]) -> Wire {
        let mut columns = Vec::new();
        for place in 0..3 {
            let neighbours = self.plain.neighbourhood.places().filter(|&(across, _)| across == place as i64 - 1);
            let wire = self.any(neighbours.map(|(_, down)| lines[(down + 1) as usize]).collect());
            columns.push(if place == 1 { wire } else { self.builder.add(Node::Beside { wire, place }) });
        }
        self.any(columns)
    }

    fn sees(&mut self, states: States) -> Wire {
        let lines = [0, 1, 2].map(|line| self.is_in(line, states));
        self.beside_any(lines)
    }

    fn lives(&mut self, alive: States) -> Wire {
        let lines = [0, 1, 2].map(|line| self.is_in(line, alive));
        self.builder.embed(&Circuit::for_logic(self.plain, self.logic), lines)
    }

    /// A wire for each plane of the next state: the state of the first case that holds, or else the cell's own.
    fn first_of(&mut self, cases: &[(Wire, u8)]) -> Vec<Wire> {
        let planes = self.planes;
        let plane = |plane| {
            let own = self.bit(1, plane);
            let set = |rest, &(holds, state): &(Wire, u8)| {
                if state >> plane & 1 == 1 { self.or(rest, holds) } else { self.unless(rest, holds) }
            };
            cases.iter().rev().fold(own, set)
        };
        (0..planes).map(plane).collect()
    }

    /// The next state under History. The gates are written out one by one, because History has to be fast.
    fn history(&mut self) -> Vec<Wire> {
        let walls = [0, 1, 2].map(|line| {
            let two = self.bit(line, 1);
            let four = self.bit(line, 2);
            self.and(two, four)
        });
        let [one, two, four] = [0, 1, 2].map(|plane| self.bit(1, plane));
        let is_at_wall = self.beside_any(walls);
        let is_killed = self.and(one, is_at_wall);
        let is_barred = self.or(is_killed, walls[1]);
        let lives = self.lives(ALIVE);
        let lives = self.unless(lives, is_barred);

        let is_three = self.and(one, two);
        let is_five = self.and(one, four);
        let is_marked = self.or(four, is_three);
        let lives_as_three = self.unless(lives, is_five);
        let becomes_three = self.and(is_marked, lives_as_three);
        let was_ever_alive = self.or(one, two);
        let leaves_no_trail = self.or(is_marked, lives);
        let becomes_two = self.unless(was_ever_alive, leaves_no_trail);
        vec![lives, self.any(vec![walls[1], becomes_three, becomes_two]), self.unless(is_marked, becomes_three)]
    }

    fn newborn_cases(&mut self, is_born: Wire) -> Vec<(Wire, u8)> {
        let seen: Vec<_> = ALIVE.iter().map(|state| (state, self.sees(States::of(&[state])))).collect();
        let sees_beyond = |gates: &mut Self, allowed: States| {
            gates.any(seen.iter().filter(|(state, _)| !allowed.has(*state)).map(|&(_, wire)| wire).collect())
        };
        let mut cases = Vec::new();
        for &(colour, sees_colour) in seen.iter().filter(|(state, _)| *state >= 9) {
            let sees_others = sees_beyond(self, States::of(&[colour, if WITHOUT_TRAIL.has(colour) { 3 } else { 7 }]));
            let is_sole = self.unless(sees_colour, sees_others);
            cases.push((self.and(is_born, is_sole), colour));
        }
        let has_parents = self.sees(ALIVE);
        let sees_trails = sees_beyond(self, States(WITHOUT_TRAIL.0 | 1 << 7));
        let leaves_no_trail = self.unless(has_parents, sees_trails);
        cases.extend([(self.and(is_born, leaves_no_trail), 13), (is_born, 1)]);
        cases
    }

    fn super_(&mut self) -> Vec<Wire> {
        let is_at_wall = self.sees(States::of(&[WALL]));
        let is_alive = self.is_in(1, ALIVE);
        let lives = self.lives(ALIVE);
        let survives = self.unless(lives, is_at_wall);
        let dies = self.unless(is_alive, survives);
        let is_born = self.unless(lives, is_alive);
        let is_fragile = self.is_in(1, States(1 << 7 | 1 << 8 | 0x3ff_e000));

        let mut cases = vec![(self.is(&[WALL]), WALL), (self.and(is_fragile, is_at_wall), 0)];
        for (own, next) in [(1, 2), (3, 4), (5, 4), (7, 8), (9, 10), (11, 12), (4, 3), (8, 7)] {
            let is_own = self.is(&[own]);
            cases.push((self.and(is_own, if ALIVE.has(own) { dies } else { lives }), next));
        }
        cases.push((dies, 0));
        cases.extend(self.newborn_cases(is_born));
        cases.push((self.is(&[14]), 0));
        for (label, triggers, next) in LABELS {
            let is_label = self.is(&[label]);
            let is_triggered = self.sees(triggers);
            cases.push((self.and(is_label, is_triggered), next));
        }
        self.first_of(&cases)
    }

    fn investigator(&mut self) -> Vec<Wire> {
        let [sees_anything, sees_egg, sees_catalyst, sees_life, sees_killer] =
            [States(0x1f_fffe), EGGS, CATALYSTS, States::of(&[1]), KILLERS].map(|states| self.sees(states));
        let is_barren = self.unless(sees_catalyst, sees_life);
        let by_rule = self.lives(ON_FOR_BIRTH);
        let by_rule = self.and(by_rule, sees_anything);
        let by_rule = self.unless(by_rule, is_barren);
        let is_born = self.or(sees_egg, by_rule);
        let survives = self.lives(ON_FOR_SURVIVAL);
        let survives = self.unless(survives, sees_killer);

        let is_dead = self.is(&[0]);
        let is_alive = self.is(&[1]);
        let mut cases = vec![(self.and(is_dead, is_born), 1), (self.unless(is_alive, survives), 0)];
        for [first, second] in BLINKING {
            cases.extend([(self.is(&[first]), second), (self.is(&[second]), first)]);
        }
        self.first_of(&cases)
    }
}

impl MarkedRule {
    pub fn circuit(&self, logic: Logic) -> Circuit {
        let planes = Bitmap::planes_for(self.marks.states());
        let mut gates = Gates { builder: Builder::default(), plain: &self.plain, logic, planes };
        let outputs = match self.marks {
            Marks::History => gates.history(),
            Marks::Super => gates.super_(),
            Marks::Investigator => gates.investigator(),
        };
        gates.builder.finish(&outputs)
    }
}
