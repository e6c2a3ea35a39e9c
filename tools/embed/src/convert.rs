//! From JavaScript values to Rust's.

use caroni_runtime::{Cx, Local, Result};

/// A Rust type to which a script's result can be converted, by JavaScript's rules: `()`, `bool`,
/// `f64` or `String`.
pub trait FromValue: Convert {}

impl<T: Convert> FromValue for T {}

/// Cannot be named outside this crate, which seals [`FromValue`].
pub trait Convert: Sized {
    fn convert(cx: &mut Cx<'_>, value: Local<'_>) -> Result<Self>;
}

impl Convert for () {
    fn convert(_: &mut Cx<'_>, _: Local<'_>) -> Result<Self> {
        Ok(())
    }
}

impl Convert for bool {
    fn convert(_: &mut Cx<'_>, value: Local<'_>) -> Result<Self> {
        Ok(value.to_boolean())
    }
}

impl Convert for f64 {
    fn convert(cx: &mut Cx<'_>, value: Local<'_>) -> Result<Self> {
        cx.to_number(value)
    }
}

impl Convert for String {
    fn convert(cx: &mut Cx<'_>, value: Local<'_>) -> Result<Self> {
        // Flattening counts against the heap's limit, so a small rope cannot become a vast `String`.
        Ok(cx.to_flat_string(value)?.to_rust_string())
    }
}
