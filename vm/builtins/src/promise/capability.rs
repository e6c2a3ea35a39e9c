//! The means to settle a promise of any constructor.

use caroni_runtime::*;

use super::{Outcome, PROMISE, resolution};

/// The right to settle a promise once: a [`PromiseCapability`] or, where no script could tell the
/// difference, the built-in promise itself.
#[derive(Clone, Copy)]
pub(super) struct Capability<'s>(pub(super) Local<'s>);

impl<'s> Capability<'s> {
    pub(super) fn new(cx: &mut Cx<'s>, constructor: Local<'_>) -> Result<Self> {
        Ok(Self(if cx.is_intrinsic(constructor, &PROMISE) {
            resolution::new_promise(cx)?.upcast()
        } else {
            new_promise_capability(cx, constructor)?.upcast()
        }))
    }

    pub(super) fn promise(self, cx: &Cx<'s>) -> Local<'s> {
        self.0.cast::<PromiseCapability>().map_or(self.0, |record| record.promise(cx).upcast())
    }

    pub(super) fn settle(self, cx: &mut Cx<'_>, outcome: Outcome<'_>) -> Result<()> {
        match (self.0.cast::<PromiseCapability>(), outcome) {
            (None, _) => resolution::settle(cx, self.0.expect(), outcome),
            (Some(record), Ok(value)) => cx.call(record.resolve(cx), Undefined, &[value]).map(drop),
            (Some(record), Err(error)) => cx.call(record.reject(cx), Undefined, &[error]).map(drop),
        }
    }

    /// Settles the promise and gives it.
    pub(super) fn settled(self, cx: &mut Cx<'s>, outcome: Outcome<'_>) -> Result<Local<'s>> {
        self.settle(cx, outcome).map(|()| self.promise(cx))
    }
}

/// NewPromiseCapability
pub(super) fn new_promise_capability<'s>(
    cx: &mut Cx<'s>,
    constructor: Local<'_>,
) -> Result<Local<'s, PromiseCapability>> {
    static EXECUTOR: Native = Native::new("", 2, executor);
    let record = cx.allocate::<PromiseCapability>()?;
    if cx.is_intrinsic(constructor, &PROMISE) {
        let promise = resolution::new_promise(cx)?;
        let [resolve, reject] = resolution::resolving_functions(cx, promise)?;
        record.set_promise(promise);
        record.set_resolve(resolve);
        record.set_reject(reject);
        return Ok(record);
    }
    if !constructor.is_constructor() {
        return Err(cx.type_error(format_args!("{constructor} is not a constructor")));
    }
    let executor = cx.new_closure(&EXECUTOR, record)?;
    record.set_promise(cx.construct(constructor, &[executor.upcast()], None)?);
    if !record.resolve(cx).is_callable() || !record.reject(cx).is_callable() {
        return Err(cx.type_error("Promise resolve or reject function is not callable"));
    }
    Ok(record)
}

fn executor<'s>(cx: &mut Cx<'s>, args: Args<'s>) -> Result<Local<'s>> {
    let record = args.data(cx).expect::<PromiseCapability>();
    if !record.resolve(cx).is_undefined() || !record.reject(cx).is_undefined() {
        return Err(
            cx.type_error("Promise executor has already been invoked with non-undefined arguments")
        );
    }
    record.set_resolve(args.get(0));
    record.set_reject(args.get(1));
    Ok(cx.undefined())
}
