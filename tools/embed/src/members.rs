//! The constructor, methods and accessors of a Rust class.

use std::marker::PhantomData;

use caroni_runtime::{
    self as engine, Attributes, Cx, JsFunction, JsObject, Local, Name, PropertyDescriptor,
    WellKnown,
};

use crate::function::Callback;
use crate::{Call, Class, Error, Result, Scope, Value};

#[derive(Clone, Copy)]
enum Role {
    Method,
    Getter,
    Setter,
}

/// What [`Class::define`] fills in. Each closure is as that of [`Scope::function`].
///
/// A receiver of another class is a `TypeError`. While a `&mut T` is out, any other use of that
/// object throws, so a method that calls back into JavaScript is best given `&T`.
pub struct Members<T> {
    constructor: Option<Callback>,
    properties: Vec<(String, Role, Callback)>,
    _class: PhantomData<fn(T) -> T>,
}

impl<T: Class> Members<T> {
    pub(crate) fn of_class() -> Self {
        let mut members = Self { constructor: None, properties: Vec::new(), _class: PhantomData };
        T::define(&mut members);
        members
    }

    /// Lets scripts make values with `new`, and extend the class.
    pub fn constructor<F>(&mut self, body: F)
    where
        F: for<'s> Fn(&mut Scope<'s>, Call<'s>) -> Result<T> + Send + 'static,
    {
        self.constructor = Some(Callback::new(move |scope, call| {
            let value = body(scope, call)?;
            scope.attach(call.this().0.expect(), value).map(|()| call.this())
        }));
    }

    /// A method that reads the value.
    pub fn method<F>(&mut self, name: &str, body: F)
    where
        F: for<'s> Fn(&T, &mut Scope<'s>, Call<'s>) -> Result<Value<'s>> + Send + 'static,
    {
        let method = Callback::new(move |scope, call| {
            let value = scope.borrow(call.this())?;
            body(&value, scope, call)
        });
        self.properties.push((name.into(), Role::Method, method));
    }

    /// A method that changes the value.
    pub fn method_mut<F>(&mut self, name: &str, body: F)
    where
        F: for<'s> Fn(&mut T, &mut Scope<'s>, Call<'s>) -> Result<Value<'s>> + Send + 'static,
    {
        let method = Callback::new(move |scope, call| {
            scope.update(call.this(), |value, scope| body(value, scope, call))
        });
        self.properties.push((name.into(), Role::Method, method));
    }

    /// Reads a property.
    pub fn getter<F>(&mut self, name: &str, body: F)
    where
        F: for<'s> Fn(&T, &mut Scope<'s>) -> Result<Value<'s>> + Send + 'static,
    {
        let getter = Callback::new(move |scope, call| {
            let value = scope.borrow(call.this())?;
            body(&value, scope)
        });
        self.properties.push((name.into(), Role::Getter, getter));
    }

    /// Assigns to a property. The new value is the call's one argument.
    pub fn setter<F>(&mut self, name: &str, body: F)
    where
        F: for<'s> Fn(&mut T, &mut Scope<'s>, Call<'s>) -> Result<()> + Send + 'static,
    {
        let setter = Callback::new(move |scope, call| {
            scope.update(call.this(), |value, scope| body(value, scope, call))?;
            Ok(scope.undefined())
        });
        self.properties.push((name.into(), Role::Setter, setter));
    }

    pub(crate) fn into_constructor<'s>(
        self,
        cx: &mut Cx<'s>,
    ) -> engine::Result<Local<'s, JsFunction>> {
        let refusal = || Callback::new(|_, _| Err(Error::Type("Illegal constructor".into())));
        let constructor = self.constructor.unwrap_or_else(refusal).into_constructor(cx, T::NAME)?;
        let (prototype, tag) = (cx.new_object()?, cx.intern_str(T::NAME)?);
        cx.define(constructor, Name::Prototype, prototype, Attributes::empty())?;
        cx.define(prototype, Name::Constructor, constructor, Attributes::HIDDEN)?;
        cx.define(prototype, WellKnown::ToStringTag, tag, Attributes::CONFIGURABLE)?;
        for (name, role, callback) in self.properties {
            cx.scope(|cx, _| define_member(cx, prototype, &name, role, callback))?;
        }
        Ok(constructor)
    }
}

fn define_member(
    cx: &mut Cx<'_>,
    prototype: Local<'_, JsObject>,
    name: &str,
    role: Role,
    callback: Callback,
) -> engine::Result<()> {
    let prefix = match role {
        Role::Method => "",
        Role::Getter => "get ",
        Role::Setter => "set ",
    };
    let function = callback.into_function(cx, &format!("{prefix}{name}"))?.upcast();
    let accessor = |get, set| PropertyDescriptor::accessor(get, set, Attributes::CONFIGURABLE);
    let descriptor = match role {
        Role::Method => PropertyDescriptor::data(function, Attributes::HIDDEN),
        Role::Getter => accessor(Some(function), None),
        Role::Setter => accessor(None, Some(function)),
    };
    cx.define_property_or_throw(prototype, name, &descriptor)
}
