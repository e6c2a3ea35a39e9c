//! What each instruction does with the accumulator.

use caroni_bytecode::Instruction;

#[derive(PartialEq)]
pub(crate) enum AccumulatorUse {
    Reads,
    Replaces,
    Ignores,
}

pub(crate) fn accumulator_use(instruction: Instruction) -> AccumulatorUse {
    use Instruction::*;
    match instruction {
        LoadUndefined {}
        | LoadNull {}
        | LoadTrue {}
        | LoadFalse {}
        | LoadHole {}
        | LoadSmi { .. }
        | LoadConstant { .. }
        | Load { .. }
        | LoadContextSlot { .. }
        | LoadCellSlot { .. }
        | LoadGlobal { .. }
        | LoadGlobalForTypeof { .. }
        | GetNamed { .. }
        | CallMethod { .. }
        | Call { .. }
        | Construct { .. }
        | CallIntrinsic { .. }
        | CreateClosure { .. }
        | CreateObject { .. }
        | CreateArray { .. }
        | CreateArrayFromConstant { .. }
        | CreateRegExp { .. }
        | CreateArguments { .. }
        | CreateRest { .. }
        | GetTemplateObject { .. }
        | IteratorStep { .. }
        | ForInNext { .. }
        | Loop { .. }
        | ThrowError { .. } => AccumulatorUse::Replaces,
        Move { .. }
        | PushContext { .. }
        | PopContext {}
        | CloneContext { .. }
        | Jump { .. }
        | CoerceThis {}
        | RequireNewTarget {}
        | Debugger {} => AccumulatorUse::Ignores,
        _ => AccumulatorUse::Reads,
    }
}
