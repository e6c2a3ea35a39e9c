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

/// The incremental hash of a name's text. Scope descriptions store it, so it has no random seed.
#[derive(Clone, Copy, Default)]
pub(crate) struct NameHasher(u32);

impl NameHasher {
    #[inline(always)]
    pub(crate) fn add(&mut self, unit: u16) {
        self.0 = self.0.wrapping_mul(33).wrapping_add(unit.into());
    }

    #[inline(always)]
    fn finish(self) -> u32 {
        (u64::from(self.0).wrapping_mul(0x9e37_79b9_7f4a_7c15) >> 32) as u32
    }
}

#[derive(Clone, Copy)]
struct Entry {
    hash: u32,
    start: u32,
    end: u32,
}

/// The table of [`Name`]s.
#[derive(Clone)]
pub struct Names {
    units: Vec<u16>,
    entries: Vec<Entry>,
    /// Open addressing over `entries`; a power of two, at most half full.
    buckets: Vec<u32>,
}

const VACANT: u32 = u32::MAX;

impl Names {
    pub(crate) fn new() -> Self {
        let mut names = Self {
            units: Vec::with_capacity(2048),
            entries: Vec::with_capacity(256),
            buckets: vec![VACANT; 512],
        };
        for text in KEYWORDS.iter().map(|(text, _)| text).chain(WELL_KNOWN) {
            names.intern_ascii(text);
        }
        names
    }

    pub fn text(&self, name: Name) -> &[u16] {
        let entry = self.entries[name.index()];
        &self.units[entry.start as usize..entry.end as usize]
    }

    /// The text for a message.
    pub fn display(&self, name: Name) -> String {
        String::from_utf16_lossy(self.text(name))
    }

    /// A hash of the text, which is the same in every table.
    pub fn hash(&self, name: Name) -> u32 {
        self.entries[name.index()].hash
    }

    pub fn intern_ascii(&mut self, text: &str) -> Name {
        self.intern_units(text.as_bytes())
    }

    pub fn intern(&mut self, text: &[u16]) -> Name {
        self.intern_units(text)
    }

    pub(crate) fn intern_units<U: Unit>(&mut self, text: &[U]) -> Name {
        let mut hasher = NameHasher::default();
        text.iter().for_each(|unit| hasher.add(unit.get()));
        self.intern_hashed(text, hasher)
    }

    #[inline]
    pub(crate) fn intern_hashed<U: Unit>(&mut self, text: &[U], hasher: NameHasher) -> Name {
        let hash = hasher.finish();
        let mask = self.buckets.len() - 1;
        let mut bucket = hash as usize & mask;
        while let Some(entry) = self.entries.get(self.buckets[bucket] as usize) {
            if entry.hash == hash {
                let known = &self.units[entry.start as usize..entry.end as usize];
                if known.len() == text.len() && known.iter().zip(text).all(|(a, b)| *a == b.get()) {
                    return Name(self.buckets[bucket]);
                }
            }
            bucket = (bucket + 1) & mask;
        }
        self.insert(bucket, text, hash)
    }

    #[inline(never)]
    fn insert<U: Unit>(&mut self, bucket: usize, text: &[U], hash: u32) -> Name {
        let name = Name(self.entries.len() as u32);
        let start = self.units.len() as u32;
        self.units.extend(text.iter().map(|unit| unit.get()));
        self.entries.push(Entry { hash, start, end: self.units.len() as u32 });
        self.buckets[bucket] = name.0;
        if self.entries.len() * 2 > self.buckets.len() {
            self.grow();
        }
        name
    }

    fn grow(&mut self) {
        self.buckets = vec![VACANT; self.buckets.len() * 2];
        let mask = self.buckets.len() - 1;
        for (index, entry) in (0..).zip(&self.entries) {
            let mut bucket = entry.hash as usize & mask;
            while self.buckets[bucket] != VACANT {
                bucket = (bucket + 1) & mask;
            }
            self.buckets[bucket] = index;
        }
    }
}
