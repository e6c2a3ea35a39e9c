//! What the pre-parser keeps of a function, so that no function is pre-parsed twice.
//!
//! A [`Summary`] lets the parser step over a function. Its `inside` is what the parser needs when
//! it builds that function's tree and steps over the inner ones: which variables they capture,
//! and their own summaries.
//!
//! ```text
//! summary = start (end - start) flags length assigned_properties size inside
//! inside  = implicit variable_count captured_bits summary*
//! ```

use crate::ast::FunctionFacts;
use crate::scope::Implicit;
use crate::{Span, varint};

#[derive(Clone, Copy)]
pub(crate) struct Summary<'a> {
    /// From the parameters, or from an arrow's first token, to the end of the function.
    pub span: Span,
    pub facts: FunctionFacts,
    pub inside: &'a [u8],
}

impl<'a> Summary<'a> {
    fn read(bytes: &mut &'a [u8]) -> Self {
        let [start, size, flags, length, assigned_properties, inside_size] =
            std::array::from_fn(|_| varint::read(bytes));
        let [strict, needs_home_object, contains_eval] =
            std::array::from_fn(|bit| flags >> bit & 1 != 0);
        let (inside, rest) = bytes.split_at(inside_size as usize);
        *bytes = rest;
        Self {
            span: Span::new(start, start + size),
            facts: FunctionFacts {
                strict,
                needs_home_object,
                contains_eval,
                length,
                assigned_properties,
            },
            inside,
        }
    }
}

/// The decoded `inside` of a summary.
pub(crate) struct Inside<'a> {
    pub implicit: Implicit,
    captured_bits: &'a [u8],
    variable_count: usize,
    /// In source order.
    functions: Vec<Summary<'a>>,
}

impl<'a> Inside<'a> {
    pub(crate) fn read(mut bytes: &'a [u8]) -> Self {
        let implicit = Implicit::from_bits_retain(varint::read(&mut bytes) as u8);
        let variable_count = varint::read(&mut bytes) as usize;
        let (captured_bits, mut rest) = bytes.split_at(variable_count.div_ceil(8));
        let functions = std::iter::from_fn(|| (!rest.is_empty()).then(|| Summary::read(&mut rest)));
        Self { implicit, captured_bits, variable_count, functions: functions.collect() }
    }

    pub(crate) fn captures(&self) -> impl Iterator<Item = bool> {
        (0..self.variable_count).map(|index| self.captured_bits[index / 8] >> (index % 8) & 1 != 0)
    }

    pub(crate) fn function_at(&self, start: u32) -> Option<Summary<'a>> {
        let index = self.functions.binary_search_by_key(&start, |summary| summary.span.start);
        index.ok().map(|index| self.functions[index])
    }
}

/// A stack of summaries. Those of inner functions are on top when a function ends, and are wrapped
/// in place into its own.
#[derive(Default)]
pub(crate) struct SummaryWriter {
    bytes: Vec<u8>,
    scratch: Vec<u8>,
}

impl SummaryWriter {
    pub(crate) fn mark(&self) -> usize {
        self.bytes.len()
    }

    pub(crate) fn truncate(&mut self, mark: usize) {
        self.bytes.truncate(mark);
    }

    /// The summary written at `mark`.
    pub(crate) fn get(&self, mark: usize) -> Summary<'_> {
        Summary::read(&mut &self.bytes[mark..])
    }

    /// Writes the summary of the function that began at `mark`.
    pub(crate) fn wrap(
        &mut self,
        mark: usize,
        span: Span,
        facts: FunctionFacts,
        implicit: Implicit,
        captures: impl ExactSizeIterator<Item = bool>,
    ) {
        let prefix = &mut self.scratch;
        prefix.clear();
        varint::write(prefix, implicit.bits().into());
        varint::write(prefix, captures.len() as u32);
        let bits = prefix.len();
        prefix.resize(bits + captures.len().div_ceil(8), 0);
        for (index, captured) in captures.enumerate() {
            prefix[bits + index / 8] |= u8::from(captured) << (index % 8);
        }

        let header = prefix.len();
        let inside_size = (header + self.bytes.len() - mark) as u32;
        let flags = u32::from(facts.strict)
            | u32::from(facts.needs_home_object) << 1
            | u32::from(facts.contains_eval) << 2;
        for field in [
            span.start,
            span.end - span.start,
            flags,
            facts.length,
            facts.assigned_properties,
            inside_size,
        ] {
            varint::write(prefix, field);
        }
        prefix.rotate_left(header);
        self.bytes.splice(mark..mark, prefix.iter().copied());
    }
}
