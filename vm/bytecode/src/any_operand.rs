//! The operands of an instruction by type, for code that treats all instructions alike.

use crate::Instruction::{self, *};
use crate::{
    CacheSlot, ConstantIndex, ErrorKind, Intrinsic, JumpOffset, Register, RegisterList, TypeName,
};

macro_rules! any_operand {
    ($($variant:ident: $type:ty,)*) => {
        pub(crate) enum AnyOperand { $($variant($type),)* }

        $(impl From<$type> for AnyOperand {
            fn from(operand: $type) -> Self {
                Self::$variant(operand)
            }
        })*
    };
}

any_operand! {
    Register: Register,
    RegisterList: RegisterList,
    ConstantIndex: ConstantIndex,
    CacheSlot: CacheSlot,
    JumpOffset: JumpOffset,
    Unsigned: u32,
    Signed: i32,
    Intrinsic: Intrinsic,
    TypeName: TypeName,
    ErrorKind: ErrorKind,
}

impl Instruction {
    /// Visits each operand but the hint, in order.
    #[inline]
    pub(crate) fn visit_operands(self, mut visit: impl FnMut(AnyOperand)) {
        // The patterns have no `..`, so the compiler checks this against the instruction set.
        macro_rules! by_operands {
            ($($($instruction:pat_param)|+ => [$($operand:ident),*],)*) => {
                match self { $($($instruction)|+ => { $(visit($operand.into());)* })* }
            };
        }
        by_operands! {
            Wide {} | ExtraWide {} | LoadUndefined {} | LoadNull {} | LoadTrue {} | LoadFalse {}
            | LoadHole {} | PopContext {} | ToString {} | ToPropertyKey {}
            | Not {} | Typeof {} | TestUndefined {} | TestNull {} | TestNullish {} | Return {}
            | Throw {} | Rethrow {} | CoerceThis {} | RequireNewTarget {} | Debugger {}
            | Increment { hint: _ } | Decrement { hint: _ } | Negate { hint: _ }
            | BitNot { hint: _ } | ToNumber { hint: _ } | ToNumeric { hint: _ } => [],

            Load { source: lhs } | Store { target: lhs } | Delete { object: lhs } | In { key: lhs }
            | AppendElement { array: lhs } | GetIterator { hint: _, record: lhs }
            | IteratorStep { hint: _, record: lhs } | ForInNext { enumerator: lhs }
            | Add { hint: _, lhs } | Subtract { hint: _, lhs } | Multiply { hint: _, lhs }
            | Divide { hint: _, lhs } | Remainder { hint: _, lhs } | Exponentiate { hint: _, lhs }
            | BitAnd { hint: _, lhs } | BitOr { hint: _, lhs } | BitXor { hint: _, lhs }
            | ShiftLeft { hint: _, lhs } | ShiftRight { hint: _, lhs }
            | ShiftRightUnsigned { hint: _, lhs } | Equal { hint: _, lhs }
            | StrictEqual { hint: _, lhs } | Less { hint: _, lhs } | LessOrEqual { hint: _, lhs }
            | Greater { hint: _, lhs } | GreaterOrEqual { hint: _, lhs } => [lhs],

            LoadSmi { value: rhs } | AddSmi { hint: _, rhs } | SubtractSmi { hint: _, rhs }
            | MultiplySmi { hint: _, rhs } | BitAndSmi { hint: _, rhs } | BitOrSmi { hint: _, rhs }
            | ShiftLeftSmi { hint: _, rhs } | ShiftRightSmi { hint: _, rhs }
            | ShiftRightUnsignedSmi { hint: _, rhs } => [rhs],

            Jump { target } | Loop { target } | JumpIfTrue { target } | JumpIfFalse { target }
            | JumpIfUndefined { target } | JumpIfNotUndefined { target } | JumpIfNull { target }
            | JumpIfNotNull { target } | JumpIfNullish { target } | JumpIfNotNullish { target }
            | JumpIfHole { target } | JumpIfNotHole { target } | JumpIfObject { target } => [target],

            LoadConstant { constant } | PushContext { scope: constant } | CloneContext { scope: constant }
            | ThrowIfHole { name: constant } | CreateClosure { function: constant }
            | GetTemplateObject { template: constant } => [constant],

            LoadContextSlot { depth, index } | StoreContextSlot { hint: _, depth, index }
            | LoadCellSlot { depth, index } | StoreCellSlot { depth, index } => [depth, index],

            LoadGlobal { name, cache } | LoadGlobalForTypeof { name, cache }
            | StoreGlobal { name, cache }
            | CreateArrayFromConstant { elements: name, site: cache } => [name, cache],

            GetNamed { object, name, cache } | SetNamed { object, name, cache }
            | DefineNamed { object, name, cache } => [object, name, cache],
            GetKeyed { object, cache } | InstanceOf { lhs: object, cache } => [object, cache],
            SetKeyed { object, key, cache } | DefineKeyed { object, key, cache } => [object, key, cache],

            CallMethod { callee, receiver, arguments, cache }
            | Construct { callee, new_target: receiver, arguments, cache } => [callee, receiver, arguments, cache],
            Call { callee, arguments, cache } => [callee, arguments, cache],
            CallIntrinsic { intrinsic, arguments } => [intrinsic, arguments],

            Move { source, target } => [source, target],
            TestTypeof { name } => [name],
            Switch { first, count } => [first, count],
            ThrowError { kind, message } => [kind, message],
            CreateObject { keys, values, site } => [keys, values, site],
            CreateArray { values, site } => [values, site],
            CreateRegExp { pattern, flags } => [pattern, flags],
            CreateArguments { sloppy: number } | CreateRest { first: number } => [number],
            Suspend { coroutine, mode, live } => [coroutine, mode, live],
        }
    }
}
