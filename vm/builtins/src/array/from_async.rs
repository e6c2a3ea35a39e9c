//! `Array.fromAsync`: the specification's async closure, cut into steps at each Await.

use caroni_runtime::*;

use crate::coroutine::iterator_method;
use crate::promise::{self, Outcome, continuation};

type State<'a> = Local<'a, ArrayFromAsync>;

/// Awaits a value, and gives the outcome to a step. An exception from that rejects the promise.
macro_rules! await_then {
    ($cx:ident, $state:ident, $value:expr, $step:ident) => {{
        fn guarded<'s>(cx: &mut Cx<'s>, state: State<'s>, outcome: Outcome<'s>) -> Result<()> {
            let result = outcome.map_err(|reason| cx.throw(reason));
            let result = $step(cx, state, result);
            promise::reject_on_error(cx, state.promise(cx), result)
        }
        let reaction = continuation!($cx, guarded, $state)?;
        promise::await_value($cx, $value, reaction)
    }};
}

pub(super) fn from_async<'s>(cx: &mut Cx<'s>, args: Args<'s>) -> Result<Local<'s>> {
    let [items, mapper, this_argument] = args.take();
    promise::promise_of(cx, |cx, promise| {
        if !mapper.is_undefined() {
            cx.require_callable(mapper)?;
        }
        let state = cx.allocate::<ArrayFromAsync>()?;
        state.set_promise(promise);
        state.set_mapper(mapper);
        state.set_this_argument(this_argument);
        if let Some(method) = iterator_method(cx, items)? {
            state.set_array(new_target_array(cx, args.this(), None)?);
            let iterator = method.call(cx, items)?;
            state.set_source(iterator);
            state.set_next_method(cx.get(iterator, Name::Next)?);
        } else {
            let array_like = cx.to_object(items)?;
            let length = cx.length_of_array_like(array_like)?;
            state.set_source(array_like);
            state.set_array_like_length(length);
            state.set_array(new_target_array(cx, args.this(), Some(length))?);
        }
        fetch(cx, state)
    })
}

fn new_target_array<'s>(
    cx: &mut Cx<'s>,
    constructor: Local<'_>,
    length: Option<u64>,
) -> Result<Local<'s, JsObject>> {
    if constructor.is_constructor() {
        cx.construct(constructor, length.map(|length| cx.value(length)).as_slice(), None)
    } else {
        cx.array_create(length.unwrap_or(0), None).map(Handle::upcast)
    }
}

fn fetch<'s>(cx: &mut Cx<'s>, state: State<'s>) -> Result<()> {
    let source = state.source(cx);
    if let Some(next) = state.next_method(cx) {
        let result = cx.call(next, source, &[])?;
        await_then!(cx, state, result, unwrap_result)
    } else if state.index() < state.array_like_length() {
        let element = cx.get(source, state.index())?;
        await_then!(cx, state, element, map)
    } else {
        finish(cx, state)
    }
}

fn unwrap_result<'s>(cx: &mut Cx<'s>, state: State<'s>, result: Result<Local<'s>>) -> Result<()> {
    let result = cx.require_iterator_result(result?)?;
    if cx.get(result, Name::Done)?.to_boolean() {
        return finish(cx, state);
    }
    let value = cx.get(result, Name::Value);
    map(cx, state, value)
}

fn map<'s>(cx: &mut Cx<'s>, state: State<'s>, value: Result<Local<'s>>) -> Result<()> {
    let (value, mapper) = (value?, state.mapper(cx));
    if mapper.is_undefined() {
        return append(cx, state, Ok(value));
    }
    cx.call(mapper, state.this_argument(cx), &[value, cx.value(state.index())])
        .and_then(|mapped| await_then!(cx, state, mapped, append))
        .or_else(|throw| close(cx, state, throw))
}

fn append<'s>(cx: &mut Cx<'s>, state: State<'s>, value: Result<Local<'s>>) -> Result<()> {
    let (array, index) = (state.array(cx), state.index());
    state.set_index(index + 1);
    match value.and_then(|value| cx.create_data_property_or_throw(array, index, value)) {
        Ok(()) => fetch(cx, state),
        Err(throw) => close(cx, state, throw),
    }
}

fn finish<'s>(cx: &mut Cx<'s>, state: State<'s>) -> Result<()> {
    let array = state.array(cx);
    cx.set(array, Name::Length, state.index())?;
    promise::resolve(cx, state.promise(cx), array.upcast())
}

/// IfAbruptCloseAsyncIterator: the exception prevails over whatever closing does.
fn close<'s>(cx: &mut Cx<'s>, state: State<'s>, throw: Throw) -> Result<()> {
    fn closed(cx: &mut Cx<'_>, data: Local<'_, FixedArray>, _: Outcome<'_>) -> Result<()> {
        promise::reject(cx, data.at(cx, 0).expect(), data.at(cx, 1))
    }
    if state.next_method(cx).is_none() {
        return Err(throw);
    }
    let (error, iterator) = (cx.take_exception(throw)?, state.source(cx));
    let closing = cx.get_method(iterator, Name::Return).and_then(|method| {
        let method = method.ok_or_else(|| cx.rethrow(error))?;
        let result = cx.call(method, iterator, &[])?;
        let data = cx.new_fixed_array(&[state.promise(cx).upcast(), error])?;
        let reaction = continuation!(cx, closed, data)?;
        promise::await_value(cx, result, reaction)
    });
    cx.catch(closing)?.map_err(|_| cx.rethrow(error))
}
