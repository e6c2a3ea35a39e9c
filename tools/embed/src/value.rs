//! Scoped handles, and what can stand for one.

use std::fmt;

use caroni_runtime::{JsObject, JsPromise, JsString, Local};
use serde::Serialize;

use crate::{Persistent, Result, Scope, Traced, convert};

/// A JavaScript value, which stays alive as long as the [`Scope`] that made it.
///
/// Its scope's methods work with it. Those of another isolate give
/// [`Error::WrongIsolate`](crate::Error::WrongIsolate).
#[derive(Clone, Copy)]
pub struct Value<'s>(pub(crate) Local<'s>);

impl Value<'_> {
    /// Whether it is `undefined`.
    pub fn is_undefined(self) -> bool {
        self.0.is_undefined()
    }

    /// Whether it is `null`.
    pub fn is_null(self) -> bool {
        self.0.is_null()
    }

    /// Whether it is a primitive string.
    pub fn is_string(self) -> bool {
        self.0.is::<JsString>()
    }

    /// Whether it is an object of any kind, functions included.
    pub fn is_object(self) -> bool {
        self.0.is::<JsObject>()
    }

    /// Whether it can be called.
    pub fn is_function(self) -> bool {
        self.0.is_callable()
    }

    /// Whether it is a promise.
    pub fn is_promise(self) -> bool {
        self.0.is::<JsPromise>()
    }

    /// Whether `if` would take it for true.
    pub fn is_truthy(self) -> bool {
        self.0.to_boolean()
    }

    /// Whether both are the same object.
    pub fn is_same_object(self, other: Value<'_>) -> bool {
        self.is_object() && self.0 == other.0
    }

    /// The number, if it is one.
    pub fn as_number(self) -> Option<f64> {
        self.0.as_number()
    }

    /// The boolean, if it is one.
    pub fn as_bool(self) -> Option<bool> {
        self.0.as_boolean()
    }
}

/// A short description, which runs no script.
impl fmt::Debug for Value<'_> {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str(&self.0.quoted())
    }
}

/// What can be passed as a JavaScript value: a handle, or whatever `serde` can serialize.
pub trait IntoValue {
    /// Makes the value in `scope`.
    fn into_value<'s>(self, scope: &mut Scope<'s>) -> Result<Value<'s>>;
}

impl IntoValue for Value<'_> {
    fn into_value<'s>(self, scope: &mut Scope<'s>) -> Result<Value<'s>> {
        Ok(Value(scope.cx.root(scope.local(self)?)))
    }
}

impl IntoValue for &Persistent {
    fn into_value<'s>(self, scope: &mut Scope<'s>) -> Result<Value<'s>> {
        self.get(scope)
    }
}

impl IntoValue for &Traced {
    fn into_value<'s>(self, scope: &mut Scope<'s>) -> Result<Value<'s>> {
        self.get(scope)
    }
}

impl<T: Serialize> IntoValue for T {
    fn into_value<'s>(self, scope: &mut Scope<'s>) -> Result<Value<'s>> {
        convert::serialize(scope, &self).map(Value)
    }
}

/// The arguments of a call: a tuple of up to eight [`IntoValue`]s, or a slice of [`Value`]s.
/// No other type can implement it.
pub trait Arguments: IntoValues {}

impl<T: IntoValues> Arguments for T {}

/// The crate does not export it, which seals [`Arguments`].
pub trait IntoValues {
    #[doc(hidden)]
    fn into_values<'s>(self, scope: &mut Scope<'s>) -> Result<Vec<Value<'s>>>;
}

impl IntoValues for &[Value<'_>] {
    fn into_values<'s>(self, scope: &mut Scope<'s>) -> Result<Vec<Value<'s>>> {
        self.iter().map(|value| value.into_value(scope)).collect()
    }
}

impl IntoValues for () {
    fn into_values<'s>(self, _: &mut Scope<'s>) -> Result<Vec<Value<'s>>> {
        Ok(Vec::new())
    }
}

macro_rules! tuples {
    () => {};
    ($first:ident $($rest:ident)*) => {
        impl<$first: IntoValue, $($rest: IntoValue),*> IntoValues for ($first, $($rest),*) {
            #[expect(non_snake_case, reason = "each value is named after its type")]
            fn into_values<'s>(self, scope: &mut Scope<'s>) -> Result<Vec<Value<'s>>> {
                let ($first, $($rest),*) = self;
                Ok(vec![$first.into_value(scope)?, $($rest.into_value(scope)?),*])
            }
        }

        tuples!($($rest)*);
    };
}

tuples!(A B C D E F G H);
