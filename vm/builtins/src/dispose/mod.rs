//! Explicit resource management: `DisposableStack`, `AsyncDisposableStack` and what `using` needs.

mod disposal;
mod stack;

use caroni_runtime::*;
pub(crate) use disposal::{dispose_method, suppress};

use crate::function::FUNCTION_PROTOTYPE;
use crate::object::OBJECT_PROTOTYPE;

/// The two kinds of stack, as the parameter of their methods.
const SYNC: bool = false;
const ASYNC: bool = true;

pub(crate) static GLOBALS: &[Property] = &[
    Property::object("DisposableStack", &DISPOSABLE_STACK),
    Property::object("AsyncDisposableStack", &ASYNC_DISPOSABLE_STACK),
];

const fn shared_methods<const IS_ASYNC: bool>() -> [Property; 5] {
    [
        Property::method("use", 1, stack::use_::<IS_ASYNC>),
        Property::method("adopt", 2, stack::adopt::<IS_ASYNC>),
        Property::method("defer", 1, stack::defer::<IS_ASYNC>),
        Property::method("move", 0, stack::move_::<IS_ASYNC>),
        Property::getter("disposed", stack::disposed::<IS_ASYNC>),
    ]
}

static DISPOSABLE_STACK: Template = Template::function(
    Native::constructor("DisposableStack", 0, stack::construct::<SYNC>),
    &FUNCTION_PROTOTYPE,
    &[Property::prototype(&DISPOSABLE_STACK_PROTOTYPE)],
);

static DISPOSABLE_STACK_PROTOTYPE: Template = Template::object(
    &OBJECT_PROTOTYPE,
    &[
        Property::object("constructor", &DISPOSABLE_STACK),
        Property::include(&shared_methods::<SYNC>()),
        Property::object("dispose", &DISPOSE),
        Property::object("", &DISPOSE).at(WellKnown::Dispose),
        Property::to_string_tag("DisposableStack"),
    ],
);

static DISPOSE: Template =
    Template::function(Native::new("dispose", 0, stack::dispose), &FUNCTION_PROTOTYPE, &[]);

static ASYNC_DISPOSABLE_STACK: Template = Template::function(
    Native::constructor("AsyncDisposableStack", 0, stack::construct::<ASYNC>),
    &FUNCTION_PROTOTYPE,
    &[Property::prototype(&ASYNC_DISPOSABLE_STACK_PROTOTYPE)],
);

static ASYNC_DISPOSABLE_STACK_PROTOTYPE: Template = Template::object(
    &OBJECT_PROTOTYPE,
    &[
        Property::object("constructor", &ASYNC_DISPOSABLE_STACK),
        Property::include(&shared_methods::<ASYNC>()),
        Property::object("disposeAsync", &DISPOSE_ASYNC),
        Property::object("", &DISPOSE_ASYNC).at(WellKnown::AsyncDispose),
        Property::to_string_tag("AsyncDisposableStack"),
    ],
);

static DISPOSE_ASYNC: Template = Template::function(
    Native::new("disposeAsync", 0, stack::dispose_async),
    &FUNCTION_PROTOTYPE,
    &[],
);
