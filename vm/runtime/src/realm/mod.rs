//! Realms: a global object, and the built-ins that have been touched so far.

mod globals;
mod library;
mod materialize;
mod originals;
mod species;
mod template;

use caroni_bytecode::{FunctionKind, Register};
pub use library::Library;
pub use template::{Base, Maker, Property, Recipe, StaticKey, Template};

use crate::*;

/// A shape that each realm makes on first use, and then finds by index.
#[derive(Clone, Copy)]
pub(crate) enum RealmShape {
    Object,
    ArrayIterator,
    Arguments { sloppy: bool },
    Native { constructor: bool },
    Array(ElementsKind),
    Closure(FunctionKind),
}

/// A value that each realm keeps beside its shapes.
#[derive(Clone, Copy)]
pub(crate) enum RealmValue {
    ArrayValues,
    /// The accessors of a strict `arguments.callee`.
    ThrowingAccessor,
}

const VALUE_COUNT: usize = 2;
const ARRAY_SHAPES: usize = VALUE_COUNT + 6;
const CLOSURE_SHAPES: usize = ARRAY_SHAPES + ElementsKind::Dictionary as usize;

impl RealmShape {
    #[inline(always)]
    const fn index(self) -> usize {
        match self {
            Self::Object => VALUE_COUNT,
            Self::Arguments { sloppy } => VALUE_COUNT + 1 + sloppy as usize,
            Self::Native { constructor } => VALUE_COUNT + 3 + constructor as usize,
            Self::ArrayIterator => VALUE_COUNT + 5,
            Self::Array(kind) => ARRAY_SHAPES + kind as usize,
            Self::Closure(kind) => CLOSURE_SHAPES + kind as usize,
        }
    }
}

impl<'h> Raw<'h, Realm> {
    #[inline]
    pub(crate) fn known_shape(self, which: RealmShape) -> Option<Raw<'h, Shape>> {
        self.shapes().try_at(which.index()).map(Handle::expect)
    }
}

impl<'s> Cx<'s> {
    /// The realm of the running function.
    #[inline]
    pub(crate) fn raw_realm(&self) -> Raw<'_, Realm> {
        // SAFETY: every frame has the register, which holds a callable, a realm or `undefined`.
        let callee_of = |frame: Frame| unsafe {
            Raw::<Value>::from_word(self.isolate, frame.get(Register::CALLEE))
        };
        let mut callee = callee_of(self.isolate.stack.top.get());
        if callee.is::<JsProxy>() {
            // A proxy has no realm, and runs in its caller's.
            let mut callers = self.isolate.stack.frames().map(callee_of);
            callee = callers.find(|caller| !caller.is::<JsProxy>()).unwrap_or(callee);
        }
        match callee.cast::<JsObject>() {
            Some(function) => function.callable_info().realm(),
            None => callee.cast().unwrap_or_else(|| self.isolate.roots.main_realm.get(self)),
        }
    }

    /// The realm of the running function or, outside any, the isolate's first.
    pub fn realm(&self) -> Local<'s, Realm> {
        self.root(self.raw_realm())
    }

    pub fn global_object(&self) -> Local<'s, JsObject> {
        self.root(self.raw_realm().global_object())
    }

    /// Runs `body` with `realm` as the current one.
    pub fn in_realm<R>(
        &mut self,
        realm: Local<'_, Realm>,
        body: impl FnOnce(&mut Self) -> Result<R>,
    ) -> Result<R> {
        // This takes no frame, so errors can be made when the stack is full.
        if realm == self.raw_realm() {
            return body(self);
        }
        let (undefined, mut outcome) = (self.undefined(), Err(Throw::PENDING));
        self.with_frame([realm.upcast(), undefined, undefined], &[] as &[Local<'_>], |cx, _| {
            outcome = body(cx);
            Word::UNDEFINED
        })?;
        outcome
    }

    pub fn new_realm(&mut self) -> Result<Local<'s, Realm>> {
        let realm = self.allocate::<Realm>()?;
        if self.isolate.roots.main_realm.try_get(self).is_none() {
            self.isolate.roots.main_realm.set(realm);
        }
        realm.set_intrinsics(self.new_table(32)?);
        realm.set_shapes(
            self.allocate_array::<FixedArray>(CLOSURE_SHAPES + FunctionKind::ALL.len())?,
        );
        self.in_realm(realm, |cx| {
            let lexicals = cx.object_create(None)?;
            cx.make_prototype(lexicals)?;
            realm.set_global_lexicals(lexicals);
            realm.set_global_object(cx.intrinsic(cx.isolate.library.global)?);
            cx.install_natives().map(|()| realm)
        })
    }

    /// What this realm has made for a static, which is known by its address.
    #[inline]
    pub(crate) fn made_for<S>(&self, item: &'static S) -> Option<Raw<'_>> {
        // SAFETY: the word is a number, and these tables compare their keys only for identity.
        let key = unsafe { Raw::<PropertyKey>::from_word(self.isolate, Word::from_static(item)) };
        let table = self.raw_realm().intrinsics();
        table.find(key).map(|entry| table.value(entry))
    }

    pub(crate) fn remember_for<S>(&mut self, item: &'static S, value: Local<'_>) -> Result<()> {
        let realm = self.realm();
        let mut table = realm.intrinsics(self);
        if table.is_full() {
            table = self.copy_table(table, table.used())?;
            realm.set_intrinsics(table);
        }
        // SAFETY: as in `made_for`.
        table.append(
            unsafe { Raw::<PropertyKey>::from_word(self.isolate, Word::from_static(item)) },
            value,
            Details::DEFAULT,
        );
        Ok(())
    }

    /// What `make` gave when this realm first asked for `item`, a static that is not empty.
    #[inline]
    pub fn once_per_realm<S, T: Type>(
        &mut self,
        item: &'static S,
        make: impl FnOnce(&mut Self) -> Result<Local<'s, T>>,
    ) -> Result<Local<'s, T>> {
        const { assert!(size_of::<S>() > 0, "empty statics may share an address") };
        if let Some(known) = self.known_in_realm(item) {
            return Ok(known);
        }
        let made = make(self)?;
        self.remember_for(item, made.as_value()).map(|()| made)
    }

    /// What [`once_per_realm`](Self::once_per_realm) has made for `item`, if anything.
    #[inline]
    pub fn known_in_realm<S, T: Type>(&self, item: &'static S) -> Option<Local<'s, T>> {
        self.made_for(item).map(|known| self.root(known.expect()))
    }

    #[inline]
    pub(crate) fn realm_shape(&mut self, which: RealmShape) -> Result<Local<'s, Shape>> {
        match self.raw_realm().known_shape(which) {
            Some(known) => Ok(self.root(known)),
            None => self
                .make_realm_shape(which)
                .inspect(|&shape| self.raw_realm().shapes().set_at(which.index(), shape)),
        }
    }

    #[cold]
    fn make_realm_shape(&mut self, which: RealmShape) -> Result<Local<'s, Shape>> {
        let library = self.isolate.library;
        match which {
            RealmShape::Object => self.literal_root_shape(0),
            RealmShape::ArrayIterator => {
                let prototype = self.intrinsic(library.array_iterator_prototype)?;
                self.root_shape(Some(prototype), Kind::JsArrayIterator, 0, ShapeFlags::empty())
            }
            RealmShape::Arguments { sloppy } => self.make_arguments_shape(sloppy),
            RealmShape::Closure(kind) => self.make_closure_shape(kind),
            RealmShape::Native { constructor } => {
                let prototype = self.intrinsic(library.function_prototype)?;
                self.make_function_shape(prototype, constructor, None)
            }
            RealmShape::Array(kind) => {
                let prototype = self.intrinsic(library.array_prototype)?;
                self.make_array_shape(prototype, kind)
            }
        }
    }

    fn make_array_shape(
        &mut self,
        prototype: Local<'_, JsObject>,
        kind: ElementsKind,
    ) -> Result<Local<'s, Shape>> {
        let root = self.root_shape(Some(prototype), Kind::JsArray, 0, ShapeFlags::empty())?;
        let length = Details::derived(Derived::ArrayLength, Attributes::WRITABLE);
        let shape = self.shape_with_property(root, self.name_key(Name::Length), length)?;
        self.shape_variant(shape, kind, ShapeFlags::empty())
    }

    #[inline]
    pub(crate) fn realm_value(&mut self, which: RealmValue) -> Result<Local<'s>> {
        if let Some(known) = self.raw_realm().shapes().try_at(which as usize) {
            return Ok(self.root(known));
        }
        let value = match which {
            RealmValue::ArrayValues => self.intrinsic(self.isolate.library.array_values)?.upcast(),
            RealmValue::ThrowingAccessor => {
                let thrower = self.intrinsic(self.isolate.library.throw_type_error)?.upcast();
                self.new_accessor_pair(thrower, thrower)?.upcast()
            }
        };
        self.raw_realm().shapes().set_at(which as usize, value);
        Ok(value)
    }
}
