//! The operations.

use caroni_bytecode::Register;
use caroni_runtime::optimized::{ConstantId, Reason};
use caroni_runtime::{ElementType, Word};

use super::{Condition, Field, Repr};

/// Integer arithmetic that wraps. A division or remainder by zero gives 0.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum IntOp {
    Add,
    Subtract,
    Multiply,
    Divide,
    DivideUnsigned,
    Remainder,
    RemainderUnsigned,
    And,
    Or,
    Xor,
    ShiftLeft,
    ShiftRight,
    ShiftRightUnsigned,
    Min,
    Max,
    LeadingZeros,
}

/// Integer arithmetic that deoptimizes unless the result, as a number, is a 32-bit integer.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum CheckedOp {
    Add,
    Subtract,
    Multiply,
    /// It gives 0 for -0.
    MultiplyIgnoringSign,
    /// It takes no negative divisor, nor does `Remainder`.
    Divide,
    Remainder,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum FloatOp {
    Add,
    Subtract,
    Multiply,
    Divide,
    Remainder,
    Min,
    Max,
    Abs,
    Sqrt,
    Floor,
    Ceil,
    Trunc,
    Round,
    Fround,
    /// The address of a pure Rust function of one double.
    Unary(usize),
    Binary(usize),
}

/// Work that runs no script, and that may need the runtime.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Helper {
    /// `(lhs, rhs)`, strings or numbers. It deoptimizes if the result is too long.
    Concatenate,
    /// `(string)` → its flat form.
    Flatten,
    /// `(code unit)` → a string of it.
    Character,
    StrictEqual,
    /// It deoptimizes if that takes converting an object.
    LooseEqual,
    /// `(object, index, value)`, where the object has fast elements. They may grow or change their
    /// kind. It deoptimizes if they would no longer be fast.
    PutElement,
    /// `(receiver, name)`, through the shared cache, where the name has this hash. It deoptimizes
    /// at a getter or a proxy.
    LoadNamed(u32),
    /// `(object)`: makes room for this out-of-line property.
    ReserveProperty(u32),
    /// `(length)` → `new Array(length)`. It deoptimizes unless that has fast elements.
    NewArray,
}

/// An instruction that the runtime executes, on a window of registers. The inputs are the
/// accumulator and then the registers of `Graph::windows[window]`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Generic {
    pub(crate) window: u32,
    pub(crate) runs_script: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum CallKind {
    Call,
    /// The runtime makes the receiver and picks the result.
    Construct,
    /// A call with the outermost function's own arguments.
    Forward,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Op {
    // Constants, which are in no block.
    Immediate(Word),
    Object(ConstantId),
    Int32(i32),
    Float64(u64),
    Boolean(bool),
    Address(usize),

    /// A register of the frame, as the code finds it on entry.
    Register(Register),
    /// An argument of the outermost function, or `undefined`.
    Parameter(u32),
    ArgumentCount,
    /// `(index)`, which is below the count.
    Argument,
    Phi(Repr),

    /// The interpreter's state for one function, by `Graph::frames`. It is in no block.
    Frame(u32),
    /// The fields of a removed allocation, by `Graph::virtuals`. It is in no block.
    Virtual(u32),
    /// `(frame, virtuals…)`: where the interpreter resumes if a later check fails. Nothing that a
    /// script can see happens between the two.
    Checkpoint,
    /// `(function, this, outer?)` of an inlined call, for stack traces. It is in no block.
    Activation,
    /// `(callee, values…)`: an `arguments` object that is made only if the code deoptimizes. That of
    /// the outermost function has no inputs. It is in no block.
    Arguments {
        sloppy: bool,
    },
    /// An allocation that escape analysis took out.
    Removed,

    /// Deoptimizes unless the condition has this truth. Its value is its first input, and whatever
    /// relies on the check uses that value.
    Check(Condition, bool, Reason),
    /// As a `Check` that the place of the node has made needless.
    Assume(Condition),
    Test(Condition, bool),

    Box,
    /// Of a Smi.
    UnboxInt32,
    /// ToNumber of a number or an oddball.
    UnboxFloat64,
    /// ToInt32 of a double, or of a boxed number or oddball.
    Truncate,
    /// The integer that a double or a boxed value equals. It deoptimizes if there is none.
    Exact {
        accepts_minus_zero: bool,
    },
    IntToFloat,
    UintToFloat,
    BooleanToInt,

    Int(IntOp),
    Checked(CheckedOp),
    Float(FloatOp),

    Load(Field),
    /// `(object, value)`
    Store(Field),
    /// Changes an object's shape. Its value is the object.
    Transition {
        from: u32,
        to: u32,
    },
    /// `(store, index)`
    LoadElement,
    /// `(store, index, value)`
    StoreElement,
    /// `(data, index, array)`. The array keeps the data alive.
    LoadTyped(ElementType),
    /// `(data, index, array, value)`
    StoreTyped(ElementType),
    /// `(flat string, index)`
    CodeUnit,
    /// `(value, prototype)`: whether that is in its chain. It deoptimizes at a proxy.
    Inherits,
    /// An object, zeroed but for the slots that are stored to at once, by `Graph::allocations`.
    Allocate(u32),

    Helper(Helper),
    Generic(Generic),
    /// A register that the `Generic` right before it wrote.
    Written(Register),
    /// `(callee, this, new target, arguments…)`
    Call(CallKind),
    /// Serves interrupts, which run no script here.
    Poll,

    Goto,
    /// To the first successor if the condition holds.
    Branch(Condition),
    /// To the successor with this index, or else to the last.
    Switch,
    Return,
    /// To the interpreter.
    Exit(Reason),
}

impl Op {
    pub(crate) fn is_constant(self) -> bool {
        use Op::*;
        matches!(self, Immediate(_) | Object(_) | Int32(_) | Float64(_) | Boolean(_) | Address(_))
    }

    /// Whether it only describes values, for a deoptimization or a stack trace.
    pub(crate) fn is_state(self) -> bool {
        use Op::*;
        matches!(self, Frame(_) | Virtual(_) | Checkpoint | Activation | Arguments { .. })
    }

    /// Whether its value is that of its first input, if it has one.
    pub(crate) fn is_alias(self) -> bool {
        matches!(self, Op::Check(..) | Op::Assume(_) | Op::Transition { .. })
    }

    pub(crate) fn can_deoptimize(self) -> bool {
        use Helper::{Concatenate, LoadNamed, LooseEqual, NewArray, PutElement};
        matches!(
            self,
            Op::Check(..)
                | Op::Exact { .. }
                | Op::Checked(_)
                | Op::Inherits
                | Op::Helper(Concatenate | LoadNamed(_) | LooseEqual | PutElement | NewArray)
                | Op::Poll
                | Op::Exit(_)
        )
    }

    /// Whether the collector can run during it.
    pub(crate) fn is_safepoint(self) -> bool {
        self.always_calls() || matches!(self, Op::Allocate(_) | Op::Helper(_) | Op::Poll)
    }

    /// Whether it is a safepoint on its usual path too.
    pub(crate) fn always_calls(self) -> bool {
        use Helper::{Concatenate, NewArray};
        matches!(self, Op::Call(_) | Op::Generic(_) | Op::Helper(Concatenate | NewArray))
    }

    /// Whether it is one of the operations that make a new object, equal to no other.
    pub(crate) fn makes_object(self) -> bool {
        matches!(self, Op::Allocate(_) | Op::Helper(Helper::NewArray))
    }

    /// Whether the same operation on the same inputs and memory can take its place.
    pub(crate) fn is_repeatable(self) -> bool {
        use self::Helper::{Character, Concatenate, Flatten, LooseEqual, StrictEqual};
        use Op::*;
        matches!(
            self,
            Argument
                | Check(..)
                | Test(..)
                | Box
                | UnboxInt32
                | UnboxFloat64
                | Truncate
                | Exact { .. }
                | IntToFloat
                | UintToFloat
                | BooleanToInt
                | Int(_)
                | Checked(_)
                | Float(_)
                | Load(_)
                | LoadElement
                | LoadTyped(_)
                | CodeUnit
                | Inherits
                | Helper(Flatten | Character | Concatenate | StrictEqual | LooseEqual)
        )
    }

    /// Whether it must stay even if nothing uses its value. What is left of a speculation that
    /// cannot have an effect, such as an overflow check, need not.
    pub(crate) fn is_required(self) -> bool {
        use Op::*;
        matches!(
            self,
            Check(..)
                | Exact { .. }
                | Inherits
                | Store(_)
                | Transition { .. }
                | StoreElement
                | StoreTyped(_)
                | Generic(_)
                | Call(_)
                | Poll
                | Goto
                | Branch(_)
                | Switch
                | Return
                | Exit(_)
        ) || matches!(self, Helper(helper) if self.can_deoptimize()
            || matches!(helper, super::Helper::ReserveProperty(_)))
    }
}
