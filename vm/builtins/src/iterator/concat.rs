//! `Iterator.concat`

use caroni_runtime::*;

use super::helper::{self, Helper, Operation, Turn};
use super::require_object;

/// The helper's argument lists each iterable and its method, and its counter is an index into that.
pub(super) fn concat<'s>(cx: &mut Cx<'s>, args: Args<'s>) -> Result<Local<'s>> {
    let sources = cx.new_list_with_capacity(2 * args.len())?;
    for item in args.iter() {
        cx.scope(|cx, _| {
            require_object(cx, item, "Iterator.concat")?;
            let Some(method) = cx.get_method(item, WellKnown::Iterator)? else {
                return Err(cx.type_error(format_args!("{item} is not iterable")));
            };
            sources.push(cx, item)?;
            sources.push(cx, method)
        })?;
    }
    helper::new(cx, Operation::Concat, sources.upcast()).map(Handle::upcast)
}

pub(super) fn turn<'s>(cx: &mut Cx<'s>, helper: Helper<'_>) -> Result<Turn<'s>> {
    if let Some(turn) = helper::step_inner(cx, helper) {
        return turn;
    }
    let (sources, index) = (helper.argument(cx).expect::<List>(), helper.counter() as usize);
    if index == sources.len() {
        return Ok(Turn::Done);
    }
    helper.set_counter(helper.counter() + 2.0);
    let inner = cx.get_iterator_from_method(sources.get(cx, index), sources.get(cx, index + 1))?;
    Ok(helper::open_inner(helper, inner))
}
