//! `Iterator`

use caroni_runtime::*;

pub(crate) static GLOBALS: &[Property] = &[];

pub static ITERATOR_PROTOTYPE: Template = Template::object(&crate::object::OBJECT_PROTOTYPE, &[]);
