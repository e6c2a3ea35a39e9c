//! Modules: imports and exports.

use rustc_hash::FxHashSet;

use super::declaration::Naming;
use super::node::List;
use super::{Name, Parser, Result, Span, TokenKind, fail};
use crate::ast::{Block, Export, Identifier, Import, Module, Request, Statement, StatementKind};
use crate::scope::{ScopeId, ScopeKind, VariableKind};
use crate::token::Token;

/// The imports and exports met so far.
struct Entries<'a> {
    requests: List<'a, Request<'a>>,
    imports: List<'a, Import>,
    exports: List<'a, Export>,
}

impl<'a> Parser<'a> {
    pub(super) fn module(&mut self) -> Result<Module<'a>> {
        self.seek(0);
        let scope = self.scopes.open(ScopeKind::Module, 0);
        self.scopes.add(Name::THIS, VariableKind::Internal, 0);
        let mut entries =
            Entries { requests: self.list(), imports: self.list(), exports: self.list() };
        let mut statements = self.list();
        while !self.at(TokenKind::End) {
            if self.at(TokenKind::Import)
                && !matches!(self.peek().kind, TokenKind::LeftParen | TokenKind::Dot)
            {
                self.import_declaration(&mut entries)?;
            } else if self.at(TokenKind::Export) {
                statements.extend(self.export_declaration(&mut entries)?);
            } else {
                statements.push(self.statement_list_item()?);
            }
        }
        self.close_scope()?;
        self.check_exports(scope, &entries.exports)?;
        Ok(Module {
            body: Block {
                scope,
                statements: statements.into_bump_slice(),
                span: Span::new(0, self.start()),
            },
            requests: entries.requests.into_bump_slice(),
            imports: entries.imports.into_bump_slice(),
            exports: entries.exports.into_bump_slice(),
            has_top_level_await: self.has_top_level_await,
        })
    }

    fn check_exports(&self, scope: ScopeId, exports: &[Export]) -> Result<()> {
        let declared: FxHashSet<_> = self.scopes.names_in(scope).collect();
        let mut seen = FxHashSet::default();
        for export in exports {
            if let Export::Local { local, .. } = export
                && !declared.contains(&local.name)
            {
                return fail(
                    local.span,
                    format!("Export '{}' is not defined in module", self.display(local.name)),
                );
            }
            if let Export::Local { exported, .. } | Export::Indirect { exported, .. } = export
                && !seen.insert(exported.name)
            {
                return fail(
                    exported.span,
                    format!("Duplicate export of '{}'", self.display(exported.name)),
                );
            }
        }
        Ok(())
    }

    fn import_declaration(&mut self, entries: &mut Entries<'a>) -> Result<()> {
        self.advance();
        if !self.at(TokenKind::String) {
            self.import_clause(entries)?;
            self.expect_word(Name::FROM)?;
        }
        self.request(entries).map(drop)
    }

    fn import_clause(&mut self, entries: &mut Entries<'a>) -> Result<()> {
        if self.at(TokenKind::Identifier) {
            let default = self.default_name();
            self.import_binding(entries, Some(default), self.start())?;
            if !self.eat(TokenKind::Comma) {
                return Ok(());
            }
        }
        if self.eat(TokenKind::STAR) {
            self.expect_word(Name::AS)?;
            return self.import_binding(entries, None, self.start());
        }
        self.expect(TokenKind::LeftBrace)?;
        while !self.eat(TokenKind::RightBrace) {
            let first = self.token;
            let imported = self.export_name()?;
            if !self.eat_word(Name::AS) {
                self.token = first;
            }
            self.import_binding(entries, Some(imported.name), first.span.start)?;
            self.comma_or(TokenKind::RightBrace)?;
        }
        Ok(())
    }

    /// The request is the one that the `from` clause is about to add.
    fn import_binding(
        &mut self,
        entries: &mut Entries<'a>,
        imported: Option<Name>,
        position: u32,
    ) -> Result<()> {
        let local = self.binding_identifier()?;
        self.declare(local, VariableKind::Import)?;
        entries.imports.push(Import {
            request: entries.requests.len(),
            imported,
            local: local.name,
            position,
        });
        Ok(())
    }

    /// The specifier, attributes and semicolon that end a declaration.
    fn request(&mut self, entries: &mut Entries<'a>) -> Result<usize> {
        let span = self.token.span;
        let specifier = Identifier { name: self.expect_string()?, span };
        let mut attributes: List<(Name, Name)> = self.list();
        if self.eat(TokenKind::With) {
            self.expect(TokenKind::LeftBrace)?;
            while !self.eat(TokenKind::RightBrace) {
                let key = self.name_or_string()?;
                if attributes.iter().any(|&(other, _)| other == key.name) {
                    return fail(
                        key.span,
                        format!(
                            "Import attributes have duplicated key '{}'",
                            self.display(key.name)
                        ),
                    );
                }
                self.expect(TokenKind::Colon)?;
                attributes.push((key.name, self.expect_string()?));
                self.comma_or(TokenKind::RightBrace)?;
            }
        }
        self.semicolon()?;
        entries.requests.push(Request { specifier, attributes: attributes.into_bump_slice() });
        Ok(entries.requests.len() - 1)
    }

    fn expect_string(&mut self) -> Result<Name> {
        if self.at(TokenKind::String) { self.string_literal(true) } else { self.unexpected() }
    }

    fn name_or_string(&mut self) -> Result<Identifier> {
        let Token { name, span, .. } = self.token;
        if !self.token.is_identifier_name() {
            return Ok(Identifier { name: self.expect_string()?, span });
        }
        self.advance();
        Ok(Identifier { name, span })
    }

    /// ModuleExportName
    fn export_name(&mut self) -> Result<Identifier> {
        let identifier = self.name_or_string()?;
        let text = self.scanner.names.text(identifier.name);
        if char::decode_utf16(text.iter().copied()).any(|c| c.is_err()) {
            return fail(
                identifier.span,
                "Invalid module export name: contains unpaired surrogate",
            );
        }
        Ok(identifier)
    }

    fn default_name(&mut self) -> Name {
        self.scanner.names.intern_ascii("default")
    }

    fn export_declaration(&mut self, entries: &mut Entries<'a>) -> Result<Option<Statement<'a>>> {
        self.advance();
        match self.token.kind {
            TokenKind::STAR => self.export_star(entries).map(|()| None),
            TokenKind::LeftBrace => self.export_list(entries).map(|()| None),
            TokenKind::Default => self.export_default(entries).map(Some),
            _ => self.exported_declaration(entries).map(Some),
        }
    }

    fn export_star(&mut self, entries: &mut Entries<'a>) -> Result<()> {
        self.advance();
        let exported = if self.eat_word(Name::AS) { Some(self.export_name()?) } else { None };
        self.expect_word(Name::FROM)?;
        let request = self.request(entries)?;
        entries.exports.push(match exported {
            Some(exported) => Export::Indirect { exported, request, imported: None },
            None => Export::Star { request },
        });
        Ok(())
    }

    fn export_list(&mut self, entries: &mut Entries<'a>) -> Result<()> {
        self.advance();
        let (mut pairs, mut not_a_reference) = (Vec::new(), None);
        while !self.eat(TokenKind::RightBrace) {
            if !self.at(TokenKind::Identifier) {
                not_a_reference.get_or_insert(self.token);
            }
            let local = self.export_name()?;
            pairs.push((local, if self.eat_word(Name::AS) { self.export_name()? } else { local }));
            self.comma_or(TokenKind::RightBrace)?;
        }
        if self.eat_word(Name::FROM) {
            let request = self.request(entries)?;
            let indirect = |(imported, exported)| Export::Indirect {
                exported,
                request,
                imported: Some(imported),
            };
            entries.exports.extend(pairs.into_iter().map(indirect));
            return Ok(());
        }
        match not_a_reference {
            Some(Token { kind: TokenKind::String, span, .. }) => {
                return fail(span, "Invalid module export name without 'from' clause");
            }
            Some(token) => return fail(token.span, "Unexpected reserved word"),
            None => {}
        }
        entries
            .exports
            .extend(pairs.into_iter().map(|(local, exported)| Export::Local { exported, local }));
        self.semicolon()
    }

    fn export_default(&mut self, entries: &mut Entries<'a>) -> Result<Statement<'a>> {
        let exported = Identifier { name: self.default_name(), span: self.token.span };
        self.advance();
        let start = self.start();
        let statement = if self.at(TokenKind::Function) || self.is_at_async_function() {
            self.function_declaration(Naming::DefaultExport)?
        } else if self.at(TokenKind::Class) {
            self.class_declaration(Naming::DefaultExport)?
        } else {
            let value = self.assignment()?.node;
            self.semicolon()?;
            self.declare(self.default_export(start), VariableKind::Const)?;
            self.scopes.initialize_pending(self.previous_end);
            self.statement_node(start, |_| StatementKind::ExportDefault(value))
        };
        let name = match statement.kind {
            StatementKind::Function(function) => function.head.name,
            StatementKind::Class(class) => class.name,
            _ => None,
        };
        entries
            .exports
            .push(Export::Local { exported, local: name.unwrap_or(self.default_export(start)) });
        Ok(statement)
    }

    fn exported_declaration(&mut self, entries: &mut Entries<'a>) -> Result<Statement<'a>> {
        let declares = self.declaration_kind().is_some_and(|kind| !kind.is_using())
            || matches!(self.token.kind, TokenKind::Function | TokenKind::Class)
            || self.is_at_async_function();
        if !declares {
            return self.unexpected();
        }
        let (mark, vars) = (self.scopes.mark(), self.scopes.hoisting_vars());
        let statement = self.statement_list_item()?;
        for name in self.scopes.declared_since(mark, vars) {
            let local = Identifier { name, span: statement.span };
            entries.exports.push(Export::Local { exported: local, local });
        }
        Ok(statement)
    }
}
