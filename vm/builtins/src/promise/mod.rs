//! `Promise`

mod awaiters;
mod capability;
mod combinators;
mod constructor;
mod prototype;
mod reaction;
mod resolution;

pub(crate) use awaiters::{Awaiter, COMBINATORS, awaiters};
use caroni_runtime::*;
pub use constructor::promise_resolve;
pub(crate) use reaction::continuation;
pub use reaction::{await_value, outcome_argument, subscribe};
pub use resolution::{
    RejectionEvent, RejectionTracker, new_promise, outcome_of, promise_of, reject, reject_on_error,
    resolve, set_rejection_tracker, settle,
};

use crate::function::FUNCTION_PROTOTYPE;
use crate::object::OBJECT_PROTOTYPE;

/// The value with which a promise is fulfilled, or the reason for which it is rejected.
pub type Outcome<'s> = Completion<'s, Local<'s>>;

pub(crate) static GLOBALS: &[Property] = &[Property::object("Promise", &PROMISE)];

pub static PROMISE: Template = Template::function(
    Native::constructor("Promise", 1, constructor::construct),
    &FUNCTION_PROTOTYPE,
    &[
        Property::prototype(&PROMISE_PROTOTYPE),
        Property::method("all", 1, combinators::all),
        Property::method("allSettled", 1, combinators::all_settled),
        Property::method("any", 1, combinators::any),
        Property::method("resolve", 1, constructor::resolve),
        Property::method("withResolvers", 0, constructor::with_resolvers),
        Property::method("race", 1, combinators::race),
        Property::method("reject", 1, constructor::reject),
        Property::method("try", 1, constructor::try_),
        Property::species(),
    ],
);

pub static PROMISE_PROTOTYPE: Template = Template::object(
    &OBJECT_PROTOTYPE,
    &[
        Property::object("constructor", &PROMISE),
        Property::object("then", &THEN),
        Property::method("catch", 1, prototype::catch),
        Property::method("finally", 1, prototype::finally),
        Property::to_string_tag("Promise"),
    ],
);

static THEN: Template =
    Template::function(Native::new("then", 2, prototype::then), &FUNCTION_PROTOTYPE, &[]);
