//! The settings with which an isolate is made.

use std::ops::RangeInclusive;
use std::time::Duration;

use caroni_builtins::{module, promise};
use caroni_runtime::{Cx, Options, StartError};

use crate::module::Adapter;
use crate::promise::track_rejection;
use crate::shared::Shared;
use crate::{Error, GcEvent, InterruptHandle, Isolate, ModuleLoader, NearHeapLimit, limit};

pub(crate) const MB: usize = 1 << 20;
pub(crate) const OLD_SPACE_MB: RangeInclusive<usize> = 2..=28 << 10;
const SEMI_SPACE_MB: RangeInclusive<usize> = 1..=512;
const MAX_GC_THREADS: usize = 256;
const MAX_PAUSE_TARGET: Duration = Duration::from_secs(60);

type GcListener = Box<dyn FnMut(&GcEvent) + Send>;

/// Makes an [`Isolate`]. Sizes are in bytes, and [`build`](Self::build) refuses senseless ones.
#[derive(Default)]
#[must_use]
pub struct IsolateBuilder {
    options: Options,
    jitless: bool,
    gc_listeners: Vec<GcListener>,
    limit_policy: limit::Policy,
    module_loader: Option<Box<dyn ModuleLoader>>,
}

impl IsolateBuilder {
    /// The limit on the old generation and the off-heap memory that scripts hold, from 2 MB to
    /// 28 GB. The default is 4 GB or half the container's or the machine's memory, whichever is less.
    pub fn max_old_space(mut self, bytes: usize) -> Self {
        self.options.heap.max_old_space = bytes;
        self
    }

    /// The most that the limit can later be raised to. The default is twice the limit. It costs
    /// only address space.
    pub fn heap_limit_ceiling(mut self, bytes: usize) -> Self {
        self.options.heap.highest_old_space = Some(bytes);
        self
    }

    /// Calls `callback` when a script is about to run out of memory, unless one that was added
    /// before raises the limit. As long as it raises the limit, it may be called again.
    pub fn on_near_heap_limit(
        mut self,
        callback: impl FnMut(&mut NearHeapLimit<'_, '_>) + Send + 'static,
    ) -> Self {
        self.limit_policy.callbacks.push(Box::new(callback));
        self
    }

    /// Whether [`Error::HeapLimit`] comes with a report, which takes a walk over the heap. By
    /// default it does.
    pub fn explain_out_of_memory(mut self, explain: bool) -> Self {
        self.limit_policy.explains = explain;
        self
    }

    /// The most that each half of the young generation may grow to, from 1 MB to 512 MB. The heap
    /// never commits more than three times this and the old space.
    pub fn max_semi_space(mut self, bytes: usize) -> Self {
        self.options.heap.max_semi_space = Some(bytes);
        self
    }

    /// The least that each half of the young generation may shrink to, from 1 MB to 512 MB.
    pub fn min_semi_space(mut self, bytes: usize) -> Self {
        self.options.heap.min_semi_space = Some(bytes);
        self
    }

    /// How many threads may help the isolate's own to collect. The default follows the number of
    /// cores.
    pub fn gc_threads(mut self, helpers: usize) -> Self {
        self.options.heap.helper_threads = Some(helpers);
        self
    }

    /// The pause that the collector aims at. The default is 2 ms.
    pub fn gc_pause_target(mut self, pause: Duration) -> Self {
        self.options.heap.pause_target = pause;
        self
    }

    /// Calls `listener` after every pause of the collector, as well as any added before.
    pub fn on_gc(mut self, listener: impl FnMut(&GcEvent) + Send + 'static) -> Self {
        self.gc_listeners.push(Box::new(listener));
        self
    }

    /// Finds the modules that scripts import. Without one, every `import` fails.
    pub fn module_loader(mut self, loader: impl ModuleLoader) -> Self {
        self.module_loader = Some(Box::new(loader));
        self
    }

    /// Interprets everything, as an engine without the `jit` feature does.
    pub fn jitless(mut self, jitless: bool) -> Self {
        self.jitless = jitless;
        self
    }

    /// The engine's own options, among them those for testing it. They can change in any release.
    #[doc(hidden)]
    pub fn engine_options(&mut self) -> &mut Options {
        &mut self.options
    }

    /// Makes the isolate.
    pub fn build(mut self) -> Result<Isolate, Error> {
        self.check().map_err(Error::InvalidOption)?;
        if !self.jitless {
            self.options.compiler = compiler();
        }
        let limit = self.options.heap.max_old_space;
        let mut engine = caroni_runtime::Isolate::new(&caroni_builtins::LIBRARY, self.options)
            .map_err(|error| match error {
                StartError::AddressSpace(error) => Error::AddressSpace(error),
                StartError::HeapTooSmall => Error::HeapLimit { limit, report: None },
            })?;
        let interrupt_handle = engine.enter(|cx| {
            listen_to_collector(cx, self.gc_listeners);
            cx.set_limit_handler(self.limit_policy);
            module::set_loader(cx, Adapter(self.module_loader));
            promise::set_rejection_tracker(cx, track_rejection);
            InterruptHandle(Shared::of(cx).clone())
        });
        Ok(Isolate { engine, interrupt_handle })
    }

    fn check(&self) -> Result<(), String> {
        let heap = &self.options.heap;
        check_size("the old space's limit", Some(heap.max_old_space), OLD_SPACE_MB)?;
        check_size("the limit's ceiling", heap.highest_old_space, OLD_SPACE_MB)?;
        if heap.highest_old_space.is_some_and(|ceiling| ceiling < heap.max_old_space) {
            return Err("the limit must not exceed its ceiling".into());
        }
        check_size("the largest semi-space", heap.max_semi_space, SEMI_SPACE_MB)?;
        check_size("the smallest semi-space", heap.min_semi_space, SEMI_SPACE_MB)?;
        if heap.min_semi_space.zip(heap.max_semi_space).is_some_and(|(min, max)| min > max) {
            return Err("the smallest semi-space must not exceed the largest".into());
        }
        if heap.helper_threads.is_some_and(|threads| threads > MAX_GC_THREADS) {
            return Err(format!("the collector can use at most {MAX_GC_THREADS} threads"));
        }
        if heap.pause_target.is_zero() || heap.pause_target > MAX_PAUSE_TARGET {
            return Err(format!(
                "the pause target must be above 0 and at most {MAX_PAUSE_TARGET:?}"
            ));
        }
        Ok(())
    }
}

fn listen_to_collector(cx: &Cx<'_>, mut listeners: Vec<GcListener>) {
    if !listeners.is_empty() {
        let shared = Shared::of(cx).clone();
        cx.heap().set_event_listener(Box::new(move |event| {
            shared.shield(|| listeners.iter_mut().for_each(|listener| listener(event)));
        }));
    }
}

/// The compiler of an isolate that is not jitless.
fn compiler() -> Option<Box<dyn caroni_runtime::Compiler>> {
    cfg_select! {
        feature = "jit" => caroni_jit::compiler(),
        _ => None,
    }
}

fn check_size(
    what: &str,
    bytes: Option<usize>,
    megabytes: RangeInclusive<usize>,
) -> Result<(), String> {
    let (least, most) = megabytes.into_inner();
    match bytes {
        Some(bytes) if !(least * MB..=most * MB).contains(&bytes) => {
            Err(format!("{what} must be from {least} to {most} MB"))
        }
        _ => Ok(()),
    }
}
