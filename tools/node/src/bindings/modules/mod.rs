//! What `lib/internal/modules` needs to find, read and compile modules.

pub(crate) mod es;
pub(crate) mod resolve;

use std::path::Path;

use caroni_builtins::object::OBJECT_PROTOTYPE;
use caroni_runtime::*;
use url::Url;

use crate::arguments::{self, short_string};
use crate::stdio::Stream;
use crate::{files, library, source_maps, system_error};

pub(super) static TEMPLATE: Template = Template::object(
    &OBJECT_PROTOTYPE,
    &[
        Property::method("isBuiltin", 1, |cx, args| {
            Ok(cx.value(library::is_public(&args.get(0).to_string())))
        }),
        Property::method("builtinNames", 0, |cx, _| {
            arguments::string_array(cx, library::public_names())
        }),
        Property::method("refuseMain", 1, refuse_main),
        Property::method("joinPath", 2, |cx, args| {
            let [base, path] = [0, 1].map(|index| short_string(cx, "path", args.get(index)));
            optional_text(cx, Some(files::join(base?.as_ref(), path?.as_ref()).to_string_lossy()))
        }),
        Property::method("readSource", 1, read_source),
        Property::method("compile", 2, compile),
        Property::method("isHeapRecordedAtEnd", 0, |cx, _| {
            Ok(cx.value(crate::recordings::is_heap_recorded_at_end(cx)))
        }),
        Property::method("parseUrl", 2, parse_url),
        Property::method("pathOf", 1, path_of),
        Property::method("urlOf", 1, url_of),
        Property::include(resolve::PROPERTIES),
        Property::include(es::PROPERTIES),
    ],
);

/// Ends the program, saying why there is no script at a path.
fn refuse_main<'s>(cx: &mut Cx<'s>, args: Args<'s>) -> Result<Local<'s>> {
    let path = short_string(cx, "path", args.get(0))?;
    let reason = match Path::new(&path).metadata() {
        Ok(_) => {
            "it is a directory with no index.js, and no package.json names its main file".into()
        }
        Err(error) => system_error::reason(system_error::errno(&error)),
    };
    Stream::Error.complain(&format!("caroni: cannot run {path}: {reason}\n"));
    Err(cx.terminate(Termination::Exit(1)))
}

fn read_source<'s>(cx: &mut Cx<'s>, args: Args<'s>) -> Result<Local<'s>> {
    let path = short_string(cx, "path", args.get(0))?;
    files::read(cx, Path::new(&path))?.to_source(cx).map(Handle::upcast)
}

/// `compile(source, filename)` gives the function that is a CommonJS module.
fn compile<'s>(cx: &mut Cx<'s>, args: Args<'s>) -> Result<Local<'s>> {
    let script = script_of(cx, args.get(0), args.get(1))?;
    script.define_for_host(args.get(1));
    cx.compile(script, SourceGoal::CommonJs).map(Handle::upcast)
}

fn script_of<'s>(cx: &mut Cx<'s>, source: Local<'_>, name: Local<'_>) -> Result<Local<'s, Script>> {
    let source = arguments::string(cx, "content", source)?;
    let name = arguments::string(cx, "filename", name)?;
    let script = cx.new_script(source, name)?;
    source_maps::attach(cx, script).map(|()| script)
}

fn optional_text<'s>(cx: &mut Cx<'s>, text: Option<impl AsRef<str>>) -> Result<Local<'s>> {
    text.map_or(Ok(cx.undefined()), |text| cx.new_string(text.as_ref()).map(Handle::upcast))
}

/// `parseUrl(text[, base])` gives the whole URL, or `undefined` if it is none.
fn parse_url<'s>(cx: &mut Cx<'s>, args: Args<'s>) -> Result<Local<'s>> {
    let text = short_string(cx, "specifier", args.get(0))?;
    let base = args.get(1).cast::<JsString>().and_then(|it| Url::parse(&it.to_rust_string()).ok());
    optional_text(cx, Url::options().base_url(base.as_ref()).parse(&text).ok())
}

/// The path of a `file:` URL, or `undefined` if it has none on this machine.
fn path_of<'s>(cx: &mut Cx<'s>, args: Args<'s>) -> Result<Local<'s>> {
    let url = Url::parse(&short_string(cx, "url", args.get(0))?).ok();
    let path = url.filter(|url| url.scheme() == "file").and_then(|url| url.to_file_path().ok());
    optional_text(cx, path.as_deref().map(Path::to_string_lossy))
}

/// The URL of an absolute path.
fn url_of<'s>(cx: &mut Cx<'s>, args: Args<'s>) -> Result<Local<'s>> {
    let path = short_string(cx, "path", args.get(0))?;
    optional_text(cx, Url::from_file_path(path).ok())
}
