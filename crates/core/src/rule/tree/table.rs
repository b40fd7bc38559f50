//! Reads the `@TABLE` section.

use std::collections::HashMap;

use super::{
    Lookup, Masks,
    file::{Line, RuleFileError},
    nodes::{HEXAGONAL, MOORE, ONE_DIMENSIONAL, Place, VON_NEUMANN},
    to_tree::to_tree,
    transitions::{SetNumber, StateSet, StateSets, Transition, Transitions},
};

/// The most transitions that a table may have, once bound variables and symmetries are written out.
const MOST_TRANSITIONS: usize = 1 << 19;
const MOST_VARIABLES: usize = 1 << 17;
/// The steps of work that building a tree may take: about a tenth of a second if masks would serve nearly as well, and
/// otherwise about two seconds.
const SHORT_WORK: u64 = 1 << 23;
const LONG_WORK: u64 = 1 << 26;

#[derive(Clone, Copy)]
pub struct Symmetry {
    rotations: usize,
    reflects: bool,
    permutes: bool,
}

impl Symmetry {
    fn named(name: &str, neighbours: usize) -> Option<Self> {
        let name = name.to_ascii_lowercase();
        let rotation = name.strip_prefix("rotate").map(|rest| rest.trim_end_matches("reflect").parse());
        let rotations = match (name.as_str(), rotation) {
            ("none" | "permute" | "reflect" | "reflect_horizontal", _) => 1,
            (_, Some(Ok(rotations @ 1..))) if neighbours.is_multiple_of(rotations) => rotations,
            _ => return None,
        };
        Some(Self { rotations, reflects: name.contains("reflect"), permutes: name == "permute" })
    }

    /// The number of variants of each transition. Under `permute` there is one, as the orders are not written out.
    fn count(self) -> usize {
        self.rotations << usize::from(self.reflects)
    }

    /// Whether the symmetry includes this `order` of a cell and its neighbours.
    pub fn has(self, order: &[usize]) -> bool {
        let numbered = Transition { inputs: std::array::from_fn(|place| place as u32), output: 0 };
        let is_order =
            |variant: Transition| order.iter().zip(variant.inputs).all(|(&place, input)| place == input as usize);
        self.permutes || self.variants(numbered, order.len() - 1).any(is_order)
    }

    fn variants(self, transition: Transition, neighbours: usize) -> impl Iterator<Item = Transition> {
        (0..self.count()).map(move |index| {
            let mut variant = transition;
            if index >= self.rotations {
                // The mirror's axis goes through the first neighbour. With only west and east, the two are swapped.
                variant.inputs[if neighbours == 2 { 1 } else { 2 }..=neighbours].reverse();
            }
            variant.inputs[1..=neighbours].rotate_left(index % self.rotations * neighbours / self.rotations);
            variant
        })
    }
}

/// A table's settings, from its lines with a colon. As in Golly, the last line of each kind holds for the whole table.
#[derive(Clone, Copy)]
struct Description {
    states: u16,
    places: &'static [Place],
    symmetry: Symmetry,
}

/// The key and the value of a line of the description.
fn setting(text: &str) -> Option<(&'static str, &str)> {
    let (key, value) = text.split_once(':')?;
    let key = if key.trim().eq_ignore_ascii_case("neighbourhood") { "neighborhood" } else { key.trim() };
    let known = ["n_states", "neighborhood", "symmetries"].into_iter().find(|known| known.eq_ignore_ascii_case(key))?;
    Some((known, value.trim()))
}

/// The number that a word starts with. As in Golly, the rest of the word is ignored.
fn leading_number(word: &str) -> Option<u64> {
    let word = word.strip_prefix('+').unwrap_or(word);
    word[..word.find(|c: char| !c.is_ascii_digit()).unwrap_or(word.len())].parse().ok()
}

impl Description {
    fn read<'a>(head: Line, lines: impl Iterator<Item = Line<'a>>) -> Result<Self, RuleFileError> {
        let last: HashMap<_, _> =
            lines.filter_map(|line| setting(line.text).map(|(key, value)| (key, (line, value)))).collect();
        let find =
            |key: &str| last.get(key).copied().ok_or_else(|| head.error(format!("the table has no {key}: line")));

        let (line, value) = find("n_states")?;
        let states = leading_number(value).filter(|states| (2..=256).contains(states));
        let states = states.ok_or_else(|| line.error("expected from 2 to 256 states"))? as u16;
        let (line, value) = find("neighborhood")?;
        let places: &[Place] = match value.to_ascii_lowercase().as_str() {
            "moore" => &MOORE,
            "vonneumann" => &VON_NEUMANN,
            "hexagonal" => &HEXAGONAL,
            "onedimensional" => &ONE_DIMENSIONAL,
            _ => return Err(line.error("expected Moore, vonNeumann, hexagonal or oneDimensional")),
        };
        let (line, value) = find("symmetries")?;
        let symmetry = Symmetry::named(value, places.len() - 1);
        let symmetry = symmetry.ok_or_else(|| line.error("this neighbourhood has no such symmetry"))?;
        Ok(Self { states, places, symmetry })
    }
}

struct Variable {
    /// The variable's states in their written order, which is the order in which a bound variable takes them.
    states: Vec<u8>,
    set: SetNumber,
}

struct Table<'a> {
    description: Description,
    variables: HashMap<&'a str, Variable>,
    definitions: usize,
    sets: StateSets,
    transitions: Vec<Transition>,
}

fn words<'a>(text: &'a str, separators: &'a str) -> impl Iterator<Item = &'a str> {
    text.split(|c: char| c.is_whitespace() || separators.contains(c)).filter(|word| !word.is_empty())
}

impl<'a> Table<'a> {
    /// The set of states that `word` stands for: a variable's states, or the single state that a number gives.
    fn set_of(&self, word: &str) -> Result<SetNumber, String> {
        let states = self.description.states;
        match (self.variables.get(word), leading_number(word)) {
            (Some(variable), _) => Ok(variable.set),
            (None, Some(state)) if state < states.into() => Ok(state as SetNumber),
            (None, Some(state)) => Err(format!("there is no state {state}: the last is {}", states - 1)),
            (None, None) => Err(format!("'{word:.40}' is neither a state nor a variable")),
        }
    }

    fn define(&mut self, text: &'a str) -> Result<(), String> {
        self.definitions += 1;
        if self.definitions > MOST_VARIABLES {
            return Err(format!("the table has more than {MOST_VARIABLES} variables"));
        }
        let mut words = words(text, "={},");
        let name = words.next().ok_or("expected a name after var")?;
        let mut states = Vec::new();
        let mut all = StateSet::default();
        for word in words {
            let set = self.set_of(word)?;
            let new = self.sets.get(set).without(all);
            if new != StateSet::default() {
                let single = [set as u8];
                let written = self.variables.get(word).map_or(&single[..], |variable| &variable.states);
                states.extend(written.iter().filter(|&&state| new.has(state)));
                all = all.union(new);
            }
        }
        if states.is_empty() {
            return Err("expected the variable's states, as in var a={1,2}".into());
        }
        self.variables.insert(name, Variable { states, set: self.sets.number(all) });
        Ok(())
    }

    fn add(&mut self, text: &str) -> Result<(), String> {
        let Description { places, symmetry, .. } = self.description;
        let output = places.len();
        let mut words: Vec<_> = words(text, ",").take(output + 1).collect();
        if words.len() <= output && !text.contains(',') && words[0].is_ascii() {
            words = (0..words[0].len().min(output + 1)).map(|index| &text[index..=index]).collect();
        }
        if words.len() <= output {
            return Err(format!("expected {} states, found {}", output + 1, words.len()));
        }
        let mut sets = words.iter().map(|word| self.set_of(word)).collect::<Result<Vec<_>, _>>()?;

        // A variable used twice is bound: it has one state in both places. The first by name varies fastest.
        let is_repeated = |word: &&str| words.iter().filter(|other| *other == word).count() > 1;
        let mut bound: Vec<_> =
            words.iter().copied().filter(is_repeated).filter_map(|word| self.variables.get_key_value(word)).collect();
        bound.sort_by_key(|&(name, _)| name);
        bound.dedup_by_key(|&mut (name, _)| name);
        if sets[output] > u8::MAX.into() && !is_repeated(&words[output]) {
            return Err("the new state must be a state, or a variable that the line has already used".into());
        }
        let cases = bound.iter().fold(1usize, |cases, (_, variable)| cases.saturating_mul(variable.states.len()));
        if cases.saturating_mul(symmetry.count()) > MOST_TRANSITIONS - self.transitions.len() {
            return Err(format!("written out, the table has more than {MOST_TRANSITIONS} transitions"));
        }
        for mut case in 0..cases {
            for (name, Variable { states, .. }) in &bound {
                let uses = sets.iter_mut().zip(&words).filter(|(_, word)| word == name);
                uses.for_each(|(set, _)| *set = states[case % states.len()].into());
                case /= states.len();
            }
            let mut transition = Transition { inputs: [0; 9], output: sets[output] as u8 };
            transition.inputs[..output].copy_from_slice(&sets[..output]);
            self.transitions.extend(symmetry.variants(transition, output - 1));
        }
        Ok(())
    }
}

fn transitions<'a>(head: Line, lines: impl Iterator<Item = Line<'a>> + Clone) -> Result<Transitions, RuleFileError> {
    let description = Description::read(head, lines.clone())?;
    let mut table = Table {
        description,
        variables: HashMap::new(),
        definitions: 0,
        sets: StateSets::new(),
        transitions: Vec::new(),
    };
    for line in lines.filter(|line| setting(line.text).is_none()) {
        let taken = match line.text.split_once(char::is_whitespace) {
            Some((word, definition)) if word.eq_ignore_ascii_case("var") => table.define(definition),
            _ => table.add(line.text),
        };
        taken.map_err(|cause| line.error(cause))?;
    }
    let Description { states, places, symmetry } = description;
    Ok(Transitions::new(states, places, symmetry.permutes, table.sets, table.transitions))
}

pub fn stated_symmetry<'a>(
    head: Line,
    lines: impl Iterator<Item = Line<'a>> + Clone,
) -> Result<Symmetry, RuleFileError> {
    Ok(Description::read(head, lines)?.symmetry)
}

pub fn read<'a>(head: Line, lines: impl Iterator<Item = Line<'a>> + Clone) -> Result<Lookup, RuleFileError> {
    let transitions = transitions(head, lines)?;
    let are_few = transitions.in_every_order().nth(Masks::FEW_TRANSITIONS).is_none();
    let tree = to_tree(&transitions, if are_few { SHORT_WORK } else { LONG_WORK });
    tree.map(Lookup::Tree).or_else(|| Masks::of(&transitions).map(Lookup::Masks)).ok_or_else(|| head.too_large())
}

#[test]
fn masks_give_what_the_tree_gives_under_every_symmetry() {
    let mut random = fastrand::Rng::with_seed(1);
    for symmetry in ["none", "rotate4", "rotate4reflect", "reflect_horizontal", "permute"] {
        let mut text = format!("@TABLE\nn_states:4\nneighborhood:vonNeumann\nsymmetries:{symmetry}\n");
        text += "var a={3,1}\nvar b={0,2,3}\nvar c={b,a}\nvar d=c\n";
        for _ in 0..40 {
            let inputs = [(); 5].map(|()| ["0", "1", "2", "3", "a", "b", "c", "d"][random.usize(..8)]);
            text += &format!("{},{}\n", inputs.join(","), random.u8(..4));
        }
        let (head, lines) = super::file::section(&text, &["@TABLE"]).unwrap();
        let transitions = transitions(head, lines).unwrap();
        let tree = Lookup::Tree(to_tree(&transitions, LONG_WORK).unwrap());
        let masks = Lookup::Masks(Masks::of(&transitions).unwrap());
        for case in 0..1u32 << 10 {
            let state_at =
                |x, y| (case >> (2 * VON_NEUMANN.iter().position(|&place| place == (x, y)).unwrap()) & 3) as u8;
            assert_eq!(tree.next_state(state_at), masks.next_state(state_at), "{symmetry}, case {case}");
        }
    }
}
