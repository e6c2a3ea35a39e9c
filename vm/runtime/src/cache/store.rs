//! Cached stores to named properties.

use super::megamorphic::Direction;
use crate::*;

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum StoreKind {
    /// An assignment, which throws when refused if it is `strict`.
    Assign { strict: bool, addition: Addition },
    /// CreateDataPropertyOrThrow
    Define,
}

impl CacheEntry<'_> {
    #[inline(always)]
    pub(crate) fn set_table_value(self, value: Raw<'_>) -> Option<()> {
        let table = self.weak_while_valid()?;
        // SAFETY: such an entry was made with a table and one of its value words.
        unsafe { table.store(self.handler().index() * 8, value.word()) };
        Some(())
    }

    /// The shape that an adding entry leads to, while it is valid.
    #[inline(always)]
    fn next_shape(&self) -> Option<Raw<'_, Shape>> {
        self.weak_while_valid()?.cast()
    }

    /// Stores to a data property, unless that takes more storage.
    #[inline(always)]
    fn write(
        self,
        object: Raw<'_, JsObject>,
        key: Raw<'_, PropertyKey>,
        value: Raw<'_>,
    ) -> Option<()> {
        let index = self.handler().index();
        match self.handler().access() {
            _ if self.handler().is_accessor() => return None,
            Access::InObject => object.write(Location::InObject(index as u32), value),
            Access::OutOfLine => object.write(Location::OutOfLine(index as u32), value),
            Access::Table => self.set_table_value(value)?,
            Access::Dictionary => object.write(
                object.find_own(key).filter(|found| found.details == Details::DEFAULT)?.location,
                value,
            ),
            Access::AddInObject => {
                object.set_shape(self.next_shape()?);
                object.write(Location::InObject(index as u32), value);
            }
            Access::AddOutOfLine => {
                let array = object.property_array().filter(|array| index < array.slot_count())?;
                object.set_shape(self.next_shape()?);
                array.set_at(index, value);
            }
            _ => return None,
        }
        Some(())
    }
}

impl<'h> Raw<'h> {
    /// Definitions differ from assignments, so they do not use the shared cache.
    #[inline(always)]
    fn store_entry(
        self,
        site: Option<Site<'h>>,
        key: Raw<'_, PropertyKey>,
        is_definition: bool,
    ) -> Option<CacheEntry<'h>> {
        let shape = self.try_shape()?;
        if is_definition {
            site?.find(shape)
        } else {
            shape.find_entry(site, key, Direction::Store)
        }
    }

    /// Stores to a data property that a cache knows.
    #[inline(always)]
    pub(crate) fn store_cached(
        self,
        site: Option<Site<'h>>,
        key: Raw<'_, PropertyKey>,
        value: Raw<'_>,
        is_definition: bool,
    ) -> Option<()> {
        // SAFETY: only objects have entries for stores.
        self.store_entry(site, key, is_definition)?.write(
            unsafe { self.cast_unchecked() },
            key,
            value,
        )
    }
}

impl<'s> Cx<'s> {
    /// `receiver[key] = value`, for a key that is no array index.
    pub(crate) fn store_named(
        &mut self,
        site: Option<Site<'_>>,
        receiver: Local<'_>,
        key: Key<'_>,
        value: Local<'_>,
        kind: StoreKind,
    ) -> Result<()> {
        site.inspect(|site| site.note_run());
        let Some(object) = receiver.cast::<JsObject>() else {
            return self.store_uncached(receiver, key, value, kind);
        };
        let (raw, raw_key) = (self.raw(receiver), self.raw(key));
        if let Some(entry) = raw.store_entry(site, raw_key, kind == StoreKind::Define) {
            if entry.write(self.raw(object), raw_key, self.raw(value)).is_some() {
                return Ok(());
            }
            if let Some(next) =
                entry.next_shape().filter(|_| entry.handler().access() == Access::AddOutOfLine)
            {
                let (next, location) =
                    (self.root(next), Location::OutOfLine(entry.handler().index() as u32));
                return self.transition(object, next, location, value);
            }
            // SAFETY: the entry was found for this receiver.
            let read = || unsafe { entry.read(raw, raw_key) };
            let pair = entry.handler().is_accessor().then(read).flatten();
            if let Some(setter) = pair
                .map(|pair| pair.expect::<AccessorPair>().setter())
                .filter(|setter| setter.is_callable())
            {
                return self.call(self.root(setter), receiver, &[value]).map(drop);
            }
        }

        let shape = object.shape(self);
        let (holder, outcome) = self.raw(object).lookup(key);
        let holder = self.root(holder);
        let plan = match outcome {
            Lookup::Intercepted => None,
            _ if shape.has(ShapeFlags::DICTIONARY) && !shape.has(ShapeFlags::UNIQUE) => {
                Some(Plan::new(Some(shape), Handler::of(Access::Dictionary)))
            }
            Lookup::Found(found) if holder == object && kind == StoreKind::Define => {
                if found.details.with_slot(0) == Details::DEFAULT {
                    self.plan_assignment(site, object, key, found, value)?
                } else {
                    None
                }
            }
            Lookup::Found(found)
                if kind != StoreKind::Define
                    && (holder == object || found.details.is_accessor()) =>
            {
                match found.details {
                    it if it.is_accessor() => self.plan_found(object, holder, key, found)?,
                    it if it.has(Attributes::WRITABLE) => {
                        self.plan_assignment(site, object, key, found, value)?
                    }
                    _ => None,
                }
            }
            _ => {
                self.store_uncached(receiver, key, value, kind)?;
                let plan = self.plan_addition(object, shape)?;
                return plan
                    .map_or(Ok(()), |plan| self.remember_store(site, shape, key, kind, &plan));
            }
        };
        plan.map(|plan| self.remember_store(site, shape, key, kind, &plan)).transpose()?;
        self.store_uncached(receiver, key, value, kind)
    }

    /// The plan for storing to an own data property. A first value that is likely to be the only
    /// one is stored without, so that the property stays a constant.
    fn plan_assignment(
        &mut self,
        site: Option<Site<'_>>,
        object: Local<'_, JsObject>,
        key: Key<'_>,
        found: Found,
        value: Local<'_>,
    ) -> Result<Option<Plan<'s>>> {
        let raw = self.raw(object);
        let may_stay =
            found.details.is_plain() && (site.is_none() || raw.shape_has(ShapeFlags::UNIQUE));
        if may_stay && is_initialization(raw.read(found.location).word(), value.word()) {
            return Ok(None);
        }
        raw.note_changing_property(key, found.location);
        self.plan_found(object, object, key, found)
    }

    fn remember_store(
        &mut self,
        site: Option<Site<'_>>,
        shape: Local<'_, Shape>,
        key: Key<'_>,
        kind: StoreKind,
        plan: &Plan<'_>,
    ) -> Result<()> {
        match kind {
            StoreKind::Define => site.map_or(Ok(()), |site| self.update_site(site, shape, plan)),
            StoreKind::Assign { .. } => {
                self.remember_plan(site, shape, key, Direction::Store, plan)
            }
        }
    }

    /// The plan that repeats a store that ran no script, if it added a fast property.
    pub(super) fn plan_addition(
        &mut self,
        object: Local<'_, JsObject>,
        before: Local<'s, Shape>,
    ) -> Result<Option<Plan<'s>>> {
        let after = object.shape(self);
        if after.property_count() != before.property_count() + 1 {
            return Ok(None);
        }
        let handler = match after.location(self.raw(after).property(before.property_count()).1) {
            Location::InObject(word) => Handler::indexed(Access::AddInObject, word as usize),
            Location::OutOfLine(index) => Handler::indexed(Access::AddOutOfLine, index as usize),
            _ => None,
        };
        let plan = |(handler, cell)| Plan {
            weak: Some(after.upcast()),
            ..Plan::new(Some(before), handler).guarded_by(cell)
        };
        Ok(handler.zip(self.chain_cell(object)?).map(plan))
    }

    /// PutValue on a property reference, or a definition, with any key.
    pub(crate) fn store_uncached(
        &mut self,
        receiver: Local<'_>,
        key: Key<'_>,
        value: Local<'_>,
        kind: StoreKind,
    ) -> Result<()> {
        let StoreKind::Assign { strict, addition } = kind else {
            return self.create_data_property_or_throw(receiver.expect::<JsObject>(), key, value);
        };
        if receiver.is_nullish() {
            return Err(self.type_error(format_args!(
                "Cannot set properties of {receiver} (setting '{key}')"
            )));
        }
        let object = self.to_object(receiver)?;
        if self.assign(object, key, value, receiver, addition)? || !strict {
            Ok(())
        } else {
            Err(self.refused_assignment(receiver, key))
        }
    }
}
