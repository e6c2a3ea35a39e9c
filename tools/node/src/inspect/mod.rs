//! Values as Node's `util.inspect` shows them.

mod entries;
mod heading;
mod layout;
mod primitive;

use caroni_runtime::*;
use heading::Heading;

/// How many levels of objects are opened below the first.
pub(crate) const DEFAULT_DEPTH: usize = 2;
/// The text is not in the heap, so it is bounded: after this many bytes, entries are only counted.
const BUDGET: usize = 4 << 20;

pub(crate) fn show(cx: &mut Cx<'_>, value: Local<'_>, depth: usize) -> Result<String> {
    cx.scope(|cx, _| {
        let (open, circular) = (cx.new_list()?, cx.new_list()?);
        let mut inspector =
            Inspector { open, circular, max_depth: depth, latest_depth: 0, budget: BUDGET };
        inspector.value(cx, value)
    })
}

struct Inspector<'s> {
    /// The objects around the one being shown, outermost first.
    open: Local<'s, List>,
    /// The objects found inside themselves, in the order of their labels.
    circular: Local<'s, List>,
    max_depth: usize,
    /// The depth of the object that was opened last.
    latest_depth: usize,
    budget: usize,
}

impl Inspector<'_> {
    fn value(&mut self, cx: &mut Cx<'_>, value: Local<'_>) -> Result<String> {
        cx.check_stack()?;
        cx.poll()?;
        cx.scope(|cx, _| match value.cast::<JsObject>() {
            Some(object) => self.object(cx, object),
            None => primitive::show(cx, value, self.indentation()).map(|text| self.spend(text)),
        })
    }

    fn spend(&mut self, text: String) -> String {
        self.budget = self.budget.saturating_sub(text.len() + size_of::<String>());
        text
    }

    fn indentation(&self) -> usize {
        2 * self.open.len()
    }

    fn object(&mut self, cx: &mut Cx<'_>, object: Local<'_, JsObject>) -> Result<String> {
        if let Some(proxy) = object.cast::<JsProxy>() {
            let target = proxy.target(cx);
            return target.map_or(Ok("<Revoked Proxy>".into()), |it| self.value(cx, it.upcast()));
        }
        if position(cx, self.open, object).is_some() {
            let known = position(cx, self.circular, object);
            let index = known.unwrap_or(self.circular.len());
            if known.is_none() {
                self.circular.push(cx, object)?;
            }
            return Ok(format!("[Circular *{}]", index + 1));
        }
        let (depth, indentation) = (self.open.len(), self.indentation());
        let heading = Heading::of(cx, object, indentation)?;
        let keys = entries::shown_keys(cx, object)?;
        if keys.is_empty() && !heading.has_items {
            return Ok(self.spend(heading.alone()));
        }
        if depth > self.max_depth {
            return Ok(self.spend(heading.collapsed));
        }
        self.latest_depth = depth;
        self.open.push(cx, object)?;
        let entries = self.entries(cx, object, keys)?;
        self.open.truncate(depth);
        let label = position(cx, self.circular, object).map(|it| format!("<ref *{}> ", it + 1));
        let opening = label.unwrap_or_default() + &self.spend(heading.opening());
        let levels_inside = self.latest_depth - depth;
        Ok(layout::arrange(&opening, entries, heading.closing(), indentation, levels_inside))
    }
}

fn position(cx: &Cx<'_>, list: Local<'_, List>, object: Local<'_, JsObject>) -> Option<usize> {
    cx.raw(list).iter().position(|other| other == object)
}
