//! `Iterator.zip` and `Iterator.zipKeyed`

use caroni_runtime::*;

use super::helper::{self, Helper, Operation, Turn};
use super::{choose, get_iterator_flattenable, require_object, skip_value};

type Zip<'s> = Local<'s, ZipState>;

pub(super) fn zip<'s>(cx: &mut Cx<'s>, args: Args<'s>) -> Result<Local<'s>> {
    require_object(cx, args.get(0), "Iterator.zip")?;
    let (state, padding) = read_options(cx, args.get(1))?;
    let inputs = cx.get_iterator(args.get(0))?;
    while cx.scope(|cx, _| {
        cx.poll()?;
        let input = cx.iterator_step_value(inputs);
        let Some(input) = close_on_error(cx, state, input)? else { return Ok(false) };
        let opened = open(cx, state, input, "Iterator.zip");
        let opened = close_on_error(cx, state, opened);
        cx.close_iterator_on_error(inputs.iterator, opened).map(|()| true)
    })? {}
    if let Some(padding) = padding {
        let read = read_padding(cx, state, padding);
        close_on_error(cx, state, read)?;
    }
    helper::new(cx, Operation::Zip, state.upcast()).map(Handle::upcast)
}

pub(super) fn zip_keyed<'s>(cx: &mut Cx<'s>, args: Args<'s>) -> Result<Local<'s>> {
    let inputs = require_object(cx, args.get(0), "Iterator.zipKeyed")?;
    let (state, padding) = read_options(cx, args.get(1))?;
    let opened = open_keyed(cx, state, inputs, padding);
    close_on_error(cx, state, opened)?;
    helper::new(cx, Operation::Zip, state.upcast()).map(Handle::upcast)
}

/// A state without iterators, and the option `padding`.
fn read_options<'s>(
    cx: &mut Cx<'s>,
    options: Local<'_>,
) -> Result<(Zip<'s>, Option<Local<'s, JsObject>>)> {
    let state = cx.allocate::<ZipState>()?;
    state.set_iterators(cx.new_list()?);
    state.set_next_methods(cx.new_list()?);
    let Some(options) = optional_object(cx, options, "options")? else { return Ok((state, None)) };
    let (mode, modes) = (cx.get(options, "mode")?, ["shortest", "longest", "strict"]);
    let mode = modes[choose(cx, mode, "mode", &modes)?];
    state.set_is_strict(mode == "strict");
    if mode != "longest" {
        return Ok((state, None));
    }
    state.set_padding(cx.new_list()?);
    let padding = cx.get(options, "padding")?;
    Ok((state, optional_object(cx, padding, "padding")?))
}

fn optional_object<'s>(
    cx: &mut Cx<'_>,
    value: Local<'s>,
    name: &str,
) -> Result<Option<Local<'s, JsObject>>> {
    if value.is_undefined() || value.is::<JsObject>() {
        return Ok(value.cast());
    }
    Err(cx.type_error(format_args!("{name} must be an object or undefined")))
}

/// Adds the iterator of `input`, with `undefined` for its padding.
fn open(cx: &mut Cx<'_>, state: Zip<'_>, input: Local<'_>, method: &str) -> Result<()> {
    require_object(cx, input, method)?;
    let record = get_iterator_flattenable(cx, input)?;
    state.iterators(cx).push(cx, record.iterator)?;
    state.next_methods(cx).push(cx, record.next)?;
    state.padding(cx).map_or(Ok(()), |padding| padding.push(cx, Undefined))
}

fn read_padding(cx: &mut Cx<'_>, state: Zip<'_>, source: Local<'_, JsObject>) -> Result<()> {
    let padding = state.padding(cx).expect("the mode is \"longest\"");
    let source = cx.get_iterator(source.upcast())?;
    for index in 0..padding.len() {
        let copied = cx.scope(|cx, _| {
            Ok(cx.iterator_step_value(source)?.map(|value| padding.set(index, value)))
        })?;
        if copied.is_none() {
            return Ok(());
        }
    }
    cx.iterator_close(source.iterator)
}

fn open_keyed(
    cx: &mut Cx<'_>,
    state: Zip<'_>,
    inputs: Local<'_, JsObject>,
    padding_source: Option<Local<'_, JsObject>>,
) -> Result<()> {
    let (all_keys, keys) = (cx.own_keys(inputs)?, cx.new_list()?);
    state.set_keys(keys);
    each(cx, all_keys, |cx, _, key| {
        if !cx.own_attributes(inputs, key)?.is_some_and(|it| it.contains(Attributes::ENUMERABLE)) {
            return Ok(());
        }
        match cx.get(inputs, key)? {
            input if input.is_undefined() => Ok(()),
            input => open(cx, state, input, "Iterator.zipKeyed").and_then(|()| keys.push(cx, key)),
        }
    })?;
    let Some((padding, source)) = state.padding(cx).zip(padding_source) else { return Ok(()) };
    each(cx, keys, |cx, index, key| cx.get(source, key).map(|value| padding.set(index, value)))
}

fn each(
    cx: &mut Cx<'_>,
    list: Local<'_, List>,
    mut body: impl for<'i> FnMut(&mut Cx<'i>, usize, Local<'i>) -> Result<()>,
) -> Result<()> {
    (0..list.len()).try_for_each(|index| {
        cx.poll()?;
        cx.scope(|cx, _| body(cx, index, list.get(cx, index)))
    })
}

/// IteratorCloseAll: closes the open iterators from last to first. The earliest exception prevails.
fn close_all(cx: &mut Cx<'_>, state: Zip<'_>, completion: Result<()>) -> Result<()> {
    let iterators = state.iterators(cx);
    (0..iterators.len()).rev().fold(completion, |completion, index| {
        cx.scope(|cx, _| match iterators.get(cx, index) {
            exhausted if exhausted.is_null() => completion,
            iterator => {
                cx.close_iterator_on_error(iterator, completion)?;
                cx.iterator_close(iterator)
            }
        })
    })
}

/// IfAbruptCloseIterators
fn close_on_error<T>(cx: &mut Cx<'_>, state: Zip<'_>, result: Result<T>) -> Result<T> {
    result.map_err(|throw| close_all(cx, state, Err(throw)).expect_err("the exception prevails"))
}

pub(super) fn close(cx: &mut Cx<'_>, helper: Helper<'_>) -> Result<()> {
    close_all(cx, helper.argument(cx).expect(), Ok(()))
}

/// Applies `step` to an iterator that is still open. It stays so only if that gives a value.
fn advance<'s, T>(
    cx: &mut Cx<'s>,
    state: Zip<'_>,
    index: usize,
    step: impl FnOnce(&mut Cx<'s>, IteratorRecord<'s>) -> Result<Option<T>>,
) -> Result<Option<T>> {
    let iterators = state.iterators(cx);
    let (iterator, next) = (iterators.get(cx, index), state.next_methods(cx).get(cx, index));
    if iterator.is_null() {
        return Ok(None);
    }
    let result = step(cx, IteratorRecord { iterator, next });
    if !matches!(result, Ok(Some(_))) {
        iterators.set(index, Null);
    }
    close_on_error(cx, state, result)
}

pub(super) fn turn<'s>(cx: &mut Cx<'s>, helper: Helper<'_>) -> Result<Turn<'s>> {
    let state: Zip<'s> = helper.argument(cx).expect();
    let (count, padding) = (state.iterators(cx).len(), state.padding(cx));
    let (results, mut has_any) = (cx.new_list_with_capacity(count)?, false);
    for index in 0..count {
        cx.scope(|cx, _| {
            let value = advance(cx, state, index, Cx::iterator_step_value)?;
            has_any |= value.is_some();
            let value = value.or_else(|| Some(padding?.get(cx, index)));
            value.map_or(Ok(()), |value| results.push(cx, value))
        })?;
        if results.len() == index {
            let outcome = match state.is_strict() && (index != 0 || any_has_more(cx, state)?) {
                true => Err(cx.type_error("The iterators of a strict zip differ in length")),
                false => Ok(()),
            };
            return close_all(cx, state, outcome).map(|()| Turn::Done);
        }
    }
    if !has_any {
        return Ok(Turn::Done);
    }
    let Some(keys) = state.keys(cx) else {
        return Ok(Turn::Yield(cx.array_from_list(results)?.upcast()));
    };
    let object = cx.object_create(None)?;
    each(cx, keys, |cx, index, key| {
        cx.create_data_property_or_throw(object, key, results.get(cx, index))
    })?;
    Ok(Turn::Yield(object.upcast()))
}

fn any_has_more(cx: &mut Cx<'_>, state: Zip<'_>) -> Result<bool> {
    for index in 0..state.iterators(cx).len() {
        let more = cx.scope(|cx, _| {
            advance(cx, state, index, |cx, record| Ok(skip_value(cx, record)?.then_some(())))
        })?;
        if more.is_some() {
            return Ok(true);
        }
    }
    Ok(false)
}
