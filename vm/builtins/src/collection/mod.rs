//! Keyed collections: `Map`, `Set`, `WeakMap` and `WeakSet`.
//!
//! No operation takes time in proportion to a collection's size, and none holds two copies of it:
//! both kinds of table are made of bounded parts, which are rebuilt one at a time.

mod directory;
mod iterator;
mod key;
mod map;
mod ordered;
mod set;
mod set_algebra;
mod weak;
pub(crate) mod weak_table;

use caroni_runtime::*;
pub use iterator::remaining_entries;
pub use map::MAP_PROTOTYPE;
pub use ordered::{Collection, Cursor, entries, insert, size};
pub use set::SET_PROTOTYPE;

pub(crate) static GLOBALS: &[Property] = &[
    Property::object("Map", &map::MAP),
    Property::object("Set", &set::SET),
    Property::object("WeakMap", &weak::WEAK_MAP),
    Property::object("WeakSet", &weak::WEAK_SET),
];

/// RequireInternalSlot, on the receiver of `method`.
#[inline]
pub(crate) fn receiver<'s, T: Type>(
    cx: &mut Cx<'_>,
    this: Local<'s>,
    method: &str,
) -> Result<Local<'s, T>> {
    this.cast().ok_or_else(|| {
        cx.type_error(format_args!("Method {method} called on incompatible receiver {this}"))
    })
}

/// The NewTarget of a constructor that cannot be called without one.
pub(crate) fn require_new<'s>(
    cx: &mut Cx<'_>,
    args: Args<'s>,
    name: &str,
) -> Result<Local<'s, JsObject>> {
    args.new_target()
        .ok_or_else(|| cx.type_error(format_args!("Constructor {name} requires 'new'")))
}

/// The method through which a constructor fills `target`.
fn adder<'s>(cx: &mut Cx<'s>, target: Local<'_, JsObject>, name: &str) -> Result<Local<'s>> {
    let adder = cx.get(target, name)?;
    if !adder.is_callable() {
        let target = target.as_value();
        return Err(cx.type_error(format_args!(
            "'{adder}' returned for property '{name}' of object '{target}' is not a function"
        )));
    }
    Ok(adder)
}

/// The key and value that AddEntriesFromIterable reads from one item.
fn read_entry<'s>(cx: &mut Cx<'s>, item: Local<'_>) -> Result<[Local<'s>; 2]> {
    let Some(entry) = item.cast::<JsObject>() else {
        return Err(cx.type_error(format_args!("Iterator value {item} is not an entry object")));
    };
    Ok([cx.get(entry, 0u32)?, cx.get(entry, 1u32)?])
}
