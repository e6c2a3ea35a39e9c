//! The methods of `Iterator.prototype` that consume the iterator.

use caroni_runtime::*;

use super::{begin, begin_with_callback, find_map, require_count};

pub(super) static METHODS: &[Property] = &[
    Property::method("reduce", 1, reduce),
    Property::method("toArray", 0, to_array),
    Property::method("forEach", 1, |cx, args| {
        search(cx, args, "Iterator.prototype.forEach", None).map(|_| cx.undefined())
    }),
    Property::method("some", 1, |cx, args| {
        let found = search(cx, args, "Iterator.prototype.some", Some(true))?;
        Ok(cx.value(found.is_some()))
    }),
    Property::method("every", 1, |cx, args| {
        let found = search(cx, args, "Iterator.prototype.every", Some(false))?;
        Ok(cx.value(found.is_none()))
    }),
    Property::method("find", 1, |cx, args| {
        Ok(search(cx, args, "Iterator.prototype.find", Some(true))?.unwrap_or(cx.undefined()))
    }),
    Property::method("includes", 1, includes),
    Property::method("join", 1, join),
];

/// The first value of which the callback gives the verdict that is `wanted`.
fn search<'s>(
    cx: &mut Cx<'s>,
    args: Args<'s>,
    method: &str,
    wanted: Option<bool>,
) -> Result<Option<Local<'s>>> {
    let (iterated, callback) = begin_with_callback(cx, args, method)?;
    let mut counter = 0u64;
    find_map(cx, iterated, |cx, value| {
        let verdict = cx.call(callback, Undefined, &[value, cx.value(counter)])?.to_boolean();
        counter += 1;
        Ok((wanted == Some(verdict)).then_some(value))
    })
}

fn reduce<'s>(cx: &mut Cx<'s>, args: Args<'s>) -> Result<Local<'s>> {
    let (iterated, reducer) = begin_with_callback(cx, args, "Iterator.prototype.reduce")?;
    let (initial, mut counter) = match args.try_get(1) {
        Some(initial) => (initial, 0u64),
        None => match cx.iterator_step_value(iterated)? {
            Some(first) => (first, 1),
            None => return Err(cx.type_error("Reduce of a done iterator with no initial value")),
        },
    };
    let accumulator = cx.slot(initial);
    cx.iterate(iterated, |cx, value| {
        let arguments = [accumulator.get(cx), value, cx.value(counter)];
        counter += 1;
        cx.call(reducer, Undefined, &arguments).map(|result| accumulator.set(result))
    })?;
    Ok(accumulator.get(cx))
}

fn to_array<'s>(cx: &mut Cx<'s>, args: Args<'s>) -> Result<Local<'s>> {
    let (iterated, ()) = begin(cx, args, "Iterator.prototype.toArray", |_| Ok(()))?;
    let items = cx.iterator_to_list(iterated)?;
    cx.array_from_list(items).map(Handle::upcast)
}

fn includes<'s>(cx: &mut Cx<'s>, args: Args<'s>) -> Result<Local<'s>> {
    let [wanted, skipped] = args.take();
    let (iterated, mut to_skip) =
        begin(cx, args, "Iterator.prototype.includes", |cx| match skipped.as_number() {
            Some(number) if number.trunc() == number => require_count(cx, number),
            None if skipped.is_undefined() => Ok(0.0),
            _ => Err(cx.type_error(format_args!("{} is not an integer", skipped.quoted()))),
        })?;
    let found = find_map(cx, iterated, |cx, value| {
        to_skip -= 1.0;
        Ok((to_skip < 0.0 && cx.same_value_zero(value, wanted)?).then_some(value))
    })?;
    Ok(cx.value(found.is_some()))
}

fn join<'s>(cx: &mut Cx<'s>, args: Args<'s>) -> Result<Local<'s>> {
    let (iterated, separator) = begin(cx, args, "Iterator.prototype.join", |cx| {
        if args.get(0).is_undefined() { cx.intern_str(",") } else { cx.to_flat_string(args.get(0)) }
    })?;
    let (mut result, mut is_first) = (StringBuilder::new(), true);
    cx.iterate(iterated, |cx, value| {
        if !std::mem::take(&mut is_first) {
            result.push(cx, separator)?;
        }
        if value.is_nullish() {
            return Ok(());
        }
        cx.to_string(value).and_then(|text| result.push(cx, text))
    })?;
    result.finish(cx).map(Handle::upcast)
}
