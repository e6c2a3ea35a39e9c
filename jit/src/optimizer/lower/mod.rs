//! From a graph to Cranelift's instructions, and to the tables that the runtime reads its frames by.
//!
//! ```text
//! header | callee | this | new.target | homes | temporaries
//! ```
//!
//! The temporaries are a call's arguments, an instruction's window of registers, the pointers that a
//! rare safepoint saves, or the values for a deoptimization. The frame ends after those in use.

mod allocation;
mod calls;
mod conditions;
mod elements;
mod exits;
mod fields;
mod homes;
mod numbers;
mod safepoints;
mod shared_cache;
mod strings;
mod types;
mod values;

use caroni_runtime::Abi;
use caroni_runtime::optimized::{Placement, Tables};
use cranelift_codegen::entity::SecondaryMap;
use cranelift_codegen::ir::types::{F64, I8, I32, I64};
use cranelift_codegen::ir::{self, Block, BlockArg, InstBuilder, JumpTableData, SourceLoc, Value};
use cranelift_frontend::FunctionBuilder;
use exits::Exits;
use homes::Homes;
use values::Registers;

use super::ir::*;
use crate::assembler::{Assembler, Signatures};
use crate::shorthands::Shorthands;

struct Lowering<'a, 'f> {
    graph: &'a Graph,
    placement: &'a Placement,
    /// The address of the function that calls another and preserves every register.
    thunk: usize,
    homes: &'a Homes,
    builder: &'a mut FunctionBuilder<'f>,
    signatures: Signatures,
    is_cold: bool,
    frame: Value,
    /// The most slots that the frame has at any point.
    slot_count: u32,
    tables: Tables,
    exits: Exits,
    variables: SecondaryMap<NodeId, Option<u32>>,

    /// The node being lowered, and those after it in its block.
    node: NodeId,
    following: &'a [NodeId],
    /// The values that stay the same from their definition on.
    stable: SecondaryMap<NodeId, Option<Value>>,
    registers: Registers,
    blocks: SecondaryMap<BlockId, Option<(Block, Registers)>>,
}

impl<'f> Shorthands<'f> for Lowering<'_, 'f> {
    fn builder(&mut self) -> &mut FunctionBuilder<'f> {
        self.builder
    }

    fn is_cold(&self) -> bool {
        self.is_cold
    }
}

impl<'f> Assembler<'f> for Lowering<'_, 'f> {
    fn abi(&self) -> &Abi {
        &self.placement.abi
    }

    fn frame(&self) -> Value {
        self.frame
    }

    fn signatures(&mut self) -> &mut Signatures {
        &mut self.signatures
    }
}

fn machine_type(repr: Repr) -> ir::Type {
    match repr {
        Repr::Int32 => I32,
        Repr::Float64 => F64,
        Repr::Boolean => I8,
        Repr::None | Repr::Tagged | Repr::Address => I64,
    }
}

pub(super) fn lower(
    graph: &Graph,
    placement: &Placement,
    thunk: usize,
    builder: &mut FunctionBuilder<'_>,
) -> Tables {
    let (homes, entry) = (&Homes::of(graph), builder.create_block());
    builder.append_block_params_for_function_params(entry);
    builder.switch_to_block(entry);
    let mut tables = Tables::new(graph.inlinings.clone());
    let mut lowering = Lowering {
        graph,
        placement,
        thunk,
        homes,
        frame: builder.block_params(entry)[1],
        builder,
        signatures: Signatures::default(),
        is_cold: false,
        slot_count: homes.end,
        variables: safepoints::name_variables(graph, homes, &mut tables),
        tables,
        exits: Exits::default(),
        node: graph[Graph::ENTRY].nodes[0],
        following: &[],
        stable: SecondaryMap::new(),
        registers: Registers::default(),
        blocks: SecondaryMap::new(),
    };
    let frame_limit = lowering.prologue();
    graph.block_ids().into_iter().for_each(|block| lowering.lower_block(block));
    lowering.emit_exits();
    lowering.set_frame_limit(frame_limit);
    lowering.builder.seal_all_blocks();
    lowering.tables
}

impl<'a> Lowering<'a, '_> {
    fn current(&self) -> &'a Node {
        &self.graph[self.node]
    }

    fn lower_block(&mut self, id: BlockId) {
        let block = &self.graph[id];
        self.is_cold = block.is_cold;
        if let Some((label, registers)) = &mut self.blocks[id] {
            let label = *label;
            self.registers = std::mem::take(registers);
            self.builder.switch_to_block(label);
            let parameters = self.builder.block_params(label).to_vec();
            let names = block.phis.iter().chain(&self.homes.carried[id]);
            names.zip(parameters).for_each(|(&node, value)| self.define(node, value));
        }
        let mut origin = None;
        for (index, &node) in block.nodes.iter().enumerate() {
            (self.node, self.following) = (node, &block.nodes[index + 1..]);
            if origin.replace(self.current().origin) != Some(self.current().origin) {
                let position = self.tables.add_position(self.current().origin);
                self.builder.set_srcloc(SourceLoc::new(position));
            }
            self.stress();
            if let Some(value) = self.lower_node(id) {
                self.define(node, value);
            }
        }
    }

    fn lower_node(&mut self, block: BlockId) -> Option<Value> {
        let node = self.current();
        match node.op {
            Op::Checkpoint | Op::Assume(_) | Op::Box => {}
            Op::Register(_)
            | Op::Parameter(_)
            | Op::ArgumentCount
            | Op::Argument
            | Op::Written(_) => {
                return self.read_frame();
            }
            Op::Check(condition, truth, reason) => self.check(condition, truth, reason),
            Op::Test(condition, truth) => return Some(self.test(condition, truth)),

            Op::Load(field) => return Some(self.load_field(field)),
            Op::Store(field) => self.store_field(field),
            Op::Transition { from, to } => self.transition(from, to),
            Op::Inherits => return Some(self.inherits()),
            Op::LoadElement => return Some(self.load_element()),
            Op::StoreElement => self.store_element(),
            Op::LoadTyped(element) => return Some(self.load_typed(element)),
            Op::StoreTyped(element) => self.store_typed(element),
            Op::CodeUnit => return Some(self.code_unit()),
            Op::Allocate(_) => self.allocate(),

            Op::Helper(Helper::Concatenate) => return Some(self.concatenate()),
            Op::Helper(Helper::Flatten) => return Some(self.flatten()),
            Op::Helper(Helper::Character) => return Some(self.character()),
            Op::Helper(Helper::StrictEqual) => return Some(self.equality(true)),
            Op::Helper(Helper::LooseEqual) => return Some(self.equality(false)),
            Op::Helper(Helper::LoadNamed(hash)) => return Some(self.load_named(hash)),
            Op::Helper(Helper::PutElement) => self.put_element(),
            Op::Helper(Helper::ReserveProperty(slot)) => self.reserve_property(slot),
            Op::Helper(Helper::NewArray) => return Some(self.new_array()),
            Op::Generic(generic) => match self.graph.windows[generic.window as usize].hash {
                Some(hash) => self.store_named(generic, hash),
                None => return Some(self.generic(generic)),
            },
            Op::Call(kind) => return Some(self.call(kind)),
            Op::Poll => self.poll(),

            Op::Goto => self.goto(block),
            Op::Branch(condition) => {
                let inputs = self.operands();
                let [yes, no] = [0, 1].map(|index| self.label(self.graph[block].successors[index]));
                self.guard_condition(condition, true, &inputs, no);
                self.ins().jump(yes, &[]);
            }
            Op::Switch => self.switch(block),
            Op::Return => {
                let result = self.input(0);
                self.ins().return_(&[result]);
            }
            Op::Exit(reason) => {
                let exit = self.exit(reason);
                self.ins().jump(exit, &[]);
            }
            _ => return Some(self.compute()),
        }
        None
    }

    /// The Cranelift block for a successor, which learns what is in registers on this way into it.
    fn label(&mut self, to: BlockId) -> Block {
        let target = &self.graph[to];
        if let Some((label, registers)) = &mut self.blocks[to] {
            registers.keep_common(&self.registers);
            return *label;
        }
        let label = if target.is_cold { self.cold_block() } else { self.builder.create_block() };
        for &node in target.phis.iter().chain(&self.homes.carried[to]) {
            self.builder.append_block_param(label, machine_type(self.graph[node].repr));
        }
        let registers = match target.predecessors[..] {
            [_] => self.registers.clone(),
            ref all if all.iter().all(|&from| from < to) => self.registers.without_saved(),
            _ => Registers::default(),
        };
        self.blocks[to] = Some((label, registers));
        label
    }

    fn goto(&mut self, from: BlockId) {
        let (graph, to) = (self.graph, self.graph[from].successors[0]);
        let edge = graph[to].predecessors.iter().position(|&it| it == from).unwrap_or_default();
        let inputs = graph[to].phis.iter().map(|&phi| graph[phi].inputs[edge]);
        let passed = inputs.chain(self.homes.carried[to].iter().copied());
        let arguments: Vec<BlockArg> = passed.map(|node| self.value(node).into()).collect();
        let label = self.label(to);
        self.ins().jump(label, &arguments);
    }

    fn switch(&mut self, block: BlockId) {
        let (index, mut cases) = (self.input(0), Vec::new());
        for &to in &self.graph[block].successors {
            let label = self.label(to);
            cases.push(self.builder.func.dfg.block_call(label, &[]));
        }
        let default = cases.pop().expect("a switch has a default");
        let table = self.builder.create_jump_table(JumpTableData::new(default, &cases));
        self.ins().br_table(index, table);
    }

    /// Fills a block that is rarely reached. The current one is finished.
    fn in_cold_block<R>(&mut self, block: Block, emit: impl FnOnce(&mut Self) -> R) -> R {
        self.builder.switch_to_block(block);
        let was_cold = std::mem::replace(&mut self.is_cold, true);
        let result = emit(self);
        self.is_cold = was_cold;
        result
    }

    /// The value of `usual` or, if that leaves for the block that it is given, of `rare`. Neither
    /// can collect.
    fn either(
        &mut self,
        usual: impl FnOnce(&mut Self, Block) -> Value,
        rare: impl FnOnce(&mut Self) -> Value,
    ) -> Value {
        let exit = self.cold_block();
        let value = usual(self, exit);
        let join = self.join_block(self.builder.func.dfg.value_type(value));
        self.jump_with(join, value);
        self.in_cold_block(exit, |lowering| {
            let value = rare(lowering);
            lowering.jump_with(join, value);
        });
        self.enter_join(join)
    }

    /// Leaves for good. What is emitted next is never reached.
    fn leave(&mut self, exit: Block) {
        self.ins().jump(exit, &[]);
        let unreachable = self.cold_block();
        self.builder.switch_to_block(unreachable);
    }
}
