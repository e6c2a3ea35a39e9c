//! The tokens of a date.

use caroni_runtime::Chars;

/// Longer numbers saturate here, which is too much for any part of a date.
const MAX_NUMBER: i64 = 1_000_000_000;

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) struct Number {
    pub value: i64,
    pub digits: usize,
    /// Its value if it stands after a decimal point.
    pub thousandths: i64,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Token {
    Number(Number),
    /// The first letters in lower case, padded with zeros, and whether there are more.
    Word([u8; 3], bool),
    Symbol(char),
    Space,
    /// Text in parentheses.
    Comment,
    End,
}

pub(super) struct Scanner<'a> {
    text: Chars<'a>,
    /// Where `ahead` ends.
    position: usize,
    ahead: Token,
}

impl<'a> Scanner<'a> {
    pub fn new(text: Chars<'a>) -> Self {
        let mut scanner = Self { text, position: 0, ahead: Token::End };
        scanner.next();
        scanner
    }

    pub fn peek(&self) -> Token {
        self.ahead
    }

    pub fn next(&mut self) -> Token {
        let following = self.scan();
        std::mem::replace(&mut self.ahead, following)
    }

    pub fn skip(&mut self, symbol: char) -> bool {
        self.skip_token(Token::Symbol(symbol))
    }

    /// Skips a word that is just this letter, in either case.
    pub fn skip_letter(&mut self, lower_case: u8) -> bool {
        self.skip_token(Token::Word([lower_case, 0, 0], false))
    }

    pub fn sign(&mut self) -> Option<i64> {
        if self.skip('-') { Some(-1) } else { self.skip('+').then_some(1) }
    }

    pub fn number(&mut self) -> Option<Number> {
        let Token::Number(number) = self.ahead else { return None };
        self.next();
        Some(number)
    }

    /// Takes a number only if it has exactly `count` digits.
    pub fn digits(&mut self, count: usize) -> Option<i64> {
        matches!(self.ahead, Token::Number(number) if number.digits == count).then_some(())?;
        self.number().map(|number| number.value)
    }

    fn skip_token(&mut self, token: Token) -> bool {
        (self.ahead == token).then(|| self.next()).is_some()
    }

    fn take_while(&mut self, mut wanted: impl FnMut(u16) -> bool) -> Chars<'a> {
        let start = self.position;
        while self.text.get(self.position).is_some_and(&mut wanted) {
            self.position += 1;
        }
        self.text.slice(start..self.position)
    }

    fn scan(&mut self) -> Token {
        let is_digit = |unit| u8::try_from(unit).is_ok_and(|byte| byte.is_ascii_digit());
        let is_letter = |unit| unit >= u16::from(b'A') && !Chars::is_space(unit);
        let Some(first) = self.text.get(self.position) else { return Token::End };
        if is_digit(first) {
            let digits = self.take_while(is_digit);
            let digit = |index| digits.get(index).map_or(0, |unit| i64::from(unit & 0xF));
            Token::Number(Number {
                value: (0..digits.len()).fold(0, |sum, at| MAX_NUMBER.min(sum * 10 + digit(at))),
                digits: digits.len(),
                thousandths: digit(0) * 100 + digit(1) * 10 + digit(2),
            })
        } else if is_letter(first) {
            let word = self.take_while(is_letter);
            let lower = |unit: u16| (unit.min(0xFF) as u8).to_ascii_lowercase();
            Token::Word([0, 1, 2].map(|index| word.get(index).map_or(0, lower)), word.len() > 3)
        } else if Chars::is_space(first) {
            self.take_while(Chars::is_space);
            Token::Space
        } else if first == u16::from(b'(') {
            let mut depth = 0i64;
            self.take_while(|unit| {
                depth += i64::from(unit == u16::from(b'(')) - i64::from(unit == u16::from(b')'));
                depth > 0
            });
            self.position += usize::from(depth == 0);
            Token::Comment
        } else {
            self.position += 1;
            Token::Symbol(char::from(first as u8))
        }
    }
}
