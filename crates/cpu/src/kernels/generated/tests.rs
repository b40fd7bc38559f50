//! Programs for both instruction sets, emulated a word at a time so that any processor can test them.

use std::collections::HashMap;

use teralife_core::{Rule, rule::table::circuit::Logic};

use super::{
    registers::{Instruction, Location, Program},
    steps::Operation,
    *,
};

fn emulate(program: &Program, source: impl Fn(isize) -> u64) -> HashMap<Location, u64> {
    let mut written = HashMap::new();
    for instruction in &program.instructions {
        let read = |at: &Location| if let Location::Source(word) = at { source(*word) } else { written[at] };
        let (to, value) = match instruction {
            Instruction::Move { to, from } => (*to, read(from)),
            Instruction::StopAt(_) => continue,
            Instruction::Compute { operation, to, operands } => {
                let words: Vec<u64> = operands.iter().map(read).collect();
                let value = match *operation {
                    Operation::Zeros => 0,
                    Operation::Ones => u64::MAX,
                    Operation::Up(bits) => words[0] << bits,
                    Operation::Down(bits) => words[0] >> bits,
                    Operation::Gate(op) => op.apply(words[0], words[1]),
                    Operation::OfThree(table) => {
                        assert_eq!(operands[0], Location::Register(*to));
                        let entry = |bit: u32| words.iter().fold(0, |entry, word| entry << 1 | word >> bit & 1);
                        (0..64).fold(0, |word, bit| word | u64::from(table >> entry(bit) & 1) << bit)
                    }
                };
                (Location::Register(*to), value)
            }
        };
        written.insert(to, value);
    }
    written
}

#[test]
fn programs_for_both_instruction_sets_assemble_and_follow_their_rules() {
    for rule in [
        "B3/S23",
        "B/S",
        "B012345678/S012345678",
        "B2ce3-ak4ij/S1c23-q4nt",
        "12-a/2-k3/32",
        "B2/S34H",
        "W110",
        "WireWorld",
        "LifeHistory",
        "LifeSuper",
    ] {
        let rule: Rule = rule.parse().unwrap();
        let circuit = rule.circuit(Logic::FewestTwoInput, true).unwrap();
        let planes = rule.planes() as isize;
        let source = |word: isize| xxhash_rust::xxh3::xxh3_64(&word.to_le_bytes());
        let state_in = |words: &dyn Fn(isize) -> u64, column: i64, row: i64| {
            let word = |plane| words((row as isize * planes + plane) * PITCH as isize + (column >> 6) as isize);
            (0..planes).fold(0, |state, plane| state | ((word(plane) >> (column & 63) & 1) as u8) << plane)
        };
        for vectors in [Vectors::Avx2, Vectors::Avx512] {
            for (sides, columns, rows) in [(Sides::Joined, 0..64, ROWS), (Sides::Apart, 1..63, LONG_COLUMN)] {
                let program = vectors.program(&circuit, sides, rows);
                x86::assemble(&program, vectors).unwrap();
                let written = emulate(&program, source);
                for (column, row) in columns.flat_map(|column| (1..=rows as i64).map(move |row| (column, row))) {
                    // Random planes hold states that the rule lacks, and no result is defined near those.
                    let mut near = (-1..=1).flat_map(|down| (-1..=1).map(move |across| (column + across, row + down)));
                    if near.any(|(column, row)| u16::from(state_in(&source, column, row)) >= rule.states()) {
                        continue;
                    }
                    let expected =
                        rule.next_state(false, |across, down| state_in(&source, column + across, row + down));
                    let found = state_in(&|word| written[&Location::Result(word)], column, row);
                    assert_eq!(found, expected, "{rule} with {vectors:?} at {column}, {row}");
                }
            }
        }
    }
}
