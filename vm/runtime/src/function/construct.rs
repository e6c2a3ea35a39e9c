//! The objects that constructors start with, and fitting their size.
//!
//! A constructor's first instances have room for the properties that its source assigns. After a few
//! constructions the largest shape that any of them reached sets the size of all later ones.
//! If the source assigns none and the very first outgrows the default, the second gets more already:
//! a class that is seldom constructed would otherwise change its shape long after code has been
//! optimized for it.

use caroni_bytecode::FunctionKind;

use crate::*;

const TRIAL_CONSTRUCTIONS: u8 = 7;
const MAX_IN_OBJECT: u8 = 128;

impl<P: Place> Handle<'_, P, FunctionInfo> {
    /// Whether the caller makes `this` when it constructs the function.
    #[inline(always)]
    pub(crate) fn needs_receiver(self) -> bool {
        matches!(self.function_kind(), FunctionKind::Normal | FunctionKind::BaseConstructor)
    }
}

impl<'h> Raw<'h, JsObject> {
    /// The shape for an object constructed with this `new.target`, once its size is settled.
    #[inline(always)]
    pub(crate) fn settled_initial_shape(self) -> Option<Raw<'h, Shape>> {
        let shape = self.cast::<JsFunction>()?.prototype_or_shape()?.cast::<Shape>()?;
        (shape.constructions_left() == 0).then_some(shape)
    }
}

impl Raw<'_, JsFunction> {
    /// Sets the `prototype` property. Nothing else takes a settled initial shape away.
    pub(crate) fn replace_prototype(self, prototype: Raw<'_, Value>) {
        let settled = self.upcast::<JsObject>().settled_initial_shape();
        self.set_prototype_or_shape(prototype);
        if let Some(shape) = settled {
            self.shared().set_prototype_changes(true);
            self.isolate.recheck(shape.id());
        }
    }

    /// How many properties the source of a constructor and those of its parent classes assign.
    fn assigned_properties(self) -> u8 {
        let lineage = std::iter::successors(Some(self), |class| class.direct_prototype()?.cast());
        lineage.fold(0, |sum, class| sum.saturating_add(class.shared().expected_properties()))
    }
}

impl<'s> Cx<'s> {
    /// The `this` with which a constructor starts: a new object, or the hole in a derived class.
    pub(crate) fn receiver_for_construction(
        &mut self,
        callee: Local<'_, JsObject>,
        new_target: Local<'_, JsObject>,
        site: Option<Site<'_>>,
    ) -> Result<Local<'s>> {
        let info = self.raw(callee).callable_info();
        if !info.needs_receiver() {
            return Ok(if info.native().is_some() { self.undefined() } else { self.hole() });
        }
        let shape = self.initial_shape(new_target)?;
        self.allocate_at_site(site, |cx, space| cx.instantiate_in::<JsObject>(shape, space))
            .map(Handle::upcast)
    }

    fn initial_shape(&mut self, new_target: Local<'_, JsObject>) -> Result<Local<'s, Shape>> {
        let function = new_target
            .cast::<JsFunction>()
            .filter(|function| self.raw(*function).shared().native().is_none());
        let known =
            function.and_then(|function| function.prototype_or_shape(self)?.cast::<Shape>());
        if let Some((function, shape)) = function.zip(known) {
            let left = shape.constructions_left();
            shape.set_constructions_left(left.saturating_sub(1));
            let is_due = left == 1
                || left == TRIAL_CONSTRUCTIONS && self.raw(function).assigned_properties() == 0;
            return if is_due { self.fit_initial_shape(function, shape) } else { Ok(shape) };
        }
        let prototype =
            self.prototype_from_constructor(new_target, self.isolate.library.object_prototype)?;
        let Some(function) = function.filter(|&function| {
            self.raw(function).known_prototype().is_some_and(|own| own == prototype)
        }) else {
            return self.root_shape(
                Some(prototype),
                Kind::PlainObject,
                DEFAULT_IN_OBJECT,
                ShapeFlags::empty(),
            );
        };
        let expected = self.raw(function).assigned_properties();
        let shape = self.set_initial_shape(
            function,
            prototype,
            if expected == 0 { DEFAULT_IN_OBJECT } else { expected },
        )?;
        shape.set_constructions_left(TRIAL_CONSTRUCTIONS);
        self.trace_shape(ShapeChange::InitialMap, None, shape);
        Ok(shape)
    }

    fn set_initial_shape(
        &mut self,
        function: Local<'_, JsFunction>,
        prototype: Local<'_, JsObject>,
        in_object: u8,
    ) -> Result<Local<'s, Shape>> {
        let shape =
            self.new_root_shape(Some(prototype), Kind::PlainObject, in_object.min(MAX_IN_OBJECT))?;
        shape.set_owner(self.raw(function).shared());
        function.set_prototype_or_shape(shape);
        Ok(shape)
    }

    fn fit_initial_shape(
        &mut self,
        function: Local<'_, JsFunction>,
        trial: Local<'s, Shape>,
    ) -> Result<Local<'s, Shape>> {
        let mut tree = vec![self.raw(trial)];
        let mut visited = 0;
        while let Some(&shape) = tree.get(visited) {
            tree.extend(shape.children());
            visited += 1;
        }
        let needed = tree
            .iter()
            .map(|shape| shape.stored_count())
            .fold(0, u16::max)
            .min(MAX_IN_OBJECT.into()) as u8;
        let (capacity, left) = (trial.in_object_capacity(), trial.constructions_left());
        let is_unfit = needed > capacity || needed < capacity && left == 0;
        let Some(prototype) = trial.prototype(self).filter(|_| is_unfit) else {
            return Ok(trial);
        };
        tree.iter().for_each(|shape| shape.set_flags(shape.flags() | ShapeFlags::OBSOLETE));
        let fitted = self.set_initial_shape(function, prototype, needed)?;
        fitted.set_constructions_left(left);
        self.trace_shape(ShapeChange::SlackTrimmed, Some(trial), fitted);
        Ok(fitted)
    }
}
