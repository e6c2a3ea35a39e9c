//! Why a regular expression is refused, in V8's words.

use std::fmt;

use crate::Flags;
use crate::limits::MAX_PATTERN_LENGTH;

/// The cause of a `SyntaxError`. Its `Display` is the message.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Error {
    /// An unknown or repeated flag, or both `u` and `v`.
    InvalidFlags,
    /// A pattern that is malformed or exceeds a limit.
    InvalidPattern {
        /// The pattern, cut off at the greatest length that a pattern may have.
        source: Box<str>,
        flags: Flags,
        reason: Reason,
    },
}

impl Error {
    pub(crate) fn in_pattern(pattern: &[u16], flags: Flags, reason: Reason) -> Self {
        let quoted = &pattern[..pattern.len().min(MAX_PATTERN_LENGTH)];
        let source = String::from_utf16_lossy(quoted).into();
        Self::InvalidPattern { source, flags, reason }
    }
}

impl fmt::Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::InvalidFlags => f.write_str("Invalid regular expression flags"),
            Self::InvalidPattern { source, flags, reason } => {
                write!(f, "Invalid regular expression: /{source}/{flags}: {reason}")
            }
        }
    }
}

impl std::error::Error for Error {}

/// What is wrong with a pattern.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Reason {
    DuplicateGroupName,
    EscapeAtEnd,
    IncompleteQuantifier,
    InvalidCharacterClass,
    InvalidClassCharacter,
    InvalidClassPropertyName,
    InvalidDecimalEscape,
    InvalidEscape,
    InvalidFlagGroup,
    InvalidGroup,
    InvalidGroupName,
    InvalidNamedReference,
    InvalidPropertyName,
    InvalidQuantifier,
    InvalidSetOperation,
    InvalidUnicodeEscape,
    LoneQuantifierBrackets,
    MultipleFlagDashes,
    NegatedClassWithStrings,
    NothingToRepeat,
    QuantifierOutOfOrder,
    RangeOutOfOrder,
    RepeatedFlag,
    TooLarge,
    TooManyCaptures,
    UnknownGroupName,
    UnmatchedParenthesis,
    UnterminatedClass,
    UnterminatedGroup,
}

impl fmt::Display for Reason {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::DuplicateGroupName => "Duplicate capture group name",
            Self::EscapeAtEnd => "\\ at end of pattern",
            Self::IncompleteQuantifier => "Incomplete quantifier",
            Self::InvalidCharacterClass => "Invalid character class",
            Self::InvalidClassCharacter => "Invalid character in character class",
            Self::InvalidClassPropertyName => "Invalid property name in character class",
            Self::InvalidDecimalEscape => "Invalid decimal escape",
            Self::InvalidEscape => "Invalid escape",
            Self::InvalidFlagGroup => "Invalid flag group",
            Self::InvalidGroup => "Invalid group",
            Self::InvalidGroupName => "Invalid capture group name",
            Self::InvalidNamedReference => "Invalid named reference",
            Self::InvalidPropertyName => "Invalid property name",
            Self::InvalidQuantifier => "Invalid quantifier",
            Self::InvalidSetOperation => "Invalid set operation in character class",
            Self::InvalidUnicodeEscape => "Invalid Unicode escape",
            Self::LoneQuantifierBrackets => "Lone quantifier brackets",
            Self::MultipleFlagDashes => "Multiple dashes in flag group",
            Self::NegatedClassWithStrings => "Negated character class may contain strings",
            Self::NothingToRepeat => "Nothing to repeat",
            Self::QuantifierOutOfOrder => "numbers out of order in {} quantifier",
            Self::RangeOutOfOrder => "Range out of order in character class",
            Self::RepeatedFlag => "Repeated flag in flag group",
            Self::TooLarge => "Regular expression too large",
            Self::TooManyCaptures => "Too many captures",
            Self::UnknownGroupName => "Invalid named capture referenced",
            Self::UnmatchedParenthesis => "Unmatched ')'",
            Self::UnterminatedClass => "Unterminated character class",
            Self::UnterminatedGroup => "Unterminated group",
        })
    }
}
