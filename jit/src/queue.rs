//! Compiling beside the program. Each tier has a thread, so that a large optimization does not keep
//! other functions in the interpreter. It starts with its first job and ends with the isolate.

use std::cell::OnceCell;
use std::cmp::Reverse;
use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};
use std::sync::mpsc::{Receiver, Sender, channel};

use caroni_runtime::optimized::{Broker, Placement};
use caroni_runtime::{Compiler, Draft, Interrupts, Job, Output, PatternJob};

use crate::backend::{Backend, Scratch};
use crate::{optimizer, pattern};

/// Where cores are few, the two workers share one and leave the program its own. Of that one the
/// optimizer gets most, since its code makes baseline code needless.
const OPTIMIZER_NICENESS: i32 = 2;
const BASELINE_NICENESS: i32 = 12;

type Finished = (u64, Option<Box<dyn Output>>);

struct Task {
    work: Box<dyn FnOnce(&mut Scratch) + Send>,
    /// With the size of the function. Tasks without go in their order.
    demand: Option<(Arc<AtomicUsize>, usize)>,
}

impl Task {
    /// The most urgent of those that are still wanted.
    fn take_next(waiting: &mut Vec<Self>) -> Option<Self> {
        const LEAST_SIZE: usize = 100;
        let urgency = |task: &Self| {
            task.demand
                .as_ref()
                .map_or(1, |(demand, size)| (demand.load(Relaxed) << 20) / (LEAST_SIZE + size))
        };
        waiting.retain(|task| urgency(task) > 0);
        let (index, _) =
            waiting.iter().enumerate().min_by_key(|(_, task)| Reverse(urgency(task)))?;
        Some(waiting.remove(index))
    }
}

struct Worker {
    name: &'static str,
    niceness: i32,
    /// `None` if the thread could not be started, in which case nothing is compiled.
    tasks: OnceCell<Option<Sender<Task>>>,
}

impl Worker {
    fn new(name: &'static str, niceness: i32) -> Self {
        Self { name, niceness, tasks: OnceCell::new() }
    }

    fn send(
        &self,
        demand: Option<(Arc<AtomicUsize>, usize)>,
        work: impl FnOnce(&mut Scratch) + Send + 'static,
    ) {
        let start = || {
            let (tasks, submitted) = channel::<Task>();
            let niceness = self.niceness;
            let serve = move || {
                // Elsewhere the setting is that of the whole process. Failing to change it is harmless.
                if cfg!(target_os = "linux") {
                    _ = rustix::process::nice(niceness);
                }
                // The buffers last as long as the tasks keep coming, and are no burden in between.
                while let Ok(first) = submitted.recv() {
                    let (mut scratch, mut waiting) = (Scratch::default(), vec![first]);
                    while let Some(task) = Task::take_next(&mut waiting) {
                        (task.work)(&mut scratch);
                        waiting.extend(submitted.try_iter());
                    }
                }
            };
            std::thread::Builder::new().name(self.name.into()).spawn(serve).ok().map(|_| tasks)
        };
        if let Some(tasks) = self.tasks.get_or_init(start) {
            tasks.send(Task { work: Box::new(work), demand }).unwrap_or_default();
        }
    }
}

pub(crate) struct Queue {
    backend: Arc<Backend>,
    baseline: Worker,
    optimizer: Worker,
    finished: (Sender<Finished>, Receiver<Finished>),
    /// Tasks hold it weakly, and do nothing once it is gone.
    presence: Arc<()>,
}

impl Queue {
    pub(crate) fn new(backend: Backend) -> Self {
        Self {
            backend: Arc::new(backend),
            baseline: Worker::new("caroni-compiler", BASELINE_NICENESS),
            optimizer: Worker::new("caroni-optimize", OPTIMIZER_NICENESS),
            finished: channel(),
            presence: Arc::new(()),
        }
    }

    /// A task that hands in what `compile` gives.
    fn task<F: FnOnce(&mut Scratch) -> Finished + Send>(
        &self,
        interrupts: Arc<Interrupts>,
        compile: F,
    ) -> impl FnOnce(&mut Scratch) + Send + use<F> {
        let (done, presence) = (self.finished.0.clone(), Arc::downgrade(&self.presence));
        move |scratch| {
            if presence.strong_count() > 0 && done.send(compile(scratch)).is_ok() {
                interrupts.request_poll();
            }
        }
    }
}

// SAFETY: both compilers follow the runtime's conventions.
unsafe impl Compiler for Queue {
    fn compile(&self, job: Job) -> Option<Box<dyn Output>> {
        self.backend.compile(&job, &mut Scratch::default())
    }

    fn submit(&self, job: Job, demand: Arc<AtomicUsize>, interrupts: Arc<Interrupts>) {
        let (backend, demand) = (self.backend.clone(), (demand, job.bytecode.len()));
        self.baseline.send(
            Some(demand),
            self.task(interrupts, move |it| (job.id, backend.compile(&job, it))),
        );
    }

    fn draft(&self, broker: &Broker<'_>) -> Option<Box<dyn Draft>> {
        optimizer::draft(&self.backend, broker)
    }

    fn submit_draft(
        &self,
        draft: Box<dyn Draft>,
        placement: Placement,
        interrupts: Arc<Interrupts>,
    ) {
        self.optimizer
            .send(None, self.task(interrupts, move |_| (placement.id, draft.finish(&placement))));
    }

    fn compile_pattern(&self, job: PatternJob) {
        let (backend, is_at_once) = (self.backend.clone(), job.is_at_once);
        let task = move |scratch: &mut Scratch| {
            if let Some(code) = pattern::compile(&backend, &job, scratch) {
                job.program.install(job.width, code);
            }
        };
        if is_at_once { task(&mut Scratch::default()) } else { self.optimizer.send(None, task) }
    }

    fn take_finished(&self) -> Option<Finished> {
        self.finished.1.try_recv().ok()
    }
}
