//! Rust values as JavaScript objects. Such an object has its value under a private symbol.

use std::any::{TypeId, type_name};
use std::cell::{Ref, RefCell};
use std::collections::HashMap;

use caroni_runtime::{self as engine, Foreign, JsObject, Local, Name, Symbol, Variable};

use crate::traced::private_key;
use crate::{Error, Members, Result, Scope, Value, owned};

static VALUE_KEY: Variable<Symbol> = Variable::new("rust_value_key");

#[derive(Default)]
struct Constructors(RefCell<HashMap<TypeId, engine::Persistent>>);

/// A Rust type whose values scripts can hold as objects.
///
/// A value counts against the heap's limit, and snapshots show it with its size under the name of
/// its type. It holds JavaScript values through [`Traced`](crate::Traced) handles. It is dropped,
/// on any thread, some time after its object is unreachable, and at the latest with the isolate.
///
/// ```
/// struct Log(Vec<u32>);
///
/// impl caroni::Class for Log {
///     const NAME: &str = "Log";
///
///     fn define(members: &mut caroni::Members<Self>) {
///         members.constructor(|_, _| Ok(Log(Vec::new())));
///         members.getter("length", |log, scope| scope.value(log.0.len()));
///         members.method_mut("add", |log, scope, call| {
///             log.0.push(scope.read(call.argument(0))?);
///             Ok(call.this())
///         });
///     }
///
///     fn size(&self) -> usize {
///         self.0.capacity() * size_of::<u32>()
///     }
/// }
///
/// let mut isolate = caroni::Isolate::builder().build()?;
/// isolate.scope(|scope| {
///     let class = scope.class::<Log>()?;
///     scope.set(scope.global(), "Log", class)
/// })?;
/// assert_eq!(isolate.evaluate::<u32>("main.js", "new Log().add(1).add(2).length")?, 2);
/// # Ok::<(), caroni::Error>(())
/// ```
pub trait Class: Send + Sized + 'static {
    /// The name of the class in JavaScript.
    const NAME: &'static str;

    /// Lists what scripts can do with it. Each isolate asks once.
    fn define(_members: &mut Members<Self>) {}

    /// The bytes that the value owns beside `size_of::<Self>()`. It is asked again after each
    /// mutable use, so it should be quick.
    fn size(&self) -> usize {
        0
    }
}

fn full_size<T: Class>(value: &T) -> usize {
    value.size().saturating_add(size_of::<T>())
}

fn in_use<T: Class>() -> Error {
    Error::Busy(format!("this {} is already in use", T::NAME))
}

impl<'s> Scope<'s> {
    /// The constructor of `T`'s class in this isolate.
    pub fn class<T: Class>(&mut self) -> Result<Value<'s>> {
        let constructors = &self.cx.state::<Constructors>().0;
        if let Some(known) = constructors.borrow().get(&TypeId::of::<T>()) {
            return Ok(Value(known.get(&self.cx)));
        }
        let members = Members::<T>::of_class();
        let constructor = self.attempt(|cx| members.into_constructor(cx))?;
        let root = engine::Persistent::named(&self.cx, type_name::<T>(), constructor);
        constructors.borrow_mut().insert(TypeId::of::<T>(), root);
        Ok(Value(constructor.upcast()))
    }

    /// Moves `value` into a new object of its class.
    pub fn wrap<T: Class>(&mut self, value: T) -> Result<Value<'s>> {
        let constructor = self.class::<T>()?.0.expect::<JsObject>();
        let object = self.attempt(|cx| {
            let prototype = cx.get(constructor, Name::Prototype)?;
            cx.object_create(prototype.cast())
        })?;
        self.attach(object, value).map(|()| Value(object.upcast()))
    }

    pub(crate) fn attach<T: Class>(&mut self, object: Local<'_, JsObject>, value: T) -> Result<()> {
        let size = full_size(&value);
        self.attempt(|cx| {
            let foreign = owned::store(cx, type_name::<T>(), size, RefCell::new(value))?;
            let key = private_key(cx, &VALUE_KEY, "rust")?;
            cx.set_private(object, key, foreign)
        })
    }

    fn cell<T: Class>(&self, object: Value<'_>) -> Result<(Local<'s, Foreign>, &'s RefCell<T>)> {
        let (cx, local) = (&self.cx, self.local(object)?);
        let find = || {
            let foreign = cx.root(cx.get_private(local.cast()?, VALUE_KEY.get(cx)?)?.expect());
            Some((foreign, owned::load(foreign)?))
        };
        find().ok_or_else(|| Error::expected(format_args!("an instance of {}", T::NAME), object))
    }

    /// The Rust value of an object of `T`'s class, unless it is being changed.
    pub fn borrow<T: Class>(&self, object: Value<'_>) -> Result<Ref<'s, T>> {
        self.cell::<T>(object)?.1.try_borrow().map_err(|_| in_use::<T>())
    }

    /// Lets `body` change the Rust value of an object of `T`'s class, unless it is in use.
    pub fn update<T: Class, R>(
        &mut self,
        object: Value<'_>,
        body: impl FnOnce(&mut T, &mut Self) -> Result<R>,
    ) -> Result<R> {
        let (foreign, cell) = self.cell::<T>(object)?;
        let mut value = cell.try_borrow_mut().map_err(|_| in_use::<T>())?;
        let result = body(&mut value, self);
        let size = full_size(&*value).saturating_add(owned::BOOKKEEPING_BYTES);
        drop(value);
        self.attempt(|cx| cx.recharge_foreign(foreign, size)).and(result)
    }
}
