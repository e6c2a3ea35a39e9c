//! The tree as ESTree JSON, with the fields and offsets that acorn gives.
//!
//! The tree has only what the generator needs. The rest (parentheses, the extents of keys and
//! declarators, imports and exports) is read from the text again: the printer walks in source order
//! with a cursor, and asks the scanner for the tokens between the nodes.

mod expression;
mod function;
mod json;
mod literal;
mod module;
mod pattern;
mod statement;

use std::io::{self, Write};

use json::Json;

use crate::ast::{FunctionBody, Program};
use crate::scanner::Scanner;
use crate::token::{Token, TokenKind};
use crate::{Arena, Error, Goal, Name, Names, Options, Source, Span, StackLimit, parse};

/// Parses `source` and writes its tree. The inner result is that of writing.
pub fn write_estree(
    source: Source<'_>,
    goal: Goal,
    options: Options<'_>,
    output: &mut dyn Write,
) -> Result<io::Result<()>, Error> {
    let arena = Arena::new();
    let tree = parse(&arena, source, goal, Options { lazy: false, ..options })?;
    let mut printer = Printer {
        json: Json::new(output),
        scanner: Scanner::new(source, goal != Goal::Module),
        names: &tree.names,
        at: 0,
        stack_limit: options.stack_limit,
        is_too_deep: false,
    };
    printer.program(tree.program);
    if printer.is_too_deep { Err(Error::TooDeep) } else { Ok(printer.json.finish()) }
}

struct Printer<'a> {
    json: Json<'a>,
    scanner: Scanner<'a>,
    /// The names in the tree. Those in tokens are the scanner's.
    names: &'a Names,
    /// The end of the last token passed.
    at: u32,
    stack_limit: StackLimit,
    is_too_deep: bool,
}

impl Printer<'_> {
    fn program(&mut self, program: Program<'_>) {
        self.open("Program", 0);
        match program {
            Program::Script { body, .. } => self.key("body").body(body.statements),
            Program::Module(module) => self.key("body").module_items(module.body.statements),
            Program::Function(function) => {
                let FunctionBody::Parsed(definition) = function.body else {
                    unreachable!("{EAGER}")
                };
                self.key("body").body(definition.body.statements);
            }
        }
        let is_module = matches!(program, Program::Module(_));
        self.key("sourceType").json.string(if is_module { "module" } else { "script" });
        self.close_at(self.scanner.source.len() as u32);
    }

    fn has_stack(&mut self) -> bool {
        self.is_too_deep |= self.stack_limit.is_reached();
        !self.is_too_deep
    }

    fn peek(&mut self) -> Token {
        self.scanner.token_at(self.at)
    }

    fn next(&mut self) -> Token {
        let token = self.peek();
        self.at = token.span.end;
        token
    }

    fn eat(&mut self, kind: TokenKind) -> bool {
        self.peek().kind == kind && self.next().kind == kind
    }

    fn eat_word(&mut self, word: Name) -> bool {
        self.peek().is_word(word) && self.next().is_word(word)
    }

    /// Passes the punctuation and keywords up to the next token of this kind, and that token.
    fn pass(&mut self, kind: TokenKind) -> Token {
        loop {
            let token = self.next();
            if token.kind == kind || matches!(token.kind, TokenKind::End | TokenKind::Illegal) {
                return token;
            }
        }
    }

    fn open(&mut self, node_type: &str, start: u32) {
        self.json.open('{');
        self.key("type").json.string(node_type);
        self.key("start").json.plain(start);
    }

    /// Opens a node that starts at the next token.
    fn open_here(&mut self, node_type: &str) {
        let start = self.peek().span.start;
        self.open(node_type, start);
    }

    /// Closes a node that ends with the last token passed.
    fn close(&mut self) {
        let end = self.at;
        self.key("end").json.plain(end);
        self.json.close('}');
    }

    fn close_at(&mut self, end: u32) {
        self.at = end;
        self.close();
    }

    fn key(&mut self, key: &str) -> &mut Self {
        self.json.key(key);
        self
    }

    fn flag(&mut self, key: &str, value: bool) {
        self.key(key).json.plain(value);
    }

    fn array(&mut self, items: impl FnOnce(&mut Self)) {
        self.json.open('[');
        items(self);
        self.json.close(']');
    }

    fn list<T>(&mut self, items: impl IntoIterator<Item = T>, mut print: impl FnMut(&mut Self, T)) {
        self.array(|printer| items.into_iter().for_each(|item| print(printer, item)));
    }

    fn optional<T>(&mut self, item: Option<T>, print: impl FnOnce(&mut Self, T)) {
        match item {
            Some(item) => print(self, item),
            None => self.json.plain("null"),
        }
    }

    fn source_text(&mut self, span: Span) {
        self.json.text(&self.scanner.source.to_utf16(span));
    }
}

const EAGER: &str = "every function has been parsed";
