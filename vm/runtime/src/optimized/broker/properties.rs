//! Questions about named properties: where a receiver of some shape has one, or what it is.

use caroni_bytecode::CacheSlot;

use super::{Broker, Constant, ConstantId, Fact, PrototypeSlot};
use crate::*;

#[derive(Clone, Copy)]
pub enum Receiver {
    Shape(ShapeView),
    /// Any array, of which only the length is asked.
    Array,
    String,
}

/// What has the slot of a property.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Holder {
    Object,
    /// The property array of an object without elements.
    Storage,
    /// The property array that hangs from fast elements.
    BehindElements,
    Table(ConstantId),
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub struct PropertyPlace {
    pub holder: Holder,
    pub offset: u32,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Load {
    Own(PropertyPlace),
    /// It is in a table, the same for every receiver.
    Shared(PropertyPlace),
    Constant(Constant),
    Getter(ConstantId),
    ArrayLength,
    StringLength,
    Prototype(PrototypeSlot),
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Store {
    Assign(PropertyPlace),
    /// `slot` is that of the property array, which may have to grow.
    Add {
        property: PropertyPlace,
        from: u32,
        to: ShapeView,
        slot: Option<u32>,
    },
    Setter(ConstantId),
}

/// A property that a search has found.
#[derive(Clone, Copy)]
pub(super) struct Hit<'h> {
    /// The object with a unique shape that has it, or `None` for a field of the receiver.
    pub(super) holder: Option<Raw<'h, JsObject>>,
    found: Found,
    is_own: bool,
}

type Name<'h> = Raw<'h, PropertyKey>;

fn in_words(words: usize) -> u32 {
    (words * size_of::<Word>()) as u32
}

/// Where objects of a fast shape have a field.
fn place_of_field(shape: Raw<'_, Shape>, location: Location) -> Option<PropertyPlace> {
    let out_of_line = |index: u32| PropertyArray::TAIL_OFFSET as u32 + in_words(index as usize);
    let (holder, offset) = match (location, shape.elements_kind()) {
        (Location::InObject(word), _) => (Holder::Object, in_words(word as usize)),
        (Location::OutOfLine(index), ElementsKind::None) => (Holder::Storage, out_of_line(index)),
        (Location::OutOfLine(index), kind) if kind.is_fast() => {
            (Holder::BehindElements, out_of_line(index))
        }
        _ => return None,
    };
    Some(PropertyPlace { holder, offset })
}

impl<'h> Broker<'h> {
    pub fn has_run(&self, code: ConstantId, slot: CacheSlot) -> bool {
        self.site(code, slot).is_some_and(|site| site.entry.high_bits() != 0)
    }

    pub fn is_megamorphic(&self, code: ConstantId, slot: CacheSlot) -> bool {
        self.site(code, slot).is_some_and(Site::is_megamorphic)
    }

    /// The hash of a name that the shared cache can have.
    pub fn hash_of(&self, key: ConstantId) -> Option<u32> {
        self.key(key)
            .filter(|key| key.word().is_pointer() && !key.is_private())
            .map(|key| key.hash())
    }

    /// What a named site has met, or nothing if that is too much.
    pub fn receivers(&self, code: ConstantId, slot: CacheSlot) -> Vec<Receiver> {
        self.site(code, slot).map_or_else(Vec::new, |site| self.receivers_of(site))
    }

    pub(super) fn receivers_of(&self, site: Site<'h>) -> Vec<Receiver> {
        let overflow = site.overflow().into_iter().flat_map(Raw::cache_entries);
        let of_entry = |entry: CacheEntry<'h>| match entry.handler().access() {
            Access::ArrayLength => Some(Receiver::Array),
            Access::StringLength | Access::StringTable => Some(Receiver::String),
            _ => entry.shape().map(|shape| Receiver::Shape(self.add_shape(shape))),
        };
        overflow.chain([site.entry]).filter_map(of_entry).collect()
    }

    pub fn receiver(&self, object: ConstantId) -> Option<Receiver> {
        self.object(object)
            .cast::<JsObject>()
            .map(|object| Receiver::Shape(self.add_shape(object.shape())))
    }

    pub fn shape_of(&self, object: ConstantId) -> ShapeView {
        self.add_shape(self.object(object).try_shape().expect("a constant is in the heap"))
    }

    pub fn base_of(&self, shape: ShapeView) -> ShapeView {
        self.add_shape(self.shape(shape).base())
    }

    /// Whether the object has this shape for good.
    pub fn has_unique_shape(&self, object: ConstantId, shape: Option<u32>) -> bool {
        self.object(object)
            .try_shape()
            .is_some_and(|own| own.has(ShapeFlags::UNIQUE) && Some(own.id()) == shape)
    }

    /// The prototype of an object while it has its present shape, unless it is a proxy.
    pub fn prototype_of(&self, object: ConstantId) -> Option<Constant> {
        let shape =
            self.object(object).cast::<JsObject>().filter(|it| !it.is::<JsProxy>())?.shape();
        Some(
            self.next_in_chain(shape)
                .map_or(Constant::Immediate(Word::NULL), |it| Constant::Object(self.add(it))),
        )
    }

    fn next_in_chain(&self, shape: Raw<'h, Shape>) -> Option<Raw<'h, JsObject>> {
        if shape.has(ShapeFlags::UNIQUE) {
            let prototype = shape
                .prototype()
                .map_or(Constant::Immediate(Word::NULL), |it| Constant::Object(self.add(it)));
            self.rely_on(shape, Fact::Inherits(prototype));
        }
        shape.prototype()
    }

    /// `None` if the shape does not tell whether its objects have the property.
    fn search_own(&self, shape: Raw<'h, Shape>, key: Name<'h>) -> Option<Option<Hit<'h>>> {
        if shape.instance_kind().intercepts(key) || !key.word().is_pointer() {
            return None;
        }
        if !shape.has(ShapeFlags::DICTIONARY) {
            let found =
                shape.find(key).map(|details| Found { details, location: shape.location(details) });
            return Some(found.map(|found| Hit { holder: None, found, is_own: true }));
        }
        let holder = shape.prototype_info()?.object()?;
        let found = holder.find_own(key);
        if found.is_none() {
            self.rely_on(shape, Fact::Lacks(self.add(key)));
        }
        Some(found.map(|found| Hit { holder: Some(holder), found, is_own: true }))
    }

    /// As [`search_own`](Self::search_own), through the prototypes. Whoever uses a hit in a table
    /// adds the fact that it stays there.
    pub(super) fn search(&self, shape: Raw<'h, Shape>, key: Name<'h>) -> Option<Option<Hit<'h>>> {
        let mut link = shape;
        loop {
            if let Some(hit) = self.search_own(link, key)? {
                return Some(Some(Hit { is_own: link == shape, ..hit }));
            }
            // A private name that is missing throws.
            match self.next_in_chain(link).filter(|_| !key.is_private()) {
                Some(prototype) => link = prototype.shape(),
                None => return (!key.is_private()).then_some(None),
            }
        }
    }

    /// What is stored for a property in a table, if that is a constant. It may be a recipe.
    fn constant_in_table(
        &self,
        holder: Raw<'h, JsObject>,
        key: Name<'h>,
        found: Found,
    ) -> Option<Raw<'h>> {
        let (Location::Table(entry), table) = (found.location, holder.property_table()?) else {
            return None;
        };
        let value = table
            .value(entry)
            .occupied()
            .filter(|value| !value.is_undefined() || !found.details.has(Attributes::WRITABLE));
        let value = value.filter(|_| !table.changes(entry))?;
        let (key, details) = (self.add(key), found.details);
        self.rely_on(holder.shape(), Fact::Holds { key, details, value: self.add_value(value) });
        Some(value)
    }

    fn place_in_table(
        &self,
        holder: Raw<'h, JsObject>,
        key: Name<'h>,
        found: Found,
    ) -> Option<PropertyPlace> {
        let (Location::Table(entry), table) = (found.location, holder.property_table()?) else {
            return None;
        };
        table.value(entry).occupied().filter(|_| found.details.is_plain())?;
        let (key, details, table) = (self.add(key), found.details, self.add(table));
        self.rely_on(holder.shape(), Fact::Keeps { key, details, table, entry });
        Some(PropertyPlace {
            holder: Holder::Table(table),
            offset: in_words(PropertyTable::value_word(entry)),
        })
    }

    /// What is stored for a field of a known object, if no object has ever changed that field.
    fn constant_field(
        &self,
        object: Raw<'h, JsObject>,
        key: Name<'h>,
        found: Found,
    ) -> Option<Raw<'h>> {
        let index = object.shape().descriptor_table()?.find(key)? as u16;
        let owner = Some(object.shape().owner_of_field(index))
            .filter(|owner| !owner.field_changes(index))?;
        let value = object.read(found.location).occupied().filter(|value| !value.is_undefined())?;
        self.rely_on(owner, Fact::FieldIsConstant(index));
        Some(value)
    }

    /// What is stored for a property that objects of this shape get from a table, if that is a constant.
    pub(super) fn inherits_constant(
        &self,
        shape: Raw<'h, Shape>,
        key: Name<'h>,
    ) -> Option<Raw<'h>> {
        let hit = self.search(shape, key)??;
        self.constant_in_table(hit.holder?, key, hit.found)
    }

    fn key(&self, key: ConstantId) -> Option<Name<'h>> {
        self.object(key).as_key()
    }

    /// How to get a property of a receiver, which may be a `known` object.
    pub fn load(
        &self,
        receiver: Receiver,
        known: Option<ConstantId>,
        key: ConstantId,
    ) -> Option<Load> {
        let shape = match receiver {
            Receiver::Array => return self.is_length(key).then_some(Load::ArrayLength),
            Receiver::String if self.is_length(key) => return Some(Load::StringLength),
            Receiver::String => {
                let prototype = self.cx.made_for(self.cx.isolate.library.string_prototype)?;
                return self.load_from(
                    prototype.try_shape().filter(|it| it.has(ShapeFlags::UNIQUE))?,
                    None,
                    self.key(key)?,
                );
            }
            Receiver::Shape(shape) => self.shape(shape),
        };
        let known = known
            .and_then(|known| self.object(known).cast::<JsObject>())
            .filter(|it| it.shape() == shape);
        self.load_from(shape, known, self.key(key)?)
    }

    fn load_from(
        &self,
        shape: Raw<'h, Shape>,
        known: Option<Raw<'h, JsObject>>,
        key: Name<'h>,
    ) -> Option<Load> {
        let Some(Hit { holder, found, is_own }) = self.search(shape, key)? else {
            return Some(Load::Constant(Constant::Immediate(Word::UNDEFINED)));
        };
        let stored = match (found.location, holder) {
            (Location::Derived(Derived::ArrayLength), None) => return Some(Load::ArrayLength),
            (Location::Derived(Derived::FunctionPrototype), _) if is_own => {
                return self.prototype_slot(self.add(known?)).map(Load::Prototype);
            }
            (Location::Derived(_), _) => return None,
            _ if found.details.is_deferred() => return None,
            (_, Some(holder)) => self.constant_in_table(holder, key, found),
            (_, None) => known.and_then(|object| self.constant_field(object, key, found)),
        };
        match (stored, holder) {
            (Some(pair), _) if found.details.is_accessor() => {
                match self.add_value(pair.expect::<AccessorPair>().getter()) {
                    Constant::Object(getter) => Some(Load::Getter(getter)),
                    undefined => Some(Load::Constant(undefined)),
                }
            }
            _ if !found.details.is_plain() => None,
            (Some(value), _) => Some(Load::Constant(self.add_value(value))),
            (None, Some(holder)) => self.place_in_table(holder, key, found).map(Load::Shared),
            (None, None) => place_of_field(shape, found.location).map(Load::Own),
        }
    }

    /// `super[key]`, where `base` is the prototype of the home object.
    pub fn load_inherited(&self, base: ConstantId, key: ConstantId) -> Option<Load> {
        let shape = self.object(base).try_shape().filter(|shape| shape.has(ShapeFlags::UNIQUE))?;
        self.load_from(shape, None, self.key(key)?)
    }

    /// How to assign to a property of objects of a shape, or to define it.
    pub fn store(&self, shape: ShapeView, key: ConstantId, is_definition: bool) -> Option<Store> {
        let (shape, key) = (self.shape(shape), self.key(key)?);
        let hit =
            if is_definition { self.search_own(shape, key)? } else { self.search(shape, key)? };
        let Some(Hit { holder, found, is_own }) = hit else { return self.addition(shape, key) };
        if found.details.is_accessor() && !found.details.is_deferred() && !is_definition {
            let setter =
                self.constant_in_table(holder?, key, found)?.expect::<AccessorPair>().setter();
            return setter.is_callable().then(|| Store::Setter(self.add(setter)));
        }
        let is_assignable = match is_definition {
            true => found.details.with_slot(0) == Details::DEFAULT && !key.is_private(),
            false => found.details.is_plain() && found.details.has(Attributes::WRITABLE),
        };
        match holder {
            _ if !is_assignable => None,
            Some(holder) if is_own => {
                self.assignment_in_table(holder, key, found).map(Store::Assign)
            }
            Some(holder) => {
                self.place_in_table(holder, key, found).and_then(|_| self.addition(shape, key))
            }
            None => {
                let place = place_of_field(shape, found.location)?;
                shape.note_changing_field(shape.descriptor_table()?.find(key)? as u16);
                Some(Store::Assign(place))
            }
        }
    }

    fn assignment_in_table(
        &self,
        holder: Raw<'h, JsObject>,
        key: Name<'h>,
        found: Found,
    ) -> Option<PropertyPlace> {
        let Location::Table(entry) = found.location else { return None };
        holder
            .property_table()
            .filter(|table| table.changes(entry) && found.details.has(Attributes::WRITABLE))?;
        self.place_in_table(holder, key, found)
    }

    /// Only a transition that exists is taken.
    fn addition(&self, shape: Raw<'h, Shape>, key: Name<'h>) -> Option<Store> {
        if shape.has(ShapeFlags::DICTIONARY | ShapeFlags::NOT_EXTENSIBLE) {
            return None;
        }
        let mut next = shape.base().child_with(key, Details::DEFAULT)?;
        let location = next.location(next.property(shape.property_count()).1);
        if shape.has(ShapeFlags::VARIANT) {
            next = next.children().find(|it| {
                it.flags() == shape.flags() && it.elements_kind() == shape.elements_kind()
            })?;
        }
        let property = place_of_field(shape, location)
            .filter(|place| place.holder != Holder::BehindElements)?;
        let slot = if let Location::OutOfLine(slot) = location { Some(slot) } else { None };
        Some(Store::Add { property, from: shape.id(), to: self.add_shape(next), slot })
    }

    /// The lexical binding, or else the global object's own property.
    fn search_globals(&self, key: Name<'h>) -> Option<(Raw<'h, JsObject>, Found)> {
        let realm = self.cx.raw_realm();
        let hit = match self.search_own(realm.global_lexicals().shape(), key)? {
            None => self.search_own(realm.global_object().shape(), key)??,
            Some(lexical) => lexical,
        };
        Some((hit.holder?, hit.found))
    }

    pub fn load_global(&self, key: ConstantId) -> Option<Load> {
        let (holder, _) = self.search_globals(self.key(key)?)?;
        self.load_from(holder.shape(), None, self.key(key)?)
    }

    pub fn store_global(&self, key: ConstantId) -> Option<PropertyPlace> {
        let (holder, found) = self.search_globals(self.key(key)?)?;
        self.assignment_in_table(holder, self.key(key)?, found)
    }
}
