//! The queue of promise jobs: a ring in the heap, so that a job is no object of its own.

use std::cell::{Cell, RefCell};

use caroni_runtime::*;

/// What a kind of job does with its two values. Declare it as a `static`.
pub struct Job(pub for<'s> fn(&mut Cx<'s>, Local<'s>, Local<'s>) -> Result<()>);

/// A job is the index of its kind, and its two values.
const SLOTS_PER_JOB: usize = 3;
const INITIAL_SLOTS: usize = 16 * SLOTS_PER_JOB;
/// A larger ring is let go when it is empty.
const RETAINED_SLOTS: usize = 256 * SLOTS_PER_JOB;

static RING: Variable<FixedArray> = Variable::new("job_queue");

#[derive(Default)]
struct Queue {
    /// The slot of the ring at which the oldest job starts.
    head: Cell<usize>,
    used_slots: Cell<usize>,
    kinds: RefCell<Vec<&'static Job>>,
}

fn wrap(slot: usize, ring: Local<'_, FixedArray>) -> usize {
    slot.checked_sub(ring.slot_count()).unwrap_or(slot)
}

impl Queue {
    fn index_of(&self, job: &'static Job) -> usize {
        let mut kinds = self.kinds.borrow_mut();
        kinds.iter().position(|&kind| std::ptr::eq(kind, job)).unwrap_or_else(|| {
            kinds.push(job);
            kinds.len() - 1
        })
    }

    fn job_of(&self, index: Raw<'_>) -> &'static Job {
        self.kinds.borrow()[index.as_smi().expect("a job starts with its kind") as usize]
    }

    /// The ring, with room for one more job.
    fn reserve<'s>(&self, cx: &mut Cx<'s>) -> Result<Local<'s, FixedArray>> {
        let (ring, used) = (RING.get(cx), self.used_slots.get());
        if let Some(ring) = ring.filter(|ring| used < ring.slot_count()) {
            return Ok(ring);
        }
        let grown = cx.allocate_array::<FixedArray>(INITIAL_SLOTS.max(2 * used))?;
        let head = self.head.take();
        if let Some(full) = ring {
            grown.copy_slots(0, full, head, used - head);
            grown.copy_slots(used - head, full, 0, head);
        }
        RING.set(cx, grown);
        Ok(grown)
    }

    fn run_oldest(&self, cx: &mut Cx<'_>) -> Result<()> {
        let (ring, head) = (RING.get(cx).expect("a job is queued"), self.head.get());
        let job = self.job_of(cx.raw(ring).at(head));
        let (first, second) = (ring.at(cx, head + 1), ring.at(cx, head + 2));
        ring.clear_at(head + 1);
        ring.clear_at(head + 2);
        self.head.set(wrap(head + SLOTS_PER_JOB, ring));
        self.used_slots.update(|used| used - SLOTS_PER_JOB);
        cx.set_async_context(None);
        job.0(cx, first, second)
    }
}

/// HostEnqueuePromiseJob. The job runs in the async context that is current now.
pub fn enqueue(
    cx: &mut Cx<'_>,
    job: &'static Job,
    first: Local<'_>,
    second: Local<'_>,
) -> Result<()> {
    enqueue_in(cx, cx.async_context(), job, first, second)
}

/// A job without a context, as most are, pays nothing for those that have one.
#[inline]
pub(crate) fn enqueue_in(
    cx: &mut Cx<'_>,
    context: Option<Local<'_>>,
    job: &'static Job,
    first: Local<'_>,
    second: Local<'_>,
) -> Result<()> {
    static IN_CONTEXT: Job = Job(|cx, inner, context| {
        let [kind, first, second] = [0, 1, 2].map(|slot| inner.expect::<FixedArray>().at(cx, slot));
        cx.set_async_context(Some(context));
        cx.state::<Queue>().job_of(cx.raw(kind)).0(cx, first, second)
    });
    let Some(context) = context else { return push(cx, job, first, second) };
    let kind = cx.value(cx.state::<Queue>().index_of(job));
    let inner = cx.new_fixed_array(&[kind, first, second])?;
    push(cx, &IN_CONTEXT, inner.upcast(), context)
}

fn push(cx: &mut Cx<'_>, job: &'static Job, first: Local<'_>, second: Local<'_>) -> Result<()> {
    let queue = cx.state::<Queue>();
    cx.scope(|cx, _| {
        let ring = queue.reserve(cx)?;
        let tail = wrap(queue.head.get() + queue.used_slots.get(), ring);
        ring.set_at(tail, queue.index_of(job));
        ring.set_at(tail + 1, first);
        ring.set_at(tail + 2, second);
        queue.used_slots.update(|used| used + SLOTS_PER_JOB);
        Ok(())
    })
}

/// Queues a call without arguments, as `queueMicrotask` does.
pub fn enqueue_call(cx: &mut Cx<'_>, callback: Local<'_>) -> Result<()> {
    static CALL: Job = Job(|cx, callback, this| cx.call(callback, this, &[]).map(drop));
    enqueue(cx, &CALL, callback, cx.undefined())
}

pub fn has_jobs(cx: &Cx<'_>) -> bool {
    cx.state::<Queue>().used_slots.get() > 0
}

/// Forgets the queued jobs, as a host does when it has stopped their program.
pub fn discard_jobs(cx: &Cx<'_>) {
    let queue = cx.state::<Queue>();
    queue.head.set(0);
    queue.used_slots.set(0);
    RING.clear(cx);
}

pub(super) fn drain(cx: &mut Cx<'_>) -> Result<()> {
    let queue = cx.state::<Queue>();
    loop {
        cx.poll()?;
        if queue.used_slots.get() == 0 {
            break;
        }
        cx.scope(|cx, _| queue.run_oldest(cx))?;
    }
    if cx.scope(|cx, _| RING.get(cx).is_some_and(|ring| ring.slot_count() > RETAINED_SLOTS)) {
        RING.clear(cx);
        queue.head.set(0);
    }
    Ok(())
}
