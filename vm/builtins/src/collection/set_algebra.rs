//! The methods that combine or compare a `Set` with a set-like object.

use caroni_runtime::*;

use super::set::{SET_PROTOTYPE, add};
use super::{ordered, receiver};

pub(super) static METHODS: &[Property] = &[
    Property::method("union", 1, union),
    Property::method("intersection", 1, intersection),
    Property::method("difference", 1, difference),
    Property::method("symmetricDifference", 1, symmetric_difference),
    Property::method("isSubsetOf", 1, is_subset_of),
    Property::method("isSupersetOf", 1, is_superset_of),
    Property::method("isDisjointFrom", 1, is_disjoint_from),
];

/// The specification's Set Record.
#[derive(Clone, Copy)]
struct SetRecord<'s> {
    object: Local<'s, JsObject>,
    size: f64,
    has: Local<'s, JsObject>,
    keys: Local<'s, JsObject>,
}

impl SetRecord<'_> {
    fn has(self, cx: &mut Cx<'_>, value: Local<'_>) -> Result<bool> {
        Ok(cx.call(self.has, self.object, &[value])?.to_boolean())
    }

    fn keys<'s>(self, cx: &mut Cx<'s>) -> Result<IteratorRecord<'s>> {
        cx.get_iterator_from_method(self.object.upcast(), self.keys.upcast())
    }

    /// Whether `test` holds for every key. The iterator is closed at the first that fails.
    fn all_keys(
        self,
        cx: &mut Cx<'_>,
        mut test: impl for<'i> FnMut(&mut Cx<'i>, Local<'i>) -> Result<bool>,
    ) -> Result<bool> {
        let keys = self.keys(cx)?;
        let failure =
            crate::iterator::find_map(cx, keys, |cx, key| Ok((!test(cx, key)?).then_some(key)))?;
        Ok(failure.is_none())
    }
}

/// The receiver, and GetSetRecord of the argument.
fn operands<'s>(
    cx: &mut Cx<'s>,
    args: Args<'s>,
    method: &str,
) -> Result<(Local<'s, JsSet>, SetRecord<'s>)> {
    let set = receiver(cx, args.this(), method)?;
    let Some(object) = args.get(0).cast::<JsObject>() else {
        return Err(cx.type_error(format_args!("{method} argument must be an object")));
    };
    let size = cx.get(object, "size")?;
    let size = cx.to_number(size)?.trunc();
    if size.is_nan() {
        return Err(cx.type_error("The .size property is NaN"));
    } else if size < 0.0 {
        return Err(cx.range_error(format_args!("'{size}' is an invalid size")));
    }
    let has = cx.get(object, "has").and_then(|has| cx.require_callable(has))?;
    let keys = cx.get(object, "keys").and_then(|keys| cx.require_callable(keys))?;
    Ok((set, SetRecord { object, size, has, keys }))
}

fn size(cx: &Cx<'_>, set: Local<'_, JsSet>) -> f64 {
    ordered::size(cx.raw(set)).into()
}

fn copy<'s>(cx: &mut Cx<'s>, set: Local<'_, JsSet>) -> Result<Local<'s, JsSet>> {
    let copy = cx.create::<JsSet>(&SET_PROTOTYPE)?;
    ordered::all(cx, set, |cx, value, _| add(cx, copy, value).map(|()| true))?;
    Ok(copy)
}

fn union<'s>(cx: &mut Cx<'s>, args: Args<'s>) -> Result<Local<'s>> {
    let (set, other) = operands(cx, args, "Set.prototype.union")?;
    let keys = other.keys(cx)?;
    let result = copy(cx, set)?;
    cx.iterate(keys, |cx, value| add(cx, result, value))?;
    Ok(result.upcast())
}

fn intersection<'s>(cx: &mut Cx<'s>, args: Args<'s>) -> Result<Local<'s>> {
    let (set, other) = operands(cx, args, "Set.prototype.intersection")?;
    let result = cx.create::<JsSet>(&SET_PROTOTYPE)?;
    if size(cx, set) <= other.size {
        ordered::all(cx, set, |cx, value, _| {
            if other.has(cx, value)? {
                add(cx, result, value)?;
            }
            Ok(true)
        })?;
    } else {
        let keys = other.keys(cx)?;
        cx.iterate(keys, |cx, value| match ordered::has(cx, set, value)? {
            true => add(cx, result, value),
            false => Ok(()),
        })?;
    }
    Ok(result.upcast())
}

fn difference<'s>(cx: &mut Cx<'s>, args: Args<'s>) -> Result<Local<'s>> {
    let (set, other) = operands(cx, args, "Set.prototype.difference")?;
    let result = copy(cx, set)?;
    if size(cx, set) <= other.size {
        ordered::all(cx, result, |cx, value, _| {
            if other.has(cx, value)? {
                ordered::remove(cx, result, value)?;
            }
            Ok(true)
        })?;
    } else {
        let keys = other.keys(cx)?;
        cx.iterate(keys, |cx, value| ordered::remove(cx, result, value).map(drop))?;
    }
    Ok(result.upcast())
}

fn symmetric_difference<'s>(cx: &mut Cx<'s>, args: Args<'s>) -> Result<Local<'s>> {
    let (set, other) = operands(cx, args, "Set.prototype.symmetricDifference")?;
    let keys = other.keys(cx)?;
    let result = copy(cx, set)?;
    cx.iterate(keys, |cx, value| match ordered::has(cx, set, value)? {
        true => ordered::remove(cx, result, value).map(drop),
        false => add(cx, result, value),
    })?;
    Ok(result.upcast())
}

fn is_subset_of<'s>(cx: &mut Cx<'s>, args: Args<'s>) -> Result<Local<'s>> {
    let (set, other) = operands(cx, args, "Set.prototype.isSubsetOf")?;
    let holds =
        size(cx, set) <= other.size && ordered::all(cx, set, |cx, value, _| other.has(cx, value))?;
    Ok(cx.value(holds))
}

fn is_superset_of<'s>(cx: &mut Cx<'s>, args: Args<'s>) -> Result<Local<'s>> {
    let (set, other) = operands(cx, args, "Set.prototype.isSupersetOf")?;
    let holds =
        size(cx, set) >= other.size && other.all_keys(cx, |cx, key| ordered::has(cx, set, key))?;
    Ok(cx.value(holds))
}

fn is_disjoint_from<'s>(cx: &mut Cx<'s>, args: Args<'s>) -> Result<Local<'s>> {
    let (set, other) = operands(cx, args, "Set.prototype.isDisjointFrom")?;
    let holds = if size(cx, set) <= other.size {
        ordered::all(cx, set, |cx, value, _| Ok(!other.has(cx, value)?))?
    } else {
        other.all_keys(cx, |cx, key| Ok(!ordered::has(cx, set, key)?))?
    };
    Ok(cx.value(holds))
}
