//! The heap's sizes, for `node:v8`.

use caroni_builtins::object::OBJECT_PROTOTYPE;
use caroni_runtime::*;

use crate::arguments::object_of_numbers;

pub(super) static TEMPLATE: Template =
    Template::object(&OBJECT_PROTOTYPE, &[Property::method("statistics", 0, statistics)]);

fn statistics<'s>(cx: &mut Cx<'s>, _: Args<'s>) -> Result<Local<'s>> {
    let heap = cx.heap().statistics();
    let totals = [
        ("used", heap.used),
        ("committed", heap.committed),
        ("charged", heap.external),
        ("limit", heap.limit),
        ("maxReserved", heap.max_reserved),
    ];
    let sizes = object_of_numbers(cx, totals.map(|(key, bytes)| (key, bytes as f64)))?;
    let spaces = [
        ("young", heap.young),
        ("old", heap.old),
        ("pinned", heap.pinned),
        ("shape", heap.shape),
        ("large", heap.large),
    ];
    for (name, space) in spaces {
        let parts = [("used", space.used as f64), ("committed", space.committed as f64)];
        let space = object_of_numbers(cx, parts)?;
        cx.define(sizes.expect::<JsObject>(), name, space, Attributes::DEFAULT)?;
    }
    Ok(sizes)
}
