//! Functions and classes.

use super::expression::computed;
use super::{EAGER, Printer, TokenKind};
use crate::ast::{
    Class, ClassMember, ClassMemberKind, Definition, Expr, FieldKey, Function, FunctionBody,
    FunctionForm, Statement, StatementKind,
};

fn definition<'a>(function: &Function<'a>) -> &'a Definition<'a> {
    let FunctionBody::Parsed(definition) = function.body else { unreachable!("{EAGER}") };
    definition
}

pub(super) fn accessor_kind(function: &Function<'_>) -> Option<&'static str> {
    match function.head.form {
        FunctionForm::Getter => Some("get"),
        FunctionForm::Setter => Some("set"),
        _ => None,
    }
}

impl Printer<'_> {
    /// The function that starts at the next token. A method starts at its parameters.
    pub(super) fn function(&mut self, function: &Function<'_>) {
        let (head, definition) = (function.head, definition(function));
        self.open_here(match head.form {
            FunctionForm::Declaration => "FunctionDeclaration",
            FunctionForm::Arrow => "ArrowFunctionExpression",
            _ => "FunctionExpression",
        });
        self.key("id").optional(head.name, Self::identifier);
        self.flag("generator", head.is_generator);
        self.flag("async", head.is_async);
        if head.form == FunctionForm::Arrow {
            if head.is_async {
                self.next();
            }
            self.eat(TokenKind::LeftParen);
        } else {
            self.pass(TokenKind::LeftParen);
        }
        self.key("params").array(|printer| {
            for parameter in definition.parameters {
                printer.element(parameter);
                printer.eat(TokenKind::Comma);
            }
            printer.rest(definition.rest);
        });
        let body = definition.body;
        self.at = body.span.start;
        let is_concise = self.peek().kind != TokenKind::LeftBrace;
        self.flag("expression", is_concise);
        self.key("body");
        match body.statements {
            [Statement { kind: StatementKind::Return(value), .. }] if is_concise => {
                self.optional_expression(*value)
            }
            statements => {
                self.open("BlockStatement", body.span.start);
                self.key("body").body(statements);
                self.close_at(body.span.end);
            }
        }
        self.close_at(body.span.end);
    }

    /// The key and the value of a method, from its modifiers on.
    pub(super) fn method(&mut self, key: Option<Expr<'_>>, function: &Function<'_>) {
        let head = function.head;
        for has_modifier in [head.is_async, head.is_generator, accessor_kind(function).is_some()] {
            if has_modifier {
                self.next();
            }
        }
        self.property_key(key);
        self.key("value").function(function);
    }

    pub(super) fn class(&mut self, node_type: &str, class: &Class<'_>) {
        self.open(node_type, class.span.start);
        self.key("id").optional(class.name, Self::identifier);
        self.key("superClass").optional_expression(class.heritage);
        let brace = self.pass(TokenKind::LeftBrace);
        self.key("body").open("ClassBody", brace.span.start);
        let constructor_at = class.constructor.map_or(0, |it| definition(it).body.span.start);
        let (before, after) = class
            .members
            .split_at(class.members.partition_point(|it| it.position < constructor_at));
        self.key("body").array(|printer| {
            before.iter().for_each(|member| printer.class_member(member));
            if let Some(constructor) = class.constructor {
                printer.open_member("MethodDefinition", false);
                printer.key("kind").json.string("constructor");
                printer.method(None, constructor);
                printer.close();
            }
            after.iter().for_each(|member| printer.class_member(member));
        });
        self.close_at(class.span.end);
        self.close();
    }

    fn open_member(&mut self, node_type: &str, is_static: bool) {
        while self.eat(TokenKind::Semicolon) {}
        self.open_here(node_type);
        self.flag("static", is_static);
    }

    fn class_member(&mut self, member: &ClassMember<'_>) {
        match member.kind {
            ClassMemberKind::Method(key, function) => {
                self.open_member("MethodDefinition", member.is_static);
                self.key("kind").json.string(accessor_kind(function).unwrap_or("method"));
                self.at = member.position;
                self.method(computed(key), function);
            }
            ClassMemberKind::Field(key, value) => {
                self.open_member("PropertyDefinition", member.is_static);
                self.at = member.position;
                self.property_key(if let FieldKey::Computed { key, .. } = key {
                    Some(key)
                } else {
                    None
                });
                self.key("value").optional_expression(value);
                self.eat(TokenKind::Semicolon);
            }
            ClassMemberKind::StaticBlock(block) => {
                while self.eat(TokenKind::Semicolon) {}
                self.open_here("StaticBlock");
                self.key("body").list(block.statements, Self::statement);
                self.at = block.span.end;
            }
        }
        self.close();
    }
}
