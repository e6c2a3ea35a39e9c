//! The compiler for regular expressions. Each instruction gets a block that does its usual case, and
//! leaves anything else to the interpreter, with the state as it was before the instruction.

mod attempts;
mod entry;
mod instructions;
mod loops;
mod stack;
mod text;

use std::mem::offset_of;
use std::sync::Arc;

use caroni_regexp::machine::{Address, FAIL, Listing, MachineCode, Width};
use caroni_runtime::{Output, PatternJob};
use cranelift_codegen::ir::condcodes::IntCC;
use cranelift_codegen::ir::types::{I32, I64};
use cranelift_codegen::ir::{Block, InstBuilder, JumpTableData, Value};
use cranelift_frontend::{FunctionBuilder, Variable};
use entry::{Compiled, Outcome, State};
use text::Tables;

use crate::assembler::signature;
use crate::backend::{Backend, Scratch};
use crate::shorthands::Shorthands;

struct Translator<'a, 'f> {
    builder: &'a mut FunctionBuilder<'f>,
    listing: Listing<'a>,
    width: Width,
    tables: Tables,
    state: Value,
    input: Value,
    length: Value,
    registers: Value,
    position: Variable,
    /// The address of the first free frame.
    top: Variable,
    fuel: Variable,
    /// For each instruction.
    blocks: Vec<Block>,
    /// For an instruction that leaves `Retreat` frames: the block that goes on from one.
    retreats: Vec<Option<Block>>,
    /// Both take an address: one goes on there, and the other has the interpreter do so.
    resume: Block,
    hand_back: Block,
    /// The instruction being translated, and the block that hands that one back.
    address: Address,
    give_up: Block,
}

impl<'f> Shorthands<'f> for Translator<'_, 'f> {
    fn builder(&mut self) -> &mut FunctionBuilder<'f> {
        self.builder
    }

    fn is_cold(&self) -> bool {
        false
    }
}

pub(crate) fn compile(
    backend: &Arc<Backend>,
    job: &PatternJob,
    scratch: &mut Scratch,
) -> Option<Box<dyn MachineCode>> {
    let (listing, signature) =
        (job.program.listing(), signature(backend.convention(), &[I64], Some(I32)));
    let (tables, assembled) =
        backend.assemble("regular expression", signature, scratch, |builder| {
            Translator::new(builder, listing, job.width).translate()
        })?;
    let (address, pages) =
        (assembled.size() + tables.size() <= job.allowance).then(|| assembled.place())??;
    // SAFETY: that is the code which has just been made for this listing, width and tables.
    Some(Box::new(unsafe { Compiled::new(address, listing, job.width, (pages, tables)) }))
}

impl<'a, 'f> Translator<'a, 'f> {
    fn new(builder: &'a mut FunctionBuilder<'f>, listing: Listing<'a>, width: Width) -> Self {
        let [entry, resume, hand_back] = [(); 3].map(|()| builder.create_block());
        builder.append_block_params_for_function_params(entry);
        builder.switch_to_block(entry);
        [resume, hand_back]
            .into_iter()
            .for_each(|block| _ = builder.append_block_param(block, I32));
        let state = builder.block_params(entry)[0];
        let [position, top, fuel] = [(); 3].map(|()| builder.declare_var(I64));
        let blocks = listing.code.iter().map(|_| builder.create_block()).collect();
        let (retreats, tables) = (vec![None; listing.code.len()], Tables::default());
        Self {
            builder,
            listing,
            width,
            tables,
            state,
            input: state,
            length: state,
            registers: state,
            position,
            top,
            fuel,
            blocks,
            retreats,
            resume,
            hand_back,
            address: FAIL,
            give_up: hand_back,
        }
    }

    fn variables(&self) -> [(Variable, usize); 3] {
        [
            (self.position, offset_of!(State, position)),
            (self.top, offset_of!(State, top)),
            (self.fuel, offset_of!(State, fuel)),
        ]
    }

    fn translate(mut self) -> Tables {
        [self.input, self.length, self.registers] =
            [offset_of!(State, input), offset_of!(State, length), offset_of!(State, registers)]
                .map(|at| self.field(at));
        for (variable, offset) in self.variables() {
            let value = self.field(offset);
            self.builder.def_var(variable, value);
        }
        let address = self.load(I32, self.state, offset_of!(State, address));
        self.jump_with(self.resume, address);
        // Backtracking comes last, when the retreats are known.
        (1..self.blocks.len() as Address)
            .chain([FAIL])
            .for_each(|address| self.translate_at(address));
        let address = self.enter_join(self.resume);
        self.dispatch(address, self.blocks.clone(), self.blocks[FAIL as usize]);
        let address = self.enter_join(self.hand_back);
        self.store(address, self.state, offset_of!(State, address));
        for (variable, offset) in self.variables() {
            let value = self.get(variable);
            self.store(value, self.state, offset);
        }
        self.finish(Outcome::Open);
        self.builder.seal_all_blocks();
        self.tables
    }

    fn translate_at(&mut self, address: Address) {
        (self.address, self.give_up) = (address, self.giving_up_at(address));
        self.builder.switch_to_block(self.blocks[address as usize]);
        self.instruction(self.listing.code[address as usize]);
    }

    /// A block that has the interpreter go on at `address`. The current block is finished.
    fn giving_up_at(&mut self, address: Address) -> Block {
        let block = self.cold_block();
        self.builder.switch_to_block(block);
        let address = self.integer(I32, address.into());
        self.jump_with(self.hand_back, address);
        block
    }

    fn dispatch(&mut self, index: Value, cases: Vec<Block>, default: Block) {
        let mut call = |block| self.builder.func.dfg.block_call(block, &[]);
        let (default, cases) = (call(default), Vec::from_iter(cases.into_iter().map(call)));
        let table = self.builder.create_jump_table(JumpTableData::new(default, &cases));
        self.ins().br_table(index, table);
    }

    fn finish(&mut self, outcome: Outcome) {
        let outcome = self.integer(I32, outcome as i64);
        self.ins().return_(&[outcome]);
    }

    fn field(&mut self, offset: usize) -> Value {
        self.load(I64, self.state, offset)
    }

    fn get(&mut self, variable: Variable) -> Value {
        self.builder.use_var(variable)
    }

    fn advance(&mut self, variable: Variable, by: i64) {
        let before = self.get(variable);
        let after = self.add(before, by);
        self.builder.def_var(variable, after);
    }

    /// Takes fuel, and leaves for `exit` if there is none.
    fn spend(&mut self, work: usize, exit: Block) {
        self.advance(self.fuel, -(work as i64));
        let fuel = self.get(self.fuel);
        self.guard_compare(IntCC::SignedGreaterThanOrEqual, fuel, 0, exit);
    }

    fn go(&mut self, block: Block) {
        self.ins().jump(block, &[]);
    }

    fn enter(&mut self, block: Block) {
        self.go(block);
        self.builder.switch_to_block(block);
    }

    fn fail(&self) -> Block {
        self.blocks[FAIL as usize]
    }

    fn next(&self) -> Block {
        self.blocks[self.address as usize + 1]
    }
}
