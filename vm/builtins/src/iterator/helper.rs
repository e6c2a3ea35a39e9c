//! Iterator helpers. The specification makes them generators; here each operation is a function
//! that runs from one `Yield` to the next, and keeps its variables in the helper.

use caroni_runtime::*;

use super::{ITERATOR_PROTOTYPE, concat, lazy, result_of_step, zip};
use crate::collection::receiver;

pub(super) type Helper<'s> = Local<'s, JsIteratorHelper>;

/// How far one turn of an operation's loop came.
pub(super) enum Turn<'s> {
    Yield(Local<'s>),
    /// A value after which there are no more, and nothing to close.
    YieldLast(Local<'s>),
    Again,
    Done,
}

macro_rules! operations {
    ($($name:ident: $turn:path, $close:path;)*) => {
        #[derive(Clone, Copy, PartialEq, Eq)]
        pub(super) enum Operation { $($name,)* }

        impl Operation {
            pub fn of(helper: Helper<'_>) -> Self {
                [$(Self::$name),*][usize::from(helper.operation())]
            }

            fn turn<'s>(self, cx: &mut Cx<'s>, helper: Helper<'_>) -> Result<Turn<'s>> {
                match self { $(Self::$name => $turn(cx, helper),)* }
            }

            fn close(self, cx: &mut Cx<'_>, helper: Helper<'_>) -> Result<()> {
                match self { $(Self::$name => $close(cx, helper),)* }
            }
        }
    };
}

operations! {
    Map: lazy::map, lazy::close;
    Filter: lazy::filter, lazy::close;
    Take: lazy::take, lazy::close;
    Drop: lazy::drop, lazy::close;
    FlatMap: lazy::flat_map, lazy::close;
    Chunks: lazy::chunks, lazy::close;
    FullWindows: lazy::windows, lazy::close;
    PartialWindows: lazy::windows, lazy::close;
    Concat: concat::turn, close_inner;
    Zip: zip::turn, zip::close;
}

static HELPER_PROTOTYPE: Template = Template::object(
    &ITERATOR_PROTOTYPE,
    &[
        Property::next_method(|cx, args| result_of_step(cx, args, step), step),
        Property::method("return", 0, close),
        Property::to_string_tag("Iterator Helper"),
    ],
);

pub(super) fn new<'s>(
    cx: &mut Cx<'s>,
    operation: Operation,
    argument: Local<'_>,
) -> Result<Helper<'s>> {
    let helper = cx.create::<JsIteratorHelper>(&HELPER_PROTOTYPE)?;
    helper.set_operation(operation as u8);
    helper.set_argument(argument);
    Ok(helper)
}

pub(super) fn open_inner<'s>(helper: Helper<'_>, inner: IteratorRecord<'_>) -> Turn<'s> {
    helper.set_inner_iterator(inner.iterator);
    helper.set_inner_next_method(inner.next);
    Turn::Again
}

/// A turn of the inner iterator, if one is open.
pub(super) fn step_inner<'s>(cx: &mut Cx<'s>, helper: Helper<'_>) -> Option<Result<Turn<'s>>> {
    let inner =
        IteratorRecord { iterator: helper.inner_iterator(cx)?, next: helper.inner_next_method(cx) };
    Some(cx.iterator_step_value(inner).map(|value| match value {
        Some(value) => Turn::Yield(value),
        None => {
            helper.clear_inner_iterator();
            Turn::Again
        }
    }))
}

pub(super) fn close_inner(cx: &mut Cx<'_>, helper: Helper<'_>) -> Result<()> {
    helper.inner_iterator(cx).map_or(Ok(()), |inner| cx.iterator_close(inner))
}

/// GeneratorValidate
fn validate<'s>(cx: &mut Cx<'_>, this: Local<'s>, method: &str) -> Result<Helper<'s>> {
    let helper: Helper<'s> = receiver(cx, this, method)?;
    if helper.is_running() {
        Err(cx.type_error("Generator is already running"))
    } else {
        Ok(helper)
    }
}

fn finish(helper: Helper<'_>) {
    helper.set_is_running(false);
    helper.set_is_done(true);
    helper.clear_iterator();
    helper.clear_next_method();
    helper.clear_argument();
    helper.clear_inner_iterator();
    helper.clear_inner_next_method();
}

fn step<'s>(cx: &mut Cx<'s>, this: Local<'s>) -> Result<Option<Local<'s>>> {
    let helper = validate(cx, this, "Iterator Helper.prototype.next")?;
    let (yielded, mut has_yielded) = (cx.slot(cx.undefined()), false);
    while !has_yielded && !helper.is_done() {
        helper.set_has_started(true);
        helper.set_is_running(true);
        let outcome = cx.scope(|cx, _| {
            cx.poll()?;
            let turn = Operation::of(helper).turn(cx, helper)?;
            if let Turn::Yield(value) | Turn::YieldLast(value) = turn {
                yielded.set(value);
                has_yielded = true;
            }
            Ok(matches!(turn, Turn::Yield(_) | Turn::Again))
        });
        helper.set_is_running(false);
        if !matches!(outcome, Ok(true)) {
            finish(helper);
            outcome?;
        }
    }
    Ok(has_yielded.then(|| yielded.get(cx)))
}

fn close<'s>(cx: &mut Cx<'s>, args: Args<'s>) -> Result<Local<'s>> {
    let helper = validate(cx, args.this(), "Iterator Helper.prototype.return")?;
    if !helper.is_done() {
        // A generator that has not started is complete at once; any other runs to close.
        helper.set_is_done(true);
        helper.set_is_running(helper.has_started());
        let closed = Operation::of(helper).close(cx, helper);
        finish(helper);
        closed?;
    }
    cx.new_iterator_result(Undefined, true).map(Handle::upcast)
}
