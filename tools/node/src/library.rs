//! The part of the host that is written in JavaScript, in `lib/`.
//!
//! `lib/NAME.js` is `node:NAME`, and a script cannot reach `lib/internal/`. Each file runs on first
//! use, in strict mode and in the main realm, with `exports`, `module`, a `require` for other files
//! of the library (by their names: `internal/errors`), and [`binding`](crate::bindings).
//!
//! A script may have replaced the host's globals by then, so the library does not use them: it has
//! `require('process')` and `require('buffer').Buffer`.

use caroni_runtime::*;
use rust_embed::Embed;

use crate::{arguments, bindings};

/// It is on the file's first line, so that line numbers hold.
const PROLOGUE: &str = "(function (exports, require, module, binding) { 'use strict'; ";
const EPILOGUE: &str = "\n})";
const INTERNAL: &str = "internal/";

#[derive(Embed)]
#[folder = "lib"]
struct Files;

static MAIN_REALM: Variable<Realm> = Variable::new("main_realm");
/// The `module` of each file that has started to run, by its name.
static LOADED: Variable<JsObject> = Variable::new("node_library");
static MODULE: Record = Record { keys: &["exports"] };
static REQUIRE: Native = Native::new("require", 1, |cx, args| {
    let name = cx.to_string(args.get(0))?;
    match loaded(cx, name.as_value())? {
        Some(exports) => Ok(exports),
        None => require(cx, name.to_rust_string().trim_start_matches("node:")),
    }
});

/// A property whose value is a file's exports, or one of them. The file runs when it is first read.
macro_rules! lazy {
    ($name:literal = $file:literal) => {
        Property::new($name, Recipe::Computed(|cx| $crate::library::require(cx, $file)))
    };
    ($name:literal from $file:literal) => {
        Property::new($name, Recipe::Computed(|cx| $crate::library::export(cx, $file, $name)))
    };
}
pub(crate) use lazy;

/// Makes the current realm the library's.
pub(crate) fn initialize(cx: &Cx<'_>) {
    MAIN_REALM.set(cx, cx.realm());
}

/// Whether there is a `node:` module of this name, which may lack that prefix.
pub(crate) fn is_public(name: &str) -> bool {
    let name = name.strip_prefix("node:").unwrap_or(name);
    let is_word = |part: &str| {
        !part.is_empty() && part.bytes().all(|byte| byte.is_ascii_alphanumeric() || byte == b'_')
    };
    !name.starts_with(INTERNAL) && name.split('/').all(is_word) && source(name).is_some()
}

/// The names of the `node:` modules, in order.
pub(crate) fn public_names() -> Vec<String> {
    let names = Files::iter().filter_map(|file| Some(file.strip_suffix(".js")?.to_owned()));
    let mut names = Vec::from_iter(names.filter(|name| !name.starts_with(INTERNAL)));
    names.sort_unstable();
    names
}

/// The exports of `lib/NAME.js`.
pub(crate) fn require<'s>(cx: &mut Cx<'s>, name: &str) -> Result<Local<'s>> {
    match loaded(cx, name)? {
        Some(exports) => Ok(exports),
        None => {
            let realm = MAIN_REALM.get(cx).unwrap_or_else(|| cx.realm());
            cx.in_realm(realm, |cx| cx.escape(|cx, _| load(cx, name)))
        }
    }
}

/// One of the exports of `lib/NAME.js`.
pub(crate) fn export<'s>(cx: &mut Cx<'s>, name: &str, key: &str) -> Result<Local<'s>> {
    require(cx, name).and_then(|exports| cx.get_v(exports, key))
}

/// The exports of a file that has started to run.
pub(crate) fn loaded<'s>(cx: &mut Cx<'s>, name: impl ToKey) -> Result<Option<Local<'s>>> {
    let Some(loaded) = LOADED.get(cx) else { return Ok(None) };
    cx.get(loaded, name)?.cast::<JsObject>().map(|module| cx.get(module, "exports")).transpose()
}

fn source(name: &str) -> Option<rust_embed::EmbeddedFile> {
    Files::get(&format!("{name}.js"))
}

/// A file is listed while it runs, so that a cycle finds it. It can fail for lack of stack, and is
/// then forgotten.
fn load<'s>(cx: &mut Cx<'s>, name: &str) -> Result<Local<'s>> {
    let body = compile(cx, name)?;
    let exports = cx.new_object()?.as_value();
    let module = cx.new_record(&MODULE, &[exports])?;
    let [require, binding] = [&REQUIRE, &bindings::BINDING]
        .map(|native| cx.once_per_realm(native, |cx| cx.new_closure(native, Undefined)));
    let parameters = [exports, require?.upcast(), module.upcast(), binding?.upcast()];

    let loaded = LOADED.get_or_init(cx, |cx| cx.object_create(None))?;
    cx.set(loaded, name, module)?;
    let result = cx.call(body, exports, &parameters);
    if let Err(exception) = cx.catch(result)? {
        cx.delete(loaded, name)?;
        return Err(cx.rethrow(exception));
    }
    cx.get(module, "exports")
}

fn compile<'s>(cx: &mut Cx<'s>, name: &str) -> Result<Local<'s>> {
    let Some(file) = source(name) else {
        let message = format!("No such built-in module: node:{name}");
        let code = ("code", "ERR_UNKNOWN_BUILTIN_MODULE");
        return Err(arguments::throw_with(cx, ErrorType::Error, &message, &[code]));
    };
    let text = [PROLOGUE, &String::from_utf8_lossy(&file.data), EPILOGUE].concat();
    let (text, name) = (cx.new_string(&text)?, cx.new_string(&format!("node:{name}"))?);
    let script = cx.new_script(text.upcast(), name.upcast())?;
    let function = cx.compile(script, SourceGoal::Script)?;
    cx.call(function, Undefined, &[])
}
