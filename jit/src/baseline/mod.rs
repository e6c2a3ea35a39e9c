//! The baseline compiler: one pass over the bytecode, guided by the feedback.
//!
//! Compiled code uses the interpreter's frame, and writes every register through to it, so the
//! collector needs no stack maps and either tier can take a frame over between two instructions.
//! Only the accumulator and unboxed copies of numbers live in machine registers.
//!
//! A fast path that does not apply ends in one of two ways:
//!
//! - A *slow path* has the runtime execute the instruction, and rejoins. Caches miss this way.
//! - A *bailout* gives the frame to the interpreter. Arithmetic leaves this way when it meets a type
//!   that its hint lacks, so the code that follows can rely on the type of its result.

mod allocation;
mod arithmetic;
mod calls;
mod comparison;
mod elements;
mod exits;
mod flow;
mod instructions;
mod operands;
mod profile;
mod properties;
mod typed_arrays;

use std::collections::{BTreeMap, HashMap};

use caroni_bytecode::Register;
use caroni_runtime::{Abi, Job};
use cranelift_codegen::ir::{Block, InstBuilder, SourceLoc, Value};
use cranelift_frontend::FunctionBuilder;
use flow::Flow;
use operands::{Fact, Operand};

use crate::assembler::{Assembler, Signatures};
use crate::shorthands::Shorthands;

/// Code to be emitted after the function's main line.
type Deferred<'a, 'f> = Box<dyn FnOnce(&mut Emitter<'a, 'f>) + 'a>;

struct Emitter<'a, 'f> {
    job: &'a Job,
    builder: &'a mut FunctionBuilder<'f>,
    flow: Flow,
    frame: Value,
    /// The entry point at which this activation began, if the function has any.
    point: Option<Value>,

    /// The offsets of the start and the end of the instruction being compiled.
    start: u32,
    end: u32,
    /// False after a jump, until the next label.
    is_reachable: bool,
    /// Whether a rarely run block is being emitted.
    is_cold: bool,
    acc: Operand,
    /// A register that holds what the accumulator does.
    acc_register: Option<Register>,
    /// What is known of registers on the straight line from the last label.
    facts: HashMap<Register, Fact>,
    this_is_object: bool,

    /// The block for each jump target. It takes the accumulator where that is live.
    labels: BTreeMap<u32, Block>,
    /// Where an exception goes, by its handler.
    landings: HashMap<Option<u32>, Block>,
    /// The current instruction's bailout, once it has needed one.
    bailout: Option<Block>,
    /// Where all bailouts meet, with the accumulator and the offset.
    common_bailout: Option<Block>,
    signatures: Signatures,
    deferred: Vec<Deferred<'a, 'f>>,
}

impl<'f> Shorthands<'f> for Emitter<'_, 'f> {
    fn builder(&mut self) -> &mut FunctionBuilder<'f> {
        self.builder
    }

    fn is_cold(&self) -> bool {
        self.is_cold
    }
}

impl<'f> Assembler<'f> for Emitter<'_, 'f> {
    fn abi(&self) -> &Abi {
        &self.job.abi
    }

    fn frame(&self) -> Value {
        self.frame
    }

    fn signatures(&mut self) -> &mut Signatures {
        &mut self.signatures
    }
}

/// Builds the function for a job, and gives the offsets of its entry points.
pub(crate) fn translate(job: &Job, builder: &mut FunctionBuilder<'_>) -> Vec<u32> {
    let flow = Flow::of(job);
    let entry = builder.create_block();
    builder.append_block_params_for_function_params(entry);
    builder.switch_to_block(entry);
    let &[_, frame, point] = builder.block_params(entry) else {
        unreachable!("an entry has three parameters")
    };
    let mut emitter = Emitter {
        job,
        builder,
        frame,
        point: (!flow.points.is_empty()).then_some(point),
        flow,
        start: 0,
        end: 0,
        is_reachable: true,
        is_cold: false,
        acc: Operand::UNDEFINED,
        acc_register: None,
        facts: HashMap::new(),
        this_is_object: false,
        labels: BTreeMap::new(),
        landings: HashMap::new(),
        bailout: None,
        common_bailout: None,
        signatures: Signatures::default(),
        deferred: Vec::new(),
    };
    emitter.function();
    emitter.flow.points
}

impl Emitter<'_, '_> {
    /// Makes what is emitted from now on part of the instruction between these offsets.
    fn move_to(&mut self, start: u32, end: u32) {
        (self.start, self.end) = (start, end);
        self.builder.set_srcloc(SourceLoc::new(end));
    }

    fn function(&mut self) {
        self.move_to(0, 0);
        // A copy, which is free to live in a register that calls preserve.
        self.frame = self.add(self.frame, 0);
        self.create_labels();
        self.entry_points();
        self.prologue();
        for (start, instruction, end) in self.job.instructions() {
            self.arrive_at(start);
            if self.is_reachable {
                self.move_to(start, end);
                self.bailout = None;
                self.instruction(instruction);
            }
        }
        if self.is_reachable {
            self.builder.ins().trap(cranelift_codegen::ir::TrapCode::unwrap_user(1));
        }
        while let Some(emit) = self.deferred.pop() {
            emit(self);
        }
        self.builder.seal_all_blocks();
    }
}
