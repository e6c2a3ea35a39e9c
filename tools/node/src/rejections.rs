//! Promises that were rejected with nobody listening.

use std::cell::Cell;

use caroni::internal;
use caroni_builtins::error::creation_site;
use caroni_builtins::promise::{RejectionEvent, set_rejection_tracker};
use caroni_runtime::*;

use crate::event_loop::callback;
use crate::process;
use crate::uncaught::{self, Origin};

/// For each, in order: the promise, and the script and offset to blame.
static REJECTED: Variable<List> = Variable::new("unhandled_rejections");
const ENTRY: usize = 3;
/// The promises that were given a handler only after they had been reported.
static HANDLED_LATE: Variable<List> = Variable::new("late_handled_rejections");
/// The private key that marks a reported promise.
static REPORTED: Variable<Symbol> = Variable::new("reported_rejection");

/// The number of entries that have been handled since they were listed.
#[derive(Default)]
struct Stale(Cell<usize>);

pub(crate) fn track(cx: &Cx<'_>) {
    set_rejection_tracker(cx, |cx, promise, event| {
        cx.scope(|cx, _| {
            if REPORTED.get(cx).is_some_and(|key| cx.get_private(promise.upcast(), key).is_some()) {
                return HANDLED_LATE.get_or_init(cx, Cx::new_list)?.push(cx, promise);
            }
            let list = REJECTED.get_or_init(cx, Cx::new_list)?;
            if event == RejectionEvent::Handled {
                forget_handled(cx, list);
                return Ok(());
            }
            let site = blame(cx, promise.reactions_or_result(cx));
            let (script, offset) = site.map_or((cx.undefined(), 0), |(it, at)| (it.upcast(), at));
            list.push(cx, promise)?;
            list.push(cx, script)?;
            list.push(cx, offset)
        })
    });
}

/// Reports each rejection that still has no handler, and each handler that came late. Tells whether
/// there may have been any, and so whether a script may have run.
pub(crate) fn report(cx: &mut Cx<'_>) -> Result<bool> {
    cx.scope(|cx, _| {
        let [late, rejected] =
            [&HANDLED_LATE, &REJECTED].map(|root| root.get(cx).inspect(|_| root.clear(cx)));
        cx.state::<Stale>().0.set(0);
        if let Some(late) = late {
            for index in 0..late.len() {
                callback::contain(cx, |cx| {
                    process::emit(cx, "rejectionHandled", &[late.get(cx, index)]).map(drop)
                })?;
            }
        }
        if let Some(rejected) = rejected {
            for entry in (0..rejected.len() / ENTRY).map(|number| number * ENTRY) {
                callback::contain(cx, |cx| report_entry(cx, rejected, entry))?;
            }
        }
        Ok(late.is_some() || rejected.is_some())
    })
}

fn report_entry(cx: &mut Cx<'_>, list: Local<'_, List>, entry: usize) -> Result<()> {
    let promise = list.get(cx, entry).expect::<JsPromise>();
    if promise.is_handled() {
        return Ok(());
    }
    let key =
        REPORTED.get_or_init(cx, |cx| cx.new_private_symbol(cx.name(Name::Empty).upcast()))?;
    cx.set_private(promise.upcast(), key, true)?;
    let reason = promise.reactions_or_result(cx);
    if process::emit(cx, "unhandledRejection", &[reason, promise.upcast()])? {
        return Ok(());
    }
    let list = cx.raw(list);
    let place = list.get(entry + 1).cast().zip(list.get(entry + 2).as_number());
    let site = place.map(|(script, offset)| internal::site_at(script, offset as u32));
    uncaught::handle(cx, reason, site, Origin::Rejection)
}

/// Where an error was made, or else what is running, or else the latest `throw`.
fn blame<'s>(cx: &Cx<'s>, reason: Local<'_>) -> Option<(Local<'s, Script>, u32)> {
    let running = || {
        let (code, offset) = cx.frames().find_map(|frame| frame.code_and_offset())?;
        Some((cx.root(code.info().script()?), code.position_at(offset).offset))
    };
    creation_site(cx, reason).or_else(running).or_else(|| cx.throw_site())
}

fn unhandled(list: Raw<'_, List>) -> impl Iterator<Item = usize> {
    let entries = (0..list.len() / ENTRY).map(|number| number * ENTRY);
    entries.filter(move |&entry| !list.get(entry).expect::<JsPromise>().is_handled())
}

/// Compacts the list once half of it is stale, which takes constant time for each entry.
fn forget_handled(cx: &Cx<'_>, list: Local<'_, List>) {
    let Stale(stale) = cx.state();
    stale.update(|count| count + 1);
    if 2 * stale.get() * ENTRY < list.len() {
        return;
    }
    let (list, mut length) = (cx.raw(list), 0);
    for slot in unhandled(list).flat_map(|entry| entry..entry + ENTRY) {
        list.set(length, list.get(slot));
        length += 1;
    }
    list.truncate(length);
    stale.set(0);
}
