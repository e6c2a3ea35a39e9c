//! Scripts and realms, for `node:vm`. A context is an object that has a realm under a private key.

mod watchdog;

use caroni_builtins::object::OBJECT_PROTOTYPE;
use caroni_runtime::*;

use crate::arguments::string;
use crate::binary::{self, Binary};

static REALM_KEY: Variable<Symbol> = Variable::new("context_realm");

pub(super) static TEMPLATE: Template = Template::object(
    &OBJECT_PROTOTYPE,
    &[
        Property::method("compile", 2, compile),
        Property::method("createRealm", 2, create_realm),
        Property::method("isContext", 1, |cx, args| {
            Ok(cx.value(realm_of(cx, args.get(0)).is_some()))
        }),
        Property::method("createCachedData", 2, create_cached_data),
        Property::method("errorOffset", 1, error_offset),
        Property::method("callWithin", 2, watchdog::call_within),
        Property::method("callUntilSigint", 1, watchdog::call_until_sigint),
    ],
);

fn realm_of<'s>(cx: &Cx<'s>, context: Local<'_>) -> Option<Local<'s, Realm>> {
    Some(cx.root(cx.get_private(context.cast()?, REALM_KEY.get(cx)?)?.expect()))
}

/// With `parametersEnd`, the text must be one function expression whose parameters close there.
fn goal_of(cx: &mut Cx<'_>, request: Local<'_>) -> Result<SourceGoal> {
    Ok(match cx.get_v(request, "parametersEnd")?.as_number() {
        Some(offset) => SourceGoal::DynamicFunction { parameters_end: offset as u32 },
        None => SourceGoal::Script,
    })
}

/// `compile(source, { filename, lineOffset, columnOffset, context, parametersEnd, cachedData })`
/// gives a function that runs the text. If there is data, it sets the request's `isAccepted`.
fn compile<'s>(cx: &mut Cx<'s>, args: Args<'s>) -> Result<Local<'s>> {
    let request = cx.to_object(args.get(1))?;
    let [filename, lines, columns, context, data] =
        ["filename", "lineOffset", "columnOffset", "context", "cachedData"]
            .map(|key| cx.get(request, key));
    let (source, filename) = (string(cx, "code", args.get(0))?, string(cx, "filename", filename?)?);
    let (script, goal, data) = (cx.new_script(source, filename)?, goal_of(cx, args.get(1))?, data?);
    script.define_for_host(filename);
    script.shift_positions(cx.to_int32(lines?)?, cx.to_int32(columns?)?);
    let realm = realm_of(cx, context?).unwrap_or_else(|| cx.realm());
    if data.is_undefined() {
        return cx.in_realm(realm, |cx| cx.compile(script, goal)).map(Handle::upcast);
    }
    let data = Binary::new(cx, data)?.copy(cx, binary::ALL)?;
    let (body, is_accepted) =
        cx.in_realm(realm, |cx| cx.compile_with_cached_data(script, goal, &data))?;
    cx.set(request, "isAccepted", is_accepted).map(|()| body.upcast())
}

/// `createCachedData(body, request)` gives an `ArrayBuffer` for what `compile` gave.
fn create_cached_data<'s>(cx: &mut Cx<'s>, args: Args<'s>) -> Result<Local<'s>> {
    let body = args.get(0).cast().ok_or_else(|| cx.type_error("Expected a compiled script"))?;
    let data = goal_of(cx, args.get(1)).and_then(|goal| cx.create_cached_data(body, goal))?;
    binary::array_buffer(cx, &data)
}

/// `createRealm([context, interpose])` gives the context, which by default is the new global object.
/// `interpose(global)` gives the proxy that takes the place of that object.
fn create_realm<'s>(cx: &mut Cx<'s>, args: Args<'s>) -> Result<Local<'s>> {
    let realm = cx.new_realm()?;
    let global =
        cx.in_realm(realm, |cx| crate::globals::install_gc(cx).map(|()| cx.global_object()))?;
    let context = args.get(0).cast::<JsObject>().unwrap_or(global);
    if context != global {
        let proxy = cx.call(args.get(1), Undefined, &[global.upcast()])?;
        realm.interpose_global(proxy.cast().ok_or_else(|| cx.type_error("Expected a proxy"))?);
    }
    let key = REALM_KEY.get_or_init(cx, |cx| {
        let description = cx.new_string("<realm>")?;
        cx.new_private_symbol(description.upcast())
    })?;
    cx.set_private(context, key, realm).map(|()| context.upcast())
}

/// The offset in its source at which the parser found an error.
fn error_offset<'s>(cx: &mut Cx<'s>, args: Args<'s>) -> Result<Local<'s>> {
    Ok(cx.syntax_error_site(args.get(0)).map_or(cx.undefined(), |site| cx.value(site.range.start)))
}
