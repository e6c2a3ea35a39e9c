//! Which properties have kept their first values, so that optimized code can treat them as constants.
//!
//! A property of an object with a unique shape has a mark in that object's table. A field of fast
//! objects has one for all of them, in the descriptors of its *owner*: the shape that added it.
//!
//! Caches and optimized code store without a look at the mark, so they are made only for a property
//! that has it.

use crate::*;

/// Whether a store gives a variable or a property its first value. `undefined` is never a constant.
pub(crate) fn is_initialization(old: Word, new: Word) -> bool {
    old == Word::HOLE || old == Word::UNDEFINED && new != Word::UNDEFINED
}

impl Raw<'_, Shape> {
    /// The owner of the property with this index.
    pub(crate) fn owner_of_field(self, index: u16) -> Self {
        let ancestors = std::iter::successors(Some(self), |shape| shape.back_pointer());
        ancestors.take_while(|shape| shape.property_count() > index).last().unwrap_or(self)
    }

    /// Exact for an owner. Other shapes may lag behind.
    pub(crate) fn field_changes(self, index: u16) -> bool {
        self.descriptor_table().is_some_and(|table| table.changes(index.into()))
    }

    pub(crate) fn note_changing_field(self, index: u16) {
        if self.field_changes(index) {
            return;
        }
        let owner = self.owner_of_field(index);
        [self, owner]
            .iter()
            .flat_map(|it| it.descriptor_table())
            .for_each(|it| it.set_changes(index.into()));
        self.isolate.recheck(owner.id());
    }
}

impl Raw<'_, JsObject> {
    /// Stores to a property that the object has.
    #[inline]
    pub(crate) fn overwrite(self, key: Key<'_>, location: Location, value: Local<'_>) {
        if !is_initialization(self.read(location).word(), value.word()) {
            self.note_changing_property(key, location);
        }
        self.write(location, value);
    }

    pub(crate) fn note_changing_property<P: Place>(
        self,
        key: Handle<'_, P, PropertyKey>,
        location: Location,
    ) {
        let shape = self.shape();
        match location {
            Location::InObject(_) | Location::OutOfLine(_) => {
                let index = shape.descriptor_table().and_then(|table| table.find(key));
                index.inspect(|&index| shape.note_changing_field(index as u16));
            }
            Location::Table(entry) if shape.has(ShapeFlags::UNIQUE) => {
                if let Some(table) = self.property_table().filter(|table| !table.changes(entry)) {
                    table.set_changes(entry);
                    self.isolate.recheck(shape.id());
                }
            }
            _ => {}
        }
    }
}
