//! Arrays and typed arrays as text.

use caroni_runtime::*;

use super::array_like::{ArrayLike, Family, Generic, each};
use crate::object::OBJECT_TO_STRING;

/// The arrays that are being joined. As in V8, one that contains itself is empty where it recurs.
static JOINING: Variable<List> = Variable::new("arrays being joined");

pub(super) fn to_string<'s>(cx: &mut Cx<'s>, args: Args<'s>) -> Result<Local<'s>> {
    let array = Generic::this_object(cx, args)?;
    let mut method = cx.get(array, "join")?;
    if !method.is_callable() {
        method = cx.intrinsic(&OBJECT_TO_STRING)?.upcast();
    }
    cx.call(method, array, &[])
}

pub(crate) fn join<'s, F: Family>(cx: &mut Cx<'s>, args: Args<'s>) -> Result<Local<'s>> {
    let array = F::this(cx, args)?;
    let separator = match args.get(0) {
        separator if separator.is_undefined() => cx.character_string(b','.into())?,
        separator => cx.to_flat_string(separator)?,
    };
    join_unless_cyclic(cx, array, separator, |cx, text, element| match element.as_smi() {
        Some(integer) => text.push_str(cx, itoa::Buffer::new().format(integer)),
        None => cx.to_string(element).and_then(|string| text.push(cx, string)),
    })
}

pub(crate) fn to_locale_string<'s, F: Family>(
    cx: &mut Cx<'s>,
    args: Args<'s>,
) -> Result<Local<'s>> {
    let (array, separator) = (F::this(cx, args)?, cx.character_string(b','.into())?);
    join_unless_cyclic(cx, array, separator, |cx, text, element| {
        let localized = cx.invoke(element, "toLocaleString", &[])?;
        cx.to_string(localized).and_then(|string| text.push(cx, string))
    })
}

/// Has `write` append each element that is neither `undefined` nor `null`.
fn join_unless_cyclic<'s>(
    cx: &mut Cx<'s>,
    array: ArrayLike<'_>,
    separator: Local<'_, FlatString>,
    write: fn(&mut Cx<'_>, &mut StringBuilder, Local<'_>) -> Result<()>,
) -> Result<Local<'s>> {
    let joining = JOINING.get_or_init(cx, Cx::new_list)?;
    if array.length == 0 || cx.raw(joining).iter().any(|other| other == array.object) {
        return Ok(cx.name(Name::Empty).upcast());
    }
    let gap = separator.len() as usize;
    cx.check_string_length(gap.saturating_mul(array.length as usize - 1))?;
    let (depth, mut text) = (joining.len(), StringBuilder::new());
    joining.push(cx, array.object)?;
    let outcome = each(cx, 0..array.length, |cx, k| {
        if k > 0 {
            text.push_slice(cx, separator, 0..gap)?;
        }
        let element = array.get(cx, k)?;
        if element.is_nullish() { Ok(()) } else { write(cx, &mut text, element) }
    });
    joining.truncate(depth);
    outcome.and_then(|()| text.finish(cx)).map(Handle::upcast)
}
