//! Threads for work that blocks, such as that on files. They start with the first such work.

use std::cell::{Cell, OnceCell};
use std::sync::mpsc::{Receiver, SyncSender, sync_channel};

use caroni_runtime::*;
use rayon::{ThreadPool, ThreadPoolBuilder};

use super::slots::Slots;
use super::{Poller, callback};

/// As in Node.
const THREADS: usize = 4;
/// About what a request holds outside the heap.
const REQUEST_BYTES: usize = 256;
/// Outputs are not charged, so the threads wait when this many have not been taken.
const MOST_FINISHED: usize = 256;

/// For each request, its callback and its async context.
static REQUESTS: Variable<List> = Variable::new("pending_requests");

type Finish = Box<dyn for<'s> FnOnce(&mut Cx<'s>) -> Result<Local<'s>> + Send>;

struct Pool {
    threads: OnceCell<ThreadPool>,
    requests: Slots,
    pending: Cell<usize>,
    sender: SyncSender<(usize, Finish)>,
    finished: Receiver<(usize, Finish)>,
}

impl Default for Pool {
    fn default() -> Self {
        let (sender, finished) = sync_channel(MOST_FINISHED);
        let requests = Slots::new(&REQUESTS);
        Self { threads: OnceCell::new(), requests, pending: Cell::new(0), sender, finished }
    }
}

impl Pool {
    fn threads(&self, cx: &mut Cx<'_>) -> Result<&ThreadPool> {
        if let Some(threads) = self.threads.get() {
            return Ok(threads);
        }
        let builder = ThreadPoolBuilder::new().num_threads(THREADS);
        match builder.thread_name(|index| format!("caroni-io-{index}")).build() {
            Ok(threads) => Ok(self.threads.get_or_init(|| threads)),
            Err(error) => Err(cx.range_error(format_args!("Cannot start a thread: {error}"))),
        }
    }
}

/// Runs `work` on another thread, and in a later turn `callback(null, value)` with what `finish`
/// makes of its output, or `callback(error)` with what that throws. `work` holds `held` bytes
/// that the caller has not charged.
pub(crate) fn spawn<T: Send + 'static>(
    cx: &mut Cx<'_>,
    callback: Local<'_>,
    held: usize,
    work: impl FnOnce() -> T + Send + 'static,
    finish: impl for<'s> FnOnce(&mut Cx<'s>, T) -> Result<Local<'s>> + Send + 'static,
) -> Result<()> {
    let pool = cx.state::<Pool>();
    let (threads, charge) = (pool.threads(cx)?, cx.charge(REQUEST_BYTES + held)?);
    let request = cx.new_fixed_array(&[callback, cx.async_context().unwrap_or(cx.undefined())])?;
    let slot = pool.requests.insert(cx, request.upcast())?;
    pool.pending.update(|count| count + 1);
    let (sender, wake) = (pool.sender.clone(), Poller::of(cx).alarm());
    threads.spawn_fifo(move || {
        let output = work();
        let finish: Finish = Box::new(move |cx| {
            drop(charge);
            finish(cx, output)
        });
        if sender.send((slot, finish)).is_ok() {
            wake();
        }
    });
    Ok(())
}

pub(super) fn is_busy(cx: &Cx<'_>) -> bool {
    cx.state::<Pool>().pending.get() > 0
}

/// Calls back for the work that is done by now, and for none that these callbacks start.
pub(super) fn finish_work(cx: &mut Cx<'_>) -> Result<()> {
    let pool = cx.state::<Pool>();
    for (slot, finish) in Vec::from_iter(pool.finished.try_iter().take(MOST_FINISHED)) {
        callback::run(cx, |cx| {
            let request = pool.requests.get(cx, slot).expect::<FixedArray>();
            pool.pending.update(|count| count - 1);
            pool.requests.remove(cx, slot)?;
            let (callback, context) = (request.at(cx, 0), request.at(cx, 1));
            cx.set_async_context(Some(context).filter(|context| !context.is_undefined()));
            let result = finish(cx);
            match cx.catch(result)? {
                Ok(value) => cx.call(callback, Undefined, &[cx.null(), value]).map(drop),
                Err(error) => cx.call(callback, Undefined, &[error]).map(drop),
            }
        })?;
    }
    Ok(())
}
