//! `WeakRef` and `FinalizationRegistry`

mod registry;

use std::cell::Cell;

use caroni_runtime::*;
pub(crate) use registry::enqueue_cleanup_jobs;

use crate::collection::weak_table::can_be_held_weakly;
use crate::collection::{receiver, require_new};
use crate::function::FUNCTION_PROTOTYPE;
use crate::object::OBJECT_PROTOTYPE;

pub(crate) static GLOBALS: &[Property] = &[
    Property::object("FinalizationRegistry", &registry::FINALIZATION_REGISTRY),
    Property::object("WeakRef", &WEAK_REF),
];

static WEAK_REF: Template = Template::function(
    Native::constructor("WeakRef", 1, construct),
    &FUNCTION_PROTOTYPE,
    &[Property::prototype(&WEAK_REF_PROTOTYPE)],
);

static WEAK_REF_PROTOTYPE: Template = Template::object(
    &OBJECT_PROTOTYPE,
    &[
        Property::object("constructor", &WEAK_REF),
        Property::method("deref", 0, deref),
        Property::to_string_tag("WeakRef"),
    ],
);

/// The targets that have been seen in this turn, and so must last until it ends.
static KEPT_ALIVE: Variable<List> = Variable::new("kept_alive");

#[derive(Default)]
struct EndedTurns(Cell<u64>);

/// ClearKeptObjects
pub(crate) fn clear_kept_objects(cx: &Cx<'_>) {
    KEPT_ALIVE.clear(cx);
    cx.state::<EndedTurns>().0.update(|count| count + 1);
}

/// AddToKeptObjects, at most once a turn for each reference.
fn keep(cx: &mut Cx<'_>, reference: Local<'_, JsWeakRef>, target: Local<'_>) -> Result<()> {
    let turn = cx.state::<EndedTurns>().0.get() + 1;
    if reference.kept_in_turn() != turn {
        KEPT_ALIVE.get_or_init(cx, Cx::new_list)?.push(cx, target)?;
        reference.set_kept_in_turn(turn);
    }
    Ok(())
}

fn construct<'s>(cx: &mut Cx<'s>, args: Args<'s>) -> Result<Local<'s>> {
    let (new_target, target) = (require_new(cx, args, "WeakRef")?, args.get(0));
    if !can_be_held_weakly(target) {
        return Err(cx.type_error(format_args!("Invalid WeakRef constructor target: {target}")));
    }
    let reference = cx.create_from_constructor::<JsWeakRef>(new_target, &WEAK_REF_PROTOTYPE)?;
    reference.set_target(target);
    keep(cx, reference, target).map(|()| reference.upcast())
}

fn deref<'s>(cx: &mut Cx<'s>, args: Args<'s>) -> Result<Local<'s>> {
    let reference = receiver::<JsWeakRef>(cx, args.this(), "WeakRef.prototype.deref")?;
    match reference.target(cx) {
        Some(target) => keep(cx, reference, target).map(|()| target),
        None => Ok(cx.undefined()),
    }
}
