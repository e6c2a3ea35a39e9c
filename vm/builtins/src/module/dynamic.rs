//! `import()` and `import.meta`.

use std::fmt::Display;

use caroni_runtime::*;

use super::linking::active_module;
use super::loader::loader;
use super::{Request, evaluate, fetch, link, namespace};
use crate::jobs::{self, Job};
use crate::promise::{self, Outcome, continuation};

/// Loads, links and evaluates a module now, and gives a promise of its namespace object.
pub fn import<'s>(cx: &mut Cx<'s>, request: Request<'_>) -> Result<Local<'s, JsPromise>> {
    promise::promise_of(cx, |cx, promise| import_into(cx, request, promise)).map(Handle::expect)
}

/// ContinueDynamicImport
fn import_into(cx: &mut Cx<'_>, request: Request<'_>, promise: Local<'_, JsPromise>) -> Result<()> {
    fn evaluated(cx: &mut Cx<'_>, data: Local<'_, FixedArray>, outcome: Outcome<'_>) -> Result<()> {
        let (promise, module) = (data.at(cx, 0), data.at(cx, 1));
        let namespace = namespace(cx, module.expect())?;
        promise::settle(cx, promise.expect(), outcome.map(|_| namespace.upcast()))
    }
    let module = fetch(cx, request)?;
    link(cx, module)?;
    let evaluation = evaluate(cx, module)?;
    let data = cx.new_fixed_array(&[promise.upcast(), module.upcast()])?;
    let reaction = continuation!(cx, evaluated, data)?;
    promise::subscribe(cx, evaluation, reaction)
}

/// What resolving a specifier, or saying why that fails, may take for each of its code units.
const BYTES_PER_UNIT: usize = 8;

/// EvaluateImportCall. The rest is left to a job, so that no other module is being evaluated.
pub(crate) fn import_call<'s>(cx: &mut Cx<'s>, args: Args<'s>) -> Result<Local<'s>> {
    static IMPORT: Job = Job(|cx, promise, data| {
        let [realm, texts @ ..] =
            [0, 1, 2, 3].map(|index| data.expect::<FixedArray>().at(cx, index));
        let texts = texts.map(Handle::cast::<JsString>);
        let length: usize = texts.iter().flatten().map(|text| text.len() as usize).sum();
        let _copies = cx.charge_scratch(length * BYTES_PER_UNIT)?;
        let texts = texts.map(|text| text.map(|text| text.to_rust_string()));
        let [referrer, specifier, module_type] = texts.each_ref().map(Option::as_deref);
        let (referrer, specifier) = (referrer.unwrap_or_default(), specifier.unwrap_or_default());
        let request = Request { referrer, specifier, module_type };
        let result = cx.in_realm(realm.expect(), |cx| import_into(cx, request, promise.expect()));
        promise::reject_on_error(cx, promise.expect(), result)
    });
    promise::promise_of(cx, |cx, promise| {
        let specifier = cx.to_string(args.get(0))?.upcast();
        let module_type = type_attribute(cx, args.get(1))?;
        let data = [cx.realm().upcast(), referrer_name(cx, args), specifier, module_type];
        let data = cx.new_fixed_array(&data)?;
        jobs::enqueue(cx, &IMPORT, promise.upcast(), data.upcast())
    })
}

/// The name of the running module or script. A script can have a string defined for the host
/// instead, which the code that it evaluates inherits.
fn referrer_name<'s>(cx: &Cx<'s>, args: Args<'s>) -> Local<'s> {
    if let Some(module) = active_module(cx, args) {
        return module.name(cx).upcast();
    }
    let script = args.callee().expect::<JsFunction>().shared(cx).script(cx);
    let script = script.expect("bytecode comes from a script");
    script.host_defined(cx).cast().unwrap_or_else(|| script.name(cx)).upcast()
}

pub(super) fn unsupported_attribute(key: impl Display) -> String {
    format!("Import attribute \"{key}\" is not supported")
}

/// Checks the options of an `import()`, and gives the attribute `type` or `undefined`.
fn type_attribute<'s>(cx: &mut Cx<'s>, options: Local<'s>) -> Result<Local<'s>> {
    if options.is_undefined() {
        return Ok(options);
    }
    let Some(options) = options.cast::<JsObject>() else {
        return Err(cx.type_error("The second argument of import() must be an object"));
    };
    let attributes = cx.get(options, "with")?;
    if attributes.is_undefined() {
        return Ok(attributes);
    }
    let Some(attributes) = attributes.cast::<JsObject>() else {
        return Err(cx.type_error("The 'with' option must be an object"));
    };
    // Every getter runs before anything is checked.
    let (keys, type_key) = (cx.own_keys(attributes)?, "type".to_key(cx)?);
    let (module_type, unsupported) = (cx.slot(cx.undefined()), cx.slot(cx.undefined()));
    let mut are_strings = true;
    for index in 0..keys.len() {
        cx.scope(|cx, _| {
            let key = keys.get(cx, index).to_key(cx)?;
            if key.as_symbol().is_none()
                && cx
                    .get_own_property(attributes, key)?
                    .is_some_and(|own| own.enumerable == Some(true))
            {
                let value = cx.get(attributes, key)?;
                are_strings &= value.is::<JsString>();
                if key == type_key {
                    module_type.set(value)
                } else {
                    unsupported.set(key.as_value())
                }
            }
            cx.poll()
        })?;
    }
    match unsupported.get(cx) {
        _ if !are_strings => Err(cx.type_error("Import attribute values must be strings")),
        key if !key.is_undefined() => Err(cx.type_error(unsupported_attribute(key))),
        _ => Ok(module_type.get(cx)),
    }
}

pub(crate) fn import_meta<'s>(cx: &mut Cx<'s>, args: Args<'s>) -> Result<Local<'s>> {
    let module = active_module(cx, args).expect("the parser allows it only in a module");
    if let Some(meta) = module.import_meta(cx) {
        return Ok(meta.upcast());
    }
    let meta = cx.object_create(None)?;
    if let Some(loader) = loader(cx) {
        loader.initialize_import_meta(cx, module, meta)?;
    }
    module.set_import_meta(meta);
    Ok(meta.upcast())
}
