//! Bound functions.

use caroni_runtime::*;

static BOUND: Native = Native::constructor("", 0, call_or_construct);

pub(super) fn bind<'s>(cx: &mut Cx<'s>, args: Args<'s>) -> Result<Local<'s>> {
    let target = (args.this().cast::<JsObject>().filter(|target| target.is_callable()))
        .ok_or_else(|| cx.type_error("Bind must be called on a function"))?;
    let leading = args.skip(1);
    let bound = bound_function_create(cx, target, args.get(0), leading)?;

    let mut length = 0.0;
    if cx.has_own_property(target, Name::Length)?
        && let Some(declared) = cx.get(target, Name::Length)?.as_number()
        && declared > leading.len() as f64
    {
        length = declared.trunc() - leading.len() as f64;
    }
    cx.define(bound, Name::Length, length, Attributes::CONFIGURABLE)?;

    let mut name: Local<'_, JsString> = cx.intern_str("bound ")?.upcast();
    if let Some(target_name) = cx.get(target, Name::Name)?.cast::<JsString>() {
        name = cx.concat(name, target_name)?;
    }
    cx.define(bound, Name::Name, name, Attributes::CONFIGURABLE)?;
    Ok(bound.upcast())
}

/// BoundFunctionCreate
fn bound_function_create<'s>(
    cx: &mut Cx<'s>,
    target: Local<'_, JsObject>,
    this: Local<'_>,
    leading: Args<'_>,
) -> Result<Local<'s, JsBoundFunction>> {
    let prototype = cx.get_prototype_of(target)?;
    let bound =
        cx.create_callable::<JsBoundFunction>(prototype, &BOUND, target.is_constructor())?;
    bound.set_bound_function(target);
    bound.set_bound_this(this);
    if !leading.is_empty() {
        let arguments = cx.allocate_array::<FixedArray>(leading.len())?;
        leading.iter().enumerate().for_each(|(index, value)| arguments.set_at(index, value));
        bound.set_bound_arguments(arguments);
    }
    Ok(bound)
}

fn call_or_construct<'s>(cx: &mut Cx<'s>, args: Args<'s>) -> Result<Local<'s>> {
    let bound = args.callee().expect::<JsBoundFunction>();
    match bound.bound_arguments(cx) {
        Some(leading) => forward(cx, bound, args.new_target(), (leading, args)),
        None => forward(cx, bound, args.new_target(), args),
    }
}

fn forward<'s>(
    cx: &mut Cx<'s>,
    bound: Local<'_, JsBoundFunction>,
    new_target: Option<Local<'_, JsObject>>,
    arguments: impl Arguments,
) -> Result<Local<'s>> {
    let target = bound.bound_function(cx).upcast();
    if new_target.is_none() {
        return cx.call_with(target, bound.bound_this(cx), arguments);
    }
    let new_target = new_target.filter(|&new_target| new_target != bound);
    cx.construct_with(target, arguments, new_target).map(Handle::upcast)
}
