//! When a regular expression gets machine code.

use std::cell::Cell;
use std::sync::Arc;

use caroni_regexp::Program;
use caroni_regexp::machine::Width;

use crate::*;

/// The work of the matcher, for each instruction of the program, that is worth compiling it for.
const HOT_WORK: usize = 4000;
/// What a search costs besides that work.
const WORK_PER_STEP: usize = 5;
const MAX_INSTRUCTIONS: usize = 600;
/// Machine code and tables are charged before they are made, by this bound.
const BYTES_PER_INSTRUCTION: usize = 448;
const LEAST_BYTES: usize = 6 << 10;

/// A program, with the work that is left until it is hot for each width.
pub struct CompiledPattern {
    pub program: Arc<Program>,
    heat: [Cell<usize>; 2],
}

impl CompiledPattern {
    pub fn new(cx: &Cx<'_>, program: Program) -> Self {
        let (length, optimizer) = (program.listing().code.len(), &cx.isolate.optimizer);
        let heat = match optimizer.is_enabled() && length <= MAX_INSTRUCTIONS {
            true if optimizer.is_forced() => 0,
            true => HOT_WORK * length,
            false => usize::MAX,
        };
        Self { program: Arc::new(program), heat: [heat, heat].map(Cell::new) }
    }

    /// The bytes that it owns without machine code.
    pub fn size(&self) -> usize {
        size_of::<Self>() + size_of::<Program>() + self.program.heap_size()
    }

    /// Counts work of a matcher. `owner` holds `self`.
    #[inline]
    pub fn warm(
        &self,
        cx: &mut Cx<'_>,
        owner: Local<'_, Foreign>,
        width: Width,
        work: usize,
    ) -> Result<()> {
        let left = self.heat[width as usize].get().checked_sub(work + WORK_PER_STEP);
        self.heat[width as usize].set(left.unwrap_or(usize::MAX));
        if left.is_some() { Ok(()) } else { self.compile(cx, owner, width) }
    }

    #[cold]
    fn compile(&self, cx: &mut Cx<'_>, owner: Local<'_, Foreign>, width: Width) -> Result<()> {
        let isolate = cx.isolate;
        let Some(compiler) = &isolate.tiering.compiler else { return Ok(()) };
        let allowance = LEAST_BYTES + BYTES_PER_INSTRUCTION * self.program.listing().code.len();
        cx.recharge_foreign(owner, owner.payload_size() + allowance)?;
        let (program, is_at_once) = (self.program.clone(), isolate.optimizer.is_forced());
        compiler.compile_pattern(PatternJob { program, width, allowance, is_at_once });
        Ok(())
    }
}
