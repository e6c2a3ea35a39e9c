//! Promises that were rejected with nobody listening.

use std::cell::Cell;

use caroni::{Site, internal};
use caroni_builtins::error::creation_site;
use caroni_builtins::promise::{RejectionEvent, set_rejection_tracker};
use caroni_runtime::*;

/// For each, in order: the promise, and the script and offset to blame.
static REJECTED: Variable<List> = Variable::new("unhandled_rejections");
const ENTRY: usize = 3;

/// The number of entries that have been handled since they were listed.
#[derive(Default)]
struct Stale(Cell<usize>);

pub(crate) fn track(cx: &Cx<'_>) {
    set_rejection_tracker(cx, |cx, promise, event| {
        cx.scope(|cx, _| {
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

/// The reason and the site of the first rejection that still has no handler.
pub(crate) fn first_unhandled<'s>(cx: &Cx<'s>) -> Option<(Local<'s>, Option<Site>)> {
    let list = cx.raw(REJECTED.get(cx)?);
    let entry = unhandled(list).next()?;
    let site = list.get(entry + 1).cast().zip(list.get(entry + 2).as_number());
    let reason = cx.root(list.get(entry).expect::<JsPromise>().reactions_or_result());
    Some((reason, site.map(|(script, offset)| internal::site_at(script, offset as u32))))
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
