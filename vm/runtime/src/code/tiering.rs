//! Moving functions up the tiers.
//!
//! A function starts in the interpreter with no feedback vector. When it has spent its first budget
//! it gets one, and when it has spent its second it is sent to the compiler. Compiled code inlines
//! only what the feedback showed; if that changes and the slow paths stay busy, the function is
//! compiled again, a bounded number of times.

use std::cell::{Cell, RefCell};
use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};

use caroni_heap::Space;

use crate::*;

/// What a call takes from the budget. A turn of a loop takes 1.
pub(crate) const CALL_COST: i32 = 5;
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
    code: Cell<u64>,
    replaced: Arc<AtomicUsize>,
}

pub(crate) struct Tiering {
    compiler: Option<Box<dyn Compiler>>,
    always_compile: bool,
    pending: RefCell<Vec<Pending>>,
    last_id: Cell<u64>,
}

impl Tiering {
    pub(crate) fn new(compiler: Option<Box<dyn Compiler>>, always_compile: bool) -> Self {
        Self { compiler, always_compile, pending: RefCell::default(), last_id: Cell::new(0) }
    }

    pub(crate) fn first_budget(&self) -> i32 {
        if self.always_compile { 0 } else { FEEDBACK_BUDGET }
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
        if code.feedback(self).is_none() {
            code.set_feedback(
                self.allocate_in::<CacheArray>(code.cache_count() as usize, Space::Pinned)?,
            );
            if !tiering.always_compile {
                return Ok(());
            }
        }
        if can_compile && !code.is_queued() { self.request_compilation(code) } else { Ok(()) }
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
        tiering.last_id.update(|id| id + 1);
        let (id, replaced) = (tiering.last_id.get(), Arc::new(AtomicUsize::new(0)));
        let job = Job::describe(self.raw(code), id, replaced.as_ptr().expose_provenance());
        tiering.pending.borrow_mut().push(Pending { id, code: Cell::new(code.word().0), replaced });
        code.set_is_queued(true);
        code.set_is_stale(false);
        if tiering.always_compile {
            return self.install_output(id, compiler.compile(job));
        }
        compiler.submit(job, self.isolate.interrupts.clone());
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
    fn install_output(&mut self, id: u64, output: Option<Box<dyn Output>>) -> Result<()> {
        let tiering = &self.isolate.tiering;
        let Some(pending) =
            tiering.pending.borrow_mut().extract_if(.., |pending| pending.id == id).next()
        else {
            return Ok(());
        };
        // SAFETY: the cell was a root for a `Code` until just now.
        let code: Local<'_, Code> = unsafe { self.root_word(Word(pending.code.get())) };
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
        code.info().set_entry(Some(entry));
        code.info().set_tier(Tier::Compiled);
        Ok(())
    }
}
