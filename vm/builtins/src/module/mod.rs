//! Modules

use caroni_runtime::*;

pub(crate) struct NamespaceMethods;

impl Exotic for NamespaceMethods {}
