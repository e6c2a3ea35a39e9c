//! References from Rust objects to JavaScript values.
//!
//! The marker runs beside the program, so it cannot look inside a Rust value. Instead the reference
//! is kept in the heap: its owner has a hidden dictionary, with the value under a private symbol.
//! The handle is an index into a weak table of such dictionaries and symbols.

use std::cell::{Cell, RefCell};
use std::fmt;
use std::sync::Arc;

use caroni_runtime::{self as engine, Cx, JsObject, Local, Symbol, Undefined, Variable, WeakArray};

use crate::shared::{Dropped, Shared};
use crate::{Error, IntoValue, Result, Scope, Value};

/// The dictionary and the key of handle `i` are at `2i` and `2i + 1`.
static TABLE: Variable<WeakArray> = Variable::new("traced_handles");
static DICTIONARY_KEY: Variable<Symbol> = Variable::new("traced_key");

const INITIAL_SLOTS: usize = 32;

#[derive(Default)]
struct Indexes {
    issued: Cell<usize>,
    free: RefCell<Vec<usize>>,
}

/// Keeps a value alive as long as both the handle and its *owner* are.
///
/// This is how a [`Class`](crate::Class) holds JavaScript values. The collector follows the
/// reference from the owner, so a cycle through it is collected, and snapshots show it there.
pub struct Traced {
    index: usize,
    shared: Arc<Shared>,
}

impl Scope<'_> {
    /// Makes the object `owner` keep `value`. Snapshots show the reference as `name`.
    pub fn trace(&mut self, owner: Value<'_>, name: &str, value: impl IntoValue) -> Result<Traced> {
        let owner = self.object_local(owner)?;
        self.nested(|scope| {
            let value = scope.value(value)?.0;
            let index = scope.attempt(|cx| insert(cx, owner, name, value))?;
            Ok(Traced { index, shared: Shared::of(&scope.cx).clone() })
        })
    }
}

impl Traced {
    /// The value, or [`Error::Collected`] if the handle has outlived its owner.
    pub fn get<'s>(&self, scope: &Scope<'s>) -> Result<Value<'s>> {
        let cx = &scope.cx;
        self.shared.check_isolate(cx)?;
        let value = entry(cx, self.index).and_then(|(holder, key)| cx.get_private(holder, key));
        value.map(|value| Value(cx.root(value))).ok_or(Error::Collected)
    }
}

impl fmt::Debug for Traced {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.debug_struct("Traced").finish_non_exhaustive()
    }
}

impl Drop for Traced {
    fn drop(&mut self) {
        self.shared.release_soon(Dropped::Traced(self.index));
    }
}

/// The private symbol that `variable` holds, which snapshots show as `name`.
pub(crate) fn private_key<'s>(
    cx: &mut Cx<'s>,
    variable: &'static Variable<Symbol>,
    name: &str,
) -> engine::Result<Local<'s, Symbol>> {
    variable.get_or_init(cx, |cx| new_key(cx, name))
}

fn new_key<'s>(cx: &mut Cx<'s>, name: &str) -> engine::Result<Local<'s, Symbol>> {
    let name = cx.intern_str(name)?;
    cx.new_private_symbol(name.upcast())
}

fn dictionary_of<'s>(
    cx: &mut Cx<'s>,
    owner: Local<'_, JsObject>,
) -> engine::Result<Local<'s, JsObject>> {
    let key = private_key(cx, &DICTIONARY_KEY, "traced")?;
    if let Some(dictionary) = cx.get_private(owner, key) {
        return Ok(cx.root(dictionary.expect()));
    }
    let dictionary = cx.new_dictionary()?;
    cx.set_private(owner, key, dictionary).map(|()| dictionary)
}

/// The table, with room for one more handle.
fn reserve<'s>(cx: &mut Cx<'s>, indexes: &Indexes) -> engine::Result<Local<'s, WeakArray>> {
    let (table, used) = (TABLE.get(cx), 2 * indexes.issued.get());
    let has_free = !indexes.free.borrow().is_empty();
    if let Some(table) = table.filter(|table| has_free || used < table.slot_count()) {
        return Ok(table);
    }
    let grown = cx.allocate_array::<WeakArray>(INITIAL_SLOTS.max(2 * used))?;
    table.inspect(|&full| grown.copy_slots(0, full, 0, used));
    TABLE.set(cx, grown);
    Ok(grown)
}

fn insert(
    cx: &mut Cx<'_>,
    owner: Local<'_, JsObject>,
    name: &str,
    value: Local<'_>,
) -> engine::Result<usize> {
    Shared::release_dropped(cx)?;
    let indexes = cx.state::<Indexes>();
    let (dictionary, key) = (dictionary_of(cx, owner)?, new_key(cx, name)?);
    let table = reserve(cx, indexes)?;
    cx.set_private(dictionary, key, value)?;
    let fresh = || indexes.issued.replace(indexes.issued.get() + 1);
    let index = indexes.free.borrow_mut().pop().unwrap_or_else(fresh);
    table.set_at(2 * index, dictionary);
    table.set_at(2 * index + 1, key);
    Ok(index)
}

/// The dictionary and the key of a handle whose owner is alive.
fn entry<'s>(cx: &Cx<'s>, index: usize) -> Option<(Local<'s, JsObject>, Local<'s, Symbol>)> {
    let table = cx.raw(TABLE.get(cx)?);
    let (dictionary, key) = (table.try_at(2 * index)?, table.try_at(2 * index + 1)?);
    Some((cx.root(dictionary.expect()), cx.root(key.expect())))
}

pub(crate) fn release(cx: &mut Cx<'_>, index: usize) -> engine::Result<()> {
    cx.state::<Indexes>().free.borrow_mut().push(index);
    let Some((dictionary, key)) = entry(cx, index) else { return Ok(()) };
    // The value goes first, because deleting may need memory for a smaller dictionary.
    cx.set_private(dictionary, key, Undefined)?;
    cx.ordinary_delete(dictionary, key.as_key()).map(drop)
}
