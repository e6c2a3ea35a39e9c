//! Explicit resource management

use caroni_runtime::*;

pub(crate) static GLOBALS: &[Property] = &[];
