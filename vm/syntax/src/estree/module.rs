//! Imports and exports. The tree has them as tables, so they are read from their tokens.

use super::{Name, Printer, TokenKind};
use crate::ast::Statement;

impl Printer<'_> {
    pub(super) fn module_items(&mut self, statements: &[Statement<'_>]) {
        let (mut statements, mut in_prologue) = (statements.iter().peekable(), true);
        self.array(|printer| {
            while printer.has_stack() {
                let token = printer.peek();
                if let Some(statement) = statements.next_if(|it| it.span.start == token.span.start)
                {
                    printer.statement_or_directive(statement, &mut in_prologue);
                    continue;
                }
                in_prologue = false;
                match token.kind {
                    TokenKind::Import => printer.import(),
                    TokenKind::Export => printer.export(&mut statements),
                    _ => break,
                }
            }
        });
    }

    fn import(&mut self) {
        self.open_here("ImportDeclaration");
        self.next();
        self.key("specifiers").array(|printer| {
            if printer.peek().kind == TokenKind::Identifier {
                printer.open_here("ImportDefaultSpecifier");
                printer.key("local").word_or_literal();
                printer.close();
                printer.eat(TokenKind::Comma);
            }
            if printer.peek().kind == TokenKind::STAR {
                printer.open_here("ImportNamespaceSpecifier");
                printer.next();
                printer.next();
                printer.key("local").word_or_literal();
                printer.close();
            }
            printer.pairs("ImportSpecifier", ["imported", "local"], Self::eat_as);
        });
        self.eat_word(Name::FROM);
        self.request(true);
    }

    fn export<'t>(&mut self, statements: &mut impl Iterator<Item = &'t Statement<'t>>) {
        let start = self.next().span.start;
        match self.peek().kind {
            TokenKind::STAR => {
                self.open("ExportAllDeclaration", start);
                self.next();
                let name = self.eat_as().then_some(());
                self.key("exported").optional(name, |printer, ()| printer.word_or_literal());
                self.next();
                self.request(true);
            }
            TokenKind::LeftBrace => {
                self.open("ExportNamedDeclaration", start);
                self.key("declaration").json.plain("null");
                self.key("specifiers")
                    .array(|it| it.pairs("ExportSpecifier", ["local", "exported"], Self::eat_as));
                let has_source = self.eat_word(Name::FROM);
                self.request(has_source);
            }
            first => {
                let is_default = first == TokenKind::Default;
                self.open(
                    if is_default { "ExportDefaultDeclaration" } else { "ExportNamedDeclaration" },
                    start,
                );
                self.key("declaration").optional(statements.next(), Self::statement);
                if !is_default {
                    self.key("specifiers").json.plain("[]");
                    self.key("source").json.plain("null");
                    self.key("attributes").json.plain("[]");
                }
                self.close();
            }
        }
    }

    fn eat_as(&mut self) -> bool {
        self.eat_word(Name::AS)
    }

    /// The items of a list in braces, if one is here. Without a separator, one name is both parts.
    fn pairs(&mut self, node_type: &str, keys: [&str; 2], eat_separator: fn(&mut Self) -> bool) {
        if !self.eat(TokenKind::LeftBrace) {
            return;
        }
        while !self.eat(TokenKind::RightBrace) {
            let before = self.at;
            self.open_here(node_type);
            self.key(keys[0]).word_or_literal();
            if !eat_separator(self) {
                self.at = before;
            }
            self.key(keys[1]).word_or_literal();
            self.close();
            self.eat(TokenKind::Comma);
        }
    }

    /// Ends a declaration with its specifier, attributes and semicolon.
    fn request(&mut self, has_source: bool) {
        self.key("source")
            .optional(has_source.then_some(()), |printer, ()| printer.word_or_literal());
        self.key("attributes").array(|printer| {
            if has_source && printer.eat(TokenKind::With) {
                printer.pairs("ImportAttribute", ["key", "value"], |it| it.eat(TokenKind::Colon));
            }
        });
        self.eat(TokenKind::Semicolon);
        self.close();
    }
}
