//! Handle scopes: running scripts, and working with their values.

use std::io;

use caroni_heap::Collection;
use caroni_runtime::{Cx, JsObject, Local};
use ref_cast::RefCast;
use serde::de::DeserializeOwned;

use crate::shared::Shared;
use crate::{Arguments, Error, GcCause, HeapStatistics, IntoValue, Result, Value};
use crate::{convert, internal};

/// The right to use an isolate. It keeps alive every [`Value`] that is made through it.
///
/// [`Isolate::scope`](crate::Isolate::scope) opens one, and each callback gets its own. A value
/// cannot leave its scope:
///
/// ```compile_fail
/// let mut isolate = caroni::Isolate::builder().build()?;
/// let global = isolate.scope(|scope| Ok(scope.global()))?;
/// # Ok::<(), caroni::Error>(())
/// ```
///
/// but a [`Persistent`](crate::Persistent) handle can:
///
/// ```
/// let mut isolate = caroni::Isolate::builder().build()?;
/// let global = isolate.scope(|scope| scope.persist("the global", scope.global()))?;
/// # Ok::<(), caroni::Error>(())
/// ```
#[derive(RefCast)]
#[repr(transparent)]
pub struct Scope<'s> {
    pub(crate) cx: Cx<'s>,
}

impl<'s> Scope<'s> {
    pub(crate) fn of<'a>(cx: &'a mut Cx<'s>) -> &'a mut Self {
        Self::ref_cast_mut(cx)
    }

    /// Every value from the embedder passes through here before the engine sees it.
    pub(crate) fn local<'v>(&self, value: Value<'v>) -> Result<Local<'v>> {
        self.cx.owns(value.0).then_some(value.0).ok_or(Error::WrongIsolate)
    }

    pub(crate) fn object_local<'v>(&self, value: Value<'v>) -> Result<Local<'v, JsObject>> {
        self.local(value)?.cast().ok_or_else(|| Error::expected("an object", value))
    }

    /// Runs `body` in an inner scope, whose values are let go when it ends. A long loop opens one
    /// for each turn.
    pub fn nested<R>(&mut self, body: impl FnOnce(&mut Scope<'_>) -> R) -> R {
        self.cx.scope(|cx, _| body(Scope::of(cx)))
    }

    /// Runs a script in the global scope, and gives the value of its last statement. Stack traces
    /// call the script `name`.
    pub fn evaluate(&mut self, name: &str, source: &str) -> Result<Value<'s>> {
        self.run(|cx| internal::evaluate(cx, name, source)).map(Value)
    }

    /// `globalThis`
    pub fn global(&self) -> Value<'s> {
        Value(self.cx.global_object().upcast())
    }

    /// `undefined`
    pub fn undefined(&self) -> Value<'s> {
        Value(self.cx.undefined())
    }

    /// A new, empty object.
    pub fn object(&mut self) -> Result<Value<'s>> {
        self.attempt(|cx| cx.new_object()).map(|object| Value(object.upcast()))
    }

    /// Makes a value of this scope from another handle, or from whatever `serde` can serialize.
    pub fn value(&mut self, value: impl IntoValue) -> Result<Value<'s>> {
        value.into_value(self)
    }

    /// Copies a value into any type that `serde` can deserialize. Nothing is coerced, so a number is
    /// no `String`; but `()` accepts everything.
    pub fn read<T: DeserializeOwned>(&mut self, value: Value<'_>) -> Result<T> {
        let value = self.local(value)?;
        self.nested(|scope| convert::deserialize(scope, value))
    }

    /// The value as a string, by JavaScript's rules.
    pub fn to_string(&mut self, value: Value<'_>) -> Result<String> {
        let value = self.local(value)?;
        self.attempt(|cx| convert::to_rust_string(cx, value))
    }

    /// `object[key]`
    pub fn get(&mut self, object: Value<'_>, key: impl IntoValue) -> Result<Value<'s>> {
        let (object, key) = (self.local(object)?, self.value(key)?.0);
        self.run(|cx| cx.get_v(object, key)).map(Value)
    }

    /// `object[key] = value`, as in strict code.
    pub fn set(
        &mut self,
        object: Value<'_>,
        key: impl IntoValue,
        value: impl IntoValue,
    ) -> Result<()> {
        let object = self.object_local(object)?;
        self.nested(|scope| {
            let (key, value) = (scope.value(key)?.0, scope.value(value)?.0);
            scope.run(|cx| cx.set(object, key, value))
        })
    }

    /// `function(...arguments)`
    pub fn call(&mut self, function: Value<'_>, arguments: impl Arguments) -> Result<Value<'s>> {
        self.call_with_this(function, self.undefined(), arguments)
    }

    /// `function.call(this, ...arguments)`
    pub fn call_with_this(
        &mut self,
        function: Value<'_>,
        this: Value<'_>,
        arguments: impl Arguments,
    ) -> Result<Value<'s>> {
        let (function, this) = (self.local(function)?, self.local(this)?);
        let arguments = self.locals(arguments)?;
        self.run(|cx| cx.call(function, this, &arguments)).map(Value)
    }

    /// `object[key](...arguments)`
    pub fn call_method(
        &mut self,
        object: Value<'_>,
        key: &str,
        arguments: impl Arguments,
    ) -> Result<Value<'s>> {
        match self.get(object, key)? {
            method if method.is_function() => self.call_with_this(method, object, arguments),
            _ => Err(Error::Type(format!("{}.{key} is not a function", object.0))),
        }
    }

    /// `new constructor(...arguments)`
    pub fn construct(
        &mut self,
        constructor: Value<'_>,
        arguments: impl Arguments,
    ) -> Result<Value<'s>> {
        let (constructor, arguments) = (self.local(constructor)?, self.locals(arguments)?);
        self.run(|cx| cx.construct(constructor, &arguments, None)).map(|it| Value(it.upcast()))
    }

    fn locals(&mut self, arguments: impl Arguments) -> Result<Vec<Local<'s>>> {
        Ok(arguments.into_values(self)?.into_iter().map(|value| value.0).collect())
    }

    /// Frees everything that is unreachable now.
    pub fn collect_garbage(&mut self) {
        self.release_dropped_handles();
        self.cx.collect(Collection::Full, GcCause::Requested);
    }

    /// As [`Isolate::write_heap_snapshot`](crate::Isolate::write_heap_snapshot), also in the middle
    /// of a script.
    pub fn write_heap_snapshot(&mut self, mut sink: impl io::Write) -> io::Result<()> {
        self.release_dropped_handles();
        caroni_record::write_snapshot(&mut self.cx, &mut sink)
    }

    /// The heap's present sizes.
    pub fn heap_statistics(&self) -> HeapStatistics {
        self.cx.heap().statistics()
    }

    fn release_dropped_handles(&mut self) {
        // Only a full heap fails this, and what is left is released at a later poll.
        self.attempt(Shared::release_dropped).ok();
    }
}
