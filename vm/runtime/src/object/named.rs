//! Adding, changing and removing named properties, without the specification's checks.

use crate::*;

/// How a property comes to be added, which says how likely its object is a hash table.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Addition {
    /// By a name in the source, or by definition.
    Named,
    /// By assignment to a computed key.
    Keyed,
}

const MAX_FAST_PROPERTIES: u16 = 1000;
/// The most out-of-line properties, by `Addition`.
const MAX_OUT_OF_LINE: [u16; 2] = [128, 12];
/// A constructor that assigns very many properties may add this many for each in-object slot.
const OUT_OF_LINE_PER_SLOT: u16 = 4;

impl Cx<'_> {
    /// Adds a property that the object lacks.
    pub(crate) fn add_named(
        &mut self,
        object: Local<'_, JsObject>,
        key: Key<'_>,
        value: Local<'_>,
        details: Details,
        addition: Addition,
    ) -> Result<()> {
        let shape = object.shape(self);
        let (stored, in_object): (u16, u16) =
            (self.raw(shape).stored_count(), shape.in_object_capacity().into());
        let addition = if key.as_symbol().is_some() { Addition::Named } else { addition };
        let earned = if addition == Addition::Named { OUT_OF_LINE_PER_SLOT * in_object } else { 0 };
        if shape.has(ShapeFlags::DICTIONARY)
            || shape.property_count() >= MAX_FAST_PROPERTIES
            || stored >= in_object + MAX_OUT_OF_LINE[addition as usize].max(earned)
        {
            let table = self.dictionary_with_room(object)?;
            table.append(key, value, details);
            self.raw(object).invalidate();
            return Ok(());
        }
        let next = self.shape_with_property(shape, key, details)?;
        self.transition(object, next, next.location(details.with_slot(stored)), value)
    }

    /// Moves an object to a shape that adds a stored property at `location`.
    pub(crate) fn transition(
        &mut self,
        object: Local<'_, JsObject>,
        shape: Local<'_, Shape>,
        location: Location,
        value: Local<'_>,
    ) -> Result<()> {
        if let Location::OutOfLine(index) = location {
            self.reserve_property(object, index as usize)?;
        }
        self.raw(object).write(location, value);
        object.set_shape(shape);
        Ok(())
    }

    /// Makes room for the next slot of the property array.
    pub(crate) fn reserve_property(
        &mut self,
        object: Local<'_, JsObject>,
        index: usize,
    ) -> Result<()> {
        let capacity = self.raw(object).property_array().map_or(0, Handle::slot_count);
        if index < capacity {
            return Ok(());
        }
        let grown = self.allocate_array::<PropertyArray>(capacity + (capacity / 2).max(2))?;
        self.raw(object).property_array().inspect(|&old| grown.copy_slots(0, old, 0, capacity));
        self.set_named_store(object, grown.upcast())
    }

    /// Gives a property this value and these details, whatever it had before.
    pub(crate) fn put_named(
        &mut self,
        object: Local<'_, JsObject>,
        key: Key<'_>,
        value: Local<'_>,
        details: Details,
    ) -> Result<()> {
        let Some(found) = self.raw(object).find_own(key) else {
            return self.add_named(object, key, value, details, Addition::Named);
        };
        if found.details.as_derived().is_some() {
            self.normalize(object, 0)?;
        }
        if found.details.with_slot(0) != details {
            self.change_details(
                object,
                |other, old| if other == key { details } else { old },
                Some(key),
            )?;
        }
        let object = self.raw(object);
        let found = object.find_own(key).expect("the property is still there");
        object.overwrite(key, found.location, value);
        // Any value is new to a property that was derived.
        self.isolate.recheck(object.shape().id());
        Ok(())
    }

    /// Passes the details of the named properties through `change`, which affects at most `only`
    /// if that is given, and makes no stored property derived.
    pub(crate) fn change_details(
        &mut self,
        object: Local<'_, JsObject>,
        change: impl Fn(Key<'_>, Details) -> Details,
        only: Option<Key<'_>>,
    ) -> Result<()> {
        let shape = object.shape(self);
        if !shape.has(ShapeFlags::DICTIONARY) {
            let root = self.root(self.raw(shape).root());
            object.set_shape(self.replay_shape(shape, root, change)?);
        } else if let Some(table) = self.raw(object).property_table().map(|table| self.root(table))
        {
            let entries = only
                .and_then(|key| table.find(key))
                .map_or(0..table.used(), |entry| entry..entry + 1);
            for entry in entries {
                self.scope(|cx, _| {
                    if let Some(key) = cx.raw(table).key(entry) {
                        table.set_details(entry, change(cx.root(key), table.details(entry)));
                    }
                });
            }
            self.raw(object).invalidate();
        }
        Ok(())
    }

    /// Removes a property that the object has.
    pub(crate) fn remove_named(&mut self, object: Local<'_, JsObject>, key: Key<'_>) -> Result<()> {
        let shape = object.shape(self);
        let last = self.raw(shape).properties().last().filter(|&(last, _)| last == key);
        if let Some(details) = last.map(|(_, details)| details) {
            let parent =
                self.root(self.raw(shape).base().back_pointer().expect("it has a property"));
            let previous = self.shape_variant(parent, shape.elements_kind(), shape.flags())?;
            if details.as_derived().is_none() {
                self.raw(shape).note_changing_field(shape.property_count() - 1);
                self.raw(object).write(shape.location(details), Undefined);
            }
            object.set_shape(previous);
            return Ok(());
        }
        let table = self.normalize(object, 0)?;
        table.remove(table.find(key).expect("the object has the property"));
        self.raw(object).invalidate();
        if table.is_mostly_empty() {
            let smaller = self.copy_table(table, table.used())?;
            self.set_named_store(object, smaller.upcast())?;
            self.raw(object).invalidate();
        }
        Ok(())
    }
}

impl<'s> Cx<'s> {
    /// The object's table, with room for one more entry. The caller invalidates the object.
    fn dictionary_with_room(
        &mut self,
        object: Local<'_, JsObject>,
    ) -> Result<Local<'s, PropertyTable>> {
        let table = self.normalize(object, 4)?;
        if !table.is_full() {
            return Ok(table);
        }
        let grown = self.copy_table(table, table.used())?;
        self.set_named_store(object, grown.upcast())?;
        Ok(grown)
    }

    /// Makes the object a dictionary, with room for `more` properties, unless it is one.
    pub(crate) fn normalize(
        &mut self,
        object: Local<'_, JsObject>,
        more: usize,
    ) -> Result<Local<'s, PropertyTable>> {
        if let Some(table) = self.raw(object).property_table() {
            return Ok(self.root(table));
        }
        let shape = object.shape(self);
        let dictionary = self.shape_variant(
            shape,
            shape.elements_kind(),
            shape.flags() | ShapeFlags::DICTIONARY,
        )?;
        self.trace_shape(ShapeChange::Normalize, Some(shape), dictionary);
        self.convert_to_dictionary(object, dictionary, more)
    }

    /// Moves the properties of a fast object to a table, and gives it a dictionary shape.
    pub(super) fn convert_to_dictionary(
        &mut self,
        object: Local<'_, JsObject>,
        dictionary: Local<'_, Shape>,
        more: usize,
    ) -> Result<Local<'s, PropertyTable>> {
        let shape = object.shape(self);
        let table = self.new_table(usize::from(shape.property_count()) + more)?;
        let raw = self.raw(object);
        for (key, details) in raw.shape().properties() {
            match shape.location(details) {
                Location::Derived(_) => table.append(key, Undefined, details),
                location => table.append(key, raw.read(location), details.with_slot(0)),
            }
        }
        self.set_named_store(object, table.upcast())?;
        for slot in 0..shape.in_object_capacity() {
            self.raw(object)
                .write(Location::InObject((shape.first_property_word() + slot).into()), Undefined);
        }
        object.set_shape(dictionary);
        Ok(table)
    }
}
