//! The methods of both kinds of disposable stack.

use caroni_runtime::*;

use super::{ASYNC, ASYNC_DISPOSABLE_STACK_PROTOTYPE, DISPOSABLE_STACK_PROTOTYPE, SYNC, disposal};
use crate::promise;

type Stack<'a> = Local<'a, JsDisposableStack>;

fn class_name(is_async: bool) -> &'static str {
    if is_async { "AsyncDisposableStack" } else { "DisposableStack" }
}

fn prototype(is_async: bool) -> &'static Template {
    if is_async { &ASYNC_DISPOSABLE_STACK_PROTOTYPE } else { &DISPOSABLE_STACK_PROTOTYPE }
}

fn this_stack<'s>(
    cx: &mut Cx<'s>,
    args: Args<'s>,
    is_async: bool,
    method: &str,
) -> Result<Stack<'s>> {
    let stack = args.this().cast::<JsDisposableStack>();
    stack.filter(|stack| stack.is_async() == is_async).ok_or_else(|| {
        cx.type_error(format_args!(
            "Method {}.prototype.{method} called on incompatible receiver {}",
            class_name(is_async),
            args.this()
        ))
    })
}

fn pending_stack<'s>(
    cx: &mut Cx<'s>,
    args: Args<'s>,
    is_async: bool,
    method: &str,
) -> Result<Stack<'s>> {
    let (stack, class) = (this_stack(cx, args, is_async, method)?, class_name(is_async));
    if stack.is_disposed() {
        return Err(cx.reference_error(format_args!(
            "Cannot call {class}.prototype.{method} on an already-disposed {class}"
        )));
    }
    Ok(stack)
}

/// AddDisposableResource
fn push<'s>(
    cx: &mut Cx<'s>,
    stack: Stack<'s>,
    value: Local<'s>,
    method: Option<Local<'s>>,
) -> Result<Local<'s, DisposableResource>> {
    let resource = cx.allocate::<DisposableResource>()?;
    resource.set_value(value);
    method.inspect(|&method| resource.set_method(method));
    stack.last_resource(cx).inspect(|&previous| resource.set_previous(previous));
    stack.set_last_resource(resource);
    Ok(resource)
}

/// Marks the stack as disposed, and takes its resources if it was not.
fn take_resources<'s>(cx: &Cx<'s>, stack: Stack<'s>) -> Option<Local<'s, DisposableResource>> {
    let resources = stack.last_resource(cx).filter(|_| !stack.is_disposed());
    stack.clear_last_resource();
    stack.set_is_disposed(true);
    resources
}

pub(super) fn construct<'s, const IS_ASYNC: bool>(
    cx: &mut Cx<'s>,
    args: Args<'s>,
) -> Result<Local<'s>> {
    let Some(new_target) = args.new_target() else {
        let class = class_name(IS_ASYNC);
        return Err(cx.type_error(format_args!("Constructor {class} requires 'new'")));
    };
    let stack: Stack<'_> = cx.create_from_constructor(new_target, prototype(IS_ASYNC))?;
    stack.set_is_async(IS_ASYNC);
    Ok(stack.upcast())
}

pub(super) fn use_<'s, const IS_ASYNC: bool>(cx: &mut Cx<'s>, args: Args<'s>) -> Result<Local<'s>> {
    let (stack, value) = (pending_stack(cx, args, IS_ASYNC, "use")?, args.get(0));
    if !value.is_nullish() {
        let method = disposal::dispose_method(cx, value, IS_ASYNC)?;
        push(cx, stack, value, Some(method))?;
    } else if IS_ASYNC {
        push(cx, stack, value, None)?;
    }
    Ok(value)
}

pub(super) fn adopt<'s, const IS_ASYNC: bool>(
    cx: &mut Cx<'s>,
    args: Args<'s>,
) -> Result<Local<'s>> {
    let (stack, [value, on_dispose]) = (pending_stack(cx, args, IS_ASYNC, "adopt")?, args.take());
    cx.require_callable(on_dispose)?;
    push(cx, stack, value, Some(on_dispose))?.set_is_adopted(true);
    Ok(value)
}

pub(super) fn defer<'s, const IS_ASYNC: bool>(
    cx: &mut Cx<'s>,
    args: Args<'s>,
) -> Result<Local<'s>> {
    let (stack, on_dispose) = (pending_stack(cx, args, IS_ASYNC, "defer")?, args.get(0));
    cx.require_callable(on_dispose)?;
    push(cx, stack, cx.undefined(), Some(on_dispose)).map(|_| cx.undefined())
}

pub(super) fn move_<'s, const IS_ASYNC: bool>(
    cx: &mut Cx<'s>,
    args: Args<'s>,
) -> Result<Local<'s>> {
    let stack = pending_stack(cx, args, IS_ASYNC, "move")?;
    let moved: Stack<'_> = cx.create(prototype(IS_ASYNC))?;
    moved.set_is_async(IS_ASYNC);
    take_resources(cx, stack).inspect(|&resources| moved.set_last_resource(resources));
    Ok(moved.upcast())
}

pub(super) fn disposed<'s, const IS_ASYNC: bool>(
    cx: &mut Cx<'s>,
    args: Args<'s>,
) -> Result<Local<'s>> {
    this_stack(cx, args, IS_ASYNC, "disposed").map(|stack| cx.value(stack.is_disposed()))
}

pub(super) fn dispose<'s>(cx: &mut Cx<'s>, args: Args<'s>) -> Result<Local<'s>> {
    let stack = this_stack(cx, args, SYNC, "dispose")?;
    disposal::dispose(cx, take_resources(cx, stack)).map(|()| cx.undefined())
}

pub(super) fn dispose_async<'s>(cx: &mut Cx<'s>, args: Args<'s>) -> Result<Local<'s>> {
    promise::promise_of(cx, |cx, promise| {
        let stack = this_stack(cx, args, ASYNC, "disposeAsync")?;
        disposal::dispose_async(cx, take_resources(cx, stack), promise)
    })
}
