//! The `switch` statement.

use caroni_syntax::ast::{Case, Expr, Switch};

use super::Generator;
use super::assembler::{Is, Label};
use super::control::Target;
use super::environment::Status;
use super::folding::constant_smi;
use crate::{Hint, Instruction, Register};

/// Fewer cases are compared one by one.
const MIN_TABLE_CASES: usize = 4;
/// A table may have this many entries for each case.
const MAX_TABLE_SPARSENESS: usize = 4;

impl<'a> Generator<'a> {
    pub(super) fn switch_statement(&mut self, switch: &'a Switch<'a>) {
        let cases = switch.cases;
        let last_test_end =
            cases.iter().rev().find_map(|case| case.test).map_or(0, |test| test.span.end);
        let discriminant = self.operand(switch.discriminant, last_test_end);
        self.in_scope(switch.scope, |g| {
            cases.iter().for_each(|case| g.hoist_functions(case.statements));
            g.with_target(Target::Break, |g, end| {
                let labels: Vec<_> = cases.iter().map(|_| g.label()).collect();
                g.dispatch(discriminant, cases, &labels, end);
                for (case, &label) in cases.iter().zip(&labels) {
                    g.bind(label);
                    // Control may have jumped over the declarations of earlier cases.
                    for binding in g
                        .environment
                        .innermost_bindings()
                        .filter(|binding| binding.initialized_at != 0)
                    {
                        binding.status = Status::Unknown;
                    }
                    case.statements.iter().for_each(|statement| g.statement(statement));
                }
            });
        });
    }

    fn dispatch(
        &mut self,
        discriminant: Register,
        cases: &'a [Case<'a>],
        labels: &[Label],
        end: Label,
    ) {
        let default =
            cases.iter().position(|case| case.test.is_none()).map_or(end, |index| labels[index]);
        let tests: Vec<_> = cases
            .iter()
            .zip(labels)
            .filter_map(|(case, &label)| Some((case.test?, label)))
            .collect();
        if let Some((first, table)) = jump_table(&tests, default) {
            self.load(discriminant);
            self.frame.code.switch(first, &table);
        } else {
            for (test, label) in tests {
                self.value(test);
                self.emit(Instruction::StrictEqual { hint: Hint::default(), lhs: discriminant });
                self.jump_if(Is::Truthy, label);
            }
        }
        self.jump(default);
    }
}

/// The lowest case and the label of each integer from it on, if the cases are dense integers.
fn jump_table(tests: &[(Expr<'_>, Label)], default: Label) -> Option<(i32, Vec<Label>)> {
    let values = tests.iter().map(|&(test, _)| constant_smi(test)).collect::<Option<Vec<_>>>()?;
    let (&first, &last) = (values.iter().min()?, values.iter().max()?);
    let size = last.abs_diff(first) as usize + 1;
    (tests.len() >= MIN_TABLE_CASES && size <= tests.len() * MAX_TABLE_SPARSENESS).then(|| {
        let mut table = vec![default; size];
        // Of equal cases the first counts.
        for (value, &(_, label)) in values.iter().zip(tests).rev() {
            table[value.abs_diff(first) as usize] = label;
        }
        (first, table)
    })
}
