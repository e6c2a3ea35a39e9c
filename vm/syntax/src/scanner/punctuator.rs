//! Operators and other punctuation.

use super::Scanned;
use super::cursor::Cursor;
use crate::ast::{BinaryOperator as Op, LogicalOperator};
use crate::source::Unit;
use crate::token::TokenKind::{self, *};

impl<U: Unit> Cursor<'_, U> {
    #[inline(always)]
    pub(super) fn punctuator(&mut self, first: u8) -> Scanned<TokenKind> {
        self.position += 1;
        Ok(match first {
            b'(' => LeftParen,
            b')' => RightParen,
            b'[' => LeftBracket,
            b']' => RightBracket,
            b'{' => LeftBrace,
            b'}' => RightBrace,
            b';' => Semicolon,
            b',' => Comma,
            b':' => Colon,
            b'~' => Tilde,
            b'.' if self.is_at(b"..") => {
                self.position += 2;
                Ellipsis
            }
            b'.' => Dot,
            b'?' if self.eat(b'?') => self.logical(LogicalOperator::Coalesce),
            b'?' if !self.byte_at(1).is_ascii_digit() && self.eat(b'.') => QuestionDot,
            b'?' => Question,
            b'=' if self.eat(b'=') => self.comparison(Op::Equal, Op::StrictEqual),
            b'=' if self.eat(b'>') => Arrow,
            b'=' => Assign,
            b'!' if self.eat(b'=') => self.comparison(Op::NotEqual, Op::StrictNotEqual),
            b'!' => Not,
            b'<' if self.eat(b'<') => self.arithmetic(Op::ShiftLeft),
            b'<' => self.comparison(Op::Less, Op::LessOrEqual),
            b'>' if self.eat(b'>') => {
                let operator = if self.eat(b'>') { Op::ShiftRightUnsigned } else { Op::ShiftRight };
                self.arithmetic(operator)
            }
            b'>' => self.comparison(Op::Greater, Op::GreaterOrEqual),
            b'+' if self.eat(b'+') => Increment,
            b'+' => self.arithmetic(Op::Add),
            b'-' if self.eat(b'-') => Decrement,
            b'-' => self.arithmetic(Op::Subtract),
            b'*' if self.eat(b'*') => self.arithmetic(Op::Exponentiate),
            b'*' => self.arithmetic(Op::Multiply),
            b'/' => self.arithmetic(Op::Divide),
            b'%' => self.arithmetic(Op::Remainder),
            b'&' if self.eat(b'&') => self.logical(LogicalOperator::And),
            b'&' => self.arithmetic(Op::BitAnd),
            b'|' if self.eat(b'|') => self.logical(LogicalOperator::Or),
            b'|' => self.arithmetic(Op::BitOr),
            b'^' => self.arithmetic(Op::BitXor),
            _ => return self.invalid(self.position - 1),
        })
    }

    #[inline(always)]
    fn arithmetic(&mut self, operator: Op) -> TokenKind {
        if self.eat(b'=') { BinaryAssign(operator) } else { Binary(operator) }
    }

    #[inline(always)]
    fn logical(&mut self, operator: LogicalOperator) -> TokenKind {
        if self.eat(b'=') { LogicalAssign(operator) } else { Logical(operator) }
    }

    #[inline(always)]
    fn comparison(&mut self, alone: Op, with_equals_sign: Op) -> TokenKind {
        Binary(if self.eat(b'=') { with_equals_sign } else { alone })
    }
}
