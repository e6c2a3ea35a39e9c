//! The instruction set: one table that gives the opcodes, their operands and their encoding.
//!
//! `acc` is the accumulator. An instruction whose description assigns nothing to it leaves it
//! unchanged. The *hole* marks an uninitialised binding or a missing element. Only moves, context
//! and cell accesses, array literals, the hole tests and `Suspend` may meet it.

use super::{
    CacheSlot, ConstantIndex, ErrorKind, Hint, Intrinsic, JumpOffset, Operand, OperandReader,
    OperandWriter, Register, RegisterList, TypeName,
};

macro_rules! instructions {
    ($($(#[$doc:meta])* $name:ident { $($field:ident: $type:ty),* })*) => {
        #[derive(Clone, Copy, Debug, PartialEq, Eq)]
        #[repr(u8)]
        pub enum Opcode { $($name,)* }

        impl Opcode {
            pub const ALL: &[Self] = &[$(Self::$name),*];
        }

        #[derive(Clone, Copy, Debug, PartialEq, Eq)]
        pub enum Instruction { $($(#[$doc])* $name { $($field: $type),* },)* }

        impl Instruction {
            pub fn opcode(self) -> Opcode {
                match self { $(Self::$name { .. } => Opcode::$name,)* }
            }

            #[inline(always)]
            pub fn read_operands(opcode: Opcode, reader: &mut impl OperandReader) -> Self {
                match opcode { $(Opcode::$name => Self::$name { $($field: Operand::read(reader)),* },)* }
            }

            pub fn write_operands(self, writer: &mut impl OperandWriter) {
                match self { $(Self::$name { $($field),* } => { $($field.write(writer);)* })* }
            }
        }

        /// The operands of each instruction, for a reader that has already dispatched on the opcode.
        pub mod operands {
            use super::*;
            $(
                pub struct $name { $(pub $field: $type),* }

                impl $name {
                    #[inline(always)]
                    pub fn read(_reader: &mut impl OperandReader) -> Self {
                        Self { $($field: Operand::read(_reader)),* }
                    }
                }
            )*
        }
    };
}

instructions! {
    /// Prefix: the next instruction has two-byte operands.
    Wide {}
    /// Prefix: the next instruction has four-byte operands.
    ExtraWide {}

    LoadUndefined {}
    LoadNull {}
    LoadTrue {}
    LoadFalse {}
    LoadHole {}
    LoadSmi { value: i32 }
    /// Loads a number, string or BigInt.
    LoadConstant { constant: ConstantIndex }
    /// `acc = source`
    Load { source: Register }
    /// `target = acc`
    Store { target: Register }
    Move { source: Register, target: Register }

    /// Makes a context for `scope`, full of holes, inside the current one, and makes it current.
    PushContext { scope: ConstantIndex }
    /// Makes the current context's parent current.
    PopContext {}
    /// Replaces the current context, of `scope`, with a copy, for the next turn of a `for (let …)` loop.
    CloneContext { scope: ConstantIndex }
    /// `acc =` slot `index` of the context `depth` parents up from the current one.
    LoadContextSlot { depth: u32, index: u32 }
    StoreContextSlot { hint: Hint, depth: u32, index: u32 }
    /// `acc =` the value of the cell in a context slot. Cells hold imports and exports.
    LoadCellSlot { depth: u32, index: u32 }
    StoreCellSlot { depth: u32, index: u32 }
    /// `acc =` a global binding, lexical or of the global object. Throws if there is none.
    LoadGlobal { name: ConstantIndex, cache: CacheSlot }
    /// As `LoadGlobal`, but a missing binding gives undefined.
    LoadGlobalForTypeof { name: ConstantIndex, cache: CacheSlot }
    /// Assigns to a global binding, by the function's strictness.
    StoreGlobal { name: ConstantIndex, cache: CacheSlot }
    /// Throws "Cannot access 'name' before initialization" if `acc` is the hole.
    ThrowIfHole { name: ConstantIndex }

    /// `acc = object.name`. In this and the other named accesses, `name` is no array index.
    GetNamed { object: Register, name: ConstantIndex, cache: CacheSlot }
    /// `acc = object[acc]`. In this and the other keyed accesses, a private name as the key has
    /// the meaning of `object.#name`: it sees own fields only, and throws if there is none.
    GetKeyed { object: Register, cache: CacheSlot }
    /// `object.name = acc`, by the function's strictness.
    SetNamed { object: Register, name: ConstantIndex, cache: CacheSlot }
    /// `object[key] = acc`, by the function's strictness.
    SetKeyed { object: Register, key: Register, cache: CacheSlot }
    /// CreateDataPropertyOrThrow(object, name, acc)
    DefineNamed { object: Register, name: ConstantIndex, cache: CacheSlot }
    /// CreateDataPropertyOrThrow(object, key, acc), or PrivateFieldAdd for a private name.
    DefineKeyed { object: Register, key: Register, cache: CacheSlot }
    /// `acc = delete object[acc]`, by the function's strictness.
    Delete { object: Register }

    /// `acc = lhs + acc`; the other binary operators are alike.
    Add { hint: Hint, lhs: Register }
    Subtract { hint: Hint, lhs: Register }
    Multiply { hint: Hint, lhs: Register }
    Divide { hint: Hint, lhs: Register }
    Remainder { hint: Hint, lhs: Register }
    Exponentiate { hint: Hint, lhs: Register }
    BitAnd { hint: Hint, lhs: Register }
    BitOr { hint: Hint, lhs: Register }
    BitXor { hint: Hint, lhs: Register }
    ShiftLeft { hint: Hint, lhs: Register }
    ShiftRight { hint: Hint, lhs: Register }
    ShiftRightUnsigned { hint: Hint, lhs: Register }
    /// `acc = acc + rhs`; the other operators with an immediate are alike.
    AddSmi { hint: Hint, rhs: i32 }
    SubtractSmi { hint: Hint, rhs: i32 }
    MultiplySmi { hint: Hint, rhs: i32 }
    BitAndSmi { hint: Hint, rhs: i32 }
    BitOrSmi { hint: Hint, rhs: i32 }
    ShiftLeftSmi { hint: Hint, rhs: i32 }
    ShiftRightSmi { hint: Hint, rhs: i32 }
    ShiftRightUnsignedSmi { hint: Hint, rhs: i32 }
    /// `acc = ToNumeric(acc) + 1`
    Increment { hint: Hint }
    Decrement { hint: Hint }
    Negate { hint: Hint }
    BitNot { hint: Hint }
    ToNumber { hint: Hint }
    ToNumeric { hint: Hint }
    ToString {}
    /// `acc =` a string, a symbol, or a number left as it is.
    ToPropertyKey {}
    /// `acc = !acc`
    Not {}
    Typeof {}

    /// `acc = lhs == acc`; the other comparisons are alike.
    Equal { hint: Hint, lhs: Register }
    StrictEqual { hint: Hint, lhs: Register }
    Less { hint: Hint, lhs: Register }
    LessOrEqual { hint: Hint, lhs: Register }
    Greater { hint: Hint, lhs: Register }
    GreaterOrEqual { hint: Hint, lhs: Register }
    /// `acc = lhs instanceof acc`
    InstanceOf { lhs: Register, cache: CacheSlot }
    /// `acc = key in acc`, where `key` may be a private name.
    In { key: Register }
    /// `acc = typeof acc === name`
    TestTypeof { name: TypeName }
    /// `acc = acc === undefined`
    TestUndefined {}
    TestNull {}
    /// `acc = acc == null`
    TestNullish {}

    /// A forward jump, as are all but `Loop`.
    Jump { target: JumpOffset }
    /// The only backward jump: it counts towards compilation and serves interrupts. `acc` is dead.
    Loop { target: JumpOffset }
    /// Jumps if ToBoolean(acc).
    JumpIfTrue { target: JumpOffset }
    JumpIfFalse { target: JumpOffset }
    JumpIfUndefined { target: JumpOffset }
    JumpIfNotUndefined { target: JumpOffset }
    JumpIfNull { target: JumpOffset }
    JumpIfNotNull { target: JumpOffset }
    JumpIfNullish { target: JumpOffset }
    JumpIfNotNullish { target: JumpOffset }
    JumpIfHole { target: JumpOffset }
    JumpIfNotHole { target: JumpOffset }
    JumpIfObject { target: JumpOffset }
    /// Followed by `count` `Jump` instructions. If `acc` is a number equal to `first + i` for an
    /// `i` below `count`, goes to the i-th of them; otherwise to the instruction after the last.
    Switch { first: i32, count: u32 }

    /// `acc = callee.call(receiver, ...arguments)`
    CallMethod { callee: Register, receiver: Register, arguments: RegisterList, cache: CacheSlot }
    /// `acc = callee(...arguments)`
    Call { callee: Register, arguments: RegisterList, cache: CacheSlot }
    /// `acc = Construct(callee, arguments, new_target)`
    Construct { callee: Register, new_target: Register, arguments: RegisterList, cache: CacheSlot }
    /// `acc = intrinsic(...arguments)`
    CallIntrinsic { intrinsic: Intrinsic, arguments: RegisterList }
    /// Returns `acc`. A derived constructor has checked that it is an object.
    Return {}
    /// Throws `acc`. A handler starts with the exception in `acc`, and restores its own context.
    Throw {}
    /// As `Throw`, but the exception keeps the place from which it was first thrown.
    Rethrow {}
    ThrowError { kind: ErrorKind, message: ConstantIndex }
    /// Turns the `this` register into an object, as a sloppy function that uses it must.
    CoerceThis {}
    /// Throws unless the function was constructed. A class constructor starts with it.
    RequireNewTarget {}

    /// `acc =` a closure over the current context. Its `name` is the template's.
    CreateClosure { function: ConstantIndex }
    /// `acc =` a plain object with the [`Keys`](super::Constant::Keys) `keys` and these `values`.
    CreateObject { keys: ConstantIndex, values: RegisterList, site: CacheSlot }
    /// `acc = [...values]`. Values may be holes.
    CreateArray { values: RegisterList, site: CacheSlot }
    /// `acc =` a new array of the constant [`Elements`](super::Constant::Elements).
    CreateArrayFromConstant { elements: ConstantIndex, site: CacheSlot }
    /// Adds `acc`, which may be the hole, to the end of an array literal in the making.
    AppendElement { array: Register }
    CreateRegExp { pattern: ConstantIndex, flags: ConstantIndex }
    /// `acc =` an unmapped arguments object. A sloppy function's has `callee`.
    CreateArguments { sloppy: u32 }
    /// `acc =` an array of the actual arguments from `first` on.
    CreateRest { first: u32 }
    /// `acc =` the frozen array of a [`Template`](super::Constant::Template), made once.
    GetTemplateObject { template: ConstantIndex }

    /// GetIterator(acc, sync): `record =` the iterator, and `record + 1 =` its `next` method.
    /// `acc` is undefined afterwards.
    GetIterator { hint: Hint, record: Register }
    /// `acc =` IteratorStepValue(record), or the hole when the iterator is done.
    IteratorStep { hint: Hint, record: Register }
    /// `acc =` the next key from the result of [`Intrinsic::ForInPrepare`], or the hole.
    ForInNext { enumerator: Register }

    /// Saves the registers listed in the [`Registers`](super::Constant::Registers) `live` in the
    /// coroutine and returns `acc` to the caller. On resumption the callee and these registers are
    /// back, the others are undefined, `acc` is the value sent, and `mode` holds the
    /// [`ResumeMode`](super::ResumeMode) as a small integer. The actual arguments are gone.
    Suspend { coroutine: Register, mode: Register, live: ConstantIndex }
    Debugger {}
}
