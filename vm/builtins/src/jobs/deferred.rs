//! Tasks that run on the isolate's thread at a deadline, or when any thread says so.

use std::cell::{Cell, RefCell};
use std::collections::{BTreeMap, BTreeSet, VecDeque};
use std::sync::{Arc, Condvar, Mutex, MutexGuard, PoisonError};
use std::time::Instant;

use caroni_heap::Charge;
use caroni_runtime::*;

type Task = Box<dyn FnOnce(&mut Cx<'_>) -> Result<()> + Send>;
type Waker = Arc<dyn Fn() + Send + Sync>;

/// About what the tables below spend on a task, beside the task itself.
const BOOKKEEPING_BYTES: usize = 192;

struct Entry {
    task: Task,
    deadline: Option<Instant>,
    _charge: Charge,
}

#[derive(Default)]
struct Agenda {
    last_id: Cell<u64>,
    entries: RefCell<BTreeMap<u64, Entry>>,
    deadlines: RefCell<BTreeSet<(Instant, u64)>>,
    inbox: Arc<Inbox>,
}

/// The part that other threads touch.
#[derive(Default)]
struct Inbox {
    mail: Mutex<Mail>,
    arrived: Condvar,
}

#[derive(Default)]
struct Mail {
    woken: VecDeque<u64>,
    waker: Option<Waker>,
}

impl Inbox {
    fn mail(&self) -> MutexGuard<'_, Mail> {
        self.mail.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

/// Stands for a deferred task, on any thread. Dropping it leaves the task waiting.
pub struct Deferred {
    id: u64,
    inbox: Arc<Inbox>,
}

impl Deferred {
    /// Makes the task due, unless it has run. Tasks run in the order in which they were woken.
    pub fn wake(self) {
        let mut mail = self.inbox.mail();
        mail.woken.push_back(self.id);
        let waker = mail.waker.clone();
        drop(mail);
        self.inbox.arrived.notify_all();
        waker.inspect(|wake| wake());
    }
}

/// Has [`run_jobs`](super::run_jobs) run `task` once, after [`Deferred::wake`] or at `deadline`,
/// whichever comes first. Until then the host's loop keeps waiting. The task keeps its values in
/// [`Persistent`] handles.
pub fn defer(
    cx: &mut Cx<'_>,
    deadline: Option<Instant>,
    task: impl FnOnce(&mut Cx<'_>) -> Result<()> + Send + 'static,
) -> Result<Deferred> {
    let charge = cx.charge(BOOKKEEPING_BYTES + size_of_val(&task))?;
    let agenda = cx.state::<Agenda>();
    agenda.last_id.update(|id| id + 1);
    let id = agenda.last_id.get();
    let entry = Entry { task: Box::new(task), deadline, _charge: charge };
    agenda.entries.borrow_mut().insert(id, entry);
    agenda.deadlines.borrow_mut().extend(deadline.map(|deadline| (deadline, id)));
    Ok(Deferred { id, inbox: agenda.inbox.clone() })
}

pub fn has_deferred_work(cx: &Cx<'_>) -> bool {
    !cx.state::<Agenda>().entries.borrow().is_empty()
}

pub fn next_deadline(cx: &Cx<'_>) -> Option<Instant> {
    cx.state::<Agenda>().deadlines.borrow().first().map(|&(deadline, _)| deadline)
}

/// Has `waker` called, on the waking thread, whenever a task is woken.
pub fn set_waker(cx: &Cx<'_>, waker: impl Fn() + Send + Sync + 'static) {
    cx.state::<Agenda>().inbox.mail().waker = Some(Arc::new(waker));
}

/// Sleeps until a task may be due, and at most until `limit`.
pub fn wait_for_work(cx: &Cx<'_>, limit: Option<Instant>) {
    let inbox = &cx.state::<Agenda>().inbox;
    let is_idle = |mail: &mut Mail| mail.woken.is_empty();
    match next_deadline(cx).into_iter().chain(limit).min() {
        Some(until) => {
            let patience = until.saturating_duration_since(Instant::now());
            drop(inbox.arrived.wait_timeout_while(inbox.mail(), patience, is_idle));
        }
        None => drop(inbox.arrived.wait_while(inbox.mail(), is_idle)),
    }
}

pub(super) fn take_due(cx: &Cx<'_>) -> Option<Task> {
    let agenda = cx.state::<Agenda>();
    let mut deadlines = agenda.deadlines.borrow_mut();
    loop {
        let woken = agenda.inbox.mail().woken.pop_front();
        let overdue = || deadlines.first().filter(|(deadline, _)| *deadline <= Instant::now());
        let id = woken.or_else(|| overdue().map(|&(_, id)| id))?;
        if let Some(entry) = agenda.entries.borrow_mut().remove(&id) {
            if let Some(deadline) = entry.deadline {
                deadlines.remove(&(deadline, id));
            }
            return Some(entry.task);
        }
    }
}
