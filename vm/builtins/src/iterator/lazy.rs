//! The methods of `Iterator.prototype` that make a helper, and the turns of their loops.

use caroni_runtime::*;

use super::helper::{self, Helper, Operation, Turn};
use super::{
    begin, begin_with_callback, choose, get_iterator_flattenable, require_count, require_object,
    skip_value,
};

pub(super) static METHODS: &[Property] = &[
    Property::method("map", 1, |cx, args| {
        with_callback(cx, args, "Iterator.prototype.map", Operation::Map)
    }),
    Property::method("filter", 1, |cx, args| {
        with_callback(cx, args, "Iterator.prototype.filter", Operation::Filter)
    }),
    Property::method("take", 1, |cx, args| {
        with_limit(cx, args, "Iterator.prototype.take", Operation::Take)
    }),
    Property::method("drop", 1, |cx, args| {
        with_limit(cx, args, "Iterator.prototype.drop", Operation::Drop)
    }),
    Property::method("flatMap", 1, |cx, args| {
        with_callback(cx, args, "Iterator.prototype.flatMap", Operation::FlatMap)
    }),
    Property::method("chunks", 1, |cx, args| {
        with_buffer(cx, args, "Iterator.prototype.chunks", |_| Ok(Operation::Chunks))
    }),
    Property::method("windows", 1, |cx, args| {
        with_buffer(cx, args, "Iterator.prototype.windows", |cx| {
            let choice = choose(cx, args.get(1), "undersized", &["only-full", "allow-partial"])?;
            Ok([Operation::FullWindows, Operation::PartialWindows][choice])
        })
    }),
];

fn create<'s>(
    cx: &mut Cx<'s>,
    operation: Operation,
    iterated: IteratorRecord<'_>,
    argument: Local<'_>,
    counter: f64,
) -> Result<Local<'s>> {
    let helper = helper::new(cx, operation, argument)?;
    helper.set_iterator(iterated.iterator);
    helper.set_next_method(iterated.next);
    helper.set_counter(counter);
    Ok(helper.upcast())
}

/// A helper whose counter is the number of calls so far.
fn with_callback<'s>(
    cx: &mut Cx<'s>,
    args: Args<'s>,
    method: &str,
    operation: Operation,
) -> Result<Local<'s>> {
    let (iterated, callback) = begin_with_callback(cx, args, method)?;
    create(cx, operation, iterated, callback.upcast(), 0.0)
}

/// A helper whose counter is what remains of a limit.
fn with_limit<'s>(
    cx: &mut Cx<'s>,
    args: Args<'s>,
    method: &str,
    operation: Operation,
) -> Result<Local<'s>> {
    let (iterated, limit) = begin(cx, args, method, |cx| {
        cx.to_number(args.get(0)).and_then(|limit| require_count(cx, limit))
    })?;
    create(cx, operation, iterated, cx.undefined(), limit)
}

/// A helper whose argument is a `List`, and whose counter is the size at which that is full.
fn with_buffer<'s>(
    cx: &mut Cx<'s>,
    args: Args<'s>,
    method: &str,
    operation: impl FnOnce(&mut Cx<'s>) -> Result<Operation>,
) -> Result<Local<'s>> {
    let given = args.get(0);
    let (iterated, (size, operation)) =
        begin(cx, args, method, |cx| match given.as_number().filter(|size| size.fract() == 0.0) {
            Some(size) if (1.0..=u32::MAX.into()).contains(&size) => Ok((size, operation(cx)?)),
            Some(_) => Err(cx.range_error(format_args!("{given} is an invalid size"))),
            None => Err(cx.type_error(format_args!("{} is not an integer", given.quoted()))),
        })?;
    let buffer = cx.new_list()?;
    create(cx, operation, iterated, buffer.upcast(), size)
}

fn iterated<'s>(cx: &Cx<'s>, helper: Helper<'_>) -> IteratorRecord<'s> {
    IteratorRecord { iterator: helper.iterator(cx), next: helper.next_method(cx) }
}

fn next_value<'s>(cx: &mut Cx<'s>, helper: Helper<'_>) -> Result<Option<Local<'s>>> {
    cx.iterator_step_value(iterated(cx, helper))
}

fn close_on_error<T>(cx: &mut Cx<'_>, helper: Helper<'_>, result: Result<T>) -> Result<T> {
    cx.close_iterator_on_error(helper.iterator(cx), result)
}

fn call_back<'s>(cx: &mut Cx<'s>, helper: Helper<'_>, value: Local<'_>) -> Result<Local<'s>> {
    let counter = helper.counter();
    helper.set_counter(counter + 1.0);
    let result = cx.call(helper.argument(cx), Undefined, &[value, cx.value(counter)]);
    close_on_error(cx, helper, result)
}

/// Counts down, and tells whether anything remained.
fn count_down(helper: Helper<'_>) -> bool {
    let remaining = helper.counter();
    helper.set_counter((remaining - 1.0).max(0.0));
    remaining > 0.0
}

pub(super) fn close(cx: &mut Cx<'_>, helper: Helper<'_>) -> Result<()> {
    let closed = helper::close_inner(cx, helper);
    close_on_error(cx, helper, closed)?;
    cx.iterator_close(helper.iterator(cx))
}

pub(super) fn map<'s>(cx: &mut Cx<'s>, helper: Helper<'_>) -> Result<Turn<'s>> {
    let Some(value) = next_value(cx, helper)? else { return Ok(Turn::Done) };
    call_back(cx, helper, value).map(Turn::Yield)
}

pub(super) fn filter<'s>(cx: &mut Cx<'s>, helper: Helper<'_>) -> Result<Turn<'s>> {
    let Some(value) = next_value(cx, helper)? else { return Ok(Turn::Done) };
    Ok(if call_back(cx, helper, value)?.to_boolean() { Turn::Yield(value) } else { Turn::Again })
}

pub(super) fn take<'s>(cx: &mut Cx<'s>, helper: Helper<'_>) -> Result<Turn<'s>> {
    if !count_down(helper) {
        return close(cx, helper).map(|()| Turn::Done);
    }
    Ok(next_value(cx, helper)?.map_or(Turn::Done, Turn::Yield))
}

pub(super) fn drop<'s>(cx: &mut Cx<'s>, helper: Helper<'_>) -> Result<Turn<'s>> {
    if count_down(helper) {
        return Ok(if skip_value(cx, iterated(cx, helper))? { Turn::Again } else { Turn::Done });
    }
    Ok(next_value(cx, helper)?.map_or(Turn::Done, Turn::Yield))
}

pub(super) fn flat_map<'s>(cx: &mut Cx<'s>, helper: Helper<'_>) -> Result<Turn<'s>> {
    if let Some(turn) = helper::step_inner(cx, helper) {
        return close_on_error(cx, helper, turn);
    }
    let Some(value) = next_value(cx, helper)? else { return Ok(Turn::Done) };
    let mapped = call_back(cx, helper, value)?;
    let inner = require_object(cx, mapped, "Iterator.prototype.flatMap")
        .and_then(|_| get_iterator_flattenable(cx, mapped));
    close_on_error(cx, helper, inner).map(|inner| helper::open_inner(helper, inner))
}

pub(super) fn chunks<'s>(cx: &mut Cx<'s>, helper: Helper<'_>) -> Result<Turn<'s>> {
    let buffer = helper.argument(cx).expect::<List>();
    let Some(value) = next_value(cx, helper)? else { return end_with(cx, buffer) };
    buffer.push(cx, value)?;
    if buffer.len() < helper.counter() as usize {
        return Ok(Turn::Again);
    }
    let chunk = cx.array_from_list(buffer)?;
    buffer.truncate(0);
    Ok(Turn::Yield(chunk.upcast()))
}

pub(super) fn windows<'s>(cx: &mut Cx<'s>, helper: Helper<'_>) -> Result<Turn<'s>> {
    let (buffer, size) = (helper.argument(cx).expect::<List>(), helper.counter() as usize);
    let Some(value) = next_value(cx, helper)? else {
        let is_wanted = Operation::of(helper) == Operation::PartialWindows && buffer.len() < size;
        return if is_wanted { end_with(cx, buffer) } else { Ok(Turn::Done) };
    };
    if buffer.len() == size {
        (1..size).for_each(|index| buffer.set(index - 1, cx.raw(buffer).get(index)));
        buffer.truncate(size - 1);
    }
    buffer.push(cx, value)?;
    if buffer.len() < size {
        return Ok(Turn::Again);
    }
    Ok(Turn::Yield(cx.array_from_list(buffer)?.upcast()))
}

fn end_with<'s>(cx: &mut Cx<'s>, rest: Local<'_, List>) -> Result<Turn<'s>> {
    Ok(if rest.is_empty() {
        Turn::Done
    } else {
        Turn::YieldLast(cx.array_from_list(rest)?.upcast())
    })
}
