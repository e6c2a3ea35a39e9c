//! `then`, `catch` and `finally`.

use caroni_runtime::*;

use super::capability::Capability;
use super::{PROMISE, promise_resolve, subscribe};

pub(super) fn then<'s>(cx: &mut Cx<'s>, args: Args<'s>) -> Result<Local<'s>> {
    let Some(promise) = args.this().cast::<JsPromise>() else {
        return Err(cx.type_error(format_args!(
            "Method Promise.prototype.then called on incompatible receiver {}",
            args.this()
        )));
    };
    let species = cx.species_constructor(promise.upcast(), &PROMISE)?;
    derive(cx, promise, species, args.take())
}

/// What `then` does once it knows the species.
pub(super) fn derive<'s>(
    cx: &mut Cx<'s>,
    promise: Local<'_, JsPromise>,
    species: Local<'_, JsObject>,
    [on_fulfilled, on_rejected]: [Local<'_>; 2],
) -> Result<Local<'s>> {
    let capability = Capability::new(cx, species.upcast())?;
    let reaction = cx.allocate::<PromiseReaction>()?;
    reaction.set_promise_or_capability(capability.0);
    if on_fulfilled.is_callable() {
        reaction.set_on_fulfilled(on_fulfilled.expect::<JsObject>());
    }
    if on_rejected.is_callable() {
        reaction.set_on_rejected(on_rejected.expect::<JsObject>());
    }
    subscribe(cx, promise, reaction.upcast())?;
    Ok(capability.promise(cx))
}

pub(super) fn catch<'s>(cx: &mut Cx<'s>, args: Args<'s>) -> Result<Local<'s>> {
    cx.invoke(args.this(), Name::Then, &[cx.undefined(), args.get(0)])
}

pub(super) fn finally<'s>(cx: &mut Cx<'s>, args: Args<'s>) -> Result<Local<'s>> {
    static THEN_FINALLY: Native = Native::new("", 1, |cx, args| clean_up(cx, args, &RETURN));
    static CATCH_FINALLY: Native = Native::new("", 1, |cx, args| clean_up(cx, args, &THROW));
    static RETURN: Native = Native::new("", 0, |cx, args| Ok(args.data(cx)));
    static THROW: Native = Native::new("", 0, |cx, args| Err(cx.throw(args.data(cx))));

    let Some(promise) = args.this().cast() else {
        return Err(cx.type_error("Promise.prototype.finally called on non-object"));
    };
    let (species, on_finally) = (cx.species_constructor(promise, &PROMISE)?, args.get(0));
    if !on_finally.is_callable() {
        return cx.invoke(promise, Name::Then, &[on_finally, on_finally]);
    }
    let data = cx.new_fixed_array(&[on_finally, species.upcast()])?;
    let handlers = [cx.new_closure(&THEN_FINALLY, data)?, cx.new_closure(&CATCH_FINALLY, data)?];
    cx.invoke(promise, Name::Then, &handlers.map(Handle::upcast))
}

/// Calls the handler of a `finally`, waits for its result, and has `restore` pass the argument on.
fn clean_up<'s>(cx: &mut Cx<'s>, args: Args<'s>, restore: &'static Native) -> Result<Local<'s>> {
    let data = args.data(cx).expect::<FixedArray>();
    let (on_finally, species) = (data.at(cx, 0), data.at(cx, 1));
    let result = cx.call(on_finally, Undefined, &[])?;
    let promise = promise_resolve(cx, species.expect(), result)?;
    let restore = cx.new_closure(restore, args.get(0))?;
    cx.invoke(promise, Name::Then, &[restore.upcast()])
}
