//! What operations read and write.

use super::{Condition, Field, Graph, Helper, NodeId, Op};

bitflags::bitflags! {
    /// Parts of memory that do not overlap.
    #[derive(Clone, Copy, Debug, PartialEq, Eq)]
    pub(crate) struct Regions: u8 {
        const SHAPE = 1;
        const ELEMENTS_KIND = 1 << 1;
        const ELEMENT = 1 << 2;
        const STORAGE = 1 << 3;
        const ARRAY_LENGTH = 1 << 4;
        const TYPED = 1 << 5;
        const OTHER = 1 << 6;
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Effect {
    Field(Field),
    /// An object leaves this shape, and keeps its elements kind.
    Shape(u32),
    Regions(Regions),
}

impl Op {
    pub(crate) fn reads(self) -> Regions {
        match self {
            Op::Check(condition, ..) | Op::Test(condition, _) | Op::Branch(condition) => {
                condition.reads()
            }
            Op::Load(field) => field.region(),
            Op::LoadElement => Regions::ELEMENT,
            Op::LoadTyped(_) => Regions::TYPED,
            Op::Inherits => Regions::OTHER,
            _ => Regions::empty(),
        }
    }

    pub(crate) fn effect(self) -> Option<Effect> {
        Some(Effect::Regions(match self {
            Op::Store(field) => return Some(Effect::Field(field)),
            Op::Transition { from, .. } => return Some(Effect::Shape(from)),
            Op::StoreElement => Regions::ELEMENT,
            Op::StoreTyped(_) => Regions::TYPED,
            Op::Helper(Helper::ReserveProperty(_)) => Regions::STORAGE,
            Op::Helper(Helper::PutElement) => {
                Regions::ELEMENTS_KIND | Regions::ELEMENT | Regions::STORAGE | Regions::ARRAY_LENGTH
            }
            Op::Call(_) => Regions::all(),
            Op::Generic(generic) if generic.runs_script => Regions::all(),
            _ => return None,
        }))
    }
}

impl Graph {
    /// Whether `effect` can change the outcome of `reader`, were they about the same object.
    pub(crate) fn disturbs(&self, effect: Effect, reader: Op) -> bool {
        let condition = match reader {
            Op::Check(condition, ..) | Op::Test(condition, _) => Some(condition),
            _ => None,
        };
        match (effect, condition) {
            (Effect::Field(field), _) => {
                reader == Op::Load(field)
                    || matches!((field, reader), (Field::Element(_), Op::LoadElement))
            }
            (Effect::Shape(left), Some(Condition::Shapes(shapes))) => {
                shapes.contains(left) || !matches!(reader, Op::Check(_, true, _))
            }
            (Effect::Shape(_), _) => reader.reads().contains(Regions::SHAPE),
            // Elements only become more general, unless a script runs.
            (Effect::Regions(written), Some(Condition::Elements(_)))
                if matches!(reader, Op::Check(_, true, _)) =>
            {
                written.contains(Regions::SHAPE)
            }
            (Effect::Regions(written), Some(Condition::Shapes(shapes))) => {
                written.contains(Regions::SHAPE)
                    || written.contains(Regions::ELEMENTS_KIND)
                        && shapes.iter().any(|id| self.shapes[&id].elements_kind.is_fast())
            }
            (Effect::Regions(written), _) => written.intersects(reader.reads()),
        }
    }

    /// Whether two nodes, which are no aliases, can be the same object.
    pub(crate) fn may_alias(&self, first: NodeId, second: NodeId) -> bool {
        // The builder numbers nodes in the order in which they run.
        let is_newer = |new: NodeId, other: NodeId| {
            let op = self[other].op;
            self[new].op.makes_object() && (other < new || op.makes_object() || op.is_constant())
        };
        let are_constants = self[first].op.is_constant() && self[second].op.is_constant();
        first == second || !(are_constants || is_newer(first, second) || is_newer(second, first))
    }
}
