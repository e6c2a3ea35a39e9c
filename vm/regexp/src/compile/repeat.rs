//! Generates code for quantifiers. Nothing is unrolled, so counts do not affect the code's size.

use std::ops::Range;

use super::assembler::Label;
use super::generator::Generator;
use super::generator::Task::{Bind, Emit, Expand};
use crate::Reason;
use crate::program::instruction::{Instruction, UNFILTERED};
use crate::syntax::tree::{Direction, NodeId, Quantifier, UNBOUNDED};

impl Generator<'_> {
    pub fn repeat(
        &mut self,
        body: NodeId,
        mut quantifier: Quantifier,
        captures: Range<u16>,
        direction: Direction,
    ) -> Result<(), Reason> {
        if self.facts[body].max_length == 0 {
            // Optional iterations would all be rejected as empty, and required ones are all alike.
            quantifier.min = quantifier.min.min(1);
            quantifier.max = quantifier.min;
        }
        match (quantifier.min, quantifier.max) {
            (0, 0) => {}
            (1, 1) => self.plan([Expand(body, direction)]),
            _ if direction == Direction::Forward && self.character_loop(body, quantifier)? => {}
            _ => self.general_loop(body, quantifier, captures, direction),
        }
        Ok(())
    }

    /// Plans a loop that runs within one instruction, if there is one for this case.
    fn character_loop(&mut self, body: NodeId, quantifier: Quantifier) -> Result<bool, Reason> {
        let Quantifier { min, max, greedy } = quantifier;
        let Some(set) = self.as_set(body)? else {
            return Ok(false);
        };
        let (class, members) = self.assembler.class(set);
        // `Greedy` counts code units. Where characters vary in width, that is right only up to one.
        if members.decodes && (min > 1 || (max > 1 && max != UNBOUNDED)) {
            return Ok(false);
        }
        let take = |min, max| {
            Emit(Instruction::Greedy { class, min, max, follow: UNFILTERED, possessive: false })
        };
        if greedy || min == max {
            self.plan([take(min, max)]);
        } else if max == UNBOUNDED {
            self.plan((min > 0).then(|| take(min, min)));
            self.emit(Instruction::Lazy { class, follow: UNFILTERED });
        } else {
            return Ok(false);
        }
        Ok(true)
    }

    /// The specification's *RepeatMatcher*. Each line is left out where it can have no effect.
    ///
    /// ```text
    ///            count = 0
    ///            goto iterate if min > 0
    /// head:      goto iterate if count < min
    ///            goto exit if count >= max
    ///            choose between iterate and exit
    /// iterate:   clear the body's captures
    ///            start = position
    ///            body
    ///            fail if count >= min and position == start
    ///            count += 1
    ///            goto head
    /// exit:
    /// ```
    fn general_loop(
        &mut self,
        body: NodeId,
        quantifier: Quantifier,
        captures: Range<u16>,
        direction: Direction,
    ) {
        let Quantifier { min, max, greedy } = quantifier;
        let [head, iterate, checked, exit] = [(); 4].map(|()| self.assembler.label());
        let repeats = max > 1;
        let bounded = repeats && max != UNBOUNDED;
        let checks_progress = self.facts[body].min_length == 0 && min < max;
        let counted = bounded || min > 1 || (min == 1 && checks_progress);
        let counter = counted.then(|| self.assembler.register());
        let start = checks_progress.then(|| self.assembler.register());
        let if_required = |target| {
            counter.map(|counter| Emit(Instruction::JumpIfBelow { counter, bound: min, target }))
        };

        self.plan(counter.map(Instruction::ResetCounter).map(Emit));
        if min > 0 {
            self.emit(Instruction::Jump(iterate));
        }
        self.plan([Bind(head)]);
        if min > 1 {
            self.plan(if_required(iterate));
        }
        if min == max {
            self.emit(Instruction::Jump(exit));
        } else {
            if bounded && let Some(counter) = counter {
                self.emit(Instruction::JumpIfReached { counter, bound: max, target: exit });
            }
            self.choose(iterate, exit, greedy);
        }

        self.plan([Bind(iterate)]);
        if repeats && !captures.is_empty() {
            self.emit(Instruction::ClearCaptures { start: captures.start, end: captures.end });
        }
        self.plan(start.map(Instruction::StorePosition).map(Emit));
        self.plan([Expand(body, direction)]);
        if let Some(start) = start {
            if min > 0 {
                self.plan(if_required(checked));
            }
            self.plan([Emit(Instruction::RequireProgress(start)), Bind(checked)]);
        }
        self.plan(counter.map(Instruction::IncrementCounter).map(Emit));
        if repeats {
            self.emit(Instruction::Jump(head));
        }
        self.plan([Bind(exit)]);
    }

    /// `iterate` must be bound next.
    fn choose(&mut self, iterate: Label, exit: Label, greedy: bool) {
        if greedy {
            self.emit(Instruction::fork(exit));
        } else {
            self.plan([Instruction::fork(iterate), Instruction::Jump(exit)].map(Emit));
        }
    }
}
