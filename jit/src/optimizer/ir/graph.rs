//! Nodes, blocks, and editing them.
//!
//! Blocks are numbered so that only the back edge of a loop goes to a lower number. A loop's first
//! predecessor is its only way in. A block with several successors is their only predecessor.

use std::ops::{Index, IndexMut};

use caroni_bytecode::{Instruction, Register};
use caroni_runtime::optimized::{
    Allocation, AllocationSite, ConstantId, FieldPlace, Inlining, Origin, Reason,
};
use caroni_runtime::{ElementType, ShapeView, Word};
use cranelift_codegen::entity::{PrimaryMap, entity_impl};
use rustc_hash::FxHashMap;
use smallvec::SmallVec;

use super::{CallKind, Condition, FloatOp, Helper, Op, Repr, Type};

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(crate) struct NodeId(u32);
entity_impl!(NodeId, "v");

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(crate) struct BlockId(u32);
entity_impl!(BlockId, "b");

pub(crate) type Inputs = SmallVec<[NodeId; 4]>;

pub(crate) struct Node {
    pub(crate) op: Op,
    pub(crate) inputs: Inputs,
    pub(crate) repr: Repr,
    pub(crate) ty: Type,
    pub(crate) origin: Origin,
    /// Where it deoptimizes to or, for a call, where an exception is caught.
    pub(crate) checkpoint: Option<NodeId>,
    /// The reason that its deoptimization gives, in place of the operation's own.
    pub(crate) blame: Option<Reason>,
    /// The inlined calls that a call's stack trace shows.
    pub(crate) activation: Option<NodeId>,
    /// A store or a transition needs no barrier, or an allocation is made with the one before it.
    pub(crate) is_fresh: bool,
    replacement: Option<NodeId>,
}

#[derive(Default)]
pub(crate) struct Block {
    pub(crate) phis: Vec<NodeId>,
    /// The last one ends the block. A block that has none is no longer in use.
    pub(crate) nodes: Vec<NodeId>,
    pub(crate) predecessors: SmallVec<[BlockId; 2]>,
    pub(crate) successors: SmallVec<[BlockId; 2]>,
    pub(crate) is_cold: bool,
    pub(crate) loop_entry: Option<LoopEntry>,
}

/// What a loop's header knows of the way in, where speculations about the whole loop are checked.
#[derive(Clone, Copy)]
pub(crate) struct LoopEntry {
    pub(crate) checkpoint: NodeId,
    /// The instruction that is blamed when they fail.
    pub(crate) origin: Origin,
    pub(crate) may_unbox: bool,
    pub(crate) may_hoist_checks: bool,
    /// Also from blocks that some turns skip.
    pub(crate) may_hoist_eagerly: bool,
}

/// Where new nodes go.
#[derive(Clone, Copy)]
pub(crate) struct Position {
    pub(crate) block: BlockId,
    pub(crate) origin: Origin,
    pub(crate) checkpoint: Option<NodeId>,
    pub(crate) blame: Option<Reason>,
}

impl Position {
    /// For nodes that cannot deoptimize.
    pub(crate) fn in_block(block: BlockId) -> Self {
        Self { block, origin: Origin::default(), checkpoint: None, blame: None }
    }
}

/// The inputs of a `Frame` are its registers, accumulator and arguments, and then its caller's frame
/// if it is inlined.
pub(crate) struct FrameLayout {
    pub(crate) resume_at: Origin,
    pub(crate) registers: Vec<Register>,
    pub(crate) argument_count: usize,
}

/// The inputs of a `Virtual` are the values of its fields.
pub(crate) struct VirtualLayout {
    /// The `Removed` node that stands for the object.
    pub(crate) object: NodeId,
    pub(crate) allocation: Allocation,
    pub(crate) fields: Vec<FieldPlace>,
}

/// What a `Generic` executes, and the registers that its inputs go to.
pub(crate) struct Window {
    pub(crate) instruction: Instruction,
    pub(crate) registers: Vec<Register>,
    /// For an assignment that the shared cache may know: the hash of the name, which is the last input.
    pub(crate) hash: Option<u32>,
}

#[derive(Default)]
pub(crate) struct Graph {
    pub(crate) nodes: PrimaryMap<NodeId, Node>,
    pub(crate) blocks: PrimaryMap<BlockId, Block>,
    pub(crate) inlinings: Vec<Inlining>,
    pub(crate) frames: Vec<FrameLayout>,
    pub(crate) virtuals: Vec<VirtualLayout>,
    pub(crate) allocations: Vec<Allocation>,
    /// The site in whose generation each concatenation allocates, if not in the young one.
    pub(crate) rope_sites: FxHashMap<NodeId, AllocationSite>,
    pub(crate) windows: Vec<Window>,
    /// The most stack that the interpreter's frames take after a deoptimization, in bytes.
    pub(crate) interpreter_stack: usize,
    pub(crate) shapes: FxHashMap<u32, ShapeView>,
    /// The registers that have held each object, and from where on, so that snapshots can name it.
    pub(crate) variables: Vec<(NodeId, Origin, Register)>,
    constants: FxHashMap<Op, NodeId>,
}

impl Index<NodeId> for Graph {
    type Output = Node;

    fn index(&self, id: NodeId) -> &Node {
        &self.nodes[id]
    }
}

impl IndexMut<NodeId> for Graph {
    fn index_mut(&mut self, id: NodeId) -> &mut Node {
        &mut self.nodes[id]
    }
}

impl Index<BlockId> for Graph {
    type Output = Block;

    fn index(&self, id: BlockId) -> &Block {
        &self.blocks[id]
    }
}

impl IndexMut<BlockId> for Graph {
    fn index_mut(&mut self, id: BlockId) -> &mut Block {
        &mut self.blocks[id]
    }
}

impl Node {
    /// Whether the collector can run during it.
    pub(crate) fn is_safepoint(&self) -> bool {
        self.op.is_safepoint() && !self.is_fresh
    }

    /// Its inputs, and the states that it refers to.
    pub(crate) fn operands(&self) -> impl Iterator<Item = NodeId> {
        self.inputs.iter().copied().chain(self.checkpoint).chain(self.activation)
    }
}

impl Graph {
    pub(crate) const ENTRY: BlockId = BlockId(0);

    pub(crate) fn new_block(&mut self) -> BlockId {
        self.blocks.push(Block::default())
    }

    /// The blocks that are in use, in order.
    pub(crate) fn block_ids(&self) -> Vec<BlockId> {
        self.blocks.keys().filter(|&block| !self[block].nodes.is_empty()).collect()
    }

    pub(crate) fn connect(&mut self, from: BlockId, to: BlockId) {
        self[from].successors.push(to);
        self[to].predecessors.push(from);
    }

    /// A node that is in no block yet.
    pub(crate) fn new_node(&mut self, op: Op, inputs: &[NodeId], origin: Origin) -> NodeId {
        let (repr, ty) = self.result_of(op, inputs);
        self.nodes.push(Node {
            op,
            inputs: inputs.into(),
            repr,
            ty,
            origin,
            checkpoint: None,
            blame: None,
            activation: None,
            is_fresh: false,
            replacement: None,
        })
    }

    /// Adds a node to the end of a block, as it is.
    pub(crate) fn append(&mut self, at: Position, op: Op, inputs: &[NodeId]) -> NodeId {
        let node = self.new_node(op, inputs, at.origin);
        self[node].checkpoint = at.checkpoint.filter(|_| op.can_deoptimize());
        self[node].blame = at.blame;
        self[at.block].nodes.push(node);
        node
    }

    /// Has `edit` add nodes to a finished block, before the one that ends it.
    pub(crate) fn extend<R>(&mut self, block: BlockId, edit: impl FnOnce(&mut Self) -> R) -> R {
        let end = self[block].nodes.pop();
        let result = edit(self);
        self[block].nodes.extend(end);
        result
    }

    pub(crate) fn constant(&mut self, op: Op) -> NodeId {
        if let Some(&known) = self.constants.get(&op) {
            return known;
        }
        let node = self.new_node(op, &[], Origin::default());
        self.constants.insert(op, node);
        node
    }

    pub(crate) fn immediate(&mut self, word: Word) -> NodeId {
        self.constant(Op::Immediate(word))
    }

    pub(crate) fn int32(&mut self, value: i32) -> NodeId {
        self.constant(Op::Int32(value))
    }

    pub(crate) fn float64(&mut self, value: f64) -> NodeId {
        self.constant(Op::Float64(value.to_bits()))
    }

    pub(crate) fn object(&mut self, id: ConstantId, ty: Type) -> NodeId {
        let node = self.constant(Op::Object(id));
        self[node].ty = ty;
        node
    }

    /// The node that computes the value of which this one may be an alias.
    pub(crate) fn root(&self, mut node: NodeId) -> NodeId {
        while self[node].op.is_alias()
            && let Some(&input) = self[node].inputs.first()
        {
            node = input;
        }
        node
    }

    /// The operation that computes a node's value.
    pub(crate) fn source(&self, node: NodeId) -> Op {
        self[self.root(node)].op
    }

    /// The value that `node` boxes, or itself.
    pub(crate) fn unboxed(&self, node: NodeId) -> NodeId {
        let root = &self[self.root(node)];
        if root.op == Op::Box { root.inputs[0] } else { node }
    }

    /// The node that holds a value at run time, where aliases are nothing and boxing is done at each use.
    pub(crate) fn carrier(&self, node: NodeId) -> NodeId {
        self.root(self.unboxed(node))
    }

    /// Has the users of `old` use `new`, once they are refreshed.
    pub(crate) fn replace(&mut self, old: NodeId, new: NodeId) {
        debug_assert!(self.resolve(new) != old);
        self[old].replacement = Some(new);
    }

    pub(crate) fn resolve(&self, mut node: NodeId) -> NodeId {
        while let Some(replacement) = self[node].replacement {
            node = replacement;
        }
        node
    }

    pub(crate) fn refresh(&mut self, node: NodeId) {
        for index in 0..self[node].inputs.len() {
            self[node].inputs[index] = self.resolve(self[node].inputs[index]);
        }
    }

    /// Completes the replacements, and takes the replaced nodes out of their blocks.
    pub(crate) fn refresh_all(&mut self) {
        self.nodes.keys().for_each(|node| self.refresh(node));
        let is_kept = |node: &NodeId| self.nodes[*node].replacement.is_none();
        for block in self.blocks.values_mut() {
            block.phis.retain(is_kept);
            block.nodes.retain(is_kept);
        }
    }

    /// Shows the values that a state describes, or the node itself if it is a value.
    pub(crate) fn for_each_value(&self, node: NodeId, visit: &mut impl FnMut(NodeId)) {
        if self[node].op.is_state() {
            self[node].inputs.iter().for_each(|&input| self.for_each_value(input, visit));
        } else {
            visit(node);
        }
    }

    /// The type of a value for which `condition` holds.
    pub(crate) fn type_where(&self, condition: Condition) -> Type {
        let of_shape = |id| Type::of_kind(self.shapes[&id].kind);
        match condition {
            Condition::Type(ty) => ty,
            Condition::Shapes(shapes) => shapes.iter().map(of_shape).collect(),
            Condition::VariantOf(base) => of_shape(base),
            Condition::Runs => Type::FUNCTION,
            Condition::TypedArray(_) | Condition::Proxy => Type::OTHER_OBJECT,
            Condition::Callable
            | Condition::Constructor
            | Condition::Elements(_)
            | Condition::Ordinary => Type::OBJECT,
            _ => Type::all(),
        }
    }

    pub(crate) fn result_of(&self, op: Op, inputs: &[NodeId]) -> (Repr, Type) {
        use Helper::*;
        const INT32: (Repr, Type) = (Repr::Int32, Type::SMI);
        const BOOLEAN: (Repr, Type) = (Repr::Boolean, Type::BOOLEAN);
        let tagged = |ty| (Repr::Tagged, ty);
        match op {
            Op::Immediate(word) => tagged(Type::of_immediate(word)),
            Op::Float64(bits) => {
                (Repr::Float64, Type::of_immediate(Word::number(f64::from_bits(bits))))
            }
            Op::Address(_) => (Repr::Address, Type::empty()),
            Op::Register(Register::CALLEE) => tagged(Type::FUNCTION),
            Op::Object(_) | Op::Register(_) | Op::LoadElement | Op::Generic(_) => tagged(Type::ANY),
            Op::Call(CallKind::Construct) => tagged(Type::OBJECT),
            Op::Parameter(_) | Op::Argument | Op::Call(_) | Op::Written(_) => tagged(Type::VALUE),
            Op::Phi(repr) => {
                let mut ty: Type = inputs.iter().map(|&input| self[input].ty).collect();
                // The box of a double may yet be folded to a Smi.
                if repr == Repr::Tagged && ty.contains(Type::DOUBLE) {
                    ty |= Type::SMI;
                }
                (repr, ty)
            }
            Op::Check(condition, true, _) | Op::Assume(condition) if !inputs.is_empty() => {
                (self[inputs[0]].repr, self[inputs[0]].ty & self.type_where(condition))
            }
            Op::Check(..) | Op::Transition { .. } if !inputs.is_empty() => {
                (self[inputs[0]].repr, self[inputs[0]].ty)
            }
            Op::Box => tagged(self[inputs[0]].ty),
            Op::Boolean(_) | Op::Test(..) | Op::Inherits => BOOLEAN,
            Op::Helper(StrictEqual | LooseEqual) => BOOLEAN,
            Op::Int32(_) | Op::ArgumentCount | Op::UnboxInt32 | Op::Truncate => INT32,
            Op::Exact { .. } | Op::BooleanToInt | Op::Int(_) | Op::Checked(_) => INT32,
            Op::CodeUnit => INT32,
            Op::UnboxFloat64 | Op::IntToFloat | Op::UintToFloat => (Repr::Float64, Type::NUMBER),
            Op::Float(operation) => {
                use FloatOp::{Add, Fround, Multiply, Sqrt, Subtract};
                let is_plain = matches!(operation, Add | Subtract | Multiply | Sqrt | Fround);
                (Repr::Float64, if is_plain { Type::DOUBLE } else { Type::NUMBER })
            }
            Op::Load(field) => (field.repr(), field.value_type()),
            Op::LoadTyped(ElementType::Float32 | ElementType::Float64) => {
                (Repr::Float64, Type::NUMBER)
            }
            Op::LoadTyped(_) => INT32,
            Op::Allocate(index) => {
                let shape = self.allocations[index as usize].header.shape_id();
                tagged(Type::of_kind(self.shapes[&shape].kind))
            }
            Op::Helper(Concatenate | Flatten | Character) => tagged(Type::STRING),
            Op::Helper(LoadNamed(_)) => tagged(Type::VALUE),
            Op::Helper(NewArray) => tagged(Type::ARRAY),
            Op::Arguments { .. } => tagged(Type::OTHER_OBJECT),
            _ => (Repr::None, Type::empty()),
        }
    }
}
