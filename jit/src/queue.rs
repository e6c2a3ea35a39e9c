//! Compiling on a thread of its own, which starts with the first job and ends with the isolate.

use std::cell::OnceCell;
use std::sync::Arc;
use std::sync::mpsc::{Receiver, Sender, channel};

use caroni_runtime::{Compiler, Interrupts, Job, Output};

use crate::backend::{Backend, Scratch};

type Finished = (u64, Option<Box<dyn Output>>);

struct Worker {
    jobs: Sender<Job>,
    finished: Receiver<Finished>,
}

pub(crate) struct Queue {
    backend: Arc<Backend>,
    /// `None` if the thread could not be started, in which case nothing is ever compiled.
    worker: OnceCell<Option<Worker>>,
}

impl Queue {
    pub(crate) fn new(backend: Backend) -> Self {
        Self { backend: Arc::new(backend), worker: OnceCell::new() }
    }

    fn start_worker(&self, interrupts: Arc<Interrupts>) -> Option<Worker> {
        let ((jobs, submitted), (done, finished)) = (channel::<Job>(), channel());
        let backend = self.backend.clone();
        let work = move || {
            let mut scratch = Scratch::default();
            for job in submitted {
                if done.send((job.id, backend.compile(&job, &mut scratch))).is_err() {
                    break;
                }
                interrupts.request_poll();
            }
        };
        std::thread::Builder::new().name("caroni-compiler".into()).spawn(work).ok()?;
        Some(Worker { jobs, finished })
    }
}

// SAFETY: the baseline compiler follows the runtime's conventions.
unsafe impl Compiler for Queue {
    fn compile(&self, job: Job) -> Option<Box<dyn Output>> {
        self.backend.compile(&job, &mut Scratch::default())
    }

    fn submit(&self, job: Job, interrupts: Arc<Interrupts>) {
        if let Some(worker) = self.worker.get_or_init(|| self.start_worker(interrupts)) {
            // Without its thread, the function goes on in the interpreter.
            worker.jobs.send(job).unwrap_or_default();
        }
    }

    fn take_finished(&self) -> Option<Finished> {
        self.worker.get()?.as_ref()?.finished.try_recv().ok()
    }
}
