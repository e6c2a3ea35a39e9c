//! `Atomics.wait`, `Atomics.waitAsync` and `Atomics.notify`

use std::cell::Cell;
use std::sync::{Arc, Mutex, PoisonError};
use std::thread;
use std::time::{Duration, Instant};

use caroni_runtime::*;

use super::atomics::{Access, validate};
use crate::jobs::{self, Deferred};
use crate::promise;

/// How long a blocked thread may leave an interrupt unserved.
const POLL_INTERVAL: Duration = Duration::from_millis(10);

static ASYNC_RESULT: Record = Record { keys: &["async", "value"] };

#[derive(Default)]
struct Agent {
    cannot_block: Cell<bool>,
}

/// Sets whether `Atomics.wait` may block this isolate's thread, as by default it may.
pub fn set_can_block(cx: &Cx<'_>, can_block: bool) {
    cx.state::<Agent>().cannot_block.set(!can_block);
}

fn validate_waitable<'a>(cx: &mut Cx<'_>, value: Local<'a>) -> Result<Local<'a, JsTypedArray>> {
    let is_waitable = |it| matches!(it, ElementType::Int32 | ElementType::BigInt64);
    validate(cx, value, is_waitable, "an int32 or BigInt64 typed array")
}

/// The arguments of DoWait.
struct Request<'s> {
    memory: SharedMemory,
    access: Access<'s>,
    expected: u64,
    timeout: Duration,
}

impl<'s> Request<'s> {
    fn new(cx: &mut Cx<'s>, args: Args<'s>) -> Result<Self> {
        let [value, index, expected, timeout] = args.take();
        let array = validate_waitable(cx, value)?;
        let memory = (array.buffer(cx).shared_memory())
            .ok_or_else(|| cx.type_error(format_args!("{value} is not a shared typed array.")))?;
        let access = Access::new(cx, array, index)?;
        let expected = access.operand(cx, expected)?;
        let timeout = match cx.to_number(timeout)? {
            ..=0.0 => Duration::ZERO,
            milliseconds => {
                Duration::try_from_secs_f64(milliseconds / 1e3).unwrap_or(Duration::MAX)
            }
        };
        Ok(Self { memory, access, expected, timeout })
    }

    fn is_as_expected(&self, cx: &Cx<'_>) -> bool {
        self.access.array.elements(cx).update(self.access.index, |_| None) == self.expected
    }

    /// Joins the waiter list, unless the element is not as expected.
    fn enqueue(&self, wake: impl FnOnce() + Send + 'static) -> Option<Waiter> {
        let (offset, array) = (self.access.offset_in_buffer(), self.access.array);
        self.memory.add_waiter(offset, array.element_type(), self.expected, wake)
    }
}

pub(super) fn wait<'s>(cx: &mut Cx<'s>, args: Args<'s>) -> Result<Local<'s>> {
    let request = Request::new(cx, args)?;
    if cx.state::<Agent>().cannot_block.get() {
        return Err(cx.type_error("Atomics.wait cannot be called in this context"));
    }
    let thread = thread::current();
    let outcome = match request.enqueue(move || thread.unpark()) {
        Some(waiter) => suspend(cx, &waiter, request.timeout)?,
        None => "not-equal",
    };
    cx.intern_str(outcome).map(Handle::upcast)
}

/// SuspendThisAgent
fn suspend(cx: &mut Cx<'_>, waiter: &Waiter, timeout: Duration) -> Result<&'static str> {
    let start = Instant::now();
    while let Some(left) = timeout.checked_sub(start.elapsed()).filter(|_| waiter.is_waiting()) {
        thread::park_timeout(left.min(POLL_INTERVAL));
        cx.run_tasks()?;
    }
    Ok(conclude(waiter))
}

/// Ends a wait, and gives its result.
fn conclude(waiter: &Waiter) -> &'static str {
    if waiter.cancel() { "timed-out" } else { "ok" }
}

pub(super) fn wait_async<'s>(cx: &mut Cx<'s>, args: Args<'s>) -> Result<Local<'s>> {
    let (request, alarm) = (Request::new(cx, args)?, Alarm::default());
    let value = if request.timeout.is_zero() {
        cx.intern_str(if request.is_as_expected(cx) { "timed-out" } else { "not-equal" })?.upcast()
    } else if let Some(waiter) = request.enqueue(alarm.ringer()) {
        promise_outcome(cx, &request, Arc::new(waiter), &alarm)?
    } else {
        cx.intern_str("not-equal")?.upcast()
    };
    cx.new_record(&ASYNC_RESULT, &[cx.value(value.is::<JsPromise>()), value]).map(Handle::upcast)
}

/// Wakes a task that is deferred only after its waiter has joined the list.
#[derive(Default)]
struct Alarm(Arc<Mutex<Option<Deferred>>>);

impl Alarm {
    fn set(&self, task: Deferred) {
        *self.0.lock().unwrap_or_else(PoisonError::into_inner) = Some(task);
    }

    fn ringer(&self) -> impl FnOnce() + Send + 'static {
        let task = self.0.clone();
        move || {
            let task = task.lock().unwrap_or_else(PoisonError::into_inner).take();
            task.into_iter().for_each(Deferred::wake);
        }
    }
}

/// What the waiter list, the alarm and the handle take for a wait.
const WAITER_BYTES: usize = 256;

/// A promise of how the wait ends.
fn promise_outcome<'s>(
    cx: &mut Cx<'s>,
    request: &Request<'_>,
    waiter: Arc<Waiter>,
    alarm: &Alarm,
) -> Result<Local<'s>> {
    let (charge, result) = (cx.charge(WAITER_BYTES)?, promise::new_promise(cx)?.upcast());
    // The waiter keeps the memory, so the array is kept too, through which that is charged.
    let kept = cx.new_fixed_array(&[result, request.access.array.upcast()])?;
    let (kept, pending) = (Persistent::new(cx, kept), waiter.clone());
    alarm.set(jobs::defer(cx, Instant::now().checked_add(request.timeout), move |cx| {
        let result = kept.get(cx).expect::<FixedArray>().at(cx, 0);
        kept.release(cx);
        drop(charge);
        let outcome = cx.intern_str(conclude(&pending))?;
        promise::resolve(cx, result.expect(), outcome.upcast())
    })?);
    if !waiter.is_waiting() {
        // The notification came before the alarm was set.
        alarm.ringer()();
    }
    Ok(result)
}

pub(super) fn notify<'s>(cx: &mut Cx<'s>, args: Args<'s>) -> Result<Local<'s>> {
    let [array, index, count] = args.take();
    let array = validate_waitable(cx, array)?;
    let offset = Access::new(cx, array, index)?.offset_in_buffer();
    let count =
        if count.is_undefined() { usize::MAX } else { cx.to_integer_or_infinity(count)? as usize };
    Ok(cx.value(array.buffer(cx).shared_memory().map_or(0, |it| it.notify(offset, count))))
}
