//! Builds a graph from bytecode and feedback, by interpreting the bytecode over nodes.
//!
//! This is the only part of the optimizer that asks about the heap, so it runs on the isolate's
//! thread. Every register holds a boxed value; the boxes that nothing needs are never made.

mod allocation;
mod arguments;
mod arithmetic;
mod calls;
mod comparison;
mod contexts;
mod control;
mod elements;
mod generic;
mod inlining;
mod instructions;
mod iteration;
mod listing;
mod named;
mod natives;
mod paths;
mod state;
mod values;

use std::collections::BTreeMap;
use std::rc::Rc;

use caroni_bytecode::{FunctionKind, Register};
use caroni_runtime::optimized::{Broker, ConstantId, Inlining, Origin, Reason};
use caroni_runtime::{Frame, Word};
use contexts::Lineage;
use control::{Edge, OpenLoop};
use listing::Listing;
use paths::Path;
use rustc_hash::{FxHashMap, FxHashSet};

use super::ir::*;

/// A larger graph would take too long to build and to compile.
const MAX_NODES: usize = 200_000;
/// So would one in which more values than this are live at merges and checkpoints, in all.
const MAX_LIVE_VALUES: usize = 300_000;

/// Control does not go on from here.
struct Unreachable;

type Built<T = ()> = Result<T, Unreachable>;

/// A call of a function: the outermost, or one that is being inlined.
struct Function {
    code: ConstantId,
    listing: Rc<Listing>,
    inlining: u32,
    /// The offsets of the start and the end of the instruction being built.
    start: u32,
    end: u32,
    /// The registers, and then the accumulator.
    values: Vec<NodeId>,
    /// What the fixed registers started with.
    fixed: [NodeId; 4],
    /// The actual arguments of an inlined call.
    arguments: Option<Vec<NodeId>>,
    /// The state of the callers, and the calls that a stack trace shows.
    outer_frame: Option<NodeId>,
    activation: Option<NodeId>,
    /// How often it runs for each call of the outermost function.
    frequency: f32,

    /// The jumps to instructions that are still to be built.
    pending: BTreeMap<u32, Vec<Edge>>,
    open_loops: Vec<OpenLoop>,
    /// The jumps back to a loop that the code was entered in the middle of.
    restart: Option<(u32, Vec<Edge>)>,
    returns: Vec<(Path, NodeId)>,
    /// While this is set, a failed requirement leads here instead of deoptimizing.
    misses: Option<Vec<Path>>,
}

struct Builder<'a, 'b> {
    broker: &'a Broker<'b>,
    graph: Graph,
    path: Path,
    function: Function,
    /// Outermost first.
    callers: Vec<Function>,
    listings: FxHashMap<ConstantId, Rc<Listing>>,
    inlined_bytes: usize,
    live_values: usize,

    /// The function info and the context of each closure that the graph makes.
    closures: FxHashMap<NodeId, (ConstantId, NodeId)>,
    lineages: FxHashMap<NodeId, Lineage>,
    /// The code that each `arguments` object that is never made belongs to.
    unmade_arguments: FxHashMap<NodeId, ConstantId>,
    /// The functions that do more with `arguments` than read it.
    needs_arguments: &'a FxHashSet<ConstantId>,
}

/// The graph for what the broker requests, unless it would be too large.
pub(super) fn build(broker: &Broker<'_>) -> Option<Graph> {
    let mut needs_arguments = FxHashSet::default();
    loop {
        let mut builder = Builder::new(broker, &needs_arguments);
        builder.build_outermost();
        if builder.is_too_large() {
            return None;
        }
        let misused = builder.misused_arguments();
        if misused.is_empty() {
            return Some(builder.graph);
        }
        needs_arguments.extend(misused);
    }
}

impl Function {
    fn new(code: ConstantId, listing: Rc<Listing>, fixed: [NodeId; 4], undefined: NodeId) -> Self {
        let mut values = vec![undefined; listing.accumulator().0 as usize + 1];
        values[..fixed.len()].copy_from_slice(&fixed);
        Self {
            code,
            listing,
            inlining: 0,
            start: 0,
            end: 0,
            values,
            fixed,
            arguments: None,
            outer_frame: None,
            activation: None,
            frequency: 1.0,
            pending: BTreeMap::new(),
            open_loops: Vec::new(),
            restart: None,
            returns: Vec::new(),
            misses: None,
        }
    }

    fn origin(&self) -> Origin {
        Origin { inlining: self.inlining, offset: self.start }
    }

    /// The stack that the interpreter needs for it.
    fn stack_size(&self) -> usize {
        let arguments = self.arguments.as_ref().map_or(0, Vec::len);
        Frame::offset_of(self.listing.accumulator()) + arguments * size_of::<Word>()
    }
}

impl<'a, 'b> Builder<'a, 'b> {
    fn new(broker: &'a Broker<'b>, needs_arguments: &'a FxHashSet<ConstantId>) -> Self {
        let (mut graph, code) = (Graph::default(), broker.request().code);
        let (path, undefined) = (Path::new(graph.new_block()), graph.immediate(Word::UNDEFINED));
        let listing = Rc::new(Listing::of(broker.function(code)));
        graph.inlinings.push(Inlining { code, caller: None, is_construction: false });
        Self {
            broker,
            graph,
            path,
            function: Function::new(code, listing.clone(), [undefined; 4], undefined),
            callers: Vec::new(),
            listings: FxHashMap::from_iter([(code, listing)]),
            inlined_bytes: 0,
            live_values: 0,
            closures: FxHashMap::default(),
            lineages: FxHashMap::default(),
            unmade_arguments: FxHashMap::default(),
            needs_arguments,
        }
    }

    fn build_outermost(&mut self) {
        let (request, listing) = (self.broker.request(), self.function.listing.clone());
        self.graph.interpreter_stack = self.function.stack_size();
        let start = request.loop_offset.unwrap_or(0);
        self.function.start = start;
        let in_frame = request.loop_offset.map_or(Register::CONTEXT, |_| listing.accumulator());
        for register in listing.live_at(start).take_while(|&register| register < in_frame) {
            let value = self.add(Op::Register(register), &[]);
            let may_be_hole = register > Register::CONTEXT
                || register == Register::THIS
                    && listing.view.kind == FunctionKind::DerivedConstructor;
            self.graph[value].ty = match register {
                Register::CONTEXT => Field::FunctionContext.value_type(),
                _ if may_be_hole => Type::ANY,
                _ => self.graph[value].ty - Type::HOLE,
            };
            self.set(register, value);
        }
        let context = self.load(Field::FunctionContext, self.get(Register::CALLEE));
        self.function.fixed = [0, 1, 2, 3].map(|index| self.function.values[index]);
        self.function.fixed[Register::CONTEXT.0 as usize] = context;
        if request.loop_offset.is_none() {
            self.set(Register::CONTEXT, context);
            for index in 0..listing.view.parameter_count {
                let parameter = self.add(Op::Parameter(index), &[]);
                self.set(Register::FIRST_PARAMETER.plus(index), parameter);
            }
        }
        self.lineages.insert(self.get(Register::CONTEXT), Lineage::OUTERMOST);
        self.build_from(start);
    }

    fn is_too_large(&self) -> bool {
        self.graph.nodes.len() > MAX_NODES || self.live_values > MAX_LIVE_VALUES
    }

    fn position(&self) -> Position {
        Position { origin: self.function.origin(), ..Position::in_block(self.path.block) }
    }

    /// Adds the simplest nodes that compute `op`.
    fn add(&mut self, op: Op, inputs: &[NodeId]) -> NodeId {
        let checkpoint = op.can_deoptimize().then(|| self.checkpoint());
        let node = self.graph.add(Position { checkpoint, ..self.position() }, op, inputs);
        if let Some(effect) = op.effect() {
            self.note_effect(effect, inputs);
        }
        node
    }

    fn load(&mut self, field: Field, object: NodeId) -> NodeId {
        self.add(Op::Load(field), &[object])
    }

    fn store(&mut self, field: Field, object: NodeId, value: NodeId) {
        self.add(Op::Store(field), &[object, value]);
    }

    fn get(&self, register: Register) -> NodeId {
        self.function.values[register.0 as usize]
    }

    fn set(&mut self, register: Register, value: NodeId) {
        self.function.values[register.0 as usize] = value;
        let is_variable =
            (Register::CONTEXT..self.function.listing.accumulator()).contains(&register);
        if is_variable
            && self.graph[value].ty.intersects(Type::POINTER)
            && !self.graph[value].op.is_constant()
        {
            let origin = Origin {
                offset: self.function.end.max(self.function.start),
                ..self.function.origin()
            };
            self.graph.variables.push((value, origin, register));
        }
    }

    fn acc(&self) -> NodeId {
        self.get(self.function.listing.accumulator())
    }

    fn set_acc(&mut self, value: NodeId) {
        let value = self.boxed(value);
        self.set(self.function.listing.accumulator(), value);
    }

    /// The reasons for which earlier code has deoptimized at this instruction, with repetitions.
    fn failures(&self) -> impl Iterator<Item = Reason> {
        self.broker.failures(self.function.code, self.function.start)
    }

    fn has_failed(&self, reason: Reason) -> bool {
        self.failures().any(|failure| failure == reason)
    }

    /// How many speculations have failed here. Code that had never run made none.
    fn misjudgements(&self) -> usize {
        self.failures().filter(|reason| reason.is_misjudgement()).count()
    }
}
