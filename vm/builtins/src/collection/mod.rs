//! Keyed collections

use caroni_runtime::*;

pub(crate) static GLOBALS: &[Property] = &[];
