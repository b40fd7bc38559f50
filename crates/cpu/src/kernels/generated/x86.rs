//! Assembles a program for AVX2 or AVX-512.

use iced_x86::{Code, Encoder, IcedError, Instruction as Assembly, MemoryOperand, Register};
use teralife_core::rule::table::circuit::Op;

use super::{
    Vectors,
    registers::{Instruction, Location, Program},
    steps::Operation,
};

/// The registers of the arguments, in the System V convention.
const SOURCE: Register = Register::RDI;
const RESULT: Register = Register::RSI;
const ROWS: Register = Register::RDX;
const SPILLS: Register = Register::RCX;

/// The code starts with its way out, so that each exit is a jump to a known address. This is where it is entered.
pub const ENTRY: usize = 4;

pub fn assemble(program: &Program, vectors: Vectors) -> Result<Vec<u8>, IcedError> {
    let mut assembler = Assembler { vectors, encoder: Encoder::new(64), length: 0 };
    assembler.emit(Assembly::with(Code::VEX_Vzeroupper))?;
    assembler.emit(Assembly::with(Code::Retnq))?;
    assert_eq!(assembler.length, ENTRY);
    program.instructions.iter().try_for_each(|instruction| assembler.instruction(instruction))?;
    assembler.emit(Assembly::with_branch(Code::Jmp_rel32_64, 0)?)?;
    Ok(assembler.encoder.take_buffer())
}

struct Assembler {
    vectors: Vectors,
    encoder: Encoder,
    length: usize,
}

impl Assembler {
    fn emit(&mut self, assembly: Assembly) -> Result<(), IcedError> {
        self.length += self.encoder.encode(&assembly, self.length as u64)?;
        Ok(())
    }

    fn choose<T>(&self, avx2: T, avx512: T) -> T {
        if self.vectors == Vectors::Avx2 { avx2 } else { avx512 }
    }

    fn register(&self, index: usize) -> Register {
        self.choose(Register::YMM0, Register::ZMM0) + index as u32
    }

    /// A location as a register or, failing that, as an address.
    fn operand(&self, location: Location) -> Result<Register, MemoryOperand> {
        Err(match location {
            Location::Register(index) => return Ok(self.register(index)),
            Location::Source(word) => MemoryOperand::with_base_displ(SOURCE, 8 * word as i64),
            Location::Result(word) => MemoryOperand::with_base_displ(RESULT, 8 * word as i64),
            Location::Spill(slot) => MemoryOperand::with_base_displ(SPILLS, (8 * self.vectors.words() * slot) as i64),
        })
    }

    fn instruction(&mut self, instruction: &Instruction) -> Result<(), IcedError> {
        let assembly = match *instruction {
            Instruction::Move { to, from } => {
                let load = self.choose(Code::VEX_Vmovdqu_ymm_ymmm256, Code::EVEX_Vmovdqu64_zmm_k1z_zmmm512);
                let store = self.choose(Code::VEX_Vmovdqu_ymmm256_ymm, Code::EVEX_Vmovdqu64_zmmm512_k1z_zmm);
                match (self.operand(to), self.operand(from)) {
                    (Ok(to), Ok(from)) => Assembly::with2(load, to, from),
                    (Ok(to), Err(from)) => Assembly::with2(load, to, from),
                    (Err(to), from) => Assembly::with2(store, to, from.unwrap_or_default()),
                }
            }
            Instruction::Compute { operation, to, ref operands } => {
                self.compute(operation, self.register(to), operands)
            }
            Instruction::StopAt(rows) => {
                self.emit(Assembly::with2(Code::Cmp_rm64_imm8, ROWS, rows as i32)?)?;
                Assembly::with_branch(Code::Je_rel32_64, 0)
            }
        };
        self.emit(assembly?)
    }

    fn compute(&self, operation: Operation, to: Register, operands: &[Location]) -> Result<Assembly, IcedError> {
        // An operand that should be a register and is not becomes `Register::None`, which the encoder refuses.
        let register = |index: usize| self.operand(operands[index]).unwrap_or_default();
        let of_two = |code, first: usize, second: usize| match self.operand(operands[second]) {
            Ok(second) => Assembly::with3(code, to, register(first), second),
            Err(second) => Assembly::with3(code, to, register(first), second),
        };
        let shift = |code, bits: u8| Assembly::with3(code, to, register(0), u32::from(bits));
        let xor = self.choose(Code::VEX_Vpxor_ymm_ymm_ymmm256, Code::EVEX_Vpxorq_zmm_k1z_zmm_zmmm512b64);
        let ternary = Code::EVEX_Vpternlogq_zmm_k1z_zmm_zmmm512b64_imm8;
        match operation {
            Operation::Zeros => Assembly::with3(xor, to, to, to),
            Operation::Ones if self.vectors == Vectors::Avx2 => {
                Assembly::with3(Code::VEX_Vpcmpeqd_ymm_ymm_ymmm256, to, to, to)
            }
            Operation::Ones => Assembly::with4(ternary, to, to, to, 0xff_u32),
            // More of a processor's pipes can add than can shift.
            Operation::Up(1) => {
                of_two(self.choose(Code::VEX_Vpaddq_ymm_ymm_ymmm256, Code::EVEX_Vpaddq_zmm_k1z_zmm_zmmm512b64), 0, 0)
            }
            Operation::Up(bits) => {
                shift(self.choose(Code::VEX_Vpsllq_ymm_ymm_imm8, Code::EVEX_Vpsllq_zmm_k1z_zmmm512b64_imm8), bits)
            }
            Operation::Down(bits) => {
                shift(self.choose(Code::VEX_Vpsrlq_ymm_ymm_imm8, Code::EVEX_Vpsrlq_zmm_k1z_zmmm512b64_imm8), bits)
            }
            Operation::Gate(Op::And) => {
                of_two(self.choose(Code::VEX_Vpand_ymm_ymm_ymmm256, Code::EVEX_Vpandq_zmm_k1z_zmm_zmmm512b64), 0, 1)
            }
            Operation::Gate(Op::Or) => {
                of_two(self.choose(Code::VEX_Vpor_ymm_ymm_ymmm256, Code::EVEX_Vporq_zmm_k1z_zmm_zmmm512b64), 0, 1)
            }
            Operation::Gate(Op::Xor) => of_two(xor, 0, 1),
            // The instruction inverts its first operand, and `AndNot` its second.
            Operation::Gate(Op::AndNot) => {
                of_two(self.choose(Code::VEX_Vpandn_ymm_ymm_ymmm256, Code::EVEX_Vpandnq_zmm_k1z_zmm_zmmm512b64), 1, 0)
            }
            Operation::OfThree(table) => match self.operand(operands[2]) {
                Ok(third) => Assembly::with4(ternary, to, register(1), third, u32::from(table)),
                Err(third) => Assembly::with4(ternary, to, register(1), third, u32::from(table)),
            },
        }
    }
}
