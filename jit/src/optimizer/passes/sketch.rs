//! Small graphs for the tests of the passes.

use caroni_bytecode::Register;
use caroni_heap::Header;
use caroni_runtime::optimized::{Allocation, ConstantId, Reason};
use caroni_runtime::{ElementsKind, Kind, ShapeView, Word};

use crate::optimizer::ir::*;

pub(super) struct Sketch {
    pub(super) graph: Graph,
    at: Position,
}

impl Sketch {
    /// The ids of two shapes of plain objects.
    pub(super) const SHAPES: [u32; 2] = [8, 16];
    pub(super) const X: Field = Field::Property { key: ConstantId(0), offset: 8 };
    pub(super) const Y: Field = Field::Property { key: ConstantId(1), offset: 16 };

    pub(super) fn new() -> Self {
        let mut graph = Graph::default();
        for id in Self::SHAPES {
            let (kind, elements_kind) = (Kind::PlainObject, ElementsKind::None);
            let shape = ShapeView { id, base: id, kind, instance_size: 24, elements_kind };
            graph.shapes.insert(id, shape);
        }
        let at = Position::in_block(graph.new_block());
        let mut sketch = Self { graph, at };
        sketch.checkpoint(&[]);
        sketch
    }

    /// Adds a node without folding it.
    pub(super) fn add(&mut self, op: Op, inputs: &[NodeId]) -> NodeId {
        self.graph.append(self.at, op, inputs)
    }

    /// Later checks deoptimize to a frame with these values.
    pub(super) fn checkpoint(&mut self, values: &[NodeId]) -> NodeId {
        let registers = (0..values.len() as u32).map(Register).collect();
        let (resume_at, layout) = (self.at.origin, self.graph.frames.len() as u32);
        self.graph.frames.push(FrameLayout { resume_at, registers, argument_count: 0 });
        let frame = self.graph.new_node(Op::Frame(layout), values, resume_at);
        let checkpoint = self.add(Op::Checkpoint, &[frame]);
        *self.at.checkpoint.insert(checkpoint)
    }

    pub(super) fn parameter(&mut self, index: u32) -> NodeId {
        self.add(Op::Parameter(index), &[])
    }

    pub(super) fn check(&mut self, condition: Condition, inputs: &[NodeId]) -> NodeId {
        self.add(Op::Check(condition, true, Reason::WrongShape), inputs)
    }

    pub(super) fn integer(&mut self, value: NodeId) -> NodeId {
        let smi = self.check(Condition::Type(Type::SMI), &[value]);
        self.add(Op::UnboxInt32, &[smi])
    }

    pub(super) fn integer_parameter(&mut self, index: u32) -> NodeId {
        let value = self.parameter(index);
        self.integer(value)
    }

    pub(super) fn check_shape(&mut self, object: NodeId) -> NodeId {
        self.check(Condition::Shapes(ShapeSet::new([Self::SHAPES[0]])), &[object])
    }

    pub(super) fn allocate(&mut self) -> NodeId {
        let header = Header::new(Self::SHAPES[0], 0);
        self.graph.allocations.push(Allocation { header, size: 24, site: None });
        self.add(Op::Allocate(self.graph.allocations.len() as u32 - 1), &[])
    }

    pub(super) fn call(&mut self, argument: NodeId) -> NodeId {
        let undefined = self.graph.immediate(Word::UNDEFINED);
        self.add(Op::Call(CallKind::Call), &[undefined, undefined, undefined, argument])
    }

    fn enter_from(&mut self, from: BlockId) -> BlockId {
        self.at.block = self.graph.new_block();
        self.graph.connect(from, self.at.block);
        self.at.block
    }

    fn phi(&mut self, inputs: &[NodeId]) -> NodeId {
        let op = Op::Phi(self.graph[inputs[0]].repr);
        let phi = self.graph.new_node(op, inputs, self.at.origin);
        self.graph[self.at.block].phis.push(phi);
        phi
    }

    /// `condition ? yes() : no()`
    pub(super) fn choose(
        &mut self,
        condition: Condition,
        inputs: &[NodeId],
        yes: impl FnOnce(&mut Self) -> NodeId,
        no: impl FnOnce(&mut Self) -> NodeId,
    ) -> NodeId {
        self.add(Op::Branch(condition), inputs);
        let fork = self.at;
        self.enter_from(fork.block);
        let (first, _, first_end) = (yes(self), self.add(Op::Goto, &[]), self.at.block);
        self.at = fork;
        self.enter_from(fork.block);
        let (second, _, second_end) = (no(self), self.add(Op::Goto, &[]), self.at.block);
        self.at = fork;
        let join = self.enter_from(first_end);
        self.graph.connect(second_end, join);
        self.phi(&[first, second])
    }

    /// `for (x = start; test(x); ) x = step(x)`, which gives `x`.
    pub(super) fn repeat(
        &mut self,
        start: NodeId,
        test: impl FnOnce(&mut Self, NodeId) -> (Condition, Vec<NodeId>),
        step: impl FnOnce(&mut Self, NodeId) -> NodeId,
    ) -> NodeId {
        let (checkpoint, origin) = (self.checkpoint(&[]), self.at.origin);
        self.add(Op::Goto, &[]);
        let header = self.enter_from(self.at.block);
        let [may_unbox, may_hoist_checks, may_hoist_eagerly] = [true, true, false];
        self.graph[header].loop_entry =
            Some(LoopEntry { checkpoint, origin, may_unbox, may_hoist_checks, may_hoist_eagerly });
        let variable = self.phi(&[start]);
        if self.graph[variable].repr == Repr::Tagged {
            self.graph[variable].ty = Type::ANY;
        }
        let (condition, inputs) = test(self, variable);
        self.add(Op::Branch(condition), &inputs);
        let fork = self.at;
        self.enter_from(fork.block);
        let next = step(self, variable);
        self.graph[variable].inputs.push(next);
        self.add(Op::Goto, &[]);
        self.graph.connect(self.at.block, header);
        self.at = fork;
        self.enter_from(fork.block);
        variable
    }

    /// Returns `result`, and runs a pass.
    pub(super) fn finish(mut self, result: NodeId, pass: fn(&mut Graph)) -> Graph {
        self.add(Op::Return, &[result]);
        pass(&mut self.graph);
        assert_eq!(self.graph.verify(), Ok(()), "{}", self.graph);
        self.graph
    }

    pub(super) fn nodes(graph: &Graph, wanted: impl Fn(Op) -> bool) -> Vec<NodeId> {
        let all = graph.blocks.values().flat_map(|block| block.phis.iter().chain(&block.nodes));
        all.copied().filter(|&node| wanted(graph[node].op)).collect()
    }

    pub(super) fn count(graph: &Graph, wanted: impl Fn(Op) -> bool) -> usize {
        Self::nodes(graph, wanted).len()
    }

    pub(super) fn returned(graph: &Graph) -> NodeId {
        graph.root(graph[Self::nodes(graph, |op| op == Op::Return)[0]].inputs[0])
    }
}
