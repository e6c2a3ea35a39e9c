//! Visiting the enumerable properties of an object, with their values.

use crate::*;

impl Cx<'_> {
    /// Shows `body` each enumerable own property that `is_wanted`, in a scope of its own. The keys
    /// are those that the object had at the start; a property that `body` or a getter has since
    /// deleted or hidden is passed over.
    pub fn for_each_enumerable(
        &mut self,
        object: Local<'_, JsObject>,
        is_wanted: impl Fn(Key<'_>) -> bool,
        mut body: impl for<'i> FnMut(&mut Cx<'i>, Key<'i>, Local<'i>) -> Result<()>,
    ) -> Result<()> {
        // A fast shape lists the keys in order, unless there are indexes or symbols to sort.
        let shape = object.shape(self);
        let shape_lists_keys = !object.is_exotic()
            && !shape.has(ShapeFlags::DICTIONARY)
            && shape.elements_kind() == ElementsKind::None
            && self.raw(shape).properties().all(|(key, _)| key.as_symbol().is_none());
        let keys = (!shape_lists_keys).then(|| self.own_keys(object)).transpose()?;
        for index in 0..keys.map_or(shape.property_count().into(), |keys| keys.len()) {
            self.scope(|cx, _| {
                cx.poll()?;
                let (key, at_hand) = match keys {
                    Some(keys) => (keys.get(cx, index).to_key(cx)?, None),
                    None => {
                        let (key, details) = cx.raw(shape).property(index as u16);
                        let is_at_hand = cx.raw(object).shape() == shape
                            && details.is_plain()
                            && details.has(Attributes::ENUMERABLE);
                        let read = || cx.root(cx.raw(object).read(shape.location(details)));
                        (cx.root(key), is_at_hand.then(read))
                    }
                };
                let value = match at_hand {
                    _ if !is_wanted(key) => return Ok(()),
                    Some(value) => value,
                    None => match cx.own_attributes(object, key)? {
                        Some(own) if own.contains(Attributes::ENUMERABLE) => cx.get(object, key)?,
                        _ => return Ok(()),
                    },
                };
                body(cx, key, value)
            })?;
        }
        Ok(())
    }
}
