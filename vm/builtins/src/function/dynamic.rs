//! Functions that a script makes from text.

use caroni_runtime::*;

/// CreateDynamicFunction, for the constructor that was called with `args`. `prefix` is `function`,
/// `function*`, `async function` or `async function*`, and `fallback` the prototype of that kind.
pub fn create_dynamic_function<'s>(
    cx: &mut Cx<'s>,
    args: Args<'s>,
    prefix: &str,
    fallback: &'static Template,
) -> Result<Local<'s>> {
    let push = |cx: &mut Cx<'s>, source: &mut StringBuilder, value: Local<'_>| {
        cx.scope(|cx, _| cx.to_string(value).and_then(|text| source.push(cx, text)))
    };
    let mut parameters = args.iter();
    let body = parameters.next_back();

    let mut source = StringBuilder::new();
    source.push_str(cx, prefix)?;
    source.push_str(cx, " anonymous(")?;
    for (index, parameter) in parameters.enumerate() {
        source.push_str(cx, if index == 0 { "" } else { "," })?;
        push(cx, &mut source, parameter)?;
    }
    source.push_str(cx, "\n")?;
    let parameters_end = source.len() as u32;
    source.push_str(cx, ") {\n")?;
    body.map_or(Ok(()), |body| push(cx, &mut source, body))?;
    source.push_str(cx, "\n}")?;

    let source = source.finish(cx)?;
    let function = cx.eval(source.upcast(), SourceGoal::DynamicFunction { parameters_end })?;
    if let Some(subclass) = args.new_target().filter(|&new_target| new_target != args.callee()) {
        let prototype = cx.prototype_from_constructor(subclass, fallback)?;
        cx.set_prototype_of(function.expect(), Some(prototype))?;
    }
    Ok(function)
}
