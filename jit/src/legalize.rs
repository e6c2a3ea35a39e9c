//! Rewrites instructions that Cranelift cannot lower for every processor, so that no tier has to know.

use cranelift_codegen::cursor::{Cursor, FuncCursor};
use cranelift_codegen::ir::condcodes::IntCC;
use cranelift_codegen::ir::types::{I32, I64};
use cranelift_codegen::ir::{Function, Inst, InstBuilder, Opcode};
use cranelift_codegen::isa::TargetIsa;

pub(crate) fn legalize(function: &mut Function, isa: &dyn TargetIsa) {
    if isa.name() != "riscv64" {
        return;
    }
    let mut cursor = FuncCursor::new(function);
    while cursor.next_block().is_some() {
        while let Some(instruction) = cursor.next_inst() {
            widen_checked_arithmetic(&mut cursor, instruction);
        }
    }
}

/// Without an overflow flag, a result has overflowed if it differs from the one in 64 bits.
fn widen_checked_arithmetic(cursor: &mut FuncCursor<'_>, instruction: Inst) {
    let opcode = match cursor.func.dfg.insts[instruction].opcode() {
        Opcode::SaddOverflow => Opcode::Iadd,
        Opcode::SsubOverflow => Opcode::Isub,
        Opcode::SmulOverflow => Opcode::Imul,
        _ => return,
    };
    let graph = &cursor.func.dfg;
    let (&[left, right], &[result, has_overflowed]) =
        (graph.inst_args(instruction), graph.inst_results(instruction))
    else {
        unreachable!("checked arithmetic has two operands and two results")
    };
    cursor.use_srcloc(instruction);
    cursor.func.dfg.clear_results(instruction);
    let (left, right) = (cursor.ins().sextend(I64, left), cursor.ins().sextend(I64, right));
    let (exact, graph) = cursor.ins().Binary(opcode, I64, left, right);
    let exact = graph.first_result(exact);
    cursor.ins().with_result(result).ireduce(I32, exact);
    let wrapped = cursor.ins().sextend(I64, result);
    cursor.ins().with_result(has_overflowed).icmp(IntCC::NotEqual, exact, wrapped);
    cursor.remove_inst_and_step_back();
}
