//! How much memory compiled code takes before it is copied into a heap.

use super::{Constant, FunctionBody, FunctionCode, FunctionTemplate, Text};

/// What the system's allocator adds to each block, on average.
const BLOCK_OVERHEAD: usize = 16;

fn block<T: ?Sized>(contents: &T) -> usize {
    size_of_val(contents) + BLOCK_OVERHEAD
}

fn text(text: &Text) -> usize {
    size_of::<Text>() + block(&**text)
}

impl Constant {
    /// Without the code of a function.
    pub(crate) fn own_memory(&self) -> usize {
        size_of::<Self>()
            + match self {
                Self::Number(_) => 0,
                Self::String(units) => block(&**units),
                Self::BigInt { digits, .. } => block(&**digits),
                Self::Function(template) => template.own_memory(),
                Self::Scope(bytes) => block(&**bytes),
                Self::Keys { names, .. } => names.iter().map(text).sum(),
                Self::Elements(items) => items.iter().map(Self::own_memory).sum(),
                Self::Template { cooked, raw, .. } => {
                    cooked.iter().flatten().chain(raw).map(text).sum()
                }
                Self::Registers(registers) => block(&**registers),
            }
    }
}

impl FunctionTemplate {
    fn own_memory(&self) -> usize {
        let body = match &self.body {
            FunctionBody::Compiled(_) => 0,
            FunctionBody::Lazy(data) => block(&**data),
        };
        block(self) + block(&*self.name) + block(&*self.inferred_name) + body
    }

    /// In bytes, with the functions within it.
    pub fn memory(&self) -> usize {
        match &self.body {
            FunctionBody::Compiled(code) => code.memory(),
            FunctionBody::Lazy(_) => 0,
        }
    }
}

impl FunctionCode {
    /// Without the code of the functions within it.
    pub(crate) fn own_memory(&self) -> usize {
        let tables = block(&*self.bytecode) + block(&*self.handlers) + block(&*self.positions);
        block(self) + tables + self.constants.iter().map(Constant::own_memory).sum::<usize>()
    }

    /// In bytes, with the functions within it.
    pub fn memory(&self) -> usize {
        let (mut bytes, mut pending, mut next) = (0, Vec::new(), Some(self));
        while let Some(code) = next {
            bytes += code.own_memory();
            for constant in &code.constants {
                if let Constant::Function(template) = constant
                    && let FunctionBody::Compiled(inner) = &template.body
                {
                    pending.push(&**inner);
                }
            }
            next = pending.pop();
        }
        bytes
    }
}
