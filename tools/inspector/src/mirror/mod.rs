//! Values as the protocol shows them: the `RemoteObject` and its parts.
//!
//! Showing a value calls no trap of a proxy and no getter, but for an error's `stack`.

mod by_value;
mod description;
mod exception;
pub(crate) mod holdings;
mod internals;
mod preview;
mod properties;

use std::cell::Cell;

use caroni_runtime::*;
use description::Description;
pub(crate) use exception::{Position, call_frames};
pub(crate) use preview::Depth;
pub(crate) use properties::Selection;
use serde::Deserialize;
use serde_json::json;

use crate::protocol::{Failure, Json, Outcome};
use crate::session::Session;

/// The most that one message may take outside the heap, roughly.
const MAX_BYTES: usize = 256 << 20;
/// What a node of [`Json`] is taken to cost.
const NODE_BYTES: usize = 128;

/// The parameters that say how a result is to be shown.
#[derive(Clone, Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub(crate) struct Style {
    pub(crate) object_group: Option<String>,
    pub(crate) return_by_value: bool,
    pub(crate) generate_preview: bool,
}

/// Shows the values of one message.
pub(crate) struct Mirror<'a> {
    session: Session<'a>,
    style: &'a Style,
    spent: Cell<usize>,
    budget: usize,
}

impl<'a> Mirror<'a> {
    /// The program's own session gets no more than its heap could hold.
    pub(crate) fn new(cx: &Cx<'_>, session: Session<'a>, style: &'a Style) -> Self {
        let budget = match session.outbox {
            Some(_) => MAX_BYTES,
            None => MAX_BYTES.min(cx.heap().statistics().limit),
        };
        Self { session, style, spent: Cell::new(0), budget }
    }

    /// The `RemoteObject` for a value, in the style that was asked for.
    pub(crate) fn show(&self, cx: &mut Cx<'_>, value: Local<'_>) -> Outcome<Json> {
        match value.cast::<JsObject>() {
            Some(_) if self.style.return_by_value => {
                Ok(json!({ "type": value.type_name().text(), "value": self.copy(cx, value)? }))
            }
            _ => self.refer_to(cx, value),
        }
    }

    /// The `RemoteObject` for a value, which the session then holds if it has an identity.
    fn refer_to(&self, cx: &mut Cx<'_>, value: Local<'_>) -> Outcome<Json> {
        cx.scope(|cx, _| {
            let mut remote = json!({ "type": value.type_name().text() });
            if let Some(object) = value.cast::<JsObject>() {
                let Description { subtype, class_name, text } = Description::of(cx, object)?;
                self.spend(8 * NODE_BYTES + text.len())?;
                put(&mut remote, "subtype", subtype);
                remote["className"] = class_name.into();
                remote["description"] = text.into();
                if self.style.generate_preview && !object.is_callable() {
                    remote["preview"] = self.preview(cx, value, Depth::Entries)?;
                }
            } else {
                self.fill_primitive(cx, &mut remote, value)?;
            }
            if value.is::<JsObject>() || value.is::<Symbol>() {
                let group = self.style.object_group.as_deref().unwrap_or_default();
                remote["objectId"] = holdings::hold(cx, self.session, group, value)?.into();
            }
            Ok(remote)
        })
    }

    fn fill_primitive(&self, cx: &mut Cx<'_>, remote: &mut Json, value: Local<'_>) -> Outcome<()> {
        if value.is_null() {
            remote["subtype"] = "null".into();
        }
        if value.is_number() || value.is::<BigInt>() || value.is::<Symbol>() {
            remote["description"] = description::of_primitive(cx, value)?.into();
        }
        let is_odd = |it: f64| !it.is_finite() || (it == 0.0 && it.is_sign_negative());
        if value.is::<BigInt>() || value.as_number().is_some_and(is_odd) {
            remote["unserializableValue"] = remote["description"].clone();
        } else if !value.is_undefined() && !value.is::<Symbol>() {
            remote["value"] = self.copy(cx, value)?;
        }
        self.spend(4 * NODE_BYTES)
    }

    fn spend(&self, bytes: usize) -> Outcome<()> {
        self.spent.update(|spent| spent.saturating_add(bytes));
        if self.spent.get() > self.budget {
            return Err(Failure::new(format_args!("The result exceeds {} MB", self.budget >> 20)));
        }
        Ok(())
    }

    /// A string or a key. It is not flattened, which could fill the program's heap.
    fn text(&self, string: Local<'_>) -> Outcome<String> {
        let Some(string) = string.cast::<JsString>() else { return Ok(string.to_string()) };
        self.spend(string.len() as usize)?;
        let text = string.to_rust_string();
        // JSON spells a control character with six.
        let escapes = 5 * text.bytes().filter(u8::is_ascii_control).count();
        self.spend(text.len().saturating_sub(string.len() as usize) + escapes).map(|()| text)
    }
}

/// Sets a field that the protocol leaves out when it has no value.
fn put(object: &mut Json, key: &str, value: Option<impl Into<Json>>) {
    if let Some(value) = value {
        object[key] = value.into();
    }
}
