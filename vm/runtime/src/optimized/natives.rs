//! The `%Functions` with which a script steers the optimizer. They ignore what is no function of a script.

use super::code::Order;
use crate::*;

pub(crate) static NATIVES: &[Native] = &[
    Native::new("%PrepareFunctionForOptimization", 1, |cx, args| {
        with_code(cx, args, |cx, _, code| cx.ensure_feedback(code))
    }),
    Native::new("%OptimizeFunctionOnNextCall", 1, |cx, args| with_code(cx, args, optimize)),
    Native::new("%DeoptimizeFunction", 1, |cx, args| {
        with_code(cx, args, |cx, _, code| {
            cx.raw(code).versions().for_each(|version| version.invalidate(&"%DeoptimizeFunction"));
            Ok(())
        })
    }),
    Native::new("%GetOptimizationStatus", 1, status),
];

type Action = fn(&mut Cx<'_>, Local<'_, JsFunction>, Local<'_, Code>) -> Result<()>;

fn with_code<'s>(cx: &mut Cx<'s>, args: Args<'s>, action: Action) -> Result<Local<'s>> {
    if let Some(function) =
        args.get(0).cast::<JsFunction>().filter(|&it| cx.raw(it).shared().native().is_none())
    {
        let code = cx.ensure_code(function)?;
        action(cx, function, code)?;
    }
    Ok(cx.undefined())
}

fn optimize(cx: &mut Cx<'_>, function: Local<'_, JsFunction>, code: Local<'_, Code>) -> Result<()> {
    let present = cx.raw(code).version(None);
    if !cx.isolate.optimizer.is_enabled() || present.is_some_and(|it| it.entry().is_some()) {
        return Ok(());
    }
    present.inspect(|pending| pending.discard());
    let context = function.context(cx);
    cx.optimize(Order {
        code,
        loop_offset: None,
        context,
        is_at_once: true,
        keeps_what_never_ran: code.invocations() == 0,
    })
}

/// The bits are V8's.
fn status<'s>(cx: &mut Cx<'s>, args: Args<'s>) -> Result<Local<'s>> {
    let function = args.get(0).cast::<JsFunction>().map(|function| cx.raw(function));
    let (tier, optimizer) = (function.map(|it| it.shared().tier()), &cx.isolate.optimizer);
    let pending =
        function.and_then(|it| it.shared().code()?.version(None)).filter(|it| it.entry().is_none());
    let bits = [
        (0, function.is_some()),
        (1, !optimizer.is_enabled()),
        (3, tier == Some(Tier::Optimized)),
        (5, tier == Some(Tier::Optimized)),
        (6, tier == Some(Tier::Interpreted)),
        (9, pending.is_some()),
        (10, function.is_some_and(|function| cx.frames().any(|frame| frame.function == function))),
        (14, tier == Some(Tier::Compiled)),
    ];
    Ok(cx.value(bits.iter().map(|&(bit, is_set)| i32::from(is_set) << bit).sum::<i32>()))
}
