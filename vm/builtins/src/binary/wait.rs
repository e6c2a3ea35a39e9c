//! `Atomics.wait`, `Atomics.waitAsync` and `Atomics.notify`

use std::cell::Cell;
use std::thread;
use std::time::{Duration, Instant};

use caroni_runtime::*;

use super::atomics::{Access, validate};

/// How long a blocked thread may leave an interrupt unserved.
const POLL_INTERVAL: Duration = Duration::from_millis(10);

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
        cx.poll()?;
    }
    Ok(if waiter.cancel() { "timed-out" } else { "ok" })
}

pub(super) fn notify<'s>(cx: &mut Cx<'s>, args: Args<'s>) -> Result<Local<'s>> {
    let [array, index, count] = args.take();
    let array = validate_waitable(cx, array)?;
    let offset = Access::new(cx, array, index)?.offset_in_buffer();
    let count =
        if count.is_undefined() { usize::MAX } else { cx.to_integer_or_infinity(count)? as usize };
    Ok(cx.value(array.buffer(cx).shared_memory().map_or(0, |it| it.notify(offset, count))))
}
