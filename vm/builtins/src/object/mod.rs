//! `Object`

use caroni_runtime::*;

pub(crate) static GLOBALS: &[Property] = &[];

pub static OBJECT_PROTOTYPE: Template = Template { base: Base::Object(None), properties: &[] };
