//! Patterns, and the declarations that bind them.

use super::expression::computed;
use super::{Printer, TokenKind};
use crate::ast::{DeclarationKind, Element, Pattern};

impl Printer<'_> {
    pub(super) fn pattern(&mut self, pattern: &Pattern<'_>) {
        if !self.has_stack() {
            return;
        }
        let span = pattern.span();
        match *pattern {
            Pattern::Identifier(identifier) => return self.identifier(identifier),
            Pattern::Expression(expression) => return self.expression(expression),
            Pattern::Array(array) => {
                self.open("ArrayPattern", span.start);
                self.at = span.start + 1;
                self.key("elements").array(|printer| {
                    for element in array.elements {
                        printer.optional(element.as_ref(), Self::element);
                        printer.eat(TokenKind::Comma);
                    }
                    printer.rest(array.rest);
                });
            }
            Pattern::Object(object) => {
                self.open("ObjectPattern", span.start);
                self.at = span.start + 1;
                self.key("properties").array(|printer| {
                    for (key, element) in object.properties {
                        printer.keyed_value(computed(*key), |printer| printer.element(element));
                        printer.close();
                        printer.eat(TokenKind::Comma);
                    }
                    printer.rest(object.rest);
                });
            }
        }
        self.close_at(span.end);
    }

    /// The element that starts at the next token.
    pub(super) fn element(&mut self, element: &Element<'_>) {
        let Some(initializer) = element.initializer else { return self.pattern(&element.target) };
        self.open_here("AssignmentPattern");
        self.key("left").pattern(&element.target);
        self.key("right").expression(initializer);
        self.close();
    }

    pub(super) fn rest(&mut self, rest: Option<Pattern<'_>>) {
        if let Some(pattern) = rest {
            self.open_here("RestElement");
            self.key("argument").pattern(&pattern);
            self.close();
        }
    }

    /// Opens the declaration that starts at the next token.
    pub(super) fn variables(&mut self, kind: DeclarationKind, declarators: &[Element<'_>]) {
        self.open_here("VariableDeclaration");
        self.key("declarations").list(declarators, |printer, declarator| {
            printer.open("VariableDeclarator", declarator.target.span().start);
            printer.key("id").pattern(&declarator.target);
            printer.key("init").optional_expression(declarator.initializer);
            printer.close();
        });
        self.key("kind").json.string(match kind {
            DeclarationKind::Var => "var",
            DeclarationKind::Let => "let",
            DeclarationKind::Const => "const",
            DeclarationKind::Using => "using",
            DeclarationKind::AwaitUsing => "await using",
        });
    }
}
