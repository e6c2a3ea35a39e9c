//! Bytecode as text.

use std::fmt::{self, Display, Formatter};

use crate::{
    Constant, FunctionCode, Instruction, Register, RegisterList, ScopeDescription, instructions,
};

/// The frame's size, the instructions, the constant pool and the handler table.
pub fn disassemble(code: &FunctionCode) -> String {
    fmt::from_fn(|f| write_code(f, code)).to_string()
}

fn write_code(f: &mut Formatter<'_>, code: &FunctionCode) -> fmt::Result {
    writeln!(f, "Bytecode length: {}", code.bytecode.len())?;
    writeln!(f, "Parameter count: {}", code.parameter_count)?;
    writeln!(f, "Register count: {}", code.register_count)?;
    writeln!(f, "Cache count: {}", code.cache_count)?;
    for (offset, instruction, end) in instructions(&code.bytecode) {
        write!(f, "{offset:>6}  {instruction}")?;
        if let Some(target) = instruction.jump_target(end) {
            write!(f, " (@{target})")?;
        }
        writeln!(f)?;
    }
    writeln!(f, "Constant pool (size = {})", code.constants.len())?;
    for (index, constant) in code.constants.iter().enumerate() {
        writeln!(f, "{index:>6}  {constant}")?;
    }
    writeln!(f, "Handler table (size = {})", code.handlers.len())?;
    code.handlers.iter().try_for_each(|handler| {
        writeln!(f, "        {}..{} -> @{}", handler.start, handler.end, handler.target)
    })
}

impl Display for Register {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        match *self {
            Self::CALLEE => f.write_str("<callee>"),
            Self::THIS => f.write_str("<this>"),
            Self::NEW_TARGET => f.write_str("<new.target>"),
            Self::CONTEXT => f.write_str("<context>"),
            Self(number) => write!(f, "r{number}"),
        }
    }
}

impl Display for RegisterList {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        match self.count {
            0 => f.write_str("()"),
            1 => write!(f, "({})", self.first),
            count => write!(f, "({}-{})", self.first, self.first.plus(count - 1)),
        }
    }
}

/// Constants are in brackets and cache slots follow a `#`. Hints are left out.
impl Display for Instruction {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        write!(f, "{:?}", self.opcode())?;
        let mut texts = Vec::new();
        self.visit_operands(|operand| {
            use crate::any_operand::AnyOperand::*;
            texts.push(match operand {
                Register(register) => register.to_string(),
                RegisterList(list) => list.to_string(),
                ConstantIndex(index) => format!("[{}]", index.0),
                CacheSlot(slot) => format!("#{}", slot.0),
                JumpOffset(offset) => format!("{:+}", offset.0),
                Unsigned(value) => value.to_string(),
                Signed(value) => value.to_string(),
                Intrinsic(intrinsic) => format!("{intrinsic:?}"),
                TypeName(name) => format!("{name:?}"),
                ErrorKind(kind) => format!("{kind:?}"),
            });
        });
        if texts.is_empty() { Ok(()) } else { write!(f, " {}", texts.join(", ")) }
    }
}

fn quoted(text: &[u16]) -> String {
    format!("{:?}", String::from_utf16_lossy(text))
}

fn joined(items: impl Iterator<Item = impl ToString>) -> String {
    items.map(|item| item.to_string()).collect::<Vec<_>>().join(", ")
}

impl Display for Constant {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        match self {
            Self::Number(value) => write!(f, "{value:?}"),
            Self::String(text) => f.write_str(&quoted(text)),
            Self::BigInt { digits, radix } => write!(f, "<BigInt {digits} in radix {radix}>"),
            Self::Function(template) => write!(f, "<Function {}>", quoted(&template.name)),
            Self::Scope(bytes) => {
                let scope = ScopeDescription::new(bytes);
                write!(
                    f,
                    "<Scope {}>",
                    joined((0..scope.slot_count()).map(|index| scope.slot_name(index)))
                )
            }
            Self::Keys { names, more } => write!(
                f,
                "<Keys [{}] and {more} more>",
                joined(names.iter().map(|name| quoted(name)))
            ),
            Self::Elements(elements) => write!(f, "<Elements {}>", joined(elements.iter())),
            Self::Template { raw, .. } => {
                write!(f, "<Template {}>", joined(raw.iter().map(|part| quoted(part))))
            }
            Self::Registers(numbers) => {
                write!(f, "<Registers {}>", joined(numbers.iter().map(|&number| Register(number))))
            }
        }
    }
}
