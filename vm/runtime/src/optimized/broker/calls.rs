//! Questions about functions, and about what calls them.

use caroni_bytecode::{CacheSlot, FunctionKind};

use super::{Broker, Constant, ConstantId, Fact};
use crate::optimized::{Inlined, StandIn};
use crate::realm::RealmShape;
use crate::*;

/// A copy of a function's bytecode, with the hints as they are now.
pub struct FunctionView {
    pub bytecode: Vec<u8>,
    pub handlers: Vec<caroni_bytecode::Handler>,
    pub register_count: u32,
    pub parameter_count: u32,
    pub kind: FunctionKind,
    pub invocations: u32,
    pub is_stand_in: bool,
}

/// What all the closures of a function have in common.
pub struct Callee {
    pub kind: FunctionKind,
    pub is_native: bool,
    /// Its bytecode, if that is of this realm and has run enough to have feedback.
    pub code: Option<ConstantId>,
    /// The length of that.
    pub size: usize,
    pub inlined: Option<Inlined>,
}

/// What a site has called.
#[derive(Clone, Copy)]
pub enum Target {
    Closure(ConstantId),
    /// Closures of this `FunctionInfo`.
    Info(ConstantId),
}

/// The `prototype` of a function, which is the same for as long as its slot holds `held`.
#[derive(Clone, Copy, PartialEq, Eq)]
pub struct PrototypeSlot {
    /// `None` if the code relies on that as a fact.
    pub held: Option<ConstantId>,
    pub prototype: ConstantId,
}

impl<'h> Broker<'h> {
    /// The bytecode is kept from being flushed, since a deoptimization goes on in it.
    pub fn function(&self, code: ConstantId) -> FunctionView {
        let code = self.code(code);
        code.set_is_kept(true);
        FunctionView {
            bytecode: code.bytecode().bytes().to_vec(),
            handlers: code.handler_table().collect(),
            register_count: code.register_count(),
            parameter_count: code.parameter_count(),
            kind: code.info().function_kind(),
            invocations: code.invocations(),
            is_stand_in: code.info().is_stand_in(),
        }
    }

    pub fn call_count(&self, code: ConstantId, slot: CacheSlot) -> u32 {
        self.site(code, slot).map_or(0, |site| site.entry.call_count())
    }

    pub fn call_target(&self, code: ConstantId, slot: CacheSlot) -> Option<Target> {
        let target = self.site(code, slot)?.entry.weak()?;
        Some(if target.kind()? == Kind::FunctionInfo {
            Target::Info(self.add(target))
        } else {
            Target::Closure(self.add(target))
        })
    }

    fn closure(&self, function: ConstantId) -> Raw<'h, JsFunction> {
        self.object(function).expect()
    }

    pub fn info_of(&self, function: ConstantId) -> ConstantId {
        self.add(self.closure(function).shared())
    }

    pub fn info_of_target(&self, target: Target) -> ConstantId {
        match target {
            Target::Closure(function) => self.info_of(function),
            Target::Info(info) => info,
        }
    }

    pub fn context_of(&self, function: ConstantId) -> Constant {
        self.add_value(self.closure(function).context())
    }

    pub fn is_constructor(&self, function: ConstantId) -> bool {
        self.object(function).is_constructor()
    }

    pub fn callee(&self, info: ConstantId) -> Callee {
        let info = self.object(info).expect::<FunctionInfo>();
        let is_local = info.realm() == self.cx.raw_realm();
        let code = info
            .code()
            .filter(|code| is_local && (code.feedback().is_some() || info.is_stand_in()));
        Callee {
            kind: info.function_kind(),
            is_native: info.native().is_some(),
            code: code.map(|code| self.add(code)),
            size: code.map_or(0, |code| code.bytecode().tail_len()),
            inlined: info.native().and_then(|native| native.inlined).filter(|_| is_local),
        }
    }

    pub fn closure_shape(&self, info: ConstantId) -> Option<ShapeView> {
        self.object(info)
            .expect::<FunctionInfo>()
            .closure_shape()
            .map(|shape| self.add_shape(shape))
    }

    /// What a function's slot holds, if that leads to an object.
    pub(super) fn slot_of(&self, function: Raw<'h, JsFunction>) -> Option<PrototypeSlot> {
        let (held, prototype) =
            (function.prototype_or_shape()?, function.known_prototype()?.cast::<JsObject>()?);
        let held = self.add_under(prototype.as_value(), held);
        let shape = function.upcast::<JsObject>().settled_initial_shape();
        let lasting = shape.filter(|_| !function.shared().prototype_changes());
        if let Some(shape) = lasting {
            self.rely_on(shape, Fact::IsInitialShapeOf(self.add(function)));
        }
        Some(PrototypeSlot {
            held: lasting.is_none().then_some(held),
            prototype: self.add(prototype),
        })
    }

    /// The `prototype` property of a function, while that has its present shape.
    pub fn prototype_slot(&self, function: ConstantId) -> Option<PrototypeSlot> {
        let (function, key) =
            (self.closure(function), self.cx.raw(self.cx.name_key(Name::Prototype)));
        let shape = function.shape();
        if shape.has(ShapeFlags::DICTIONARY) && !shape.has(ShapeFlags::UNIQUE) {
            return None;
        }
        function
            .find_own(key)
            .filter(|it| it.location == Location::Derived(Derived::FunctionPrototype))?;
        if shape.has(ShapeFlags::UNIQUE) {
            self.rely_on(shape, Fact::Derives(self.add(key)));
        }
        self.slot_of(function)
    }

    /// The shape of the objects that are constructed with this `new.target`, once that is settled.
    pub fn initial_shape(&self, function: ConstantId) -> Option<(PrototypeSlot, ShapeView)> {
        let function = self.closure(function);
        let shape = function.settled_initial_shape()?;
        Some((self.slot_of(function)?, self.add_shape(shape)))
    }

    /// Whether `instanceof` only walks prototypes, while the function has its present shape. That
    /// property of `%Function.prototype%` can be neither changed nor deleted.
    pub fn has_default_has_instance(&self, function: ConstantId) -> bool {
        let key = self.cx.raw(self.cx.symbol(WellKnown::HasInstance).as_key());
        let found = self.search(self.closure(function).shape(), key);
        let holder = found.and_then(|found| found?.holder);
        holder.is_some_and(|holder| {
            self.cx.is_intrinsic(holder, self.cx.isolate.library.function_prototype)
        })
    }

    /// The function, and the shape of which the arrays that it suits are variants.
    pub fn stand_in(&self, stand_in: &'static StandIn) -> Option<(ConstantId, ShapeView)> {
        let Some(function) = self.cx.made_for(stand_in) else {
            self.notes.borrow_mut().missing_stand_ins.push(stand_in);
            return None;
        };
        let array = self.realm_shape(RealmShape::Array(ElementsKind::Packed)).base();
        let is_fit = stand_in.species.is_none_or(|species| self.has_species(array, species));
        is_fit.then(|| (self.add(function), self.add_shape(array)))
    }

    fn has_species(&self, shape: Raw<'h, Shape>, species: &'static Template) -> bool {
        let (cx, Some(constructor)) = (self.cx, self.cx.made_for(species)) else { return false };
        let constructor = constructor.expect::<JsObject>();
        self.inherits_constant(shape, cx.raw(cx.name_key(Name::Constructor)))
            .is_some_and(|it| it == constructor)
            && self
                .inherits_constant(
                    constructor.shape(),
                    cx.raw(cx.symbol(WellKnown::Species).as_key()),
                )
                .is_some()
            && cx.is_own_species(constructor)
    }
}
