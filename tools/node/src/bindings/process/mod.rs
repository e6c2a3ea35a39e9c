//! The object `process`, which `lib/process.js` makes an `EventEmitter`.

mod system;
mod usage;

use caroni_builtins::object::OBJECT_PROTOTYPE;
use caroni_runtime::*;

use crate::arguments::{self, export, string_array};
use crate::library::{self, lazy};
use crate::process::{self, Process};
use crate::source_maps::SourceMaps;

/// The release of Node whose interfaces the host follows. Packages choose their code by it.
macro_rules! node_version {
    () => {
        "26.0.0"
    };
}

pub(super) static TEMPLATE: Template = Template::object(
    &PROTOTYPE,
    &[
        value("title", Recipe::String("caroni")),
        value("version", Recipe::String(concat!("v", node_version!()))),
        value("versions", Recipe::Object(&VERSIONS)),
        value("release", Recipe::Object(&RELEASE)),
        value("argv", Recipe::Computed(argv)),
        value("argv0", Recipe::Computed(|cx| text(cx, command_line().next()))),
        value("execArgv", Recipe::Computed(exec_argv)),
        value("execPath", Recipe::Computed(|cx| text(cx, Some(executable())))),
        Property::accessor("exitCode", exit_code, set_exit_code).with(Attributes::ENUMERABLE),
        Property::getter("_exiting", |cx, _| Ok(cx.value(cx.state::<Process>().is_exiting.get()))),
        export("exit", 1, exit),
        export("reallyExit", 1, really_exit),
        Property::getter("sourceMapsEnabled", |cx, _| {
            Ok(cx.value(cx.state::<SourceMaps>().is_enabled.get()))
        }),
        export("setSourceMapsEnabled", 1, |cx, args| {
            cx.state::<SourceMaps>().is_enabled.set(args.get(0).to_boolean());
            Ok(cx.undefined())
        }),
        Property::include(system::PROPERTIES),
        Property::include(usage::PROPERTIES),
        shown(lazy!("env" = "internal/process/env")),
        shown(lazy!("stdin" from "internal/process/stdin")),
        shown(lazy!("stdout" from "internal/process/stdio")),
        shown(lazy!("stderr" from "internal/process/stdio")),
        shown(lazy!("config" from "internal/process/details")),
        shown(lazy!("features" from "internal/process/details")),
        shown(lazy!("getActiveResourcesInfo" from "internal/process/details")),
        shown(lazy!("getBuiltinModule" from "internal/process/details")),
        shown(lazy!("loadEnvFile" from "internal/process/details")),
        shown(lazy!("ref" from "internal/process/details")),
        shown(lazy!("unref" from "internal/process/details")),
        Property::new(
            "mainModule",
            Recipe::Computed(|cx| library::export(cx, "internal/modules/commonjs", "mainModule")),
        ),
        Property::new(
            "noProcessWarnings",
            Recipe::Computed(|cx| Ok(cx.value(cx.state::<Process>().hides_warnings.get()))),
        ),
        shown(lazy!("nextTick" from "internal/next_tick")),
        shown(lazy!("emitWarning" from "internal/process/warning")),
        shown(lazy!("kill" from "internal/process/signals")),
        shown(lazy!("setUncaughtExceptionCaptureCallback" from "internal/process/uncaught")),
        shown(lazy!("hasUncaughtExceptionCaptureCallback" from "internal/process/uncaught")),
        Property::to_string_tag("process"),
    ],
);

static PROTOTYPE: Template = Template::object(&OBJECT_PROTOTYPE, &[]);

static VERSIONS: Template = Template::object(
    &OBJECT_PROTOTYPE,
    &[
        value("node", Recipe::String(node_version!())),
        value("caroni", Recipe::String(env!("CARGO_PKG_VERSION"))),
    ],
);

static RELEASE: Template =
    Template::object(&OBJECT_PROTOTYPE, &[value("name", Recipe::String("node"))]);

const fn shown(property: Property) -> Property {
    property.with(Attributes::DEFAULT)
}

const fn value(name: &'static str, recipe: Recipe) -> Property {
    shown(Property::new(name, recipe))
}

fn text<'s>(cx: &mut Cx<'s>, text: Option<String>) -> Result<Local<'s>> {
    cx.new_string(&text.unwrap_or_default()).map(Handle::upcast)
}

fn command_line() -> impl ExactSizeIterator<Item = String> {
    std::env::args_os().map(|word| word.to_string_lossy().into_owned())
}

fn executable() -> String {
    std::env::current_exe().map_or_else(|_| "caroni".into(), |path| path.display().to_string())
}

fn script_and_arguments<'s>(cx: &Cx<'s>) -> &'s [String] {
    cx.state::<Process>().arguments.get().map_or(&[], Vec::as_slice)
}

fn argv<'s>(cx: &mut Cx<'s>) -> Result<Local<'s>> {
    string_array(cx, [&executable()].into_iter().chain(script_and_arguments(cx)))
}

fn exec_argv<'s>(cx: &mut Cx<'s>) -> Result<Local<'s>> {
    let count = command_line().len().saturating_sub(script_and_arguments(cx).len());
    string_array(cx, command_line().take(count).skip(1).filter(|word| word != "--"))
}

fn exit_code<'s>(cx: &mut Cx<'s>, _: Args<'s>) -> Result<Local<'s>> {
    Ok(process::exit_code(cx).map_or(cx.undefined(), |code| cx.value(code)))
}

fn set_exit_code<'s>(cx: &mut Cx<'s>, args: Args<'s>) -> Result<Local<'s>> {
    let value = args.get(0);
    let code = if value.is_nullish() { None } else { Some(cx.to_number(value)?) };
    if code.is_some_and(|code| code.fract() != 0.0) {
        return Err(arguments::invalid_argument(cx, "code", "an integer", value));
    }
    cx.state::<Process>().exit_code.set(code.map(to_int32));
    Ok(cx.undefined())
}

/// It ends in `process.reallyExit`, which packages replace in order to run last.
fn exit<'s>(cx: &mut Cx<'s>, args: Args<'s>) -> Result<Local<'s>> {
    if !args.get(0).is_undefined() {
        set_exit_code(cx, args)?;
    }
    process::emit_exit(cx, None)?;
    let process = cx.intrinsic(&TEMPLATE)?;
    cx.invoke(process, "reallyExit", &[cx.value(process::exit_code(cx).unwrap_or(0))])
}

fn really_exit<'s>(cx: &mut Cx<'s>, args: Args<'s>) -> Result<Local<'s>> {
    let status = cx.to_int32(args.get(0))?;
    crate::recordings::write_due(cx);
    Err(cx.terminate(Termination::Exit(status)))
}
