//! Interned identifiers and string values, local to one parse.

use crate::source::Unit;
use crate::token::KEYWORDS;

/// An interned string: equal texts have equal names. Names are dense, so they index tables.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Name(u32);

macro_rules! well_known_names {
    ($($(#[$doc:meta])* $name:ident = $text:literal,)*) => {
        #[allow(non_camel_case_types, clippy::upper_case_acronyms)]
        enum WellKnown { $($name,)* }

        impl Name {
            $($(#[$doc])* pub const $name: Self = Self(KEYWORDS.len() as u32 + WellKnown::$name as u32);)*
        }

        const WELL_KNOWN: &[&str] = &[$($text),*];
    };
}

// The reserved words come first, in the order of `KEYWORDS`. The predicates below test ranges.
well_known_names! {
    IMPLEMENTS = "implements",
    INTERFACE = "interface",
    PACKAGE = "package",
    PRIVATE = "private",
    PROTECTED = "protected",
    PUBLIC = "public",
    STATIC = "static",
    LET = "let",
    YIELD = "yield",
    AWAIT = "await",
    EVAL = "eval",
    ARGUMENTS = "arguments",
    /// The variable that holds `this`. No identifier can spell it or those that follow.
    THIS = "<this>",
    NEW_TARGET = "<new.target>",
    /// The constructor whose prototype `super()` calls.
    ACTIVE_FUNCTION = "<active function>",
    HOME_OBJECT = "<home object>",
    WITH_OBJECT = "<with object>",
    /// The object that holds the variables declared by sloppy eval code.
    EVAL_VARIABLES = "<eval variables>",
    /// The function that gives an instance its fields.
    FIELD_INITIALIZER = "<field initializer>",
    DEFAULT_EXPORT = "<default export>",
    EMPTY = "",
    AS = "as",
    ASYNC = "async",
    CONSTRUCTOR = "constructor",
    DIRNAME = "__dirname",
    EXPORTS = "exports",
    FILENAME = "__filename",
    FROM = "from",
    GET = "get",
    META = "meta",
    MODULE = "module",
    OF = "of",
    PRIVATE_CONSTRUCTOR = "#constructor",
    PROTO = "__proto__",
    PROTOTYPE = "prototype",
    REQUIRE = "require",
    SET = "set",
    TARGET = "target",
    UNDEFINED = "undefined",
    USING = "using",
}

impl Name {
    pub fn index(self) -> usize {
        self.0 as usize
    }

    pub(crate) fn from_index(index: u32) -> Self {
        Self(index)
    }

    pub(crate) fn is_reserved_word(self) -> bool {
        self < Self::IMPLEMENTS
    }

    pub(crate) fn is_strict_reserved_word(self) -> bool {
        (Self::IMPLEMENTS..=Self::YIELD).contains(&self)
    }

    pub(crate) fn is_eval_or_arguments(self) -> bool {
        self == Self::EVAL || self == Self::ARGUMENTS
    }

    /// Whether this is an identifier in every context.
    pub(crate) fn is_unrestricted(self) -> bool {
        self > Self::ARGUMENTS
    }

    /// Whether this names a variable that only the engine can see.
    pub fn is_internal(self) -> bool {
        (Self::THIS..=Self::DEFAULT_EXPORT).contains(&self)
    }
}

/// A digest of a text, built unit by unit. Scope descriptions store its hash, so it has no seed.
///
/// It holds up to nine ASCII characters without loss, so most words are found without looking at
/// any stored text.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub(crate) struct Digest(u64);

impl Digest {
    const LOSSLESS_LENGTH: usize = 9;
    /// The bit that nine ASCII characters leave free.
    const NOT_ASCII: u64 = 1 << 63;

    /// Enough for a text that is all ASCII.
    #[inline(always)]
    pub(crate) fn add(&mut self, unit: u16) {
        self.0 = self.0.rotate_left(7).wrapping_add(unit.into());
    }

    fn of<U: Unit>(text: &[U]) -> Self {
        let mut digest = Self::default();
        text.iter().for_each(|unit| digest.add(unit.get()));
        if text.iter().all(|unit| unit.get() < 0x80) {
            digest
        } else {
            Self(digest.0 | Self::NOT_ASCII)
        }
    }

    /// Whether no other text of this length has this digest.
    fn is_lossless(self, length: usize) -> bool {
        length <= Self::LOSSLESS_LENGTH && self.0 & Self::NOT_ASCII == 0
    }

    #[inline(always)]
    fn hash(self) -> u32 {
        ((self.0 ^ (self.0 >> 32)).wrapping_mul(0x9e37_79b9_7f4a_7c15) >> 32) as u32
    }
}

#[derive(Clone, Copy)]
struct Entry {
    digest: Digest,
    length: u32,
    name: Name,
}

const VACANT: Entry = Entry { digest: Digest(0), length: 0, name: Name(u32::MAX) };

/// The table of [`Name`]s.
pub struct Names {
    /// The texts of all names, in order.
    units: Vec<u16>,
    /// Where each text starts, and then where the last one ends.
    starts: Vec<u32>,
    hashes: Vec<u32>,
    /// Open addressing; a power of two, at most three quarters full.
    buckets: Vec<Entry>,
}

impl Names {
    pub(crate) fn new() -> Self {
        let mut names = Self {
            units: Vec::with_capacity(1024),
            starts: Vec::with_capacity(192),
            hashes: Vec::with_capacity(192),
            buckets: vec![VACANT; 256],
        };
        names.starts.push(0);
        for text in KEYWORDS.iter().map(|(text, _)| text).chain(WELL_KNOWN) {
            names.intern_ascii(text);
        }
        names
    }

    pub(crate) fn memory(&self) -> usize {
        size_of_val(&*self.units) + 2 * size_of_val(&*self.starts) + size_of_val(&*self.buckets)
    }

    pub fn text(&self, name: Name) -> &[u16] {
        &self.units[self.starts[name.index()] as usize..self.starts[name.index() + 1] as usize]
    }

    /// The text for a message.
    pub fn display(&self, name: Name) -> String {
        String::from_utf16_lossy(self.text(name))
    }

    /// A hash of the text, which is the same in every table.
    pub fn hash(&self, name: Name) -> u32 {
        self.hashes[name.index()]
    }

    pub(crate) fn intern_ascii(&mut self, text: &str) -> Name {
        self.intern(text.as_bytes())
    }

    pub(crate) fn intern<U: Unit>(&mut self, text: &[U]) -> Name {
        self.intern_digested(text, Digest::of(text))
    }

    #[inline]
    pub(crate) fn intern_digested<U: Unit>(&mut self, text: &[U], digest: Digest) -> Name {
        let mask = self.buckets.len() - 1;
        let mut bucket = digest.hash() as usize & mask;
        loop {
            let entry = self.buckets[bucket];
            if entry.name == VACANT.name {
                return self.insert(bucket, text, digest);
            }
            if entry.digest == digest
                && entry.length as usize == text.len()
                && (digest.is_lossless(text.len()) || self.has_text(entry.name, text))
            {
                return entry.name;
            }
            bucket = (bucket + 1) & mask;
        }
    }

    /// The lengths are equal. The loop has no early exit, so that it is vectorised.
    fn has_text<U: Unit>(&self, name: Name, text: &[U]) -> bool {
        self.text(name).iter().zip(text).fold(0, |bits, (known, unit)| bits | (known ^ unit.get()))
            == 0
    }

    #[inline(never)]
    fn insert<U: Unit>(&mut self, bucket: usize, text: &[U], digest: Digest) -> Name {
        let name = Name(self.hashes.len() as u32);
        self.buckets[bucket] = Entry { digest, length: text.len() as u32, name };
        self.units.extend(text.iter().map(|unit| unit.get()));
        self.starts.push(self.units.len() as u32);
        self.hashes.push(digest.hash());
        if self.hashes.len() * 4 > self.buckets.len() * 3 {
            self.grow();
        }
        name
    }

    fn grow(&mut self) {
        let mut buckets = vec![VACANT; self.buckets.len() * 2];
        let mask = buckets.len() - 1;
        for &entry in self.buckets.iter().filter(|entry| entry.name != VACANT.name) {
            let mut bucket = entry.digest.hash() as usize & mask;
            while buckets[bucket].name != VACANT.name {
                bucket = (bucket + 1) & mask;
            }
            buckets[bucket] = entry;
        }
        self.buckets = buckets;
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn texts_with_one_digest_stay_apart() {
        let mut names = Names::new();
        // Each pair would give the same sum of shifted units.
        for [first, second] in [[[0x62, 0x21], [0x61, 0xa1]], [[0x62, 0xa1], [0x61, 0x121]]] {
            assert_ne!(names.intern::<u16>(&first), names.intern::<u16>(&second));
        }
        assert_ne!(names.intern_ascii("\0a"), names.intern_ascii("a"));
    }

    #[test]
    fn names_survive_growth_and_do_not_depend_on_the_encoding() {
        let mut names = Names::new();
        let texts: Vec<_> = (0..1000).map(|index| format!("variable{index}")).collect();
        let interned: Vec<_> = texts.iter().map(|text| names.intern_ascii(text)).collect();
        for (text, name) in texts.iter().zip(interned) {
            assert_eq!(names.intern(&text.encode_utf16().collect::<Vec<_>>()), name);
            assert_eq!(&names.display(name), text);
        }
    }
}
