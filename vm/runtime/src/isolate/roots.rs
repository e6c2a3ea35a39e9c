//! The references that an isolate holds outside its heap.

use std::cell::Cell;
use std::marker::PhantomData;
use std::ptr::NonNull;

use caroni_heap::Roots;

use crate::*;

/// A root that is empty or holds a `T`.
#[repr(transparent)]
pub(crate) struct RootCell<T>(Cell<u64>, PhantomData<fn() -> T>);

impl<T> Default for RootCell<T> {
    fn default() -> Self {
        Self(Cell::new(Word::HOLE.0), PhantomData)
    }
}

impl<T> RootCell<T> {
    #[inline(always)]
    pub(crate) fn word(&self) -> Word {
        Word(self.0.get())
    }

    #[inline(always)]
    pub(crate) fn set(&self, value: impl Is<T>) {
        self.0.set(value.to_word().0);
    }

    pub(crate) fn clear(&self) {
        self.0.set(Word::HOLE.0);
    }

    #[inline(always)]
    pub(crate) fn try_get<'h>(&self, cx: &'h Cx<'_>) -> Option<Raw<'h, T>> {
        // SAFETY: only `set` fills the cell, and the result borrows the context.
        (self.word() != Word::HOLE).then(|| unsafe { Raw::from_word(cx.isolate, self.word()) })
    }

    #[inline(always)]
    pub(crate) fn get<'h>(&self, cx: &'h Cx<'_>) -> Raw<'h, T> {
        self.try_get(cx).expect("a root was read before it was set")
    }

    /// The cell itself as a handle, for a root that is set once and never cleared.
    #[inline(always)]
    pub(crate) fn local<'s>(&'s self, isolate: &'s Isolate) -> Local<'s, T> {
        assert!(self.word() != Word::HOLE, "a root was read before it was set");
        // SAFETY: the cell is a root that holds a `T`, and is borrowed for `'s`.
        unsafe { Local::from_slot(isolate, NonNull::from(&self.0)) }
    }
}

macro_rules! root_table {
    (
        single { $($(#[$doc:meta])* $name:ident: $type:ty,)* }
        arrays { $($(#[$array_doc:meta])* $array:ident: [$element:ty; $length:expr],)* }
    ) => {
        pub(crate) struct RootTable {
            $($(#[$doc])* pub(crate) $name: RootCell<$type>,)*
            $($(#[$array_doc])* pub(crate) $array: [RootCell<$element>; $length],)*
            undefined: Cell<u64>,
        }

        impl Default for RootTable {
            fn default() -> Self {
                Self {
                    $($name: RootCell::default(),)*
                    $($array: std::array::from_fn(|_| RootCell::default()),)*
                    undefined: Cell::new(Word::UNDEFINED.0),
                }
            }
        }

        impl RootTable {
            fn for_each(&self, mut visitor: impl FnMut(&'static str, &Cell<u64>)) {
                $(visitor(stringify!($name), &self.$name.0);)*
                $(self.$array.iter().for_each(|root| visitor(stringify!($array), &root.0));)*
            }
        }
    };
}

root_table! {
    single {
        main_realm: Realm,
        exception: Value,
        /// The function that threw `exception`.
        throwing_code: Code,
        async_context: Value,
        /// The promise reaction whose job is running.
        running_reaction: Value,
        string_table: FixedArray,
        symbol_registry: FixedArray,
        /// The one-character Latin-1 strings, each made on first use.
        characters: FixedArray,
        /// Pairs of a number and its string.
        number_strings: FixedArray,
        /// The root shapes of objects without a prototype.
        null_prototype_info: PrototypeInfo,
        megamorphic_entries: CacheArray,
        megamorphic_names: WeakArray,
        /// The `Code` that is flushed when it has not run for a while.
        flushable_code: WeakList,
        optimized_code: WeakList,
    }
    arrays {
        /// The one shape of each kind that is no JavaScript object.
        kind_shapes: [Shape; Kind::PlainObject as usize],
        names: [FlatString; Name::ALL.len()],
        symbols: [Symbol; WellKnown::ALL.len()],
    }
}

/// Why a value is a root.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum RootKind {
    /// One of the engine's own, or a [`Variable`], with its name.
    Named(&'static str),
    /// A register of a running function.
    Stack,
    /// A [`Local`].
    Handle,
    /// A [`Persistent`], with its name.
    Persistent(Option<&'static str>),
}

impl Isolate {
    #[inline(always)]
    pub(crate) fn undefined(&self) -> Local<'_> {
        // SAFETY: the cell always holds `undefined`, which needs no tracing.
        unsafe { Local::from_slot(self, NonNull::from(&self.roots.undefined)) }
    }

    /// Shows the roots that the heap does not keep itself.
    pub(crate) fn for_each_root(&self, mut visitor: impl FnMut(RootKind, &Cell<u64>)) {
        self.roots.for_each(|name, cell| visitor(RootKind::Named(name), cell));
        self.state.borrow().for_each_variable(|name, cell| visitor(RootKind::Named(name), cell));
        self.tiering.for_each_root(|cell| visitor(RootKind::Named("being_compiled"), cell));
        self.for_each_stack_slot(|cell| visitor(RootKind::Stack, cell));
    }
}

impl Roots for Isolate {
    fn visit(&self, visitor: &mut dyn FnMut(&Cell<u64>)) {
        self.for_each_root(|_, cell| visitor(cell));
        self.for_each_running_constant(|constant| visitor(&Cell::new(constant.0)));
    }

    fn after_weak_clearing(&self) {
        self.invalidate_bereft_code();
    }

    fn set_collecting(&self, is_collecting: bool) {
        self.note_collecting(is_collecting);
    }
}
