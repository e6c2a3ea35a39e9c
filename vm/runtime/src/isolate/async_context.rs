//! A value that follows a program through its asynchronous steps, as `AsyncLocalStorage` needs.
//!
//! Whatever schedules a callback notes the current context, and makes it current again for that
//! callback. While there is none, as in most programs, this costs one load.

use crate::*;

impl<'s> Cx<'s> {
    #[inline]
    pub fn async_context(&self) -> Option<Local<'s>> {
        self.isolate.roots.async_context.try_get(self).map(|context| self.root(context))
    }

    #[inline]
    pub fn set_async_context(&self, context: Option<Local<'_>>) {
        let root = &self.isolate.roots.async_context;
        match context {
            Some(context) => root.set(context),
            None => root.clear(),
        }
    }
}
