//! Tokens. A literal carries only its span: its value is worked out when the tree needs it.

use bitflags::bitflags;

use crate::ast::{BinaryOperator, LogicalOperator};
use crate::{Name, Span};

macro_rules! token_kinds {
    (others { $($(#[$doc:meta])* $other:ident,)* } keywords { $($keyword:ident = $text:literal,)* }) => {
        #[derive(Clone, Copy, Debug, PartialEq, Eq)]
        pub(crate) enum TokenKind {
            /// A binary operator, `+`, `-` and `*` too, but not `in` or `instanceof`.
            Binary(BinaryOperator),
            Logical(LogicalOperator),
            BinaryAssign(BinaryOperator),
            LogicalAssign(LogicalOperator),
            $($(#[$doc])* $other,)*
            $($keyword,)*
        }

        /// The reserved words, indexed by their names.
        pub(crate) const KEYWORDS: &[(&str, TokenKind)] = &[$(($text, TokenKind::$keyword)),*];
    };
}

token_kinds! {
    others {
        /// Also a contextual keyword, a reserved word with an escape, and any word after a dot.
        Identifier,
        PrivateName,
        Number,
        BigInt,
        String,
        RegExp,
        /// A part of a template that ends in `${`.
        TemplatePart,
        /// A part of a template that ends in a backquote.
        TemplateTail,
        LeftParen,
        RightParen,
        LeftBracket,
        RightBracket,
        LeftBrace,
        RightBrace,
        Dot,
        Ellipsis,
        QuestionDot,
        Question,
        Colon,
        Semicolon,
        Comma,
        Arrow,
        Assign,
        Increment,
        Decrement,
        Not,
        Tilde,
        /// Text that is no token; the scanner holds the reason.
        Illegal,
        End,
    }
    keywords {
        Break = "break",
        Case = "case",
        Catch = "catch",
        Class = "class",
        Const = "const",
        Continue = "continue",
        Debugger = "debugger",
        Default = "default",
        Delete = "delete",
        Do = "do",
        Else = "else",
        Enum = "enum",
        Export = "export",
        Extends = "extends",
        False = "false",
        Finally = "finally",
        For = "for",
        Function = "function",
        If = "if",
        Import = "import",
        In = "in",
        Instanceof = "instanceof",
        New = "new",
        Null = "null",
        Return = "return",
        Super = "super",
        Switch = "switch",
        This = "this",
        Throw = "throw",
        True = "true",
        Try = "try",
        Typeof = "typeof",
        Var = "var",
        Void = "void",
        While = "while",
        With = "with",
    }
}

impl TokenKind {
    pub(crate) const STAR: Self = Self::Binary(BinaryOperator::Multiply);
}

bitflags! {
    #[derive(Clone, Copy, Debug, Default)]
    pub(crate) struct TokenFlags: u8 {
        const AFTER_NEWLINE = 1;
        /// The value differs from the text, by an escape or a template's carriage return.
        const ESCAPED = 1 << 1;
        /// A legacy octal number or escape, a number with a leading zero, `\8` or `\9`.
        const SLOPPY_ONLY = 1 << 2;
        /// A template part that has no cooked value.
        const INVALID_ESCAPE = 1 << 3;
    }
}

#[derive(Clone, Copy, Debug)]
pub(crate) struct Token {
    pub kind: TokenKind,
    pub flags: TokenFlags,
    /// The text of a word or private name; empty otherwise. Most words after a dot are never
    /// needed, so they are left empty too, for `Scanner::property_name`.
    pub name: Name,
    pub span: Span,
}

impl Token {
    pub(crate) const NONE: Self = Self {
        kind: TokenKind::End,
        flags: TokenFlags::empty(),
        name: Name::EMPTY,
        span: Span::new(0, 0),
    };

    pub(crate) fn is_after_newline(&self) -> bool {
        self.flags.contains(TokenFlags::AFTER_NEWLINE)
    }

    /// Whether this is the contextual keyword `name`, which may not contain escapes.
    pub(crate) fn is_word(&self, name: Name) -> bool {
        self.name == name && !self.flags.contains(TokenFlags::ESCAPED)
    }

    /// IdentifierName: an identifier or a reserved word.
    pub(crate) fn is_identifier_name(&self) -> bool {
        self.kind == TokenKind::Identifier || self.name.is_reserved_word()
    }
}
