//! The loop's view of the queues of `lib/internal/{timers,next_tick}.js`. Each is absent, and costs
//! nothing, until its file has run.

use std::time::Duration;

use caroni_runtime::*;

use super::{callback, uptime};

pub(crate) static TIMERS: Phase = Phase(Variable::new("timers"));
pub(crate) static IMMEDIATES: Phase = Phase(Variable::new("immediates"));
pub(crate) static NEXT_TICKS: Ticks = Ticks(Variable::new("next_ticks"));

/// A queue whose callbacks run in rounds, one in each turn. It has:
///
/// - `referenced`: how many of its entries keep the program alive;
/// - `due`: the uptime in milliseconds from which its first entry may run, or infinity;
/// - `startRound()`: fixes which entries are due;
/// - `runNext()`: runs one of those, and tells whether there was one.
///
/// The first two are plain fields, so a turn in which nothing is due runs no script.
pub(crate) struct Phase(pub(crate) Variable<JsObject>);

/// A queue with `length` and `drain()`.
pub(crate) struct Ticks(pub(crate) Variable<JsObject>);

impl Phase {
    pub(super) fn is_referenced(&'static self, cx: &mut Cx<'_>) -> Result<bool> {
        Ok(number(cx, &self.0, "referenced")?.is_some_and(|count| count > 0.0))
    }

    /// The time until its first entry may run.
    pub(super) fn due_in(&'static self, cx: &mut Cx<'_>) -> Result<Option<Duration>> {
        let due = number(cx, &self.0, "due")?;
        let due = due.and_then(|ms| Duration::try_from_secs_f64(ms / 1e3).ok());
        Ok(due.map(|due| due.saturating_sub(uptime(cx))))
    }

    pub(super) fn run_round(&'static self, cx: &mut Cx<'_>) -> Result<()> {
        let is_due = self.due_in(cx)? == Some(Duration::ZERO);
        cx.scope(|cx, _| {
            let Some(queue) = self.0.get(cx).filter(|_| is_due) else { return Ok(()) };
            cx.invoke(queue, "startRound", &[])?;
            let mut goes_on = true;
            while goes_on {
                callback::run(cx, |cx| {
                    cx.invoke(queue, "runNext", &[]).map(|has_run| goes_on = has_run.to_boolean())
                })?;
            }
            Ok(())
        })
    }
}

impl Ticks {
    pub(super) fn is_empty(&'static self, cx: &mut Cx<'_>) -> Result<bool> {
        Ok(number(cx, &self.0, Name::Length)?.is_none_or(|length| length == 0.0))
    }

    pub(super) fn drain(&'static self, cx: &mut Cx<'_>) -> Result<()> {
        cx.scope(|cx, _| match self.0.get(cx) {
            Some(queue) if !self.is_empty(cx)? => cx.invoke(queue, "drain", &[]).map(drop),
            _ => Ok(()),
        })
    }
}

fn number(
    cx: &mut Cx<'_>,
    queue: &'static Variable<JsObject>,
    key: impl ToKey,
) -> Result<Option<f64>> {
    cx.scope(|cx, _| queue.get(cx).map_or(Ok(None), |queue| Ok(cx.get(queue, key)?.as_number())))
}
