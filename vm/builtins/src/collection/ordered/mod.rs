//! The contents of a `Map` or `Set`: entries in insertion order.
//!
//! A small collection is one [`chunk`], searched from end to end. A large one is a [`table`].

mod chunk;
mod cursor;
mod index;
mod table;

use caroni_runtime::*;
use chunk::Entry;
pub use cursor::Cursor;

use super::key;

/// A collection gets an index when it has more entries than this.
const MAX_SMALL: usize = 8;
const FIRST_CAPACITY: usize = 2;

/// [`JsMap`] or [`JsSet`].
pub trait Collection: Concrete + Extends<JsObject> + Extends<Value> + Sized {
    const NAME: &str;
    /// Slots per entry.
    const WIDTH: u8;
    fn table(collection: Raw<'_, Self>) -> Raw<'_>;
    fn set_table(collection: Local<'_, Self>, table: Local<'_>);
}

macro_rules! collection {
    ($type:ty, $name:literal, $width:literal) => {
        impl Collection for $type {
            const NAME: &str = $name;
            const WIDTH: u8 = $width;

            #[inline(always)]
            fn table(collection: Raw<'_, Self>) -> Raw<'_> {
                collection.table()
            }

            fn set_table(collection: Local<'_, Self>, table: Local<'_>) {
                collection.set_table(table);
            }
        }
    };
}

collection!(JsMap, "Map", 2);
collection!(JsSet, "Set", 1);

#[derive(Clone, Copy)]
enum Contents<'h> {
    Empty,
    Small(Raw<'h, EntryChunk>),
    Large(Raw<'h, HashTable>),
}

impl<'h> Contents<'h> {
    #[inline(always)]
    fn of<C: Collection>(collection: Raw<'h, C>) -> Self {
        let table = C::table(collection);
        table
            .cast()
            .map(Self::Large)
            .or_else(|| table.cast().map(Self::Small))
            .unwrap_or(Self::Empty)
    }

    #[inline(always)]
    fn chunk_at(self, rank: usize) -> Option<Raw<'h, EntryChunk>> {
        match self {
            Self::Small(chunk) if rank == 0 => Some(chunk),
            Self::Large(table) if rank <= table::last_rank(table) => {
                Some(table::chunk_at(table, rank))
            }
            _ => None,
        }
    }

    fn find(self, key: Raw<'_>) -> Option<Entry<'h>> {
        match self {
            Self::Empty => None,
            Self::Small(chunk) => chunk::entries(chunk).find(|entry| key::equals(key, entry.key())),
            Self::Large(table) => table::find(table, key),
        }
    }
}

/// The number of entries.
pub fn size<C: Collection>(collection: Raw<'_, C>) -> u32 {
    match Contents::of(collection) {
        Contents::Empty => 0,
        Contents::Small(chunk) => chunk.live().into(),
        Contents::Large(table) => table.size(),
    }
}

/// The keys and values, oldest first. To allocate between them, use a [`Cursor`].
pub fn entries<C: Collection>(collection: Raw<'_, C>) -> impl Iterator<Item = (Raw<'_>, Raw<'_>)> {
    let contents = Contents::of(collection);
    (0..)
        .map_while(move |rank| contents.chunk_at(rank))
        .flat_map(chunk::entries)
        .map(|entry| (entry.key(), entry.value()))
}

#[inline]
pub(super) fn get<'s, C: Collection>(
    cx: &mut Cx<'s>,
    collection: Local<'_, C>,
    key: Local<'s>,
) -> Result<Option<Local<'s>>> {
    let key = key::canonicalize(cx, key)?;
    Ok(Contents::of(cx.raw(collection)).find(cx.raw(key)).map(|entry| cx.root(entry.value())))
}

#[inline]
pub(super) fn has<'s, C: Collection>(
    cx: &mut Cx<'s>,
    collection: Local<'_, C>,
    key: Local<'s>,
) -> Result<bool> {
    let key = key::canonicalize(cx, key)?;
    Ok(Contents::of(cx.raw(collection)).find(cx.raw(key)).is_some())
}

/// Gives `key` this value, which a `Set` ignores.
pub fn insert<'s, C: Collection>(
    cx: &mut Cx<'s>,
    collection: Local<'_, C>,
    key: Local<'s>,
    value: Local<'_>,
) -> Result<()> {
    let key = key::canonicalize(cx, key)?;
    if let Some(entry) = Contents::of(cx.raw(collection)).find(cx.raw(key)) {
        entry.set_value(cx.raw(value));
        return Ok(());
    }
    loop {
        let roomier = match Contents::of(cx.raw(collection)) {
            Contents::Large(table) => {
                return match table::append(cx, cx.root(table), key, value)? {
                    true => Ok(()),
                    false => Err(cx.range_error(format_args!("{} maximum size exceeded", C::NAME))),
                };
            }
            Contents::Small(chunk) if !chunk::is_full(chunk) => {
                chunk::push(chunk, cx.raw(key), cx.raw(value));
                return Ok(());
            }
            Contents::Small(chunk) => match (cx.root(chunk), chunk.live().into()) {
                (chunk, MAX_SMALL) => table::new(cx, chunk)?.upcast(),
                (chunk, live) => merge_small(cx, &[chunk], live)?,
            },
            Contents::Empty => chunk::new(cx, C::WIDTH, FIRST_CAPACITY, 0)?.upcast(),
        };
        C::set_table(collection, roomier);
    }
}

/// Removes the entry for `key`, and tells whether there was one.
pub(super) fn remove<'s, C: Collection>(
    cx: &mut Cx<'s>,
    collection: Local<'_, C>,
    key: Local<'s>,
) -> Result<bool> {
    let key = key::canonicalize(cx, key)?;
    let table = match Contents::of(cx.raw(collection)) {
        Contents::Large(table) => cx.root(table),
        small => return Ok(small.find(cx.raw(key)).map(Entry::remove).is_some()),
    };
    let removed = table::remove(cx, table, key)?;
    // Directories do not shrink, so a table that has grown them is dropped when nearly empty.
    let size = table.size() as usize;
    if size <= MAX_SMALL && cx.raw(table).chunks().slot_count() > 1 {
        let chunks = table::root_chunks(cx, table, 0..table.chunk_count() as usize);
        C::set_table(collection, merge_small(cx, &chunks, size)?);
    }
    Ok(removed)
}

pub(super) fn clear<C: Collection>(cx: &mut Cx<'_>, collection: Local<'_, C>) -> Result<()> {
    // Serial numbers go on from where they were, so that iterators see the entries added later.
    let serial = chunk::end_serial(match Contents::of(cx.raw(collection)) {
        Contents::Empty => return Ok(()),
        Contents::Small(chunk) => chunk,
        Contents::Large(table) => table::chunk_at(table, table::last_rank(table)),
    });
    C::set_table(collection, chunk::new(cx, C::WIDTH, FIRST_CAPACITY, serial)?.upcast());
    Ok(())
}

/// Shows each key and value to `body`, in a scope of its own, for as long as it returns true; and
/// tells whether it always did.
pub(super) fn all<C: Collection>(
    cx: &mut Cx<'_>,
    collection: Local<'_, C>,
    mut body: impl for<'i> FnMut(&mut Cx<'i>, Local<'i>, Local<'i>) -> Result<bool>,
) -> Result<bool> {
    let mut cursor = Cursor::default();
    loop {
        let outcome = cx.scope(|cx, _| {
            cx.poll()?;
            let Some((key, value)) = cursor.next(cx.raw(collection)) else { return Ok(None) };
            let (key, value) = (cx.root(key), cx.root(value));
            body(cx, key, value).map(Some)
        })?;
        if outcome != Some(true) {
            return Ok(outcome.is_none());
        }
    }
}

fn merge_small<'s>(
    cx: &mut Cx<'s>,
    chunks: &[Local<'_, EntryChunk>],
    live: usize,
) -> Result<Local<'s>> {
    chunk::merge(cx, chunks, chunk::roomy_capacity(live).min(MAX_SMALL)).map(Handle::upcast)
}

/// The first number below `end` for which `is_before` fails, or else `end`.
fn partition_point(mut end: usize, is_before: impl Fn(usize) -> bool) -> usize {
    let mut start = 0;
    while start < end {
        let middle = start.midpoint(end);
        if is_before(middle) { start = middle + 1 } else { end = middle }
    }
    start
}
