//! Finding and calling a handler's traps.

use std::fmt::Display;

use caroni_runtime::*;

#[derive(Clone, Copy)]
pub(super) struct Trap<'s> {
    name: &'static str,
    function: Local<'s>,
    handler: Local<'s, JsObject>,
    target: Local<'s, JsObject>,
}

impl<'s> Trap<'s> {
    /// The steps with which every internal method begins: they give the target, and the trap if the
    /// handler has it.
    pub(super) fn find(
        cx: &mut Cx<'s>,
        proxy: Local<'_, JsObject>,
        name: &'static str,
    ) -> Result<(Local<'s, JsObject>, Option<Self>)> {
        // A cycle of proxies can be walked without a call.
        cx.poll()?;
        let proxy = proxy.expect::<JsProxy>();
        let (target, handler) = proxy.target(cx).zip(proxy.handler(cx)).ok_or_else(|| {
            cx.type_error(format_args!("Cannot perform '{name}' on a proxy that has been revoked"))
        })?;
        let function = cx.get_method(handler, name)?;
        Ok((target, function.map(|function| Self { name, function, handler, target })))
    }

    /// Calls the trap with the target and then `rest`.
    pub(super) fn call(self, cx: &mut Cx<'s>, rest: &[Local<'_>]) -> Result<Local<'s>> {
        let target: &[Local<'_>] = &[self.target.upcast()];
        cx.call_with(self.function, self.handler.upcast(), (target, rest))
    }

    /// Calls the trap with the target, `key` and then `rest`.
    pub(super) fn call_with_key(
        self,
        cx: &mut Cx<'s>,
        key: Key<'_>,
        rest: &[Local<'_>],
    ) -> Result<Local<'s>> {
        let leading: &[Local<'_>] = &[self.target.upcast(), key.to_value(cx)?];
        cx.call_with(self.function, self.handler.upcast(), (leading, rest))
    }

    /// Throws because the trap's answer breaks an invariant.
    #[cold]
    pub(super) fn violation<T>(self, cx: &mut Cx<'_>, complaint: impl Display) -> Result<T> {
        Err(cx.type_error(format_args!("'{}' on proxy: {complaint}", self.name)))
    }
}
