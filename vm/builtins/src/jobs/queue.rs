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
        let kind = cx.raw(ring).at(head).as_smi().expect("a job starts with its kind");
        let job = self.kinds.borrow()[kind as usize];
        let (first, second) = (ring.at(cx, head + 1), ring.at(cx, head + 2));
        ring.clear_at(head + 1);
        ring.clear_at(head + 2);
        self.head.set(wrap(head + SLOTS_PER_JOB, ring));
        self.used_slots.update(|used| used - SLOTS_PER_JOB);
        job.0(cx, first, second)
    }
}

/// HostEnqueuePromiseJob
pub fn enqueue(
    cx: &mut Cx<'_>,
    job: &'static Job,
    first: Local<'_>,
    second: Local<'_>,
) -> Result<()> {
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
