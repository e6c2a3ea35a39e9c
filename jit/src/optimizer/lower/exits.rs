//! The ways out to the interpreter.
//!
//! The checks of one checkpoint share the code that stores its values. A value that is a constant or
//! has a home needs none.

use caroni_runtime::Word;
use caroni_runtime::optimized::{Exit, FrameState, Reason, Removed, Source, State, abi};
use cranelift_codegen::ir::types::I32;
use cranelift_codegen::ir::{Block, InstBuilder, Value};
use rustc_hash::FxHashMap;

use super::Lowering;
use super::homes::Place;
use super::values::slot_offset;
use crate::assembler::Assembler;
use crate::optimizer::ir::*;
use crate::shorthands::Shorthands;

/// A checkpoint that has been described.
struct Described {
    state: u32,
    /// The values that go to the temporaries, in order.
    stored: Vec<NodeId>,
    /// The last block that stores them, by its index in `Exits::stores`.
    latest: Option<usize>,
}

#[derive(Default)]
pub(super) struct Exits {
    described: FxHashMap<NodeId, Described>,
    /// Blocks that take the index of an exit, and store these values.
    stores: Vec<(Block, Vec<Value>)>,
    /// For each exit, its own block and the one that stores for it.
    stubs: Vec<(Block, Block)>,
    /// The last exit, with its node and its reason.
    latest: Option<(NodeId, Reason, usize, Block)>,
    unwind: Option<Block>,
}

/// A state in the making.
#[derive(Default)]
struct Description {
    stored: Vec<NodeId>,
    /// The `Removed` and `Arguments` nodes, in the order of the state's objects.
    objects: Vec<NodeId>,
}

fn index_in(list: &mut Vec<NodeId>, node: NodeId) -> u32 {
    let known = list.iter().position(|&other| other == node);
    known.unwrap_or_else(|| (list.len(), list.push(node)).0) as u32
}

impl Lowering<'_, '_> {
    /// The block that deoptimizes to the current node's checkpoint.
    pub(super) fn exit(&mut self, reason: Reason) -> Block {
        let node = self.current();
        let checkpoint = node.checkpoint.expect("the node can deoptimize");
        let mut described =
            self.exits.described.remove(&checkpoint).unwrap_or_else(|| self.describe(checkpoint));
        let values: Vec<Value> = described.stored.iter().map(|&it| self.value(it)).collect();
        let stores = match described.latest.filter(|&latest| self.exits.stores[latest].1 == values)
        {
            Some(latest) => latest,
            None => {
                let block = self.cold_block();
                self.builder.append_block_param(block, I32);
                self.exits.stores.push((block, values));
                *described.latest.insert(self.exits.stores.len() - 1)
            }
        };
        let state = described.state;
        self.exits.described.insert(checkpoint, described);
        if let Some((.., stub)) =
            self.exits.latest.filter(|it| (it.0, it.1, it.2) == (self.node, reason, stores))
        {
            return stub;
        }
        let stub = self.cold_block();
        let blame = node.blame.filter(|_| !matches!(reason, Reason::Invalidated | Reason::Stress));
        self.tables.exits.push(Exit {
            state,
            origin: node.origin,
            reason: blame.unwrap_or(reason),
        });
        self.exits.stubs.push((stub, self.exits.stores[stores].0));
        self.exits.latest = Some((self.node, reason, stores, stub));
        stub
    }

    /// The block that returns the pending exception or termination.
    pub(super) fn unwind(&mut self) -> Block {
        let block = self.exits.unwind.unwrap_or_else(|| self.cold_block());
        *self.exits.unwind.insert(block)
    }

    /// Under `--deopt-stress`, leaves at every so many checks.
    pub(super) fn stress(&mut self) {
        let Some(countdown) = self.placement.stress.filter(|_| self.current().op.can_deoptimize())
        else {
            return;
        };
        let (address, exit) = (self.address(countdown), self.exit(Reason::Stress));
        let count = self.load(I32, address, 0);
        let left = self.add(count, -1);
        self.store(left, address, 0);
        self.guard(left, exit);
    }

    fn describe(&mut self, checkpoint: NodeId) -> Described {
        let (graph, mut description, mut frames) = (self.graph, Description::default(), Vec::new());
        let (&innermost, virtuals) =
            graph[checkpoint].inputs.split_first().expect("it has a frame");
        let mut next = Some(innermost);
        while let Some(Node { op: Op::Frame(layout), inputs, .. }) = next.map(|frame| &graph[frame])
        {
            let FrameLayout { resume_at, registers, argument_count } =
                &graph.frames[*layout as usize];
            let count = registers.len() + 1 + argument_count;
            let sources = self.sources(&inputs[..count], &mut description);
            frames.push(FrameState {
                origin: *resume_at,
                registers: registers.iter().copied().zip(sources.iter().copied()).collect(),
                accumulator: sources[registers.len()],
                arguments: sources[registers.len() + 1..].into(),
            });
            next = inputs.get(count).copied();
        }
        frames.reverse();

        let mut removed = Vec::new();
        while let Some(&object) = description.objects.get(removed.len()) {
            let layout_of = |&id: &NodeId| match graph[id].op {
                Op::Virtual(layout) => Some((&graph.virtuals[layout as usize], &graph[id].inputs)),
                _ => None,
            };
            removed.push(
                match virtuals.iter().filter_map(layout_of).find(|it| it.0.object == object) {
                    Some((layout, values)) => {
                        let sources = self.sources(values, &mut description);
                        let fields = layout.fields.iter().copied().zip(sources).collect();
                        Removed::Object { header: layout.allocation.header, fields }
                    }
                    None => Removed::Arguments {
                        sloppy: graph[object].op == Op::Arguments { sloppy: true },
                        call: self.sources(&graph[object].inputs, &mut description).into(),
                    },
                },
            );
        }
        self.slot_count = self.slot_count.max(self.homes.end + description.stored.len() as u32);
        self.tables.states.push(State { frames: frames.into(), removed: removed.into() });
        Described {
            state: self.tables.states.len() as u32 - 1,
            stored: description.stored,
            latest: None,
        }
    }

    fn sources(&mut self, values: &[NodeId], description: &mut Description) -> Vec<Source> {
        let source = |&value: &NodeId| {
            let carrier = self.graph.carrier(value);
            self.fixed_source(carrier).unwrap_or_else(|| {
                if matches!(self.graph[carrier].op, Op::Removed | Op::Arguments { .. }) {
                    return Source::Removed(index_in(&mut description.objects, carrier));
                }
                let slot = self.homes.end + index_in(&mut description.stored, carrier);
                match self.graph[carrier].repr {
                    Repr::Int32 => Source::Int32(slot),
                    Repr::Float64 => Source::Float64(slot),
                    Repr::Boolean => Source::Boolean(slot),
                    _ => Source::Tagged(slot),
                }
            })
        };
        values.iter().map(source).collect()
    }

    /// Where the runtime finds a value without the help of any code.
    pub(super) fn fixed_source(&mut self, carrier: NodeId) -> Option<Source> {
        Some(self.tables.add_immediate(
            match (self.graph[carrier].op, self.homes.places[carrier]) {
                (Op::Object(id), _) => return Some(Source::Constant(id)),
                (_, Place::Home(slot)) => return Some(Source::Tagged(slot)),
                (Op::Immediate(word), _) => word,
                (Op::Int32(integer), _) => Word::smi(integer),
                (Op::Float64(bits), _) => Word::number(f64::from_bits(bits)),
                (Op::Boolean(truth), _) => Word::boolean(truth),
                _ => return None,
            },
        ))
    }

    pub(super) fn emit_exits(&mut self) {
        let Exits { stores, stubs, unwind, .. } = std::mem::take(&mut self.exits);
        self.is_cold = true;
        let deoptimize = self.join_block(I32);
        for (index, (stub, stores)) in (0..).zip(stubs) {
            self.builder.switch_to_block(stub);
            let index = self.integer(I32, index);
            self.jump_with(stores, index);
        }
        for (block, values) in stores {
            let index = self.enter_join(block);
            for (slot, value) in (self.homes.end..).zip(values) {
                self.store(value, self.frame, slot_offset(slot));
            }
            self.jump_with(deoptimize, index);
        }
        let index = self.enter_join(deoptimize);
        let result = self.call_runtime(abi::deoptimize as *const (), &[self.frame, index]);
        self.ins().return_(&[result]);
        if let Some(unwind) = unwind {
            self.builder.switch_to_block(unwind);
            let exception = self.word(Word::EXCEPTION);
            self.ins().return_(&[exception]);
        }
    }
}
