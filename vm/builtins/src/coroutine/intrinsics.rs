//! What bytecode asks of the library.

use caroni_bytecode::{FunctionKind, Intrinsic};
use caroni_runtime::*;

use super::{ASYNC_GENERATOR_PROTOTYPE, GENERATOR_PROTOTYPE, async_generator, get_async_iterator};
use crate::promise::{self, Outcome};
use crate::{dispose, module};

pub(crate) fn intrinsic(intrinsic: Intrinsic) -> Builtin {
    use Intrinsic::*;
    match intrinsic {
        CreateCoroutine => create_coroutine,
        Await => await_,
        AsyncFunctionResolve => |cx, args| end_async_function(cx, args, Ok(args.get(1))),
        AsyncFunctionReject => |cx, args| end_async_function(cx, args, Err(args.get(1))),
        AsyncGeneratorYield => |cx, args| answer_request(cx, args, Ok(args.get(1)), false),
        AsyncGeneratorResolve => |cx, args| answer_request(cx, args, Ok(args.get(1)), true),
        AsyncGeneratorReject => |cx, args| answer_request(cx, args, Err(args.get(1)), true),
        GetAsyncIterator => |cx, args| get_async_iterator(cx, args.get(0)).map(Handle::upcast),
        DynamicImport => module::import_call,
        ImportMeta => module::import_meta,
        ModuleCell => module::module_cell,
        GetDisposeMethod => {
            |cx, args| dispose::dispose_method(cx, args.get(0), args.get(1).to_boolean())
        }
        CreateSuppressedError => |cx, args| dispose::suppress(cx, args.get(0), args.get(1)),
        _ => unreachable!("the runtime has the other intrinsics"),
    }
}

fn create_coroutine<'s>(cx: &mut Cx<'s>, args: Args<'s>) -> Result<Local<'s>> {
    let function = args.callee().expect::<JsFunction>();
    let (fallback, driver) = match cx.raw(function).shared().function_kind() {
        FunctionKind::Generator => (Some(&GENERATOR_PROTOTYPE), cx.undefined()),
        FunctionKind::AsyncGenerator => {
            (Some(&ASYNC_GENERATOR_PROTOTYPE), cx.allocate::<AsyncGeneratorQueue>()?.upcast())
        }
        _ => (None, promise::new_promise(cx)?.upcast()),
    };
    let prototype = fallback.map(|fallback| cx.prototype_from_constructor(args.callee(), fallback));
    let coroutine = cx.new_coroutine(function, prototype.transpose()?)?;
    coroutine.drive_with(driver);
    Ok(coroutine.upcast())
}

fn await_<'s>(cx: &mut Cx<'s>, args: Args<'s>) -> Result<Local<'s>> {
    let [coroutine, value] = args.take();
    promise::await_value(cx, value, coroutine)?;
    let driver = coroutine.expect::<JsCoroutine>().driver(cx);
    let Some(queue) = driver.cast::<AsyncGeneratorQueue>() else { return Ok(driver) };
    queue.set_is_awaiting(true);
    Ok(cx.undefined())
}

fn end_async_function<'s>(
    cx: &mut Cx<'s>,
    args: Args<'s>,
    outcome: Outcome<'s>,
) -> Result<Local<'s>> {
    let promise = args.get(0).expect::<JsCoroutine>().driver(cx);
    promise::settle(cx, promise.expect(), outcome).map(|()| promise)
}

fn answer_request<'s>(
    cx: &mut Cx<'s>,
    args: Args<'s>,
    outcome: Outcome<'s>,
    done: bool,
) -> Result<Local<'s>> {
    async_generator::complete_step(cx, args.get(0).expect(), outcome, done).map(|()| cx.undefined())
}
