//! Expressions. The flat lists of operators and links become trees that nest to the left.

use super::{Printer, Span, TokenKind};
use crate::ast::{self, Expr, ExpressionKind, Link, LinkKind, Property, PropertyKey};

impl Printer<'_> {
    /// Passes what precedes the expression and its parentheses, and then the whole of it.
    pub(super) fn expression(&mut self, expression: Expr<'_>) {
        if !self.has_stack() {
            return;
        }
        let mut parentheses = 0;
        while self.peek().span.start < expression.span.start {
            parentheses =
                if self.next().kind == TokenKind::LeftParen { parentheses + 1 } else { 0 };
        }
        self.bare_expression(expression);
        self.at = expression.span.end;
        while parentheses > 0 && self.eat(TokenKind::RightParen) {
            parentheses -= 1;
        }
    }

    pub(super) fn optional_expression(&mut self, expression: Option<Expr<'_>>) {
        self.optional(expression, Self::expression);
    }

    fn expressions(&mut self, expressions: &[Expr<'_>]) {
        self.list(expressions, |printer, expression| match expression.kind {
            ExpressionKind::Hole => printer.json.plain("null"),
            _ => printer.expression(expression),
        });
    }

    fn bare_expression(&mut self, expression: Expr<'_>) {
        use ExpressionKind::*;
        let span @ Span { start, end } = expression.span;
        match expression.kind {
            Null | Boolean(_) | Number(_) | String(_) | BigInt { .. } | Hole => {
                let token = self.next();
                return self.literal(token);
            }
            RegExp { pattern, flags } => return self.regexp(span, pattern, flags),
            Template(template) => return self.template(template),
            Identifier(name) => return self.identifier(ast::Identifier { name, span }),
            PrivateName(_) => return self.word_or_literal(),
            Function(function) => return self.function(function),
            Class(class) => return self.class("ClassExpression", class),
            Chain { base, links } => return self.chain(start, base, links),
            Binary { first, operations } => {
                let rest = operations.iter().map(|operation| operation.operand);
                return self.operators("BinaryExpression", start, first, rest);
            }
            Logical { operands, .. } => {
                let rest = operands[1..].iter().copied();
                return self.operators("LogicalExpression", start, operands[0], rest);
            }
            This => self.open("ThisExpression", start),
            Super => self.open("Super", start),
            NewTarget | ImportMeta => {
                self.open("MetaProperty", start);
                self.key("meta").word_or_literal();
                self.next();
                self.key("property").word_or_literal();
            }
            Spread(argument) => self.with_argument("SpreadElement", argument),
            Await(argument) => self.with_argument("AwaitExpression", argument),
            Yield(argument) => {
                self.open("YieldExpression", start);
                self.flag("delegate", false);
                self.key("argument").optional_expression(argument);
            }
            YieldAll(argument) => {
                self.with_argument("YieldExpression", argument);
                self.flag("delegate", true);
            }
            Array(elements) => {
                self.open("ArrayExpression", start);
                self.key("elements").expressions(elements);
            }
            Object(properties) => {
                self.open("ObjectExpression", start);
                self.next();
                self.key("properties").list(properties, Self::property);
            }
            New { callee, arguments } => {
                self.open("NewExpression", start);
                self.key("callee").expression(callee);
                self.key("arguments").expressions(arguments);
            }
            Import { specifier, options } => {
                self.open("ImportExpression", start);
                self.key("source").expression(specifier);
                self.key("options").optional_expression(options);
            }
            Unary { operand, .. } => self.unary("UnaryExpression", true, operand),
            Update { prefix, target, .. } => self.unary("UpdateExpression", prefix, target),
            Conditional { test, consequent, alternate } => {
                self.open("ConditionalExpression", start);
                self.key("test").expression(test);
                self.key("consequent").expression(consequent);
                self.key("alternate").expression(alternate);
            }
            Assign { target, value, .. } => {
                self.open("AssignmentExpression", start);
                self.key("left").pattern(target);
                self.operator();
                self.key("right").expression(value);
            }
            Sequence(operands) => {
                self.open("SequenceExpression", start);
                self.key("expressions").expressions(operands);
            }
        }
        self.close_at(end);
    }

    fn with_argument(&mut self, node_type: &str, argument: Expr<'_>) {
        self.open_here(node_type);
        self.key("argument").expression(argument);
    }

    fn operator(&mut self) {
        let span = self.next().span;
        self.key("operator").source_text(span);
    }

    fn unary(&mut self, node_type: &str, prefix: bool, argument: Expr<'_>) {
        self.open_here(node_type);
        self.flag("prefix", prefix);
        if prefix {
            self.operator();
        }
        self.key("argument").expression(argument);
        if !prefix {
            self.operator();
        }
    }

    fn operators<'t>(
        &mut self,
        node_type: &str,
        start: u32,
        first: Expr<'t>,
        rest: impl ExactSizeIterator<Item = Expr<'t>>,
    ) {
        for _ in 0..rest.len() {
            self.open(node_type, start);
            self.key("left");
        }
        self.expression(first);
        for operand in rest {
            self.operator();
            self.key("right").expression(operand);
            self.close();
        }
    }

    fn chain(&mut self, start: u32, base: Expr<'_>, links: &[Link<'_>]) {
        let is_optional = links.iter().any(|link| link.optional);
        if is_optional {
            self.open("ChainExpression", start);
            self.key("expression");
        }
        for link in links.iter().rev() {
            let (node_type, key) = match link.kind {
                LinkKind::Call(_) | LinkKind::Eval(..) => ("CallExpression", "callee"),
                LinkKind::Tagged(_) => ("TaggedTemplateExpression", "tag"),
                _ => ("MemberExpression", "object"),
            };
            self.open(node_type, start);
            self.key(key);
        }
        self.expression(base);
        for link in links {
            self.at = link.span.start;
            match link.kind {
                LinkKind::Named(_) | LinkKind::Private(_) => self.key("property").word_or_literal(),
                LinkKind::Keyed(key) => self.key("property").expression(key),
                LinkKind::Call(arguments) | LinkKind::Eval(arguments, _) => {
                    self.key("arguments").expressions(arguments)
                }
                LinkKind::Tagged(template) => self.key("quasi").template(template),
            }
            if link.kind.is_member() {
                self.flag("computed", matches!(link.kind, LinkKind::Keyed(_)));
            }
            if !matches!(link.kind, LinkKind::Tagged(_)) {
                self.flag("optional", link.optional);
            }
            self.close_at(link.span.end);
        }
        if is_optional {
            self.close();
        }
    }

    fn property(&mut self, property: &Property<'_>) {
        match *property {
            Property::Spread(argument) => self.with_argument("SpreadElement", argument),
            Property::Prototype(value) => self.keyed_value(None, |it| it.expression(value)),
            Property::Value(key, value) => {
                self.keyed_value(computed(key), |it| it.expression(value))
            }
            Property::Method(key, function) => {
                self.open_here("Property");
                let kind = super::function::accessor_kind(function);
                self.flag("method", kind.is_none());
                self.flag("shorthand", false);
                self.key("kind").json.string(kind.unwrap_or("init"));
                self.method(computed(key), function);
            }
        }
        self.close();
        self.eat(TokenKind::Comma);
    }

    /// Opens a property of a literal or a pattern, which may be a shorthand.
    pub(super) fn keyed_value(&mut self, key: Option<Expr<'_>>, value: impl FnOnce(&mut Self)) {
        let before = self.at;
        self.open_here("Property");
        self.property_key(key);
        let is_shorthand = !self.eat(TokenKind::Colon);
        if is_shorthand {
            self.at = before;
        }
        self.flag("method", false);
        self.flag("shorthand", is_shorthand);
        self.key("kind").json.string("init");
        value(self.key("value"));
    }
}

pub(super) fn computed(key: PropertyKey<'_>) -> Option<Expr<'_>> {
    if let PropertyKey::Computed(expression) = key { Some(expression) } else { None }
}
