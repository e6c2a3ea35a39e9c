//! Hashing, interned strings and registered symbols.

use std::hash::{BuildHasher, Hasher};

use caroni_heap::Space;

use super::chars::Unit;
use super::table::Directory;
use crate::*;

/// The low bit of a hash field: the string is the one with its text in the table. The other bits
/// are the hash, or 0 until it is computed.
pub const INTERNED: u32 = 1;

/// Room for the names that every isolate interns.
const INITIAL_STRINGS: usize = 300;
const HASH_OFFSET: usize = Latin1String::HASH_FIELD_OFFSET;
const _: () = assert!(
    HASH_OFFSET == Utf16String::HASH_FIELD_OFFSET
        && HASH_OFFSET == SlicedString::HASH_FIELD_OFFSET
        && HASH_OFFSET == Symbol::HASH_FIELD_OFFSET
);

impl Isolate {
    /// Hashes in chunks, narrowing each that fits, so that the width of a string does not matter.
    fn hash_chars(&self, chars: Chars<'_>) -> u32 {
        const CHUNK: usize = 128;
        let mut hasher = self.hasher.build_hasher();
        match chars {
            Chars::Latin1(bytes) => bytes.chunks(CHUNK).for_each(|chunk| hasher.write(chunk)),
            Chars::Utf16(units) => {
                let mut narrow = [0; CHUNK];
                for chunk in units.chunks(CHUNK) {
                    if Chars::Utf16(chunk).fits_latin1() {
                        u8::copy(&mut narrow[..chunk.len()], Chars::Utf16(chunk));
                        hasher.write(&narrow[..chunk.len()]);
                    } else {
                        chunk.iter().for_each(|&unit| hasher.write_u16(unit));
                    }
                }
            }
        }
        ((hasher.finish() >> 33) as u32).max(1)
    }
}

impl<P: Place> Handle<'_, P, FlatString> {
    #[inline(always)]
    fn hash_cell(self) -> *mut u32 {
        self.address().plus(HASH_OFFSET).as_ptr()
    }

    #[inline(always)]
    fn hash_bits(self) -> u32 {
        // SAFETY: every flat string has the field.
        unsafe { self.hash_cell().read() }
    }

    #[inline(always)]
    fn set_hash_bits(self, bits: u32) {
        // SAFETY: every flat string has the field.
        unsafe { self.hash_cell().write(bits) }
    }

    #[inline(always)]
    pub fn is_interned(self) -> bool {
        self.hash_bits() & INTERNED != 0
    }

    /// A 31-bit hash of the text, seeded for each isolate.
    #[inline]
    pub fn hash(self) -> u32 {
        if self.hash_bits() == 0 {
            self.set_hash_bits(self.isolate.hash_chars(self.peek().chars()) << 1);
        }
        self.hash_bits() >> 1
    }

    /// Whether the two have the same text.
    #[inline]
    pub fn equals<Q: Place>(self, other: Handle<'_, Q, FlatString>) -> bool {
        let (left, right) = (self.hash_bits(), other.hash_bits());
        let surely_differ =
            left & right & INTERNED != 0 || (left != 0 && right != 0 && left ^ right > INTERNED);
        self == other || (!surely_differ && self.peek().chars() == other.peek().chars())
    }
}

impl<'s> Cx<'s> {
    pub(crate) fn create_string_table(&mut self) -> Result<()> {
        let roots = &self.isolate.roots;
        roots.string_table.set(self.new_intern_table(INITIAL_STRINGS)?);
        roots.characters.set(self.allocate_in::<FixedArray>(256, Space::Old)?);
        Ok(())
    }

    /// The interned string with this text, if there is one. If there is none, no object has a
    /// property of that name.
    pub fn find_interned(&self, chars: Chars<'_>) -> Option<Raw<'_, FlatString>> {
        self.find_string(self.isolate.hash_chars(chars), chars)
    }

    #[inline]
    fn find_string(&self, hash: u32, chars: Chars<'_>) -> Option<Raw<'_, FlatString>> {
        Directory(self.isolate.roots.string_table.get(self))
            .probe(hash)
            // SAFETY: the string table holds nothing else.
            .map(|entry| unsafe { entry.cast_unchecked::<FlatString>() })
            .find(|string| string.hash_bits() >> 1 == hash && string.chars() == chars)
    }

    /// The one interned string with this text.
    pub fn intern(&mut self, string: impl Is<JsString>) -> Result<Local<'s, FlatString>> {
        let mut flat = self.flatten(string)?;
        if flat.is_interned() {
            return Ok(flat);
        }
        let hash = flat.hash();
        if let Some(known) = self.find_string(hash, flat.chars(self)) {
            return Ok(self.root(known));
        }
        if flat.is::<SlicedString>() {
            let (slice, latin1) = (flat, flat.chars(self).fits_latin1());
            flat =
                self.new_string_with(slice.len() as usize, latin1, Space::Young, |cx, blank| {
                    blank.copy(slice.chars(cx))
                })?;
        }
        self.add_to_string_table(flat, hash)
    }

    /// Interns characters from outside the heap.
    pub fn intern_chars(&mut self, chars: Chars<'_>) -> Result<Local<'s, FlatString>> {
        let hash = self.isolate.hash_chars(chars);
        if let Some(known) = self.find_string(hash, chars) {
            return Ok(self.root(known));
        }
        let string = self.copy_string(chars, Space::Young)?;
        self.add_to_string_table(string, hash)
    }

    pub fn intern_str(&mut self, text: &str) -> Result<Local<'s, FlatString>> {
        if text.is_ascii() {
            self.intern_chars(Chars::Latin1(text.as_bytes()))
        } else {
            self.intern_chars(Chars::Utf16(&text.encode_utf16().collect::<Vec<_>>()))
        }
    }

    fn add_to_string_table(
        &mut self,
        string: Local<'s, FlatString>,
        hash: u32,
    ) -> Result<Local<'s, FlatString>> {
        self.add_to_intern_table(&self.isolate.roots.string_table, hash, string.upcast())?;
        string.set_hash_bits(hash << 1 | INTERNED);
        Ok(string)
    }

    /// The symbol that `Symbol.for` gives. The registry holds it weakly, which no script can tell:
    /// it can be neither the target of a `WeakRef` nor the key of a weak collection.
    pub fn registered_symbol(&mut self, key: Local<'_, JsString>) -> Result<Local<'s, Symbol>> {
        let (key, registry) = (self.intern(key)?, &self.isolate.roots.symbol_registry);
        if registry.try_get(self).is_none() {
            registry.set(self.new_intern_table(0)?);
        }
        let known = (Directory(registry.get(self)).probe(key.hash()))
            .map(Handle::expect::<Symbol>)
            .find(|symbol| symbol.description().is_some_and(|description| description == key));
        if let Some(known) = known {
            return Ok(self.root(known));
        }
        let symbol = self.new_symbol(Some(key.upcast()))?;
        symbol.set_is_registered(true);
        self.add_to_intern_table(registry, key.hash(), symbol.upcast()).map(|()| symbol)
    }
}
