//! Arithmetic on numeric literals, done at compile time.

use caroni_syntax::ast::{BinaryOperator, Expr, ExpressionKind as Kind, UnaryOperator};

/// How many levels of operators are looked into. Each level of a tree asks again, so a bound keeps
/// the work linear and the stack small.
const MAX_DEPTH: u32 = 3;

/// The value of an expression such as `-1` or `(1 << 28) - 1`.
pub(super) fn constant_number(expression: Expr<'_>) -> Option<f64> {
    fold(expression, MAX_DEPTH)
}

pub(super) fn constant_smi(expression: Expr<'_>) -> Option<i32> {
    constant_number(expression).and_then(as_smi)
}

/// The small integer that equals `number`; none for negative zero.
pub(super) fn as_smi(number: f64) -> Option<i32> {
    let integer = number as i32;
    (f64::from(integer).to_bits() == number.to_bits()).then_some(integer)
}

fn fold(expression: Expr<'_>, depth: u32) -> Option<f64> {
    let operand_value = |operand| fold(operand, depth.checked_sub(1)?);
    match expression.kind {
        Kind::Number(value) => Some(value),
        Kind::Unary { operator: UnaryOperator::Plus, operand } => operand_value(operand),
        Kind::Unary { operator: UnaryOperator::Minus, operand } => Some(-operand_value(operand)?),
        Kind::Unary { operator: UnaryOperator::BitNot, operand } => {
            Some((!as_smi(operand_value(operand)?)?).into())
        }
        Kind::Binary { first, operations } => {
            operations.iter().try_fold(operand_value(first)?, |left, operation| {
                apply(operation.operator, left, operand_value(operation.operand)?)
            })
        }
        _ => None,
    }
}

/// NaN is left to the runtime, which has only one.
fn apply(operator: BinaryOperator, left: f64, right: f64) -> Option<f64> {
    let bitwise =
        |apply: fn(i32, i32) -> i32| Some(f64::from(apply(as_smi(left)?, as_smi(right)?)));
    let result = match operator {
        BinaryOperator::Add => left + right,
        BinaryOperator::Subtract => left - right,
        BinaryOperator::Multiply => left * right,
        BinaryOperator::Divide => left / right,
        BinaryOperator::BitAnd => bitwise(|a, b| a & b)?,
        BinaryOperator::BitOr => bitwise(|a, b| a | b)?,
        BinaryOperator::BitXor => bitwise(|a, b| a ^ b)?,
        BinaryOperator::ShiftLeft => bitwise(|a, b| a.wrapping_shl(b.cast_unsigned()))?,
        BinaryOperator::ShiftRight => bitwise(|a, b| a.wrapping_shr(b.cast_unsigned()))?,
        _ => return None,
    };
    (!result.is_nan()).then_some(result)
}
