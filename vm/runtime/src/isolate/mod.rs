//! An isolate: one heap and one thread of JavaScript.

mod allocate;
mod async_context;
mod exception;
mod foreign;
mod interrupt;
mod limit;
mod list;
mod roots;
mod state;
mod upkeep;

use std::cell::{Cell, RefCell};
use std::path::PathBuf;
use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};
use std::{fmt, io};

pub(crate) use allocate::UNCHARGED_SCRATCH;
use caroni_heap::{FastPaths, HandleStack, Heap, Persistents};
pub use exception::{Completion, ErrorType, Result, Termination, Throw};
pub use interrupt::Interrupts;
pub use limit::{CacheDropper, LimitHandler};
pub use roots::RootKind;
pub(crate) use roots::{RootCell, RootTable};
pub use state::{Persistent, Variable};

use crate::*;

/// The most native stack that JavaScript may use.
const MAX_NATIVE_STACK: usize = 4 << 20;
/// Kept back for the code that runs between two checks, and for making the `RangeError`.
const NATIVE_STACK_RESERVE: usize = 192 << 10;

/// The settings of an isolate.
#[derive(Default)]
pub struct Options {
    pub heap: caroni_heap::Config,
    /// Without one, everything is interpreted.
    pub compiler: Option<Box<dyn Compiler>>,
    /// Compile every function before its first call, and again as its feedback grows.
    pub always_compile: bool,
    pub optimizer: optimized::Settings,
    /// Generate bytecode for inner functions at once, not at their first call.
    pub eager: bool,
    /// Let scripts call the engine's `%Functions`.
    pub natives: bool,
    /// The folder in which the bytecode of modules is kept between runs.
    pub code_cache: Option<PathBuf>,
    pub tracer: Tracer,
}

/// Why an isolate could not be made.
#[derive(Debug)]
pub enum StartError {
    AddressSpace(io::Error),
    HeapTooSmall,
}

impl fmt::Display for StartError {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::AddressSpace(error) => write!(formatter, "cannot reserve the heap: {error}"),
            Self::HeapTooSmall => formatter.write_str("the heap limit is too small to start"),
        }
    }
}

impl std::error::Error for StartError {}

pub struct Isolate {
    pub(crate) heap: Heap,
    /// No other isolate of the process has it, as one may later have this address.
    serial: u64,
    pub(crate) stack: Stack,
    pub(crate) interrupts: Arc<Interrupts>,
    /// The lowest native stack address that may be used.
    pub(crate) native_stack_limit: Cell<usize>,
    pub(crate) roots: RootTable,
    pub(crate) library: &'static Library,
    pub(crate) termination: Cell<Option<Termination>>,
    /// The bytecode offset at which the pending exception was thrown.
    pub(crate) throw_offset: Cell<u32>,
    /// While this holds, a missing element is `undefined` without a look at the prototypes.
    pub(crate) prototypes_lack_elements: Cell<bool>,
    /// The accumulator on its way between tiers. It is taken before anything can collect.
    pub(crate) resumed_value: Cell<Word>,
    pub(crate) hasher: foldhash::fast::RandomState,
    pub(crate) last_identity_hash: Cell<u32>,
    pub(crate) last_script_id: Cell<u32>,
    pub(crate) tiering: Tiering,
    pub(crate) optimizer: optimized::Optimizer,
    pub(crate) probes: probe::Probes,
    pub(crate) eager: bool,
    pub(crate) natives: bool,
    pub(crate) code_cache: Option<PathBuf>,
    /// The number of full collections that [`Cx::do_upkeep`] has followed up.
    upkeep_after: Cell<u64>,
    pub(crate) shrinking: string::Shrinking,
    pub(crate) tracer: Tracer,
    state: RefCell<state::States>,
}

// SAFETY: the raw pointers inside are to memory that the isolate owns, and whatever it holds for
// others is `Send`. `enter` takes `&mut self`, so no scope or frame spans a change of thread.
unsafe impl Send for Isolate {}

/// Keeps an isolate in one place, because compiled code holds its address.
pub struct OwnedIsolate(Box<Isolate>);

impl OwnedIsolate {
    /// Runs `body` in a new scope, on the calling thread's stack. The handles of two isolates must
    /// not be mixed. Their lifetimes do not prevent that, and only debug builds check it.
    pub fn enter<R>(&mut self, body: impl FnOnce(&mut Cx<'_>) -> R) -> R {
        self.0.enter(body)
    }
}

impl Drop for OwnedIsolate {
    fn drop(&mut self) {
        self.interrupts.close();
    }
}

impl std::ops::Deref for OwnedIsolate {
    type Target = Isolate;

    fn deref(&self) -> &Isolate {
        &self.0
    }
}

impl Isolate {
    /// Makes an isolate with one realm.
    #[expect(clippy::new_ret_no_self, reason = "an isolate must not be moved")]
    pub fn new(library: &'static Library, options: Options) -> Result<OwnedIsolate, StartError> {
        static MADE: AtomicU64 = AtomicU64::new(0);
        let interrupts = Arc::new(Interrupts::default());
        let mut config = options.heap;
        let (waker, host_waker) = (interrupts.clone(), config.wake.take());
        config.wake = Some(Arc::new(move || {
            waker.request_poll();
            host_waker.iter().for_each(|wake| wake());
        }));
        let mut isolate = Box::new(Self {
            heap: Heap::new(config).map_err(StartError::AddressSpace)?,
            serial: MADE.fetch_add(1, Relaxed),
            stack: Stack::new().map_err(StartError::AddressSpace)?,
            interrupts,
            native_stack_limit: Cell::new(0),
            roots: RootTable::default(),
            library,
            termination: Cell::new(None),
            throw_offset: Cell::new(0),
            prototypes_lack_elements: Cell::new(true),
            resumed_value: Cell::new(Word::UNDEFINED),
            hasher: foldhash::fast::RandomState::default(),
            last_identity_hash: Cell::new(0),
            last_script_id: Cell::new(0),
            optimizer: optimized::Optimizer::new(options.optimizer, options.compiler.is_some()),
            tiering: Tiering::new(options.compiler, options.always_compile),
            probes: probe::Probes::default(),
            eager: options.eager,
            natives: options.natives,
            code_cache: options.code_cache,
            upkeep_after: Cell::new(0),
            shrinking: string::Shrinking::default(),
            tracer: options.tracer,
            state: RefCell::default(),
        });
        isolate.enter(|cx| cx.bootstrap()).map_err(|_| StartError::HeapTooSmall)?;
        Ok(OwnedIsolate(isolate))
    }

    fn enter<R>(&mut self, body: impl FnOnce(&mut Cx<'_>) -> R) -> R {
        let available = stacker::remaining_stack().unwrap_or(1 << 20);
        let usable = available.saturating_sub(NATIVE_STACK_RESERVE).min(MAX_NATIVE_STACK);
        self.native_stack_limit.set(stack_pointer() - usable);
        self.interrupts.set_stack_limit(self.native_stack_limit.get());
        self.stack.clear();
        let _occupancy = probe::Occupancy::begin(self);
        // SAFETY: `self` is borrowed exclusively, and `R` cannot name the scope's lifetime.
        body(&mut unsafe { Cx::open(self) })
    }

    pub fn heap(&self) -> &Heap {
        &self.heap
    }

    #[inline(always)]
    pub(crate) fn fast_paths(&self) -> &FastPaths {
        // SAFETY: only `bump` and compiled code write to it, and they allocate.
        unsafe { self.heap.fast_paths() }
    }

    #[inline(always)]
    pub(crate) fn handles(&self) -> &HandleStack {
        // SAFETY: only `Cx::root_word` and `Local::overwrite` fill a slot, each with a current value.
        unsafe { self.heap.handles() }
    }

    pub(crate) fn persistents(&self) -> &Persistents {
        // SAFETY: only `Persistent::new` fills a slot, with a current value.
        unsafe { self.heap.persistents() }
    }

    /// The handle through which other threads reach this isolate.
    pub fn interrupts(&self) -> &Arc<Interrupts> {
        &self.interrupts
    }
}

/// An address near the top of the native stack.
#[inline(always)]
pub(crate) fn stack_pointer() -> usize {
    let marker = std::mem::MaybeUninit::<u8>::uninit();
    marker.as_ptr().addr()
}

impl<'s> Cx<'s> {
    pub fn heap(&self) -> &'s Heap {
        &self.isolate.heap
    }

    pub fn interrupts(&self) -> &'s Arc<Interrupts> {
        &self.isolate.interrupts
    }

    /// Throws a `RangeError` if the native stack is nearly used up. Every recursion calls this.
    #[inline]
    pub fn check_stack(&mut self) -> Result<()> {
        if stack_pointer() < self.isolate.native_stack_limit.get() {
            return Err(self.stack_overflow());
        }
        Ok(())
    }

    fn bootstrap(&mut self) -> Result<()> {
        self.create_kind_shapes()?;
        self.create_string_table()?;
        self.create_well_known_keys()?;
        self.create_megamorphic_caches()?;
        self.new_realm().map(drop)
    }
}
