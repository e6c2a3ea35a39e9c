//! Handles that outlive their scope.

use std::fmt;
use std::sync::Arc;

use caroni_runtime::{self as engine, Cx, Local};

use crate::shared::{Dropped, Shared};
use crate::{IntoValue, Result, Scope, Value};

/// Keeps a value alive until the handle and its clones are dropped, which any thread may do.
///
/// It is a root. Inside a Rust object or closure that its value leads back to, it is therefore a
/// leak: use a [`Traced`](crate::Traced) handle there.
#[derive(Clone)]
pub struct Persistent(Arc<Root>);

struct Root {
    /// Taken only by `drop`.
    handle: Option<engine::Persistent>,
    name: &'static str,
    shared: Arc<Shared>,
}

impl Scope<'_> {
    /// Keeps `value` beyond this scope. Snapshots show it as `name`, under `(Global handles)`.
    pub fn persist(&mut self, name: &'static str, value: impl IntoValue) -> Result<Persistent> {
        self.nested(|scope| {
            scope.attempt(Shared::release_dropped)?;
            let value = scope.value(value)?;
            Ok(Persistent::new(&scope.cx, name, value.0))
        })
    }
}

impl Persistent {
    pub(crate) fn new(cx: &Cx<'_>, name: &'static str, value: Local<'_>) -> Self {
        let handle = Some(engine::Persistent::named(cx, name, value));
        Self(Arc::new(Root { handle, name, shared: Shared::of(cx).clone() }))
    }

    /// The value, in a scope of the isolate that it belongs to.
    pub fn get<'s>(&self, scope: &Scope<'s>) -> Result<Value<'s>> {
        let Root { handle, shared, .. } = &*self.0;
        shared.check_isolate(&scope.cx)?;
        Ok(Value(handle.as_ref().expect("the root has not been dropped").get(&scope.cx)))
    }
}

impl fmt::Debug for Persistent {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.debug_tuple("Persistent").field(&self.0.name).finish()
    }
}

impl Drop for Root {
    fn drop(&mut self) {
        if let Some(handle) = self.handle.take() {
            self.shared.release_soon(Dropped::Persistent(handle));
        }
    }
}
