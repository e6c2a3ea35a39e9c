//! Keyed access with a string, a symbol or a private name as the key.
//!
//! Many such sites only ever see one key: `this.#count`, `stream[kState]`. So the first key is kept
//! in the entry's weak slot, and the strong slot gets an array of one entry, which works as the
//! site of a named access for that key. Neither changes again. Other keys use the shared cache.

use caroni_heap::Space;

use super::megamorphic::Direction;
use crate::*;

impl<'a> CacheEntry<'a> {
    /// The entry of the named site within a keyed one. No other array in an entry is that short.
    #[inline(always)]
    pub(crate) fn named_entry(self) -> Option<Self> {
        self.strong()?.cast::<CacheArray>().filter(|it| it.tail_len() == 1).map(|it| it.entry(0))
    }
}

impl<'a> Site<'a> {
    pub(crate) fn named_site(self) -> Option<Self> {
        Some(Self { entry: self.entry.named_entry()?, ..self })
    }

    #[inline(always)]
    fn has_name(self, key: Raw<'_>) -> bool {
        self.entry.weak().is_some_and(|first| first == key)
    }
}

/// The key, and the named site if it has one. `None` if the keyed site has something to learn.
#[inline(always)]
fn known_name<'a, 'k>(
    site: Option<Site<'a>>,
    key: Raw<'k>,
) -> Option<(Option<Site<'a>>, Raw<'k, PropertyKey>)> {
    let name = key.as_key().filter(|key| key.word().is_pointer())?;
    match site {
        Some(site) if site.has_name(key) => Some((site.named_site(), name)),
        Some(site) if !site.keyed_feedback().contains(KeyedFeedback::MANY_NAMES) => None,
        _ => Some((None, name)),
    }
}

impl<'h> Raw<'h> {
    #[inline(never)]
    pub(super) fn load_by_name(self, site: Option<Site<'h>>, key: Raw<'_>) -> Option<Raw<'h>> {
        known_name(site, key).and_then(|(site, key)| self.load_cached(site, key))
    }

    #[inline(never)]
    pub(super) fn store_by_name(
        self,
        site: Option<Site<'h>>,
        key: Raw<'_>,
        value: Raw<'_>,
        is_definition: bool,
    ) -> Option<()> {
        known_name(site, key)
            .and_then(|(site, key)| self.store_cached(site, key, value, is_definition))
    }
}

impl<'s> Cx<'s> {
    /// Notes the key, and gives the named site if the key is the site's first.
    pub(super) fn named_site_for<'a>(
        &mut self,
        site: Option<Site<'a>>,
        key: Key<'_>,
    ) -> Result<Option<Site<'a>>> {
        let Some(site) = site else { return Ok(None) };
        if !site.keyed_feedback().contains(KeyedFeedback::NAME) {
            let named = self.allocate_in::<CacheArray>(1, Space::Pinned)?;
            site.entry.set_slots(Some(key.as_value()), Some(named.as_value()));
            site.note_keyed(KeyedFeedback::NAME);
        } else if !site.has_name(self.raw(key).as_value()) {
            site.note_keyed(KeyedFeedback::MANY_NAMES);
            return Ok(None);
        }
        Ok(site.named_site())
    }

    /// `receiver.#key`
    pub(super) fn load_private(
        &mut self,
        site: Option<Site<'_>>,
        receiver: Local<'_>,
        key: Key<'_>,
    ) -> Result<Local<'s>> {
        let Some((object, found)) = self.find_private(receiver, key) else {
            return Err(self.type_error(format_args!(
                "Cannot read private member {key} from an object whose class did not declare it"
            )));
        };
        self.cache_private(site, object, key, found, Direction::Load)?;
        self.read_own(object, found)
    }

    /// `receiver.#key = value`, or PrivateFieldAdd.
    pub(super) fn store_private(
        &mut self,
        site: Option<Site<'_>>,
        receiver: Local<'_>,
        key: Key<'_>,
        value: Local<'_>,
        kind: StoreKind,
    ) -> Result<()> {
        match (self.find_private(receiver, key), kind) {
            (None, StoreKind::Define) => {
                let object = receiver.expect::<JsObject>();
                let before = object.shape(self);
                self.add_named(object, key, value, Details::DEFAULT, Addition::Named)?;
                let Some(site) = site else { return Ok(()) };
                let plan = self.plan_addition(object, before)?;
                plan.map_or(Ok(()), |plan| self.update_site(site, before, &plan))
            }
            (Some(_), StoreKind::Define) => {
                Err(self
                    .type_error(format_args!("Cannot initialize {key} twice on the same object")))
            }
            (None, _) => Err(self.type_error(format_args!(
                "Cannot write private member {key} to an object whose class did not declare it"
            ))),
            (Some((object, found)), _) => {
                self.raw(object).note_changing_property(key, found.location);
                self.raw(object).write(found.location, value);
                self.cache_private(site, object, key, found, Direction::Store)
            }
        }
    }

    fn find_private<'a>(
        &self,
        receiver: Local<'a>,
        key: Key<'_>,
    ) -> Option<(Local<'a, JsObject>, Found)> {
        let object = receiver.cast::<JsObject>()?;
        Some((object, self.raw(object).find_own(key)?))
    }

    /// Only a field that is present is cached, so a hit never has to throw.
    fn cache_private(
        &mut self,
        site: Option<Site<'_>>,
        object: Local<'_, JsObject>,
        key: Key<'_>,
        found: Found,
        direction: Direction,
    ) -> Result<()> {
        let shape = object.shape(self);
        let plan = if shape.has(ShapeFlags::DICTIONARY) {
            Some(Plan::new(Some(shape), Handler::of(Access::Dictionary)))
        } else {
            self.plan_found(object, object, key, found)?
        };
        plan.map_or(Ok(()), |plan| self.remember_plan(site, shape, key, direction, &plan))
    }
}
