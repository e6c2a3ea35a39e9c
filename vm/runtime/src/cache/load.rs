//! Cached loads of named properties, and `instanceof`.

use super::megamorphic::Direction;
use crate::*;

impl<'h> CacheEntry<'h> {
    /// The word of a table that the entry points at, while it is valid.
    #[inline(always)]
    pub(crate) fn table_value(self) -> Option<Raw<'h>> {
        let table = self.weak_while_valid()?;
        // SAFETY: such an entry was made with a table and one of its value words.
        Some(unsafe { table.load(self.handler().index() * 8) })
    }

    /// What is stored for the property: its value, or its accessor pair.
    ///
    /// # Safety
    /// The entry applies to `receiver`.
    #[inline(always)]
    pub(super) unsafe fn read(
        self,
        receiver: Raw<'h>,
        key: Raw<'_, PropertyKey>,
    ) -> Option<Raw<'h>> {
        let index = self.handler().index();
        // SAFETY: the entry applies to the receiver, so that is of the type that each access needs.
        unsafe {
            let object = receiver.cast_unchecked::<JsObject>();
            match self.handler().access() {
                Access::InObject => Some(object.load(index * 8)),
                Access::OutOfLine => Some(object.read(Location::OutOfLine(index as u32))),
                Access::Table | Access::StringTable => self.table_value(),
                Access::Missing => self.is_valid().then(|| receiver.beside(Undefined)),
                Access::Dictionary => object.peek_own(key),
                Access::ArrayLength => {
                    Some(receiver.beside(receiver.cast_unchecked::<JsArray>().length()))
                }
                Access::StringLength => {
                    Some(receiver.beside(receiver.cast_unchecked::<JsString>().len()))
                }
                Access::FunctionPrototype => {
                    receiver.cast_unchecked::<JsFunction>().known_prototype()
                }
                _ => None,
            }
        }
    }
}

impl<'h> Raw<'h> {
    /// A data property that a cache knows.
    #[inline(always)]
    pub(crate) fn load_cached(
        self,
        site: Option<Site<'h>>,
        key: Raw<'_, PropertyKey>,
    ) -> Option<Raw<'h>> {
        let entry = self.try_shape()?.find_entry(site, key, Direction::Load)?;
        // SAFETY: the entry was found for this receiver.
        if entry.handler().is_accessor() { None } else { unsafe { entry.read(self, key) } }
    }

    /// `self instanceof function`, if the site knows that it only walks ordinary prototypes.
    #[inline]
    pub(crate) fn instance_of_cached(
        self,
        function: Raw<'_>,
        site: Option<Site<'_>>,
    ) -> Option<bool> {
        site?.find(function.try_shape()?).filter(|entry| entry.is_valid())?;
        let prototype = function.cast::<JsFunction>()?.known_prototype()?.cast::<JsObject>()?;
        let Some(mut link) = self.cast::<JsObject>() else { return Some(false) };
        while let Some(next) = link.direct_prototype() {
            if next == prototype {
                return Some(true);
            }
            link = next;
        }
        (!link.is::<JsProxy>()).then_some(false)
    }
}

impl<'s> Cx<'s> {
    /// `receiver[key]`, for a key that is no array index.
    pub(crate) fn load_named(
        &mut self,
        site: Option<Site<'_>>,
        receiver: Local<'_>,
        key: Key<'_>,
    ) -> Result<Local<'s>> {
        site.inspect(|site| site.note_run());
        let (raw, raw_key) = (self.raw(receiver), self.raw(key));
        let Some(shape) = raw.try_shape() else { return self.get_v(receiver, key) };
        let entry = shape.find_entry(site, raw_key, Direction::Load);
        // SAFETY: the entry was found for this receiver.
        let stored = entry.and_then(|entry| unsafe { entry.read(raw, raw_key) });
        if let Some((entry, value)) = entry.zip(stored) {
            let value = self.root(value);
            return if entry.handler().is_accessor() {
                self.call_getter(value.expect(), receiver)
            } else {
                Ok(value)
            };
        }
        let shape = self.root(shape);
        if let Some(plan) = self.plan_load(receiver, shape, key)? {
            self.remember_plan(site, shape, key, Direction::Load, &plan)?;
        }
        self.get_v(receiver, key)
    }

    fn plan_load(
        &mut self,
        receiver: Local<'_>,
        shape: Local<'s, Shape>,
        key: Key<'_>,
    ) -> Result<Option<Plan<'s>>> {
        let is_string = receiver.is::<JsString>();
        if key.is_name(Name::Length) && (is_string || receiver.is::<JsArray>()) {
            return Ok(Some(Plan::new(
                None,
                Handler::of(if is_string { Access::StringLength } else { Access::ArrayLength }),
            )));
        }
        let Some(start) =
            self.lookup_start(receiver)?.filter(|&start| is_string || start == receiver)
        else {
            return Ok(None);
        };
        let (holder, outcome) = self.raw(start).lookup(key);
        let holder = self.root(holder);
        let simple = |access| Some(Plan::new(Some(shape), Handler::of(access)));
        Ok(match outcome {
            Lookup::Intercepted => None,
            _ if shape.has(ShapeFlags::DICTIONARY) && !shape.has(ShapeFlags::UNIQUE) => {
                let hint = match outcome {
                    Lookup::Found(Found { location: Location::Table(entry), .. })
                        if holder == start =>
                    {
                        entry
                    }
                    _ => 0,
                };
                Handler::indexed(Access::Dictionary, PropertyTable::first_slot(hint)).map(
                    |handler| Plan::new(Some(shape), handler.for_elements(start.elements_kind())),
                )
            }
            Lookup::Absent if is_string => None,
            Lookup::Absent => self
                .chain_cell(start)?
                .zip(simple(Access::Missing))
                .map(|(cell, plan)| plan.guarded_by(cell)),
            Lookup::Found(Found {
                location: Location::Derived(Derived::FunctionPrototype),
                ..
            }) if holder == receiver && !shape.has(ShapeFlags::UNIQUE) => {
                simple(Access::FunctionPrototype)
            }
            Lookup::Found(found) if is_string => {
                let plan = self.plan_table(start, holder, key, found, Access::StringTable)?;
                plan.map(|plan| Plan { shape: None, ..plan })
            }
            Lookup::Found(found) => self.plan_found(start, holder, key, found)?,
        })
    }

    /// The plan for reaching what is stored for a property that `holder` has and `start` sees.
    pub(super) fn plan_found(
        &mut self,
        start: Local<'_, JsObject>,
        holder: Local<'_, JsObject>,
        key: Key<'_>,
        found: Found,
    ) -> Result<Option<Plan<'s>>> {
        let handler = match found.location {
            Location::InObject(word) => Handler::indexed(Access::InObject, word as usize),
            Location::OutOfLine(index) => Handler::indexed(Access::OutOfLine, index as usize)
                .map(|handler| handler.for_elements(start.elements_kind())),
            _ => return self.plan_table(start, holder, key, found, Access::Table),
        };
        Ok(handler
            .map(|handler| Plan::new(Some(start.shape(self)), handler.for_property(found.details))))
    }

    /// `start` is a prototype or inherits from `holder`, and is no shared dictionary.
    pub(super) fn plan_table(
        &mut self,
        start: Local<'_, JsObject>,
        holder: Local<'_, JsObject>,
        key: Key<'_>,
        found: Found,
        access: Access,
    ) -> Result<Option<Plan<'s>>> {
        if found.details.is_deferred() {
            self.read_own(holder, found)?;
        }
        let Some(cell) = self.chain_cell(start)? else { return Ok(None) };
        let holder = self.raw(holder);
        let (Some(Found { location: Location::Table(entry), details }), Some(table)) =
            (holder.find_own(key), holder.property_table())
        else {
            return Ok(None);
        };
        Ok(Handler::indexed(access, PropertyTable::value_word(entry)).map(|handler| {
            let plan = Plan::new(Some(start.shape(self)), handler.for_property(details));
            Plan { weak: Some(self.value(table)), ..plan.guarded_by(cell) }
        }))
    }

    /// The cell that guards all of an object's prototype chain that its shape does not.
    pub(super) fn chain_cell(
        &mut self,
        object: Local<'_, JsObject>,
    ) -> Result<Option<Local<'s, ValidityCell>>> {
        let raw = self.raw(object);
        let first =
            if raw.shape_has(ShapeFlags::UNIQUE) { Some(raw) } else { raw.direct_prototype() };
        first.map(|first| self.root(first)).map(|first| self.validity_cell(first)).transpose()
    }

    pub(crate) fn instance_of_at(
        &mut self,
        site: Option<Site<'_>>,
        value: Local<'_>,
        target: Local<'_>,
    ) -> Result<bool> {
        if let Some(answer) = self.raw(value).instance_of_cached(self.raw(target), site) {
            return Ok(answer);
        }
        site.inspect(|site| site.note_run());
        if let Some((site, function)) = site.zip(target.cast::<JsFunction>()) {
            let (raw, shape) = (self.raw(function), function.shape(self));
            let (holder, outcome) = raw.lookup(self.symbol(WellKnown::HasInstance).as_key());
            // That property of `%Function.prototype%` can be neither changed nor deleted.
            let is_default = matches!(outcome, Lookup::Found(_))
                && self.is_intrinsic(holder, self.isolate.library.function_prototype);
            let own = raw.find_own(self.name_key(Name::Prototype)).map(|found| found.location);
            if is_default
                && own == Some(Location::Derived(Derived::FunctionPrototype))
                && (shape.has(ShapeFlags::UNIQUE) || !shape.has(ShapeFlags::DICTIONARY))
                && let Some(cell) = self.chain_cell(function.upcast())?
            {
                self.update_site(
                    site,
                    shape,
                    &Plan::new(Some(shape), Handler::of(Access::OrdinaryInstanceOf))
                        .guarded_by(cell),
                )?;
            }
        }
        self.instance_of(value, target)
    }
}
