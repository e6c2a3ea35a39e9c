//! Finding a property, and reading and writing what is stored for it. Nothing here runs a script.

use crate::*;

/// Where an object keeps the value of a property.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Location {
    /// This word of the object.
    InObject(u32),
    /// This slot of the property array.
    OutOfLine(u32),
    /// This entry of the property table.
    Table(u32),
    Element(u32),
    QueuedElement(u32),
    /// This entry of the element table.
    SparseElement(u32),
    Derived(Derived),
}

/// An own property. It is good until the object is changed.
#[derive(Clone, Copy)]
pub(crate) struct Found {
    pub(crate) details: Details,
    pub(crate) location: Location,
}

impl Found {
    /// Whether the value is at its location, and reading it need not be counted.
    #[inline(always)]
    pub(crate) fn is_simply_read(self) -> bool {
        self.details.is_plain() && !matches!(self.location, Location::QueuedElement(_))
    }
}

/// How a search of a prototype chain ended.
#[derive(Clone, Copy)]
pub(crate) enum Lookup {
    Found(Found),
    /// At an exotic object that has its own way with this key.
    Intercepted,
    Absent,
}

const MISSING_STORE: &str = "an object lacks the store that its shape implies";

impl<'h> Raw<'h, JsObject> {
    /// The prototype in the shape. A proxy has none there.
    #[inline(always)]
    pub fn direct_prototype(self) -> Option<Self> {
        self.shape().prototype()
    }

    #[inline]
    pub(crate) fn find_own<P: Place>(self, key: Handle<'_, P, PropertyKey>) -> Option<Found> {
        if let Some(index) = key.as_index() {
            if let Some(elements) = self.fast_elements() {
                let is_present = (index as usize) < elements.slot_count()
                    && !elements.slot(index as usize).is_hole();
                return is_present.then_some(Found {
                    details: Details::DEFAULT,
                    location: Location::Element(index),
                });
            }
            let Some(table) = self.element_table() else {
                let location = Location::QueuedElement(index);
                let found = Found { details: Details::DEFAULT, location };
                return self.queued_element(index as usize).map(|_| found);
            };
            let entry = table.find(key)?;
            return Some(Found {
                details: table.details(entry),
                location: Location::SparseElement(entry),
            });
        }
        let shape = self.shape();
        if !shape.has(ShapeFlags::DICTIONARY) {
            return shape
                .find(key)
                .map(|details| Found { details, location: shape.location(details) });
        }
        let table = self.property_table()?;
        let entry = table.find(key)?;
        let details = table.details(entry);
        Some(Found {
            details,
            location: details.as_derived().map_or(Location::Table(entry), Location::Derived),
        })
    }

    /// Searches the prototype chain, and gives the object at which the search ended.
    #[inline]
    pub(crate) fn lookup<P: Place>(self, key: Handle<'_, P, PropertyKey>) -> (Self, Lookup) {
        let mut holder = self;
        loop {
            if holder.intercepts(key) {
                return (holder, Lookup::Intercepted);
            }
            if let Some(found) = holder.find_own(key) {
                return (holder, Lookup::Found(found));
            }
            match holder.direct_prototype() {
                Some(prototype) => holder = prototype,
                None => return (holder, Lookup::Absent),
            }
        }
    }

    /// What is stored at a location that is not derived.
    #[inline]
    pub(crate) fn read(self, location: Location) -> Raw<'h> {
        match location {
            // SAFETY: the location came from this object's shape, or one of the same layout.
            Location::InObject(word) => unsafe { self.load(word as usize * 8) },
            Location::OutOfLine(index) => {
                self.property_array().expect(MISSING_STORE).slot(index as usize)
            }
            Location::Table(entry) => self.property_table().expect(MISSING_STORE).value(entry),
            Location::Element(index) => {
                self.fast_elements().expect(MISSING_STORE).slot(index as usize)
            }
            Location::QueuedElement(index) => {
                self.queued_element(index as usize).expect(MISSING_STORE)
            }
            Location::SparseElement(entry) => {
                self.element_table().expect(MISSING_STORE).value(entry)
            }
            Location::Derived(_) => unreachable!("a derived property has no storage"),
        }
    }

    /// Stores at a location that is not derived. A fast element must suit the elements kind.
    #[inline]
    pub(crate) fn write(self, location: Location, value: impl Is<Value>) {
        match location {
            // SAFETY: as in `read`.
            Location::InObject(word) => unsafe {
                self.store(word as usize * 8, value.word_for(self.isolate))
            },
            Location::OutOfLine(index) => {
                self.property_array().expect(MISSING_STORE).set_at(index as usize, value)
            }
            Location::Table(entry) => {
                self.property_table().expect(MISSING_STORE).set_value(entry, value)
            }
            Location::Element(index) => {
                self.fast_elements().expect(MISSING_STORE).set_at(index as usize, value)
            }
            Location::QueuedElement(index) => {
                self.element_queue().expect(MISSING_STORE).put(index as usize, self.beside(value))
            }
            Location::SparseElement(entry) => {
                self.element_table().expect(MISSING_STORE).set_value(entry, value)
            }
            Location::Derived(_) => unreachable!("a derived property has no storage"),
        }
    }

    /// The value of an own data property that is at hand, for a fast path or a diagnostic.
    #[inline]
    pub fn peek_own<P: Place>(self, key: Handle<'_, P, PropertyKey>) -> Option<Raw<'h>> {
        let found = self.find_own(key).filter(|found| found.details.is_plain())?;
        Some(self.read(found.location))
    }
}

impl<'s> Cx<'s> {
    /// The value of a data property, or the `AccessorPair` of an accessor.
    #[inline]
    pub(crate) fn read_own(
        &mut self,
        holder: Local<'_, JsObject>,
        found: Found,
    ) -> Result<Local<'s>> {
        if found.is_simply_read() {
            return Ok(self.root(self.raw(holder).read(found.location)));
        }
        self.read_special(holder, found)
    }

    fn read_special(&mut self, holder: Local<'_, JsObject>, found: Found) -> Result<Local<'s>> {
        let info = || self.raw(holder).expect::<JsFunction>().shared();
        Ok(match found.location {
            Location::Derived(Derived::ArrayLength) => {
                self.value(holder.expect::<JsArray>().length())
            }
            Location::Derived(Derived::FunctionLength) => self.value(info().formal_length()),
            Location::Derived(Derived::FunctionName) => self.value(info().name()),
            Location::Derived(Derived::FunctionPrototype) => {
                self.function_prototype(holder.expect())?
            }
            location @ Location::QueuedElement(_) => {
                let value = self.root(self.raw(holder).read(location));
                self.note_queue_access(holder).map(|()| value)?
            }
            Location::Table(entry) if found.details.is_deferred() => {
                self.materialize(holder, entry)?
            }
            location if found.details.is_aliased() => {
                let alias = self.raw(holder).read(location).expect::<ArgumentAlias>();
                self.root(alias.context().at(alias.index() as usize))
            }
            location => self.root(self.raw(holder).read(location)),
        })
    }

    /// Changes the value of a writable data property other than an array's length.
    #[inline]
    pub(crate) fn write_own(
        &mut self,
        holder: Local<'_, JsObject>,
        key: Key<'_>,
        found: Found,
        value: Local<'_>,
    ) -> Result<()> {
        match found.location {
            Location::Element(_) => {
                self.generalize_elements(holder, ElementsKind::of(value.word()))?;
                self.raw(holder).write(found.location, value);
            }
            Location::QueuedElement(_) => {
                self.raw(holder).write(found.location, value);
                self.note_queue_access(holder)?;
            }
            location if found.details.is_plain() => {
                self.raw(holder).overwrite(key, location, value)
            }
            location if found.details.is_aliased() => {
                let alias = self.raw(holder).read(location).expect::<ArgumentAlias>();
                alias.context().set_at(alias.index() as usize, value);
            }
            Location::Derived(Derived::FunctionPrototype) => {
                self.raw(holder).expect::<JsFunction>().replace_prototype(self.raw(value))
            }
            _ => self.put_named(holder, key, value, Details::data(found.details.attributes()))?,
        }
        Ok(())
    }
}
