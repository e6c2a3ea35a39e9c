//! When a function is optimized, and whether for its next call or for the loop that it is in.
//!
//! Baseline code takes from the function's *heat* at each call and each turn of a loop, by the size
//! of the bytecode that these may run. Below zero it calls the runtime.

use caroni_bytecode::{FunctionKind, Instruction};

use super::code::Order;
use crate::*;

/// About this many runs through all of its bytecode make a function hot.
const HOT_RUNS: usize = 1000;
/// A run is taken to cover no more than this, and a tenth of the rest.
const TYPICAL_BYTES: usize = 1000;
/// A function that waits for baseline code is hot after this many budgets at most.
const MAX_BUDGETS: i32 = 4;
const LEAST_HEAT_PER_BUDGET: i32 = 120_000;
const LEAST_HEAT: usize = 60_000;
const MAX_BYTECODE: usize = 128 << 10;
/// A function that has lost this many versions is left to the baseline.
const MAX_INVALIDATIONS: u8 = 24;
/// A function that was called no more often than this is hot for its loops alone.
const FEW_CALLS: u32 = 2;
/// No more optimizations than this are requested at a time.
const MAX_WAITING: usize = 3;
/// How far heat sinks in other loops, while a version for one waits to be entered.
const MAX_WAIT: i32 = 30_000;

impl Raw<'_, Code> {
    fn can_be_optimized(self) -> bool {
        self.isolate.optimizer.is_enabled()
            && self.invalidations() < MAX_INVALIDATIONS
            && self.bytecode().tail_len() <= MAX_BYTECODE
            && !self.info().is_stand_in()
    }

    pub(crate) fn is_forced_to_optimize(self) -> bool {
        self.isolate.optimizer.is_forced() && self.can_be_optimized()
    }

    /// The more, the more often the function has disappointed.
    fn full_heat(self) -> i32 {
        let size = self.bytecode().tail_len();
        let heat = LEAST_HEAT
            + HOT_RUNS * (size.min(TYPICAL_BYTES) + size.saturating_sub(TYPICAL_BYTES) / 10);
        (heat * (4 + usize::from(self.invalidations())) / 4).try_into().unwrap_or(i32::MAX)
    }

    /// Has the function run for a while before it is optimized.
    pub(crate) fn cool_down(self) {
        self.set_heat(if self.can_be_optimized() { self.full_heat() } else { i32::MAX });
    }

    /// Counts a budget that it has spent in waiting for baseline code.
    pub(crate) fn warm_up_interpreted(self) {
        let gain = LEAST_HEAT_PER_BUDGET.max(self.full_heat() / MAX_BUDGETS + 1);
        self.set_heat(self.heat().saturating_sub(gain));
    }

    /// Makes running frames look for a version at their next loop.
    pub(super) fn interrupt_loops(self) {
        self.set_heat(-1);
        self.set_budget(0);
    }

    /// Suspending leaves optimized code, which costs more than it gains.
    fn suspends(self) -> bool {
        use FunctionKind::*;
        matches!(self.info().function_kind(), Generator | Async | AsyncGenerator | Module)
    }

    fn loop_suspends(self, header: u32) -> bool {
        let mut has_suspended = false;
        let mut last_turn = None;
        for (start, instruction, end) in caroni_bytecode::instructions(self.bytecode().bytes()) {
            match instruction {
                Instruction::Suspend { .. } => has_suspended |= start >= header as usize,
                Instruction::Loop { .. }
                    if instruction.jump_target(end) == Some(header as usize) =>
                {
                    last_turn = Some(has_suspended);
                }
                _ => {}
            }
        }
        last_turn.unwrap_or(true)
    }

    /// While the compiler is behind, a function has to grow hot once more. So the hottest go first,
    /// and with more feedback.
    fn must_wait(self) -> bool {
        self.isolate.tiering.waiting_optimizations() >= MAX_WAITING
    }

    fn is_being_optimized(self) -> bool {
        self.versions().any(|version| version.entry().is_none())
    }
}

impl Cx<'_> {
    /// At the start of a call.
    #[inline]
    pub(crate) fn optimize_if_hot(
        &mut self,
        code: Local<'_, Code>,
        callee: Local<'_, JsFunction>,
    ) -> Result<()> {
        let is_forced = self.raw(code).is_forced_to_optimize();
        if code.heat() >= 0 && !is_forced {
            return Ok(());
        }
        let raw = self.raw(code);
        raw.cool_down();
        if !raw.can_be_optimized()
            || raw.version(None).is_some()
            || (raw.suspends() || raw.must_wait()) && !is_forced
        {
            return Ok(());
        }
        self.optimize(Order {
            code,
            loop_offset: None,
            context: callee.context(self),
            is_at_once: is_forced,
            keeps_what_never_ran: is_forced,
        })
    }

    /// At the header of a loop in the top frame: the optimized code that takes the frame over.
    pub(crate) fn optimized_loop(
        &mut self,
        code: Local<'_, Code>,
        header: u32,
        context: Local<'_>,
    ) -> Result<Option<Entry>> {
        let is_forced = self.raw(code).is_forced_to_optimize();
        if (code.heat() < 0 || is_forced)
            && self.raw(code).version(Some(header)).and_then(|it| it.entry()).is_none()
        {
            self.optimize_from_loop(Order {
                code,
                loop_offset: Some(header),
                context,
                is_at_once: is_forced,
                keeps_what_never_ran: is_forced,
            })?;
        }
        let (stack, version) = (&self.isolate.stack, self.raw(code).version(Some(header)));
        let fits = |it: &Raw<'_, OptimizedCode>| {
            stack.top.get().0.addr() + it.tables().stack_size <= stack.limit
        };
        Ok(version.filter(|it| it.entry().is_some()).filter(fits).and_then(|it| it.entry()))
    }

    #[cold]
    fn optimize_from_loop(&mut self, order: Order<'_>) -> Result<()> {
        let code = self.raw(order.code);
        let has_other_loop =
            code.versions().any(|it| it.loop_offset().is_some() && it.entry().is_some());
        if order.is_at_once {
            return self.optimize(order);
        } else if has_other_loop && code.heat() > -MAX_WAIT {
            return Ok(());
        }
        code.cool_down();
        if !code.can_be_optimized() {
            Ok(())
        } else if code.is_being_optimized() || code.must_wait() {
            code.set_heat(code.heat() / 4);
            Ok(())
        } else if code.invocations() > FEW_CALLS && code.version(None).is_none() && !code.suspends()
        {
            let callee = self.frames().next().expect("the loop is running").function;
            self.optimize(Order {
                loop_offset: None,
                context: self.root(callee.context()),
                ..order
            })
        } else if order
            .loop_offset
            .is_some_and(|header| code.suspends() && code.loop_suspends(header))
        {
            Ok(())
        } else {
            self.optimize(order)
        }
    }
}
