//! Whether a function is parsed, pre-parsed or stepped over, and how a skipped one is taken up.

use super::literal::PLAIN_METHOD;
use super::{Context, Name, Parser, Result, Span};
use crate::ast::{Function, FunctionBody, FunctionFacts, FunctionForm, FunctionHead, Identifier};
use crate::scope::{ScopeFlags, Usage};
use crate::summary::{Inside, Summary};
use crate::varint;

/// Stands for every function in the pre-parser.
const PLACEHOLDER: &Function<'static> = &Function {
    head: PLAIN_METHOD,
    facts: FunctionFacts {
        strict: false,
        needs_home_object: false,
        contains_eval: false,
        length: 0,
        assigned_properties: 0,
    },
    span: Span::new(0, 0),
    body: FunctionBody::Skipped(&[]),
};

impl<'a> Parser<'a> {
    /// Parses a function whose text began at `start`, from its parameters on; an arrow, whole.
    pub(super) fn function(
        &mut self,
        head: FunctionHead,
        start: u32,
        eager: bool,
    ) -> Result<&'a Function<'a>> {
        if !self.building {
            self.preparse(head)?;
            return Ok(PLACEHOLDER);
        }
        let summary = self.known.as_ref().and_then(|inside| inside.function_at(self.start()));
        if eager || !self.options.lazy {
            return self.build_function(head, start, summary.map(|summary| summary.inside));
        }
        let (context, mark) = (self.context, self.summaries.mark());
        let summary = match summary {
            Some(summary) => {
                self.step_over(head, summary);
                summary
            }
            None => {
                self.building = false;
                self.preparse(head)?;
                self.building = true;
                self.summaries.get(mark)
            }
        };
        let own_name =
            head.name.filter(|_| head.form == FunctionForm::Expression).map(|name| name.span.start);
        let skipped =
            Skipped { head, own_name, context, start: summary.span.start, inside: summary.inside };
        let (facts, body) =
            (summary.facts, FunctionBody::Skipped(self.arena.alloc_slice_copy(&skipped.encode())));
        self.summaries.truncate(mark);
        Ok(self.arena.alloc(Function { head, facts, span: self.span_from(start), body }))
    }

    pub(super) fn is_at_eager_function(&self) -> bool {
        self.eager_at == Some(self.start())
    }

    pub(super) fn is_at_summarized_function(&self) -> bool {
        self.known.as_ref().is_some_and(|inside| inside.function_at(self.start()).is_some())
    }

    /// Checks a function and leaves its summary on the stack of summaries.
    fn preparse(&mut self, head: FunctionHead) -> Result<()> {
        let (start, scopes, summaries) = (self.start(), self.scopes.mark(), self.summaries.mark());
        let parts = self.function_parts(head)?;
        let span = self.span_from(start);
        self.summaries.wrap(
            summaries,
            span,
            parts.facts,
            parts.implicit,
            self.scopes.captures(scopes),
        );
        self.scopes.discard_scopes(scopes);
        Ok(())
    }

    fn step_over(&mut self, head: FunctionHead, summary: Summary<'_>) {
        self.seek(summary.span.end);
        if summary.facts.contains_eval {
            self.scopes.add_flags(ScopeFlags::CONTAINS_EVAL);
        }
        if summary.facts.needs_home_object && head.form == FunctionForm::Arrow {
            self.scopes.reference(Name::HOME_OBJECT, Usage::CAPTURED);
        }
    }

    fn build_function(
        &mut self,
        head: FunctionHead,
        start: u32,
        inside: Option<&'a [u8]>,
    ) -> Result<&'a Function<'a>> {
        let outer = std::mem::replace(&mut self.known, inside.map(Inside::read));
        let mark = self.scopes.mark();
        let parts = self.function_parts(head)?;
        if let Some(inside) = std::mem::replace(&mut self.known, outer) {
            self.scopes.restore_captures(mark, inside.captures());
        }
        let body = FunctionBody::Parsed(self.arena.alloc(parts.definition));
        Ok(self.arena.alloc(Function {
            head,
            facts: parts.facts,
            span: self.span_from(start),
            body,
        }))
    }

    pub(super) fn resume_skipped(&mut self, skipped: &Skipped<'a>) -> Result<&'a Function<'a>> {
        let name = skipped.own_name.map(|offset| {
            let token = self.scanner.token_at(offset);
            Identifier { name: token.name, span: token.span }
        });
        self.seek(skipped.start);
        self.build_function(
            FunctionHead { name, ..skipped.head },
            skipped.start,
            Some(skipped.inside),
        )
    }
}

/// The contents of [`FunctionBody::Skipped`].
pub(super) struct Skipped<'a> {
    /// Its name is not encoded.
    head: FunctionHead,
    /// Where a function expression's name is.
    own_name: Option<u32>,
    /// The context around the function.
    pub context: Context,
    start: u32,
    inside: &'a [u8],
}

impl<'a> Skipped<'a> {
    const FORMS: [FunctionForm; 8] = {
        use FunctionForm::*;
        [
            Declaration,
            Expression,
            Arrow,
            Method,
            Getter,
            Setter,
            BaseConstructor,
            DerivedConstructor,
        ]
    };

    fn encode(&self) -> Vec<u8> {
        let FunctionHead { form, is_async, is_generator, .. } = self.head;
        let head = (form as u32) << 2 | u32::from(is_async) << 1 | u32::from(is_generator);
        let name_distance = self.own_name.map_or(0, |offset| self.start - offset);
        let mut bytes = Vec::with_capacity(16 + self.inside.len());
        for field in [head, self.context.bits().into(), self.start, name_distance] {
            varint::write(&mut bytes, field);
        }
        bytes.extend_from_slice(self.inside);
        bytes
    }

    pub(super) fn decode(mut bytes: &'a [u8]) -> Self {
        let [head, context, start, name_distance] =
            std::array::from_fn(|_| varint::read(&mut bytes));
        let form = Self::FORMS[head as usize >> 2];
        Self {
            head: FunctionHead {
                form,
                is_async: head & 2 != 0,
                is_generator: head & 1 != 0,
                name: None,
            },
            own_name: (name_distance != 0).then(|| start - name_distance),
            context: Context::from_bits_retain(context as u16),
            start,
            inside: bytes,
        }
    }
}

#[cfg(test)]
mod tests {
    #[test]
    fn forms_are_listed_by_discriminant() {
        let forms = super::Skipped::FORMS;
        assert!(forms.iter().enumerate().all(|(index, &form)| form as usize == index));
    }
}
