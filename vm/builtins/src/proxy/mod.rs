//! `Proxy`

mod methods;
mod own_keys;
mod trap;

use caroni_runtime::*;
pub(crate) use methods::ProxyMethods;
use trap::Trap;

use crate::function::FUNCTION_PROTOTYPE;

pub(crate) static GLOBALS: &[Property] = &[Property::object("Proxy", &PROXY)];

static PROXY: Template = Template::function(
    Native::constructor("Proxy", 2, construct),
    &FUNCTION_PROTOTYPE,
    &[Property::method("revocable", 2, revocable)],
);

static CALLABLE_PROXY: Native = Native::constructor("", 0, |cx, args| match args.new_target() {
    Some(new_target) => construct_through(cx, args, new_target),
    None => call_through(cx, args),
});

/// Its data is a cell, which holds the proxy until that is revoked.
static REVOKE: Native = Native::new("", 0, revoke);
static REVOCABLE: Record = Record { keys: &["proxy", "revoke"] };

fn construct<'s>(cx: &mut Cx<'s>, args: Args<'s>) -> Result<Local<'s>> {
    if args.new_target().is_none() {
        return Err(cx.type_error("Constructor Proxy requires 'new'"));
    }
    proxy_create(cx, args.get(0), args.get(1))
}

/// ProxyCreate
fn proxy_create<'s>(cx: &mut Cx<'s>, target: Local<'_>, handler: Local<'_>) -> Result<Local<'s>> {
    let (target, handler) = (target.cast::<JsObject>().zip(handler.cast::<JsObject>()))
        .ok_or_else(|| {
            cx.type_error("Cannot create proxy with a non-object as target or handler")
        })?;
    let proxy = if target.is_callable() {
        cx.create_callable::<JsProxy>(None, &CALLABLE_PROXY, target.is_constructor())?
    } else {
        cx.create_with_prototype::<JsProxy>(None)?
    };
    proxy.set_target(target);
    proxy.set_handler(handler);
    Ok(proxy.upcast())
}

fn revocable<'s>(cx: &mut Cx<'s>, args: Args<'s>) -> Result<Local<'s>> {
    let proxy = proxy_create(cx, args.get(0), args.get(1))?;
    let cell = cx.allocate::<ValueCell>()?;
    cell.set_value(proxy);
    let revoke = cx.new_closure(&REVOKE, cell)?;
    cx.new_record(&REVOCABLE, &[proxy, revoke.upcast()]).map(Handle::upcast)
}

fn revoke<'s>(cx: &mut Cx<'s>, args: Args<'s>) -> Result<Local<'s>> {
    let cell = args.data(cx).expect::<ValueCell>();
    if let Some(proxy) = cell.value(cx).map(Handle::expect::<JsProxy>) {
        cell.clear_value();
        proxy.clear_target();
        proxy.clear_handler();
    }
    Ok(cx.undefined())
}

/// `[[Call]]`
fn call_through<'s>(cx: &mut Cx<'s>, args: Args<'s>) -> Result<Local<'s>> {
    let (target, trap) = Trap::find(cx, args.callee(), "apply")?;
    let Some(trap) = trap else { return cx.call_with(target.upcast(), args.this(), args) };
    let arguments = arguments_array(cx, args)?;
    trap.call(cx, &[args.this(), arguments])
}

/// `[[Construct]]`
fn construct_through<'s>(
    cx: &mut Cx<'s>,
    args: Args<'s>,
    new_target: Local<'s, JsObject>,
) -> Result<Local<'s>> {
    let (target, trap) = Trap::find(cx, args.callee(), "construct")?;
    let Some(trap) = trap else {
        return cx.construct_with(target.upcast(), args, Some(new_target)).map(Handle::upcast);
    };
    let arguments = arguments_array(cx, args)?;
    match trap.call(cx, &[arguments, new_target.upcast()])? {
        object if object.is::<JsObject>() => Ok(object),
        _ => Err(cx.type_error("proxy [[Construct]] must return an object")),
    }
}

fn arguments_array<'s>(cx: &mut Cx<'s>, args: Args<'s>) -> Result<Local<'s>> {
    let array = cx.new_array(&[])?;
    array.reserve(cx, args.len())?;
    args.iter().try_for_each(|argument| array.push(cx, argument))?;
    Ok(array.upcast())
}
