//! The compiler's view of the heap, while it builds a graph.
//!
//! Nothing allocates meanwhile. An answer that can change later comes with a [`Fact`], which the
//! broker notes. Every object and shape that it mentions becomes a constant of the code.

mod calls;
mod contexts;
mod objects;
mod properties;

use std::cell::RefCell;
use std::mem::ManuallyDrop;

pub use calls::{Callee, FunctionView, PrototypeSlot, Target};
use caroni_bytecode::{CacheSlot, ConstantIndex};
use foldhash::{HashMap, HashSet};
pub use objects::{ArrayIteration, FixedTypedArray};
pub use properties::{Holder, Load, PropertyPlace, Receiver, Store};

use super::code::Order;
use super::facts::Fact;
use super::{ConstantId, Reason, StandIn};
use crate::*;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Constant {
    Immediate(Word),
    Object(ConstantId),
}

#[derive(Clone, Copy)]
pub struct Request {
    pub code: ConstantId,
    /// The header of the loop at which the code takes a frame over.
    pub loop_offset: Option<u32>,
    /// Code without feedback is compiled all the same.
    pub keeps_what_never_ran: bool,
}

pub struct Broker<'h> {
    cx: &'h Cx<'h>,
    request: Request,
    context: Raw<'h>,
    notes: RefCell<Notes<'h>>,
}

#[derive(Default)]
struct Notes<'h> {
    /// Each constant, after the object that it is to live as long as.
    constants: Vec<[Raw<'h>; 2]>,
    ids: HashMap<Word, ConstantId>,
    facts: HashSet<(u32, Fact)>,
    missing_stand_ins: Vec<&'static StandIn>,
}

/// What the answers of a broker have committed the code to.
pub(super) struct Findings<'s> {
    pub(super) constants: Vec<[Local<'s>; 2]>,
    pub(super) facts: HashSet<(u32, Fact)>,
    /// With these made, another attempt would do better.
    pub(super) missing_stand_ins: Vec<&'static StandIn>,
}

impl<'s> Cx<'s> {
    /// Lets `ask` question a broker for `order`, whose realm is the current one.
    pub(super) fn consult<R>(
        &self,
        order: Order<'_>,
        ask: impl FnOnce(&Broker<'_>) -> R,
    ) -> (R, Findings<'s>) {
        // SAFETY: `self` is borrowed, so nothing collects, and this is only another view of its scope.
        let inner = &*ManuallyDrop::new(unsafe { Cx::open(self.isolate) });
        let Order { loop_offset, keeps_what_never_ran, .. } = order;
        let request = Request { code: ConstantId(0), loop_offset, keeps_what_never_ran };
        let broker = Broker {
            cx: inner,
            request,
            context: inner.raw(order.context),
            notes: RefCell::default(),
        };
        broker.add(inner.raw(order.code));
        let answer = ask(&broker);
        let Notes { constants, facts, missing_stand_ins, .. } = broker.notes.into_inner();
        let constants = constants.into_iter().map(|pair| pair.map(|it| self.root(it))).collect();
        (answer, Findings { constants, facts, missing_stand_ins })
    }
}

impl<'h> Broker<'h> {
    pub fn request(&self) -> Request {
        self.request
    }

    fn add_under(&self, keeper: Raw<'h>, object: Raw<'h>) -> ConstantId {
        let Notes { constants, ids, .. } = &mut *self.notes.borrow_mut();
        *ids.entry(object.word()).or_insert_with(|| {
            constants.push([keeper, object]);
            ConstantId(constants.len() as u32 - 1)
        })
    }

    fn add<T>(&self, object: Raw<'h, T>) -> ConstantId {
        self.add_under(object.as_value(), object.as_value())
    }

    fn add_value(&self, value: Raw<'h>) -> Constant {
        if value.word().is_pointer() {
            Constant::Object(self.add(value))
        } else {
            Constant::Immediate(value.word())
        }
    }

    /// A shared shape lives as long as its prototype does, because instances may come and go.
    fn add_shape(&self, shape: Raw<'h, Shape>) -> ShapeView {
        let keeper = match shape.prototype_info() {
            Some(info) => info.object(),
            None => shape.prototype(),
        };
        let lasting = self.object(self.request.code);
        self.add_under(keeper.map_or(lasting, Handle::as_value), shape.as_value());
        ShapeView::of(shape)
    }

    fn object(&self, id: ConstantId) -> Raw<'h> {
        self.notes.borrow().constants[id.0 as usize][1]
    }

    fn shape(&self, view: ShapeView) -> Raw<'h, Shape> {
        let address = Word::pointer(self.cx.isolate.heap.decompress(view.id));
        let id = self.notes.borrow().ids[&address];
        self.object(id).expect()
    }

    fn code(&self, id: ConstantId) -> Raw<'h, Code> {
        self.object(id).expect()
    }

    fn site(&self, code: ConstantId, slot: CacheSlot) -> Option<Site<'h>> {
        self.code(code).site(slot)
    }

    fn rely_on(&self, subject: Raw<'h, Shape>, fact: Fact) {
        let subject = self.add_shape(subject).id;
        self.notes.borrow_mut().facts.insert((subject, fact));
    }

    fn rely_on_flag(&self, flag: u32, is_set: bool) -> bool {
        is_set && (self.notes.borrow_mut().facts.insert((flag, Fact::FlagIsSet)), true).1
    }

    pub fn kind(&self, id: ConstantId) -> Kind {
        self.object(id).kind().expect("a constant is in the heap")
    }

    /// An entry of the constant pool of some bytecode.
    pub fn constant(&self, code: ConstantId, index: ConstantIndex) -> Constant {
        self.add_value(self.code(code).constant(index))
    }

    /// An entry that is known to be in the heap.
    pub fn name(&self, code: ConstantId, index: ConstantIndex) -> ConstantId {
        self.add(self.code(code).constant(index))
    }

    pub fn global_object(&self) -> ConstantId {
        self.add(self.cx.raw_realm().global_object())
    }

    pub fn empty_string(&self) -> ConstantId {
        self.add(self.cx.raw(self.cx.name(Name::Empty)))
    }

    pub fn is_length(&self, key: ConstantId) -> bool {
        self.object(key) == self.cx.name(Name::Length)
    }

    /// The reasons for which optimized code has left at an instruction, with repetitions.
    pub fn failures(
        &self,
        code: ConstantId,
        offset: u32,
    ) -> impl Iterator<Item = Reason> + use<'h> {
        self.code(code).past_failures().filter(move |it| it.offset == offset).map(|it| it.reason)
    }
}
