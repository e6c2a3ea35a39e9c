//! The global `performance`, of which `now` loads nothing, and what `node:perf_hooks` observes.

use std::cell::OnceCell;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::time::{Duration, Instant, SystemTime};

use caroni_builtins::object::OBJECT_PROTOTYPE;
use caroni_heap::{Cause, GcEvent};
use caroni_runtime::*;

use crate::arguments::{export, object_of_numbers};
use crate::event_loop::{idle_time, uptime};
use crate::library::{self, lazy};

/// The most pauses that wait for a busy program to look at them. Later ones are not reported.
const MAX_WAITING_PAUSES: usize = 10_000;

macro_rules! from_timeline {
    ($($name:literal)*) => { &[$(lazy!($name from "internal/performance/timeline")),*] };
}

pub(crate) static PERFORMANCE: Template = Template::object(
    &OBJECT_PROTOTYPE,
    &[
        export("now", 0, super::event_loop::now),
        Property::new("timeOrigin", Recipe::Computed(time_origin)).with(Attributes::DEFAULT),
        Property::include(from_timeline! {
            "mark" "measure" "clearMarks" "clearMeasures" "getEntries" "getEntriesByName"
            "getEntriesByType" "eventLoopUtilization" "timerify" "toJSON"
        }),
        Property::to_string_tag("Performance"),
    ],
);

pub(super) static TEMPLATE: Template = Template::object(
    &OBJECT_PROTOTYPE,
    &[
        Property::object("performance", &PERFORMANCE),
        Property::method("idleTime", 0, |cx, _| Ok(cx.value(milliseconds(idle_time(cx))))),
        Property::method("observePauses", 1, observe_pauses),
        Property::method("takePauses", 0, take_pauses),
    ],
);

fn milliseconds(duration: Duration) -> f64 {
    duration.as_secs_f64() * 1e3
}

fn time_origin<'s>(cx: &mut Cx<'s>) -> Result<Local<'s>> {
    let now = SystemTime::UNIX_EPOCH.elapsed().unwrap_or_default();
    Ok(cx.value(milliseconds(now.saturating_sub(uptime(cx)))))
}

/// The pauses that have not been taken, each with the time of its end. It is `None` while nobody
/// observes.
type Waiting = Option<Vec<(Instant, GcEvent)>>;

#[derive(Default)]
struct Pauses(OnceCell<Arc<Mutex<Waiting>>>);

fn lock(waiting: &Mutex<Waiting>) -> MutexGuard<'_, Waiting> {
    waiting.lock().unwrap_or_else(PoisonError::into_inner)
}

fn waiting_pauses<'s>(cx: &Cx<'s>) -> MutexGuard<'s, Waiting> {
    lock(cx.state::<Pauses>().0.get_or_init(|| {
        let waiting = Arc::<Mutex<Waiting>>::default();
        let (shared, interrupts) = (waiting.clone(), cx.interrupts().clone());
        cx.heap().set_event_listener(Box::new(move |event| {
            let mut waiting = lock(&shared);
            let Some(waiting) = waiting.as_mut().filter(|it| it.len() < MAX_WAITING_PAUSES) else {
                return;
            };
            waiting.push((Instant::now(), *event));
            if waiting.len() == 1 {
                interrupts.post(|cx| {
                    let notice =
                        library::export(cx, "internal/performance/observer", "notePauses")?;
                    cx.call(notice, Undefined, &[]).map(drop)
                });
            }
        }));
        waiting
    }))
}

/// `observePauses(isObserved)`
fn observe_pauses<'s>(cx: &mut Cx<'s>, args: Args<'s>) -> Result<Local<'s>> {
    let mut waiting = waiting_pauses(cx);
    *waiting = args.get(0).to_boolean().then(|| waiting.take().unwrap_or_default());
    Ok(cx.undefined())
}

/// Gives `{ startTime, duration, kind, flags }` for each, with Node's constants.
fn take_pauses<'s>(cx: &mut Cx<'s>, _: Args<'s>) -> Result<Local<'s>> {
    use caroni_heap::EventKind::{MarkingStart, Scavenge};
    let pauses = waiting_pauses(cx).as_mut().map(std::mem::take).unwrap_or_default();
    let list = cx.new_list()?;
    for (end, event) in pauses {
        let start = uptime(cx).saturating_sub(end.elapsed() + event.pause);
        let kind = match event.kind {
            Scavenge => 1.0,
            MarkingStart => 8.0,
            _ => 4.0,
        };
        let fields = [
            ("startTime", milliseconds(start)),
            ("duration", milliseconds(event.pause)),
            ("kind", kind),
            ("flags", if event.cause == Cause::Requested { 4.0 } else { 0.0 }),
        ];
        cx.scope(|cx, _| object_of_numbers(cx, fields).and_then(|pause| list.push(cx, pause)))?;
    }
    cx.array_from_list(list).map(Handle::upcast)
}
