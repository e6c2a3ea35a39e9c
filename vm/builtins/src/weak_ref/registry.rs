//! `FinalizationRegistry`
//!
//! The collector only clears weak slots, and only in a full collection. After one, a job for each
//! registry looks for the targets that are gone. They stand in an array beside the list of cells, so
//! that the search reads one word for each, in order, and visits only the cells of the dead.

use std::cell::Cell;

use caroni_runtime::*;

use crate::collection::weak_table::{self, can_be_held_weakly};
use crate::collection::{receiver, require_new};
use crate::function::FUNCTION_PROTOTYPE;
use crate::jobs::{self, Job};
use crate::object::OBJECT_PROTOTYPE;

type Registry<'s> = Local<'s, JsFinalizationRegistry>;

pub(super) static FINALIZATION_REGISTRY: Template = Template::function(
    Native::constructor("FinalizationRegistry", 1, construct),
    &FUNCTION_PROTOTYPE,
    &[Property::prototype(&PROTOTYPE)],
);

static PROTOTYPE: Template = Template::object(
    &OBJECT_PROTOTYPE,
    &[
        Property::object("constructor", &FINALIZATION_REGISTRY),
        Property::method("register", 2, register),
        Property::method("unregister", 1, unregister),
        Property::to_string_tag("FinalizationRegistry"),
    ],
);

static REGISTRIES: Variable<WeakList> = Variable::new("finalization_registries");
/// A weak list up to this length is no large object, and so is cleared at once.
const SHORT_LIST: usize = 4096;
const MIN_CAPACITY: usize = 4;
static CLEAN_UP: Job = Job(|cx, registry, _| clean_up(cx, registry.expect()));

/// The number of full collections that cleanup jobs have been queued for.
#[derive(Default)]
struct SeenCollections(Cell<u64>);

/// Queues a job for each registry that may have lost a target, and tells whether there was any.
pub(crate) fn enqueue_cleanup_jobs(cx: &mut Cx<'_>) -> Result<bool> {
    // A long list is cleared in slices, between which reading it could revive a registry whose other
    // weak entries are gone. The end of the cycle makes this due again.
    if cx.heap().is_marking()
        && REGISTRIES.get(cx).is_some_and(|list| list.slot_count() > SHORT_LIST)
    {
        return Ok(false);
    }
    let collections = cx.heap().full_collections();
    let is_due = cx.state::<SeenCollections>().0.replace(collections) != collections;
    let Some(registries) = REGISTRIES.get(cx).filter(|_| is_due) else { return Ok(false) };
    let mut any = false;
    for index in 0..registries.used() as usize {
        cx.scope(|cx, _| {
            let registry = registries.at(cx, index).cast::<JsFinalizationRegistry>();
            let Some(registry) = registry.filter(|it| !it.cells(cx).is_empty()) else {
                return Ok(());
            };
            any = true;
            jobs::enqueue(cx, &CLEAN_UP, registry.upcast(), cx.undefined())
        })?;
    }
    Ok(any)
}

/// CleanupFinalizationRegistry. Removing a cell moves the last one, so going backwards misses none.
fn clean_up(cx: &mut Cx<'_>, registry: Registry<'_>) -> Result<()> {
    let callback = registry.cleanup_callback(cx);
    let mut end = usize::MAX;
    while let Some(position) = last_dead_before(cx.raw(registry), end) {
        end = position;
        cx.scope(|cx, _| {
            let cell = registry.cells(cx).get(cx, position).expect::<FinalizationCell>();
            remove(cx, registry, cell)?;
            cx.call(callback, Undefined, &[cell.held_value(cx)]).map(drop)
        })?;
    }
    Ok(())
}

fn last_dead_before(registry: Raw<'_, JsFinalizationRegistry>, end: usize) -> Option<usize> {
    let targets = registry.targets();
    (0..end.min(registry.cells().len())).rfind(|&position| targets.is_cleared_at(position))
}

/// Gives the cells and the targets new room, for half as many again as there are.
fn resize(cx: &mut Cx<'_>, registry: Registry<'_>) -> Result<()> {
    let (cells, count) = (registry.cells(cx), cx.raw(registry).cells().len());
    let capacity = count + count / 2 + MIN_CAPACITY;
    let items = cx.allocate_array::<FixedArray>(capacity)?;
    let targets = cx.allocate_array::<WeakArray>(capacity)?;
    if let Some(old) = cells.items(cx) {
        items.copy_slots(0, old, 0, count);
        targets.copy_slots(0, registry.targets(cx), 0, count);
    }
    cells.set_items(items);
    registry.set_targets(targets);
    Ok(())
}

fn construct<'s>(cx: &mut Cx<'s>, args: Args<'s>) -> Result<Local<'s>> {
    let new_target = require_new(cx, args, "FinalizationRegistry")?;
    let Some(callback) = args.get(0).cast::<JsObject>().filter(|it| it.is_callable()) else {
        return Err(cx.type_error("FinalizationRegistry: cleanup must be callable"));
    };
    let registry: Registry<'s> = cx.create_from_constructor(new_target, &PROTOTYPE)?;
    registry.set_cleanup_callback(callback);
    registry.set_cells(cx.new_list()?);
    resize(cx, registry)?;
    let registries = cx.weak_list_push(REGISTRIES.get(cx), registry.upcast(), |_| true)?;
    REGISTRIES.set(cx, registries);
    Ok(registry.upcast())
}

fn require_token(cx: &mut Cx<'_>, token: Local<'_>) -> Result<()> {
    match can_be_held_weakly(token) {
        true => Ok(()),
        false => Err(cx.type_error(format_args!("Invalid unregisterToken ('{token}')"))),
    }
}

fn register<'s>(cx: &mut Cx<'s>, args: Args<'s>) -> Result<Local<'s>> {
    let method = "FinalizationRegistry.prototype.register";
    let registry: Registry<'s> = receiver(cx, args.this(), method)?;
    let [target, held_value, token] = args.take();
    if !can_be_held_weakly(target) {
        return Err(cx.type_error(format_args!("{method}: invalid target")));
    } else if target == held_value {
        return Err(cx.type_error(format_args!("{method}: target and holdings must not be same")));
    } else if !token.is_undefined() {
        require_token(cx, token)?;
    }
    let (cell, cells) = (cx.allocate::<FinalizationCell>()?, registry.cells(cx));
    if cells.len() == registry.targets(cx).slot_count() {
        resize(cx, registry)?;
    }
    registry.targets(cx).set_at(cells.len(), target);
    cell.set_held_value(held_value);
    cell.set_position(cells.count());
    cells.push(cx, cell)?;
    if !token.is_undefined() {
        let older = newest_with_token(cx, registry, token);
        set_newest_with_token(cx, registry, token, Some(cell))?;
        cell.set_unregister_token(token);
        if let Some(older) = older {
            cell.set_older_with_token(older);
            older.set_newer_with_token(cell);
        }
    }
    Ok(cx.undefined())
}

fn unregister<'s>(cx: &mut Cx<'s>, args: Args<'s>) -> Result<Local<'s>> {
    let registry = receiver(cx, args.this(), "FinalizationRegistry.prototype.unregister")?;
    let (token, mut removed) = (args.get(0), false);
    require_token(cx, token)?;
    while cx.scope(|cx, _| match newest_with_token(cx, registry, token) {
        Some(cell) => remove(cx, registry, cell).map(|()| true),
        None => Ok(false),
    })? {
        removed = true;
    }
    Ok(cx.value(removed))
}

fn newest_with_token<'s>(
    cx: &Cx<'s>,
    registry: Registry<'_>,
    token: Local<'_>,
) -> Option<Local<'s, FinalizationCell>> {
    let cell = weak_table::get(cx.raw(registry).cells_by_token(), cx.raw(token))?;
    Some(cx.root(cell.expect()))
}

fn set_newest_with_token(
    cx: &mut Cx<'_>,
    registry: Registry<'_>,
    token: Local<'_>,
    cell: Option<Local<'_, FinalizationCell>>,
) -> Result<()> {
    let table = registry.cells_by_token(cx);
    match cell {
        Some(cell) => {
            registry.set_cells_by_token(weak_table::insert(cx, table, token, cell.upcast())?)
        }
        None => registry.set_cells_by_token(weak_table::remove(cx, table, token)?.unwrap_or(table)),
    }
    Ok(())
}

/// Takes a cell out of the registry's list, and out of the chain of those with its token.
fn remove(
    cx: &mut Cx<'_>,
    registry: Registry<'_>,
    cell: Local<'_, FinalizationCell>,
) -> Result<()> {
    let (newer, older) = (cell.newer_with_token(cx), cell.older_with_token(cx));
    match (newer, older) {
        (Some(newer), Some(older)) => {
            newer.set_older_with_token(older);
            older.set_newer_with_token(newer);
        }
        (Some(newer), None) => newer.clear_older_with_token(),
        (None, _) => {
            older.inspect(|older| older.clear_newer_with_token());
            if let Some(token) = cell.unregister_token(cx) {
                set_newest_with_token(cx, registry, token, older)?;
            }
        }
    }
    let (cells, targets) = (registry.cells(cx), registry.targets(cx));
    let last = cells.pop(cx).expect("the cell is listed").expect::<FinalizationCell>();
    if last != cell {
        last.set_position(cell.position());
        cells.set(cell.position() as usize, last);
        targets.copy_slots(cell.position() as usize, targets, cells.len(), 1);
    }
    targets.clear_at(cells.len());
    if 4 * (cells.len() + MIN_CAPACITY) < targets.slot_count() {
        resize(cx, registry)?;
    }
    Ok(())
}
