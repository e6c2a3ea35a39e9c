//! The registry of `Symbol.for`.
//!
//! It holds its symbols weakly. No script can tell, because a registered symbol can be neither the
//! target of a `WeakRef` nor the key of a weak collection.
//!
//! The table is probed linearly from the hash of a symbol's description, which is interned. A slot
//! whose symbol has died is a tombstone until it is reused or the table is rebuilt.

use caroni_runtime::*;

static REGISTRY: Variable<WeakList> = Variable::new("symbol_registry");

const MIN_CAPACITY: usize = 16;

/// The symbol that is registered for `key`, which is made if there is none.
pub fn registered_symbol<'s>(
    cx: &mut Cx<'s>,
    key: Local<'_, JsString>,
) -> Result<Local<'s, Symbol>> {
    let key = cx.intern(key)?;
    let mut table = REGISTRY.get_or_init(cx, |cx| cx.allocate_array(MIN_CAPACITY))?;
    if let Some(known) = cx.raw(table).probe(key.hash()).find(|&symbol| key_of(symbol) == key) {
        return Ok(cx.root(known.expect()));
    }
    if table.used() as usize * 3 >= table.slot_count() * 2 {
        table = rebuild(cx, table)?;
        REGISTRY.set(cx, table);
    }
    let symbol = cx.new_registered_symbol(key.upcast())?;
    cx.raw(table).insert_hashed(key.hash(), symbol);
    Ok(symbol)
}

fn key_of(symbol: Raw<'_>) -> Raw<'_, FlatString> {
    symbol.expect::<Symbol>().description().expect("a registered symbol has a key").expect()
}

/// A table with the symbols that are still alive, and room for as many again.
fn rebuild<'s>(cx: &mut Cx<'s>, table: Local<'_, WeakList>) -> Result<Local<'s, WeakList>> {
    let capacity = (cx.raw(table).entries().count() * 3).next_power_of_two().max(MIN_CAPACITY);
    let rebuilt = cx.allocate_array::<WeakList>(capacity)?;
    for symbol in cx.raw(table).entries() {
        cx.raw(rebuilt).insert_hashed(key_of(symbol).hash(), symbol);
    }
    Ok(rebuilt)
}
