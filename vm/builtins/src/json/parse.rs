//! Turning JSON text into values, without recursion.
//!
//! The members of every open array and object wait on one stack in the heap, so that each container
//! is made once, at its final size. Below the members of each lies the [`Container`] that is around it.

use caroni_runtime::*;

use super::error::Error;
use super::revive::ParseRecord;
use super::scanner::{Quoted, Scanner, Token, find_special};

/// An open array or object, whose elements, or keys and values, begin at `base` on the stack.
#[derive(Clone, Copy)]
struct Container {
    base: usize,
    is_object: bool,
}

impl Container {
    const OUTSIDE: Self = Self { base: 0, is_object: false };

    fn to_number(self) -> usize {
        self.base << 1 | usize::from(self.is_object)
    }

    fn from_number(number: usize) -> Self {
        Self { base: number >> 1, is_object: number & 1 != 0 }
    }

    /// Takes the members off `stack`.
    fn build<'s>(self, cx: &mut Cx<'s>, stack: Local<'_, List>) -> Result<Local<'s>> {
        let value = match self.is_object {
            true => cx.object_from_pairs(stack, self.base)?.upcast(),
            false => cx.array_from_list_tail(stack, self.base)?.upcast(),
        };
        stack.truncate(self.base - 1);
        Ok(value)
    }
}

struct Parser<'s> {
    text: Local<'s, FlatString>,
    position: usize,
    open: Container,
    values: Local<'s, List>,
    /// For a reviver: a stack like `values`, with a [`ParseRecord`] in the place of each value.
    records: Option<Local<'s, List>>,
}

/// ParseJSON
pub fn parse_json<'s>(cx: &mut Cx<'s>, text: Local<'_, FlatString>) -> Result<Local<'s>> {
    let values = parse_onto_stacks(cx, text, None)?;
    Ok(values.get(cx, 0))
}

/// ParseJSON, which gives a record of where each value came from.
pub fn parse_with_record<'s>(
    cx: &mut Cx<'s>,
    text: Local<'_, FlatString>,
) -> Result<ParseRecord<'s>> {
    let records = cx.new_list()?;
    parse_onto_stacks(cx, text, Some(records))?;
    Ok(ParseRecord(records.get(cx, 0).expect()))
}

fn parse_onto_stacks<'s>(
    cx: &mut Cx<'s>,
    text: Local<'_, FlatString>,
    records: Option<Local<'s, List>>,
) -> Result<Local<'s, List>> {
    let values = cx.new_list_with_capacity((text.len() as usize).min(16))?;
    let mut parser = Parser { text, position: 0, open: Container::OUTSIDE, values, records };
    loop {
        while !cx.scope(|cx, _| parser.begin_value(cx))? {}
        loop {
            if parser.open.base == Container::OUTSIDE.base {
                return parser.scan(cx, |scanner| scanner.end()).map(|()| values);
            }
            if cx.scope(|cx, _| parser.continue_or_close(cx))? {
                break;
            }
        }
    }
}

impl Parser<'_> {
    #[inline]
    fn scan<T>(
        &mut self,
        cx: &mut Cx<'_>,
        rule: impl FnOnce(&mut Scanner<'_>) -> Result<T, Error>,
    ) -> Result<T> {
        let mut scanner = Scanner { chars: self.text.chars(cx), position: self.position };
        let result = rule(&mut scanner);
        self.position = scanner.position;
        result.map_err(|error| error.throw(cx, self.text))
    }

    /// Pushes a whole value and says so, or else opens a container.
    fn begin_value(&mut self, cx: &mut Cx<'_>) -> Result<bool> {
        cx.poll()?;
        let (start, token) = self.scan(cx, |scanner| {
            scanner.skip_space();
            Ok((scanner.position, scanner.token()?))
        })?;
        let value = match token {
            Token::Null => cx.null(),
            Token::Boolean(boolean) => cx.value(boolean),
            Token::Number(number) => cx.value(number),
            Token::String(quoted) => self.string(cx, quoted)?.upcast(),
            Token::EmptyArray => cx.new_array(&[])?.upcast(),
            Token::EmptyObject => cx.new_object()?.upcast(),
            Token::Array => return self.open(cx, false).map(|()| false),
            Token::Object(key) => {
                self.open(cx, true)?;
                return self.push_key(cx, key).map(|()| false);
            }
        };
        if let Some(records) = self.records {
            let record = ParseRecord::of_leaf(cx, value, start..self.position)?;
            records.push(cx, record.0)?;
        }
        self.values.push(cx, value).map(|()| true)
    }

    /// After a member: says that another follows, or else pushes the finished container.
    fn continue_or_close(&mut self, cx: &mut Cx<'_>) -> Result<bool> {
        if !self.open.is_object {
            if self.scan(cx, |scanner| scanner.next_element())? {
                return Ok(true);
            }
        } else if let Some(key) = self.scan(cx, |scanner| scanner.next_key())? {
            return self.push_key(cx, key).map(|()| true);
        }
        let outer = cx.raw(self.values).get(self.open.base - 1).as_number();
        let outer = Container::from_number(outer.expect("`open` pushed it") as usize);
        let finished = std::mem::replace(&mut self.open, outer);
        let value = finished.build(cx, self.values)?;
        if let Some(records) = self.records {
            let members = finished.build(cx, records)?;
            let record = ParseRecord::of_container(cx, value, members)?;
            records.push(cx, record.0)?;
        }
        self.values.push(cx, value).map(|()| false)
    }

    fn open(&mut self, cx: &mut Cx<'_>, is_object: bool) -> Result<()> {
        self.push_on_both(cx, cx.value(self.open.to_number()))?;
        self.open = Container { base: self.values.len(), is_object };
        Ok(())
    }

    fn push_on_both(&self, cx: &mut Cx<'_>, value: Local<'_>) -> Result<()> {
        self.values.push(cx, value)?;
        self.records.map_or(Ok(()), |records| records.push(cx, value))
    }

    /// A key that is already interned, as most are, is not copied.
    fn push_key(&self, cx: &mut Cx<'_>, quoted: Quoted) -> Result<()> {
        let chars = self.text.chars(cx).slice(quoted.range.clone());
        let name = match cx.find_interned(chars).filter(|_| !quoted.has_escapes) {
            Some(known) => cx.root(known),
            None => self.string(cx, quoted)?,
        };
        let key = name.to_key(cx)?;
        self.push_on_both(cx, key.as_value())
    }

    fn string<'s>(&self, cx: &mut Cx<'s>, quoted: Quoted) -> Result<Local<'s, FlatString>> {
        if !quoted.has_escapes {
            return cx.substring(self.text, quoted.range);
        }
        let (mut string, mut copied) = (StringBuilder::new(), quoted.range.start);
        loop {
            let special = find_special(self.text.chars(cx), copied);
            string.push_slice(cx, self.text, copied..special)?;
            if special == quoted.range.end {
                return string.finish(cx);
            }
            let mut scanner = Scanner { chars: self.text.chars(cx), position: special };
            let unit = scanner.escape();
            copied = scanner.position;
            let unit = unit.map_err(|error| error.throw(cx, self.text))?;
            string.push_unit(cx, unit)?;
        }
    }
}
