//! The built-in functions that optimized code does the work of.

use caroni_bytecode::{Goal, Instruction, Opcode};

use crate::*;

#[derive(Clone, Copy)]
pub enum Inlined {
    Abs,
    Ceil,
    Floor,
    Round,
    Trunc,
    Sqrt,
    Fround,
    Min,
    Max,
    Imul,
    Clz32,
    /// A pure function of ToNumber of the arguments.
    Unary(extern "C" fn(f64) -> f64),
    Binary(extern "C" fn(f64, f64) -> f64),
    CharCodeAt,
    CharAt,
    FromCharCode,
    Push,
    Pop,
    IsArray,
    ArrayConstructor,
    TypedLength,
    Call,
    Apply,
    StandIn(&'static StandIn),
}

/// JavaScript that does what an array method does with a function as its first argument, on an
/// array of this realm without properties of its own. Its callback can then be inlined into it.
///
/// It is never called, only inlined, and a deoptimization goes on in its bytecode. An assignment to
/// an element in it is a definition.
pub struct StandIn {
    pub argument_count: usize,
    /// The constructor that must be the array's species, if the method makes an array.
    pub species: Option<&'static Template>,
    /// A function that takes the species, and returns the stand-in.
    pub source: &'static str,
}

impl Cx<'_> {
    pub(super) fn make_stand_in(&mut self, stand_in: &'static StandIn) -> Result<()> {
        let made = self.once_per_realm(stand_in, |cx| {
            let species = stand_in.species.map(|template| cx.intrinsic(template)).transpose()?;
            if species.is_some() {
                // The broker cannot make the value of a property.
                let prototype = cx.intrinsic(cx.isolate.library.array_prototype)?;
                if let Some(found) = cx.raw(prototype).find_own(cx.name_key(Name::Constructor)) {
                    cx.read_own(prototype, found)?;
                }
            }
            let source = cx.new_string(stand_in.source)?;
            let script = cx.new_script(source.upcast(), cx.name(Name::Empty).upcast())?;
            let script = cx.compile(script, Goal::Script)?;
            let factory = cx.call(script, Undefined, &[])?;
            let species = species.map_or(cx.undefined(), Handle::upcast);
            let function = cx.call(factory, Undefined, &[species])?.expect::<JsFunction>();
            let code = cx.ensure_code(function)?;
            cx.raw(code).become_stand_in();
            Ok(function)
        });
        made.map(drop)
    }
}

impl Raw<'_, Code> {
    fn become_stand_in(self) {
        self.info().set_is_stand_in(true);
        self.set_is_kept(true);
        let is_assignment =
            |it: &(usize, Instruction, usize)| matches!(it.1, Instruction::SetKeyed { .. });
        let bytecode = self.bytecode();
        let starts: Vec<_> =
            caroni_bytecode::instructions(bytecode.bytes()).filter(is_assignment).collect();
        for (start, ..) in starts {
            let opcode: *mut u8 = bytecode.address().plus(ByteArray::TAIL_OFFSET + start).as_ptr();
            // SAFETY: no slice of the bytecode is in use, and the two instructions have the same operands.
            unsafe {
                assert_eq!(opcode.read(), Opcode::SetKeyed as u8, "a stand-in is too large");
                opcode.write(Opcode::DefineKeyed as u8);
            }
        }
    }
}
