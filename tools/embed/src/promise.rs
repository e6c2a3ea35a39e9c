//! Promises, their jobs, and rejections that nobody handles.

use caroni_builtins::jobs;
use caroni_builtins::promise::{self, RejectionEvent};
use caroni_runtime::{self as engine, Cx, JsPromise, List, Local, Variable};

use crate::{Error, IntoValue, Persistent, Result, Scope, Value, boundary};

/// Promises that had no handler when they were rejected, since the jobs last ran out.
static REJECTED: Variable<List> = Variable::new("unhandled_rejections");

/// Settles a promise of [`Scope::promise`]. It can wait on any thread until then.
#[derive(Debug)]
#[must_use = "without its resolver, a promise stays pending"]
pub struct Resolver(Persistent);

impl Resolver {
    /// Fulfils the promise with `value`, or makes it follow a value that is a promise itself.
    pub fn resolve(self, scope: &mut Scope<'_>, value: impl IntoValue) -> Result<()> {
        let (promise, value) = (self.0.get(scope)?.0, scope.value(value)?.0);
        scope.run(|cx| promise::resolve(cx, promise.expect(), value))
    }

    /// Rejects the promise with what a callback would throw for `error`.
    pub fn reject(self, scope: &mut Scope<'_>, error: Error) -> Result<()> {
        let promise = self.0.get(scope)?.0;
        scope.run(|cx| {
            let throw = error.throw(cx);
            promise::reject_on_error(cx, promise.expect(), Err(throw))
        })
    }
}

impl<'s> Scope<'s> {
    /// A pending promise, for work that Rust finishes later.
    pub fn promise(&mut self) -> Result<(Value<'s>, Resolver)> {
        let promise = Value(self.attempt(promise::new_promise)?.upcast());
        Ok((promise, Resolver(self.persist("caroni::Resolver", promise)?)))
    }

    /// Runs promise jobs until there are none, as the end of an
    /// [`Isolate::scope`](crate::Isolate::scope) does. A rejection that then has no handler is an
    /// error. A callback cannot do this, because its script is still running.
    pub fn run_jobs(&mut self) -> Result<()> {
        self.refuse_in_callback("run promise jobs")?;
        self.nested(|scope| {
            scope.run(|cx| cx.run_tasks().and_then(|()| jobs::run_jobs(cx)))?;
            take_unhandled_reason(&scope.cx).map_or(Ok(()), |reason| Err(scope.error_from(reason)))
        })
    }

    /// What `await value` gives, after [running the jobs](Self::run_jobs). A promise that waits for
    /// something else is [`Error::Pending`].
    pub fn wait(&mut self, value: Value<'_>) -> Result<Value<'s>> {
        let value = self.value(value)?;
        let Some(promise) = value.0.cast::<JsPromise>() else {
            return self.run_jobs().map(|()| value);
        };
        promise.set_is_handled(true);
        self.run_jobs()?;
        let outcome = promise::outcome_of(&self.cx, promise).ok_or(Error::Pending)?;
        outcome.map(Value).map_err(|reason| self.error_from(reason))
    }

    pub(crate) fn refuse_in_callback(&self, action: &str) -> Result<()> {
        match boundary::is_in_callback(&self.cx) {
            true => Err(Error::Busy(format!("cannot {action} while a script is running"))),
            false => Ok(()),
        }
    }
}

pub(crate) fn track_rejection(
    cx: &mut Cx<'_>,
    promise: Local<'_, JsPromise>,
    event: RejectionEvent,
) -> engine::Result<()> {
    if event != RejectionEvent::Unhandled {
        return Ok(());
    }
    cx.scope(|cx, _| {
        let rejected = REJECTED.get_or_init(cx, |cx| cx.new_list())?;
        // Most get a handler at once, and a long chain of jobs must not keep them all.
        let is_handled = |index| cx.raw(rejected).get(index).expect::<JsPromise>().is_handled();
        let last_unhandled = (0..rejected.len()).rfind(|&index| !is_handled(index));
        rejected.truncate(last_unhandled.map_or(0, |index| index + 1));
        rejected.push(cx, promise)
    })
}

pub(crate) fn forget_rejections(cx: &Cx<'_>) {
    REJECTED.clear(cx);
}

/// The reason of the first rejection that still has no handler. The others are forgotten.
fn take_unhandled_reason<'s>(cx: &Cx<'s>) -> Option<Local<'s>> {
    let mut rejected = cx.raw(REJECTED.get(cx)?).iter().map(|it| it.expect::<JsPromise>());
    let first = rejected.find(|promise| !promise.is_handled());
    forget_rejections(cx);
    promise::outcome_of(cx, cx.root(first?))?.err()
}
