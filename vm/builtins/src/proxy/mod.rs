//! `Proxy`

use caroni_runtime::*;

pub(crate) static GLOBALS: &[Property] = &[];

pub(crate) struct ProxyMethods;

impl Exotic for ProxyMethods {}
