//! The functions that `--allow-natives-syntax` lets a script call.
//!
//! The parser reads `%Name` as an identifier, which no script can declare, and each realm has them
//! as global constants.

use caroni_heap::{Cause, Collection};

use super::print::DebugPrint;
use crate::*;

static NATIVES: &[Native] = &[
    Native::new("%DebugPrint", 1, debug_print),
    Native::new("%CollectGarbage", 1, collect_garbage),
    Native::new("%HaveSameMap", 2, |cx, args| {
        let [left, right] = [0, 1].map(|index| cx.raw(args.get(index)).try_shape());
        Ok(cx.value(left.is_some() && left == right))
    }),
    // A prototype's table counts as fast, because caches point straight at its slots.
    Native::new("%HasFastProperties", 1, |cx, args| {
        let is_fast = |it: Local<'_, JsObject>| {
            !it.shape_has(ShapeFlags::DICTIONARY) || it.shape_has(ShapeFlags::UNIQUE)
        };
        Ok(cx.value(args.get(0).cast().is_some_and(is_fast)))
    }),
    Native::new("%HasSmiElements", 1, |cx, args| {
        has_kind(cx, args, &[ElementsKind::PackedSmi, ElementsKind::HoleySmi])
    }),
    Native::new("%HasDoubleElements", 1, |cx, args| {
        has_kind(cx, args, &[ElementsKind::PackedDouble, ElementsKind::HoleyDouble])
    }),
    Native::new("%HasObjectElements", 1, |cx, args| {
        has_kind(cx, args, &[ElementsKind::Packed, ElementsKind::Holey])
    }),
    Native::new("%HasHoleyElements", 1, |cx, args| {
        has_kind(
            cx,
            args,
            &[ElementsKind::HoleySmi, ElementsKind::HoleyDouble, ElementsKind::Holey],
        )
    }),
    Native::new("%HasDictionaryElements", 1, |cx, args| {
        has_kind(cx, args, &[ElementsKind::Dictionary])
    }),
];

impl Cx<'_> {
    pub(crate) fn install_natives(&mut self) -> Result<()> {
        if !self.isolate.natives {
            return Ok(());
        }
        NATIVES.iter().chain(optimized::NATIVES).try_for_each(|native| {
            self.scope(|cx, _| {
                let function = cx.new_closure(native, Undefined)?;
                cx.define(cx.global_lexicals(), native.name, function, Attributes::empty())
            })
        })
    }
}

fn debug_print<'s>(cx: &mut Cx<'s>, args: Args<'s>) -> Result<Local<'s>> {
    (cx.isolate.tracer.output)(format_args!("{}", DebugPrint(cx.raw(args.get(0)))));
    Ok(args.get(0))
}

fn collect_garbage<'s>(cx: &mut Cx<'s>, _: Args<'s>) -> Result<Local<'s>> {
    cx.collect(Collection::Full, Cause::Requested);
    Ok(cx.undefined())
}

/// As in V8, an object without elements counts as having holey ones of any type.
fn has_kind<'s>(cx: &mut Cx<'s>, args: Args<'s>, kinds: &[ElementsKind]) -> Result<Local<'s>> {
    let object = args.get(0).cast::<JsObject>().filter(|it| !it.is::<JsTypedArray>());
    let kind = object.map(|object| match object.elements_kind() {
        _ if let Some(queue) = cx.raw(object).element_queue() => queue.held_kind(),
        ElementsKind::None => ElementsKind::Holey,
        kind => kind,
    });
    Ok(cx.value(kind.is_some_and(|kind| kinds.contains(&kind))))
}
