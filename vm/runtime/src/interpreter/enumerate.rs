//! `for…in`

use crate::*;

/// Proxies can make a prototype chain endless.
const MAX_CHAIN: usize = 100_000;

impl Raw<'_, JsObject> {
    /// Whether this prototype surely adds nothing to an enumeration.
    fn has_nothing_enumerable(self) -> bool {
        let is_listed = |(key, found): (Raw<'_, PropertyKey>, Found)| {
            found.details.has(Attributes::ENUMERABLE) && key.as_symbol().is_none()
        };
        self.isolate.prototypes_lack_elements.get() && !self.named_properties().any(is_listed)
    }
}

impl<'s> Cx<'s> {
    pub(super) fn new_enumerator(&mut self, value: Local<'_>) -> Result<Local<'s, Enumerator>> {
        let enumerator = self.allocate::<Enumerator>()?;
        if value.is_nullish() {
            enumerator.set_keys(self.new_list()?);
            return Ok(enumerator);
        }
        let object = self.to_object(value)?;
        enumerator.set_object(object);
        let mut prototypes = std::iter::successors(self.raw(object).direct_prototype(), |link| {
            link.direct_prototype()
        });
        if object.is_exotic() || !prototypes.all(Raw::has_nothing_enumerable) {
            enumerator.set_keys(self.inherited_keys(object)?);
            return Ok(enumerator);
        }
        enumerator.set_keys(self.enumerable_own_keys(object)?);
        if !object.shape_has(ShapeFlags::DICTIONARY) && object.elements_kind() == ElementsKind::None
        {
            enumerator.set_unchanged_shape(self.raw(object).shape());
        }
        Ok(enumerator)
    }

    /// The enumerable keys along a prototype chain, but for those that an earlier object shadows.
    fn inherited_keys(&mut self, object: Local<'s, JsObject>) -> Result<Local<'s, List>> {
        let (listed, seen) = (self.new_list()?, self.new_dictionary()?);
        let mut link = Some(object);
        for _ in 0..MAX_CHAIN {
            let Some(holder) = link else { return Ok(listed) };
            let keys = self.own_keys(holder)?;
            for index in 0..keys.len() {
                self.scope(|cx, _| {
                    let key = keys.get(cx, index).to_key(cx)?;
                    if key.as_symbol().is_some() || cx.has_own_property(seen, key)? {
                        return Ok(());
                    }
                    let Some(attributes) = cx.own_attributes(holder, key)? else { return Ok(()) };
                    cx.create_data_property_or_throw(seen, key, true)?;
                    if attributes.contains(Attributes::ENUMERABLE) {
                        listed.push(cx, key.as_value())
                    } else {
                        Ok(())
                    }
                })?;
            }
            link = self.get_prototype_of(holder)?;
        }
        Err(self.stack_overflow())
    }

    /// The next key that has not been deleted since the loop began.
    pub(super) fn next_enumerated(
        &mut self,
        enumerator: Local<'_, Enumerator>,
    ) -> Result<Option<Local<'s>>> {
        let (keys, Some(object)) = (enumerator.keys(self), enumerator.object(self)) else {
            return Ok(None);
        };
        while (enumerator.position() as usize) < keys.len() {
            let key = keys.get(self, enumerator.position() as usize).to_key(self)?;
            enumerator.set_position(enumerator.position() + 1);
            let is_unchanged =
                self.raw(enumerator).unchanged_shape() == Some(self.raw(object).shape());
            if is_unchanged || object.is::<JsProxy>() || self.has_property(object, key)? {
                return key.to_value(self).map(Some);
            }
        }
        Ok(None)
    }
}
