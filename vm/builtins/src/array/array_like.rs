//! The specification's operations on the elements of any object, each with its shortcut.

use std::ops::Range;

use caroni_runtime::*;

const MAX_LENGTH: u64 = (1 << 53) - 1;

/// An object, and the length that it had when a method began.
#[derive(Clone, Copy)]
pub(crate) struct ArrayLike<'s> {
    pub(crate) object: Local<'s, JsObject>,
    pub(crate) length: u64,
}

/// How the methods of arrays differ from their namesakes for typed arrays.
pub(crate) trait Family {
    /// Whether callbacks and sorting pass over absent elements.
    const SKIPS_HOLES: bool;

    fn this_object<'s>(cx: &mut Cx<'s>, args: Args<'s>) -> Result<Local<'s, JsObject>>;

    fn length(cx: &mut Cx<'_>, object: Local<'_, JsObject>) -> Result<u64>;

    #[inline]
    fn this<'s>(cx: &mut Cx<'s>, args: Args<'s>) -> Result<ArrayLike<'s>> {
        let object = Self::this_object(cx, args)?;
        Ok(ArrayLike { object, length: Self::length(cx, object)? })
    }

    /// An element, unless it is to be passed over.
    #[inline]
    fn element<'s>(cx: &mut Cx<'s>, array: ArrayLike<'_>, k: u64) -> Result<Option<Local<'s>>> {
        if Self::SKIPS_HOLES { array.try_get(cx, k) } else { array.get(cx, k).map(Some) }
    }
}

/// The methods of `Array.prototype`, which accept any object.
pub(crate) enum Generic {}

impl Family for Generic {
    const SKIPS_HOLES: bool = true;

    #[inline]
    fn this_object<'s>(cx: &mut Cx<'s>, args: Args<'s>) -> Result<Local<'s, JsObject>> {
        match args.this().cast() {
            Some(object) => Ok(object),
            None if args.this().is_nullish() => {
                let name = method_name(cx, args);
                Err(cx
                    .type_error(format_args!("Array.prototype.{name} called on null or undefined")))
            }
            None => cx.to_object(args.this()),
        }
    }

    #[inline]
    fn length(cx: &mut Cx<'_>, object: Local<'_, JsObject>) -> Result<u64> {
        cx.length_of_array_like(object)
    }
}

/// The name of the running built-in, for an error message.
pub(crate) fn method_name<'s>(cx: &Cx<'s>, args: Args<'_>) -> Local<'s, JsString> {
    args.callee().expect::<JsFunction>().shared(cx).name(cx)
}

impl<'a> ArrayLike<'a> {
    pub(crate) fn of(cx: &mut Cx<'_>, object: Local<'a, JsObject>) -> Result<Self> {
        Ok(Self { object, length: cx.length_of_array_like(object)? })
    }

    pub(crate) fn value(self) -> Local<'a> {
        self.object.upcast()
    }

    /// The object, if it is a dense array and still has its length.
    #[inline]
    pub(crate) fn dense(self) -> Option<Local<'a, JsArray>> {
        self.object.as_dense_array().filter(|array| u64::from(array.length()) == self.length)
    }

    #[inline(always)]
    fn peek<'s>(self, cx: &Cx<'s>, k: u64) -> Option<Local<'s>> {
        let (object, k) = (cx.raw(self.object), k as usize);
        let element = object.fast_element(k).or_else(|| match object.cast::<JsTypedArray>() {
            Some(typed) => typed.number_at(k),
            None => object.queued_element(k),
        });
        element.map(|element| cx.root(element))
    }

    /// Get
    #[inline]
    pub(crate) fn get<'s>(self, cx: &mut Cx<'s>, k: u64) -> Result<Local<'s>> {
        self.peek(cx, k).map_or_else(|| cx.get(self.object, k), Ok)
    }

    /// HasProperty and, if it has, Get.
    #[inline]
    pub(crate) fn try_get<'s>(self, cx: &mut Cx<'s>, k: u64) -> Result<Option<Local<'s>>> {
        match self.peek(cx, k) {
            None if self.object.as_dense_array().is_none() || k >= u32::MAX.into() => {
                cx.has_property(self.object, k)?.then(|| cx.get(self.object, k)).transpose()
            }
            element => Ok(element),
        }
    }

    /// Set
    #[inline]
    pub(crate) fn set(self, cx: &mut Cx<'_>, k: u64, value: Local<'_>) -> Result<()> {
        match self.object.as_dense_array().filter(|array| k <= array.length().into()) {
            Some(array) => array.set_element(cx, k as usize, value),
            None => cx.set(self.object, k, value),
        }
    }

    /// Set or, for no value, DeletePropertyOrThrow.
    pub(crate) fn put(self, cx: &mut Cx<'_>, k: u64, value: Option<Local<'_>>) -> Result<()> {
        match value {
            Some(value) => self.set(cx, k, value),
            None => cx.delete_or_throw(self.object, k),
        }
    }

    /// Copies `count` elements and holes, starting with the last if `backwards`.
    pub(crate) fn copy(
        self,
        cx: &mut Cx<'_>,
        (from, to): (u64, u64),
        count: u64,
        backwards: bool,
    ) -> Result<()> {
        each(cx, 0..count, |cx, turn| {
            let offset = if backwards { count - 1 - turn } else { turn };
            let value = self.try_get(cx, from + offset)?;
            self.put(cx, to + offset, value)
        })
    }

    /// The index that `at` and `with` mean by an integer, which may be out of range.
    pub(crate) fn absolute_index(self, relative: f64) -> Option<u64> {
        let index = if relative < 0.0 { self.length as f64 + relative } else { relative };
        (index >= 0.0).then_some(index as u64)
    }
}

/// CreateDataPropertyOrThrow, of an element.
#[inline]
pub(crate) fn define_element(
    cx: &mut Cx<'_>,
    object: Local<'_, JsObject>,
    k: u64,
    value: Local<'_>,
) -> Result<()> {
    match object.as_dense_array().filter(|array| k <= array.length().into()) {
        Some(array) => array.set_element(cx, k as usize, value),
        None => cx.create_data_property_or_throw(object, k, value),
    }
}

/// Set(object, "length", length, true)
#[inline]
pub(crate) fn set_length(cx: &mut Cx<'_>, object: Local<'_, JsObject>, length: u64) -> Result<()> {
    match (ArrayLike { object, length }).dense() {
        Some(_) => Ok(()),
        None => cx.set(object, Name::Length, length),
    }
}

/// Throws unless an array-like object can be this long.
pub(crate) fn check_length(cx: &mut Cx<'_>, length: u64) -> Result<u64> {
    if length > MAX_LENGTH { Err(cx.type_error("Invalid array length")) } else { Ok(length) }
}

/// The indexes that the arguments `start` and `end` select. The range is never inverted.
pub(crate) fn relative_range(
    cx: &mut Cx<'_>,
    start: Local<'_>,
    end: Local<'_>,
    length: u64,
) -> Result<Range<u64>> {
    let start = cx.to_relative_index(start, length, 0)?;
    Ok(start..cx.to_relative_index(end, length, length)?.max(start))
}

/// The first index that passes `test`. Each turn has a scope of its own, and can be interrupted.
#[inline]
pub(crate) fn position(
    cx: &mut Cx<'_>,
    indexes: impl Iterator<Item = u64>,
    mut test: impl FnMut(&mut Cx<'_>, u64) -> Result<bool>,
) -> Result<Option<u64>> {
    for k in indexes {
        cx.poll()?;
        if cx.scope(|cx, _| test(cx, k))? {
            return Ok(Some(k));
        }
    }
    Ok(None)
}

/// As [`position`], without stopping early.
#[inline]
pub(crate) fn each(
    cx: &mut Cx<'_>,
    indexes: impl Iterator<Item = u64>,
    mut body: impl FnMut(&mut Cx<'_>, u64) -> Result<()>,
) -> Result<()> {
    position(cx, indexes, |cx, k| body(cx, k).map(|()| false)).map(drop)
}

/// An index as the searching methods return it.
pub(crate) fn index_or_minus_one<'s>(cx: &Cx<'s>, index: Option<u64>) -> Local<'s> {
    cx.value(index.map_or(-1, u64::cast_signed))
}
