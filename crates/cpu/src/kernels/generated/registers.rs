//! Gives the values of a list of steps their registers. When none is free, the value whose next use is furthest off
//! gives way.

use teralife_core::rule::table::circuit::Op;

use super::steps::{Operation, Step, Value};

pub type Register = usize;

/// Where a vector is. The source and the result are counted in words, and the spill area in slots.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Location {
    Register(Register),
    Source(isize),
    Result(isize),
    Spill(usize),
}

#[derive(Debug)]
pub enum Instruction {
    /// At least one of the two is a register.
    Move {
        to: Location,
        from: Location,
    },
    /// Only the last operand of a gate or a function can be in memory. For `AndNot` it is the first instead.
    /// A function of three is written over its first operand.
    Compute {
        operation: Operation,
        to: Register,
        operands: Vec<Location>,
    },
    StopAt(usize),
}

pub struct Program {
    pub instructions: Vec<Instruction>,
    pub spill_slots: usize,
}

struct Allocator {
    program: Program,
    /// The value in each register.
    registers: Vec<Option<Value>>,
    /// Each value's copy in memory, if it has one.
    homes: Vec<Option<Location>>,
    /// For each value, the steps that have yet to use it, the nearest last.
    uses: Vec<Vec<usize>>,
    free_slots: Vec<usize>,
}

pub fn allocate(steps: &[Step], registers: usize) -> Program {
    let mut allocator = Allocator {
        program: Program { instructions: Vec::new(), spill_slots: 0 },
        registers: vec![None; registers],
        homes: vec![None; steps.len()],
        uses: vec![Vec::new(); steps.len()],
        free_slots: Vec::new(),
    };
    for (index, step) in steps.iter().enumerate().rev() {
        step.operands().iter().for_each(|&operand| allocator.uses[operand].push(index));
    }
    for (value, step) in steps.iter().enumerate() {
        match *step {
            Step::Read(word) => allocator.homes[value] = Some(Location::Source(word)),
            Step::Compute(Operation::OfThree(table), ref operands) => allocator.function(value, table, operands),
            Step::Compute(operation, ref operands) => allocator.compute(value, operation, operands),
            Step::Write(word, value) => {
                let from = allocator.in_register(value, &[]);
                allocator.emit(Instruction::Move { to: Location::Result(word), from });
                allocator.used(&[value]);
            }
            Step::StopAt(rows) => allocator.emit(Instruction::StopAt(rows)),
        }
    }
    allocator.program
}

impl Allocator {
    fn emit(&mut self, instruction: Instruction) {
        self.program.instructions.push(instruction);
    }

    fn register_of(&self, value: Value) -> Option<Register> {
        self.registers.iter().position(|&held| held == Some(value))
    }

    fn location(&self, value: Value) -> Location {
        self.register_of(value)
            .map(Location::Register)
            .or(self.homes[value])
            .expect("a value is kept while it has uses")
    }

    /// Empties a register that holds none of the values in `pinned`.
    fn vacate(&mut self, pinned: &[Value]) -> Register {
        let next_use = |register: &Register| match self.registers[*register] {
            None => usize::MAX,
            Some(value) if pinned.contains(&value) => 0,
            Some(value) => self.uses[value].last().copied().unwrap_or(usize::MAX),
        };
        let register = (0..self.registers.len()).max_by_key(next_use).unwrap_or(0);
        if let Some(value) = self.registers[register].take().filter(|&value| self.homes[value].is_none()) {
            let slot = self.free_slots.pop().unwrap_or(self.program.spill_slots);
            self.program.spill_slots = self.program.spill_slots.max(slot + 1);
            self.homes[value] = Some(Location::Spill(slot));
            self.emit(Instruction::Move { to: Location::Spill(slot), from: Location::Register(register) });
        }
        register
    }

    /// Copies a value to a register that holds none of `pinned`.
    fn copy(&mut self, value: Value, pinned: &[Value]) -> Register {
        let register = self.vacate(pinned);
        self.emit(Instruction::Move { to: Location::Register(register), from: self.location(value) });
        register
    }

    fn in_register(&mut self, value: Value, pinned: &[Value]) -> Location {
        let register = self.register_of(value).unwrap_or_else(|| self.copy(value, pinned));
        self.registers[register] = Some(value);
        Location::Register(register)
    }

    /// Notes a use of each value, and frees the register and the slot of any that has no more.
    fn used(&mut self, values: &[Value]) {
        for &value in values {
            self.uses[value].pop();
            if self.uses[value].is_empty() {
                self.registers.iter_mut().for_each(|held| _ = held.take_if(|held| *held == value));
                if let Some(Location::Spill(slot)) = self.homes[value].take() {
                    self.free_slots.push(slot);
                }
            }
        }
    }

    fn compute(&mut self, value: Value, operation: Operation, operands: &[Value]) {
        let mut operands = operands.to_vec();
        let may_be_in_memory = match operation {
            Operation::Gate(Op::AndNot) => Some(0),
            Operation::Gate(_) => {
                operands.sort_by_key(|&operand| self.register_of(operand).is_none());
                Some(1)
            }
            _ => None,
        };
        for (index, &operand) in operands.iter().enumerate() {
            if Some(index) != may_be_in_memory {
                self.in_register(operand, &operands);
            }
        }
        // Finding a register may spill another value, which must not take the slot of an operand that is yet to be read.
        let reused = operands
            .iter()
            .filter(|&&operand| self.uses[operand].len() == 1)
            .find_map(|&operand| self.register_of(operand));
        let to = reused.unwrap_or_else(|| self.vacate(&operands));
        self.finish(value, operation, to, &operands, operands.iter().map(|&operand| self.location(operand)).collect());
    }

    fn function(&mut self, value: Value, table: u8, operands: &[Value]) {
        let ends_here = |operand: Value| self.uses[operand].iter().all(|&step| step == value);
        // The best operand to write over is one that is not needed again, and then one that has to be loaded anyway.
        let mut order = [0, 1, 2];
        order.sort_by_key(|&index| match self.register_of(operands[index]) {
            Some(_) if ends_here(operands[index]) => 0,
            None => 1,
            Some(_) => 2,
        });
        order[1..].sort_by_key(|&index| self.register_of(operands[index]).is_none());
        let [first, second, third] = order.map(|index| operands[index]);
        let reused = self.register_of(first).filter(|_| ends_here(first));
        let second_at = self.in_register(second, operands);
        let to = reused.unwrap_or_else(|| self.copy(first, operands));
        let locations = vec![Location::Register(to), second_at, self.location(third)];
        self.finish(value, Operation::OfThree(reordered(table, order)), to, operands, locations);
    }

    fn finish(&mut self, value: Value, operation: Operation, to: Register, used: &[Value], operands: Vec<Location>) {
        self.emit(Instruction::Compute { operation, to, operands });
        self.used(used);
        self.registers[to] = Some(value);
    }
}

/// The truth table of the same function when operand `order[n]` is given in position `n`.
fn reordered(table: u8, order: [usize; 3]) -> u8 {
    let entry =
        |index: u8| (0..3).fold(0, |old, position| old | (index >> (2 - position) & 1) << (2 - order[position]));
    (0..8).fold(0, |new, index| new | (table >> entry(index) & 1) << index)
}
