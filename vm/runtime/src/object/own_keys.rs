//! Listing an object's keys.

use crate::*;

impl<'h> Raw<'h, JsObject> {
    /// The named properties in order of addition, private ones included.
    pub(crate) fn named_properties(
        self,
    ) -> impl Iterator<Item = (Raw<'h, PropertyKey>, Found)> + Clone {
        let shape = self.shape();
        let fast = shape
            .properties()
            .map(move |(key, details)| (key, Found { details, location: shape.location(details) }));
        let slow = self.property_table().into_iter().flat_map(|table| {
            table.keys().map(move |(entry, key)| {
                let details = table.details(entry);
                (
                    key,
                    Found {
                        details,
                        location: details
                            .as_derived()
                            .map_or(Location::Table(entry), Location::Derived),
                    },
                )
            })
        });
        fast.chain(slow)
    }

    /// The names of the own data properties that hold `value`, for a diagnostic.
    pub fn names_holding(self, value: Raw<'h>) -> impl Iterator<Item = Raw<'h, FlatString>> {
        self.named_properties()
            .filter(move |(_, found)| {
                found.details.is_plain() && self.read(found.location) == value
            })
            .filter_map(|(key, _)| key.as_string())
    }
}

impl<'s> Cx<'s> {
    /// OrdinaryOwnPropertyKeys, after the indexes below `leading`, which an exotic object provides.
    pub fn ordinary_own_keys(
        &mut self,
        object: Local<'_, JsObject>,
        leading: usize,
    ) -> Result<Local<'s, List>> {
        self.collect_keys(object, leading, false)
    }

    /// The enumerable own keys that are no symbols, as [`own_keys`](Self::own_keys) gives them.
    pub fn enumerable_own_keys(&mut self, object: Local<'_, JsObject>) -> Result<Local<'s, List>> {
        if !object.is_exotic() {
            return self.collect_keys(object, 0, true);
        }
        let (all, enumerable) = (self.own_keys(object)?, self.new_list()?);
        for index in 0..all.len() {
            self.scope(|cx, _| {
                let key = all.get(cx, index);
                let is_listed = !key.is::<Symbol>()
                    && cx
                        .own_attributes(object, key)?
                        .is_some_and(|own| own.contains(Attributes::ENUMERABLE));
                if is_listed { enumerable.push(cx, key) } else { Ok(()) }
            })?;
        }
        Ok(enumerable)
    }

    /// The own keys that are not indexes, in the order of their addition.
    pub fn own_named_keys(&mut self, object: Local<'_, JsObject>) -> Result<Local<'s, List>> {
        let list = self.new_list_with_capacity(self.raw(object).named_properties().count())?;
        for (key, _) in self.raw(object).named_properties().filter(|(key, _)| !key.is_private()) {
            list.set_count(list.count() + 1);
            list.set(list.len() - 1, key.as_value());
        }
        Ok(list)
    }

    fn collect_keys(
        &mut self,
        object: Local<'_, JsObject>,
        leading: usize,
        enumerable_strings: bool,
    ) -> Result<Local<'s, List>> {
        let is_wanted =
            |details: Details| !enumerable_strings || details.has(Attributes::ENUMERABLE);
        self.settle_queue(object)?;
        let raw = self.raw(object);
        let sparse_count = raw.element_table().map_or(0, |table| table.live());
        let bound =
            leading + raw.fast_indexes().count() + sparse_count + raw.named_properties().count();
        let list = self.new_list_with_capacity(bound)?;
        let _sorting = self.charge(sparse_count * size_of::<u32>())?;

        let raw = self.raw(object);
        let mut sparse = Vec::with_capacity(sparse_count);
        if let Some(table) = raw.element_table() {
            sparse.extend(
                table
                    .keys()
                    .filter(|&(entry, _)| is_wanted(table.details(entry)))
                    .filter_map(|(_, key)| key.as_index()),
            );
            sparse.sort_unstable();
        }
        let append = |key: Raw<'_>| {
            list.set_count(list.count() + 1);
            list.set(list.len() - 1, key);
        };
        (0..leading).for_each(|index| append(raw.beside(index)));
        raw.fast_indexes().chain(sparse).for_each(|index| append(raw.beside(index)));
        let named = raw
            .named_properties()
            .filter(|(_, found)| is_wanted(found.details))
            .map(|(key, _)| key);
        named
            .clone()
            .filter(|key| key.as_symbol().is_none())
            .for_each(|key| append(key.as_value()));
        if !enumerable_strings {
            named
                .filter(|key| key.as_symbol().is_some() && !key.is_private())
                .for_each(|key| append(key.as_value()));
        }
        Ok(list)
    }
}
