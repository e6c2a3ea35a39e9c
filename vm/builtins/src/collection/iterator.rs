//! The iterators of `Map` and `Set`.

use caroni_runtime::*;

use super::{Cursor, receiver};
use crate::iterator::{ITERATOR_PROTOTYPE, result_of_step};

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Yields {
    Keys,
    Values,
    Entries,
}

macro_rules! iterator {
    ($create:ident, $step:ident, $prototype:ident, $iterator:ty, $collection:ty, $tag:literal) => {
        static $prototype: Template = Template::object(
            &ITERATOR_PROTOTYPE,
            &[
                Property::next_method(|cx, args| result_of_step(cx, args, $step), $step),
                Property::to_string_tag($tag),
            ],
        );

        pub(super) fn $create<'s>(
            cx: &mut Cx<'s>,
            args: Args<'s>,
            method: &str,
            yields: Yields,
        ) -> Result<Local<'s>> {
            let collection = receiver::<$collection>(cx, args.this(), method)?;
            let iterator = cx.create::<$iterator>(&$prototype)?;
            iterator.set_iterated(collection);
            iterator.set_yields_keys(yields != Yields::Values);
            iterator.set_yields_values(yields != Yields::Keys);
            Ok(iterator.upcast())
        }

        fn $step<'s>(cx: &mut Cx<'s>, this: Local<'s>) -> Result<Option<Local<'s>>> {
            let iterator = receiver::<$iterator>(cx, this, concat!($tag, ".prototype.next"))?;
            let iterator = cx.raw(iterator);
            let mut cursor = Cursor {
                serial: iterator.serial(),
                rank: iterator.rank(),
                offset: iterator.offset(),
            };
            let Some((key, value)) = iterator.iterated().and_then(|it| cursor.next(it)) else {
                iterator.clear_iterated();
                return Ok(None);
            };
            iterator.set_serial(cursor.serial);
            iterator.set_rank(cursor.rank);
            iterator.set_offset(cursor.offset);
            Ok(Some(match (iterator.yields_keys(), iterator.yields_values()) {
                (true, true) => cx.new_array(&[cx.root(key), cx.root(value)])?.upcast(),
                (true, false) => cx.root(key),
                (false, _) => cx.root(value),
            }))
        }
    };
}

iterator!(of_map, step_map, MAP_ITERATOR_PROTOTYPE, JsMapIterator, JsMap, "Map Iterator");
iterator!(of_set, step_set, SET_ITERATOR_PROTOTYPE, JsSetIterator, JsSet, "Set Iterator");

/// Whether an iterator of a `Map` or a `Set` yields entries, and the keys and values that it has
/// yet to reach. It does not advance. One that yields only keys has them in place of the values.
pub fn remaining_entries(iterator: Raw<'_>) -> Option<(bool, impl Iterator<Item = [Raw<'_>; 2]>)> {
    macro_rules! state {
        ($type:ty) => {
            iterator.cast::<$type>().map(|it| {
                let cursor = Cursor { serial: it.serial(), rank: it.rank(), offset: it.offset() };
                (cursor, it.iterated().map(Handle::as_value), it.yields_keys(), it.yields_values())
            })
        };
    }
    let (mut cursor, collection, yields_keys, yields_values) =
        state!(JsMapIterator).or_else(|| state!(JsSetIterator))?;
    let entries = std::iter::from_fn(move || match collection?.cast::<JsMap>() {
        Some(map) => cursor.next(map),
        None => cursor.next(collection?.expect::<JsSet>()),
    });
    let entries = entries.map(move |(key, value)| [key, if yields_values { value } else { key }]);
    Some((yields_keys && yields_values, entries))
}
