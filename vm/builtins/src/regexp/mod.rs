//! `RegExp`

use caroni_runtime::*;

pub(crate) static GLOBALS: &[Property] = &[];

pub(crate) fn create_literal<'s>(
    cx: &mut Cx<'s>,
    _: Local<'s, FlatString>,
    _: Local<'s, FlatString>,
) -> Result<Local<'s, JsObject>> {
    cx.new_object()
}
