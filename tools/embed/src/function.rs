//! Rust closures as JavaScript functions.

use std::any::type_name;

use caroni_builtins::object::OBJECT_PROTOTYPE;
use caroni_runtime::{self as engine, Args, Cx, JsFunction, Local, Native};

use crate::{Result, Scope, Value, boundary, owned};

/// The receiver and the arguments with which a script called a Rust function.
#[derive(Clone, Copy)]
pub struct Call<'s> {
    this: Local<'s>,
    arguments: Args<'s>,
}

impl<'s> Call<'s> {
    /// The receiver. In a constructor it is the new object.
    pub fn this(self) -> Value<'s> {
        Value(self.this)
    }

    /// An argument, or `undefined` if there are fewer.
    pub fn argument(self, index: usize) -> Value<'s> {
        Value(self.arguments.get(index))
    }

    /// All arguments.
    pub fn arguments(self) -> impl ExactSizeIterator<Item = Value<'s>> {
        self.arguments.iter().map(Value)
    }
}

type Body = Box<dyn for<'s> Fn(&mut Scope<'s>, Call<'s>) -> Result<Value<'s>> + Send>;

/// A closure on its way to becoming a function.
pub(crate) struct Callback {
    body: Body,
    type_name: &'static str,
}

static FUNCTION: Native = Native::new("", 0, |cx, args| invoke(cx, args, args.this()));

static CONSTRUCTOR: Native = Native::constructor("", 0, |cx, args| {
    let Some(new_target) = args.new_target() else {
        let name = args.callee().expect::<JsFunction>().shared(cx).name(cx);
        return Err(cx.type_error(format_args!("Constructor {name} requires 'new'")));
    };
    let prototype = cx.prototype_from_constructor(new_target, &OBJECT_PROTOTYPE)?;
    let this = cx.object_create(Some(prototype))?.upcast();
    invoke(cx, args, this).map(|_| this)
});

fn invoke<'s>(cx: &mut Cx<'s>, arguments: Args<'s>, this: Local<'s>) -> engine::Result<Local<'s>> {
    let body: &Body = owned::load(arguments.data(cx).expect()).expect("the data is a closure");
    boundary::call_back(cx, |scope| {
        let result = body(scope, Call { this, arguments })?;
        scope.local(result)
    })
}

impl Callback {
    pub(crate) fn new<F>(body: F) -> Self
    where
        F: for<'s> Fn(&mut Scope<'s>, Call<'s>) -> Result<Value<'s>> + Send + 'static,
    {
        Self { body: Box::new(body), type_name: type_name::<F>() }
    }

    pub(crate) fn into_function<'s>(
        self,
        cx: &mut Cx<'s>,
        name: &str,
    ) -> engine::Result<Local<'s, JsFunction>> {
        self.close_over(cx, &FUNCTION, name)
    }

    /// The closure finds a new object in [`Call::this`], and its result is ignored.
    pub(crate) fn into_constructor<'s>(
        self,
        cx: &mut Cx<'s>,
        name: &str,
    ) -> engine::Result<Local<'s, JsFunction>> {
        self.close_over(cx, &CONSTRUCTOR, name)
    }

    fn close_over<'s>(
        self,
        cx: &mut Cx<'s>,
        native: &'static Native,
        name: &str,
    ) -> engine::Result<Local<'s, JsFunction>> {
        let data = owned::store(cx, self.type_name, size_of_val(&*self.body), self.body)?;
        let name = cx.intern_str(name)?;
        cx.new_named_closure(native, name.upcast(), 0, data.upcast())
    }
}

impl<'s> Scope<'s> {
    /// A function that runs `body`, and throws the [`Error`](crate::Error) that it returns.
    ///
    /// The closure is dropped, on any thread, some time after the function is unreachable. If it
    /// panics, the script stops without running `catch` or `finally`, and the panic resumes where
    /// Rust called JavaScript.
    ///
    /// ```
    /// # let mut isolate = caroni::Isolate::builder().build()?;
    /// isolate.scope(|scope| {
    ///     let shout = scope.function("shout", |scope, call| {
    ///         let text: String = scope.read(call.argument(0))?;
    ///         scope.value(text.to_uppercase())
    ///     })?;
    ///     scope.set(scope.global(), "shout", shout)
    /// })?;
    /// assert_eq!(isolate.evaluate::<String>("main.js", "shout('hi')")?, "HI");
    /// # Ok::<(), caroni::Error>(())
    /// ```
    pub fn function<F>(&mut self, name: &str, body: F) -> Result<Value<'s>>
    where
        F: for<'c> Fn(&mut Scope<'c>, Call<'c>) -> Result<Value<'c>> + Send + 'static,
    {
        let function = self.attempt(|cx| Callback::new(body).into_function(cx, name))?;
        Ok(Value(function.upcast()))
    }
}
