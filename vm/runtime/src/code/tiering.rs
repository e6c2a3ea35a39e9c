//! Moving functions up the tiers.
//!
//! A function starts in the interpreter with no feedback vector. When it has spent its first budget
//! it gets one, and when it has spent its second it is sent to the compiler. Compiled code inlines
//! only what the feedback showed; if that changes and the slow paths stay busy, the function is
//! compiled again, a bounded number of times. The tier after that is [`optimized`].

use std::cell::{Cell, RefCell};
use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};

use caroni_heap::Space;

use crate::*;

/// What a call takes from the budget, and 1 more for so many bytes of bytecode. A turn of a loop takes 1.
const CALL_COST: usize = 5;
const BYTES_PER_COST: usize = 400;
const FEEDBACK_BUDGET: i32 = 40;
const COMPILE_BUDGET: i32 = 2000;
/// The patience after the first compilation. It doubles with each further one.
const PATIENCE: u32 = 2000;
/// What a bailout takes from the patience. Any other slow path takes 1.
pub(crate) const BAILOUT_COST: u32 = 20;
const MAX_COMPILATIONS: u8 = 10;
/// Larger functions stay in the interpreter.
const MAX_COMPILED_BYTECODE: usize = 128 << 10;

/// The machine code of one function, in the state that the runtime needs.
struct Compiled {
    entry: Entry,
    /// The bytecode offset for each entry point from 1 on, ascending.
    points: Vec<u32>,
    pc_table: probe::PcTable,
    replaced: Arc<AtomicUsize>,
    _memory: Box<dyn Send>,
}

struct Pending {
    id: u64,
    /// The `Code`, or the `OptimizedCode`.
    code: Cell<u64>,
    replaced: Arc<AtomicUsize>,
    /// The budgets that the function has spent in waiting for baseline code, from 1 on. An
    /// optimization has 0.
    demand: Arc<AtomicUsize>,
}

pub(crate) struct Tiering {
    pub(crate) compiler: Option<Box<dyn Compiler>>,
    always_compile: bool,
    pending: RefCell<Vec<Pending>>,
    last_id: Cell<u64>,
}

impl Tiering {
    pub(crate) fn new(compiler: Option<Box<dyn Compiler>>, always_compile: bool) -> Self {
        Self { compiler, always_compile, pending: RefCell::default(), last_id: Cell::new(0) }
    }

    /// The number of compilations that have been requested.
    pub(crate) fn last_id(&self) -> u64 {
        self.last_id.get()
    }

    /// Keeps `code` alive until the compilation with the resulting id is done.
    pub(crate) fn expect_output(
        &self,
        code: Word,
        [replaced, demand]: [Arc<AtomicUsize>; 2],
    ) -> u64 {
        self.last_id.update(|id| id + 1);
        let id = self.last_id.get();
        self.pending.borrow_mut().push(Pending { id, code: Cell::new(code.0), replaced, demand });
        id
    }

    /// The optimizations that have been requested and are not done.
    pub(crate) fn waiting_optimizations(&self) -> usize {
        self.pending.borrow().iter().filter(|pending| pending.demand.load(Relaxed) == 0).count()
    }

    pub(crate) fn for_each_root(&self, mut visitor: impl FnMut(&Cell<u64>)) {
        self.pending.borrow().iter().for_each(|pending| visitor(&pending.code));
    }
}

impl<P: Place> Handle<'_, P, Code> {
    /// Whether the slow paths of its compiled code are being counted.
    #[inline(always)]
    pub(crate) fn awaits_recompilation(self) -> bool {
        self.is_stale() && !self.is_queued() && self.compilations() < MAX_COMPILATIONS
    }
}

impl<'h> Raw<'h, Code> {
    fn compiled(self) -> Option<&'h Compiled> {
        self.machine_code()?.compiled().get()
    }

    pub(super) fn start_counting(self, is_eager: bool) {
        let cost = CALL_COST + self.bytecode().tail_len() / BYTES_PER_COST;
        self.set_call_cost(cost.try_into().unwrap_or(u8::MAX));
        self.set_budget(if is_eager || self.isolate.tiering.always_compile {
            0
        } else {
            FEEDBACK_BUDGET
        });
    }

    /// Has calls go to the best code that the function has. It writes only raw fields.
    pub(crate) fn choose_entry(self) {
        let optimized =
            self.version(None).and_then(|it| it.entry()).map(|it| (Tier::Optimized, it));
        let compiled = self.compiled().map(|compiled| (Tier::Compiled, compiled.entry));
        let (tier, entry) =
            optimized.or(compiled).unwrap_or((Tier::Interpreted, enter_interpreter));
        self.info().set_tier(tier);
        self.info().set_entry(Some(entry));
    }

    /// Withdraws the request for its first baseline code, which optimized code has overtaken.
    pub(crate) fn forgo_baseline(self) {
        let pending = &mut *self.isolate.tiering.pending.borrow_mut();
        let is_own = |it: &mut Pending| it.code.get() == self.word().0 && self.compilations() == 0;
        for withdrawn in pending.extract_if(.., is_own) {
            withdrawn.demand.store(0, Relaxed);
            self.set_is_queued(false);
            self.set_budget(COMPILE_BUDGET);
        }
    }

    /// The offset that a frame has at `pc`, if that is in any of the function's machine code.
    pub(crate) fn offset_at_machine_pc(self, pc: usize) -> Option<u32> {
        std::iter::successors(self.machine_code(), |later| later.replaced())
            .filter_map(|machine_code| machine_code.compiled().get::<Compiled>())
            .find_map(|it| it.pc_table.offset_at(pc.wrapping_sub(it.entry as usize)))
    }

    /// How the latest compiled code takes over a frame at `offset`, if it can.
    #[inline]
    pub(crate) fn entry_point(self, offset: u32) -> Option<(Entry, u32)> {
        let compiled = self.compiled()?;
        Some((compiled.entry, compiled.points.binary_search(&offset).ok()? as u32 + 1))
    }
}

impl Cx<'_> {
    /// Counts interpreted work, and moves the function up a tier when that is due.
    #[inline]
    pub(crate) fn spend_budget(&mut self, code: Local<'_, Code>, cost: i32) -> Result<()> {
        code.set_budget(code.budget().saturating_sub(cost));
        if code.budget() > 0 || code.compilations() > 0 && !code.is_queued() {
            Ok(())
        } else {
            self.tier_up(code)
        }
    }

    #[cold]
    fn tier_up(&mut self, code: Local<'_, Code>) -> Result<()> {
        let tiering = &self.isolate.tiering;
        let size = self.raw(code).bytecode().tail_len();
        let can_compile = tiering.compiler.is_some() && size <= MAX_COMPILED_BYTECODE;
        code.set_budget(if can_compile { COMPILE_BUDGET } else { i32::MAX });
        let had_feedback = self.raw(code).feedback().is_some();
        self.ensure_feedback(code)?;
        if self.raw(code).is_forced_to_optimize() {
            code.set_budget(0);
            return Ok(());
        }
        if !had_feedback && !tiering.always_compile {
            return Ok(());
        }
        if code.is_queued() {
            let pending = tiering.pending.borrow();
            let own = pending.iter().find(|it| it.code.get() == code.word().0);
            own.inspect(|it| _ = it.demand.fetch_add(1, Relaxed));
            self.raw(code).warm_up_interpreted();
            return Ok(());
        }
        if can_compile { self.request_compilation(code) } else { Ok(()) }
    }

    pub(crate) fn ensure_feedback(&mut self, code: Local<'_, Code>) -> Result<()> {
        if self.raw(code).feedback().is_none() {
            let sites = code.cache_count() as usize;
            code.set_feedback(self.allocate_in::<CacheArray>(sites, Space::Pinned)?);
            code.set_invocations(0);
        }
        Ok(())
    }

    /// Counts a slow path that compiled code took.
    #[inline]
    pub(crate) fn note_slow_path(&mut self, code: Local<'_, Code>, cost: u32) -> Result<()> {
        if !code.awaits_recompilation() {
            return Ok(());
        }
        code.set_patience(code.patience().saturating_sub(cost));
        if code.patience() == 0 { self.request_compilation(code) } else { Ok(()) }
    }

    #[cold]
    fn request_compilation(&mut self, code: Local<'_, Code>) -> Result<()> {
        let tiering = &self.isolate.tiering;
        let Some(compiler) = &tiering.compiler else { return Ok(()) };
        let [replaced, demand] = [0, 1].map(|start| Arc::new(AtomicUsize::new(start)));
        let flag = replaced.as_ptr().expose_provenance();
        let id = tiering.expect_output(code.word(), [replaced, demand.clone()]);
        let job = Job::describe(self.raw(code), id, flag);
        if code.compilations() == 0 {
            self.raw(code).cool_down();
        }
        code.set_is_queued(true);
        code.set_is_stale(false);
        if tiering.always_compile {
            return self.install_output(id, compiler.compile(job));
        }
        compiler.submit(job, demand, self.isolate.interrupts.clone());
        Ok(())
    }

    /// Installs what the compiler has finished.
    pub(crate) fn install_compiled_code(&mut self) -> Result<()> {
        while let Some((id, output)) =
            self.isolate.tiering.compiler.as_ref().and_then(|compiler| compiler.take_finished())
        {
            self.scope(|cx, _| cx.install_output(id, output))?;
        }
        Ok(())
    }

    /// A function that the compiler gave up on stays queued, and so is never sent again.
    pub(crate) fn install_output(
        &mut self,
        id: u64,
        output: Option<Box<dyn Output>>,
    ) -> Result<()> {
        let tiering = &self.isolate.tiering;
        let Some(pending) =
            tiering.pending.borrow_mut().extract_if(.., |pending| pending.id == id).next()
        else {
            return Ok(());
        };
        // SAFETY: the cell was a root until just now.
        let code: Local<'_> = unsafe { self.root_word(Word(pending.code.get())) };
        let Some(code) = code.cast::<Code>() else {
            return self.install_optimized(code.expect(), output);
        };
        let Some(output) = output else { return Ok(()) };
        let (points, pc_table) = (output.points().to_vec(), output.pc_table().clone());
        let charge = self.charge(output.size() + pc_table.size())?;
        let Some((entry, memory)) = output.install() else { return Ok(()) };
        let start = entry as usize;
        self.announce_machine_code(self.raw(code), start..start + pc_table.code_length());
        let compiled = self.new_foreign(
            Compiled { entry, points, pc_table, replaced: pending.replaced, _memory: memory },
            charge,
        )?;
        let machine_code = self.allocate::<MachineCode>()?;
        machine_code.set_compiled(compiled);

        let code = self.raw(code);
        code.compiled().inspect(|earlier| earlier.replaced.store(usize::MAX, Relaxed));
        if self.frames().any(|frame| frame.function.shared() == code.info()) {
            code.machine_code().inspect(|&earlier| machine_code.set_replaced(earlier));
        }
        code.set_machine_code(machine_code);
        code.set_is_queued(false);
        code.set_patience(if tiering.always_compile {
            4 << (2 * code.compilations())
        } else {
            PATIENCE << code.compilations()
        });
        code.set_compilations(code.compilations() + 1);
        // Interpreted frames of the function look for an entry point at their next loop.
        code.set_budget(0);
        code.choose_entry();
        Ok(())
    }
}
