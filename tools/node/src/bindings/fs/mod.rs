//! The system calls beneath `node:fs`, whose arguments the library has checked.
//!
//! Each is made at once, unless its receiver is a function. It is then made on another thread, and
//! the receiver is called with `(error, value)`.

mod contents;
mod descriptors;
mod entries;
mod metadata;

use std::ffi::OsString;
use std::fs::File;
use std::os::unix::ffi::OsStringExt;
use std::path::PathBuf;

use caroni_builtins::object::OBJECT_PROTOTYPE;
use caroni_runtime::*;

use super::modules::resolve;
use crate::arguments::{invalid_argument, short_string};
use crate::event_loop::pool;
use crate::files;
use crate::system_error::SystemError;

/// Longer than any path.
const MAX_PATH_BYTES: usize = 1 << 16;

pub(super) static TEMPLATE: Template = Template::object(
    &OBJECT_PROTOTYPE,
    &[
        Property::include(contents::PROPERTIES),
        Property::include(descriptors::PROPERTIES),
        Property::include(entries::PROPERTIES),
        Property::include(metadata::PROPERTIES),
    ],
);

/// What a call gives, in a form that can leave its thread.
enum Output {
    Nothing,
    Count(usize),
    /// It becomes a descriptor.
    File(File),
    Name(OsString, Spelling),
    /// It becomes an array in which each name is followed by its type.
    Entries(Vec<(OsString, u8)>, Spelling),
    Numbers {
        values: Vec<i128>,
        as_bigints: bool,
    },
}

type Outcome = std::result::Result<Output, SystemError>;

/// How the bytes of a name become a string.
#[derive(Clone, Copy)]
enum Spelling {
    Utf8,
    /// One character for each byte, from which the library makes a buffer.
    Latin1,
}

impl Spelling {
    fn new(is_raw: Local<'_>) -> Self {
        if is_raw.to_boolean() { Self::Latin1 } else { Self::Utf8 }
    }

    fn spell<'s>(self, cx: &mut Cx<'s>, name: OsString) -> Result<Local<'s>> {
        let name = match self {
            Self::Utf8 => files::decode_utf8(cx, &name.into_vec()),
            Self::Latin1 => cx.new_string_from(Chars::Latin1(&name.into_vec())),
        };
        name.map(Handle::upcast)
    }
}

fn perform<'s>(
    cx: &mut Cx<'s>,
    args: Args<'s>,
    work: impl FnOnce() -> Outcome + Send + 'static,
) -> Result<Local<'s>> {
    if args.this().is_callable() { start(cx, args, Box::new(work)) } else { finish(cx, work()) }
}

fn start<'s>(
    cx: &mut Cx<'s>,
    args: Args<'s>,
    work: Box<dyn FnOnce() -> Outcome + Send>,
) -> Result<Local<'s>> {
    let held = (0..args.len()).map(|index| bytes_copied(cx, args.get(index))).sum();
    pool::spawn(cx, args.this(), held, work, finish).map(|()| cx.undefined())
}

/// The most that a call keeps of an argument without having charged it.
fn bytes_copied(cx: &mut Cx<'_>, argument: Local<'_>) -> usize {
    match (argument.cast::<JsString>(), argument.cast::<JsTypedArray>()) {
        (Some(text), _) => (text.len() as usize).min(MAX_PATH_BYTES) * 3,
        (_, Some(array)) => array.elements(cx).bytes().len().min(MAX_PATH_BYTES),
        _ => 0,
    }
}

fn finish<'s>(cx: &mut Cx<'s>, outcome: Outcome) -> Result<Local<'s>> {
    // The program may be writing the modules that it will load.
    resolve::forget_files(cx);
    match outcome.map_err(|error| error.throw(cx))? {
        Output::Nothing => Ok(cx.undefined()),
        Output::Count(count) => Ok(cx.value(count)),
        Output::File(file) => Ok(cx.value(descriptors::insert(cx, file))),
        Output::Name(name, spelling) => spelling.spell(cx, name),
        Output::Entries(entries, spelling) => {
            let list = cx.new_list_with_capacity(2 * entries.len())?;
            for (name, entry_type) in entries {
                cx.scope(|cx, _| spelling.spell(cx, name).and_then(|name| list.push(cx, name)))?;
                list.push(cx, i32::from(entry_type))?;
            }
            cx.array_from_list(list).map(Handle::upcast)
        }
        Output::Numbers { values, as_bigints } => {
            let values = values.into_iter().map(|value| match as_bigints {
                true => cx.new_bigint(&value.into()).map(Handle::upcast),
                false => Ok(cx.value(value as f64)),
            });
            let values = values.collect::<Result<Vec<_>>>()?;
            cx.new_array(&values).map(Handle::upcast)
        }
    }
}

/// A path, which is a string or bytes.
fn path(cx: &mut Cx<'_>, value: Local<'_>) -> Result<PathBuf> {
    let Some(array) = value.cast::<JsTypedArray>() else {
        return short_string(cx, "path", value).map(PathBuf::from);
    };
    let length = array.elements(cx).bytes().len();
    if length > MAX_PATH_BYTES {
        return Err(invalid_argument(cx, "path", "shorter", value));
    }
    let mut bytes = vec![0; length];
    array.elements(cx).bytes().read(&mut bytes);
    Ok(OsString::from_vec(bytes).into())
}

/// A whole number. Anything else is -1, which for a position or an owner means "as it is".
fn integer(value: Local<'_>) -> i64 {
    match value.cast::<BigInt>() {
        Some(bigint) => bigint.to_u64_wrapping() as i64,
        None => value.as_number().map_or(-1, |number| number as i64),
    }
}
