//! The contents of [`Constant::Scope`](crate::Constant::Scope): what a context's slots hold.
//!
//! Lazy functions and eval code look names up in these bytes directly. A bundle's outermost scope
//! has many thousands of slots, so a large description carries a hash table.
//!
//! ```text
//! description = flags:u8 count:u32 slot*count bucket:u32* names:utf8
//! slot        = name_end:u32 initialized_at:u32 kind:u8 hash:u8
//! ```

use caroni_syntax::scope::VariableKind::{self, *};
use caroni_syntax::{Name, Names};

const HEADER_SIZE: usize = 5;
const SLOT_SIZE: usize = 10;
/// Up to this many slots are searched one by one.
const LINEAR_SEARCH_LIMIT: usize = 8;
const VACANT: u32 = u32::MAX;

const HAS_PARAMETER_EXPRESSIONS: u8 = 1;
/// In a slot's `kind`.
const HOLDS_CELL: u8 = 0x80;
const KINDS: [VariableKind; 18] = [
    Var,
    Function,
    HoistedBlockFunction,
    Parameter,
    Arguments,
    CatchParameter,
    FunctionName,
    Let,
    Const,
    LexicalFunction,
    SloppyBlockFunction,
    Import,
    Internal,
    PrivateField,
    PrivateMethod,
    PrivateGetter,
    PrivateSetter,
    PrivateGetterAndSetter,
];

#[derive(Clone, Copy)]
pub(crate) struct Slot {
    pub kind: VariableKind,
    /// The source offset at which the variable is surely initialised; zero if it always is.
    pub initialized_at: u32,
    pub holds_cell: bool,
}

/// A view of an encoded scope.
#[derive(Clone, Copy)]
pub struct ScopeDescription<'a>(&'a [u8]);

fn bucket_count(slots: usize) -> usize {
    if slots <= LINEAR_SEARCH_LIMIT { 0 } else { (slots + slots / 2).next_power_of_two() }
}

fn hash_tag(hash: u32) -> u8 {
    (hash >> 24) as u8
}

impl<'a> ScopeDescription<'a> {
    pub fn new(bytes: &'a [u8]) -> Self {
        Self(bytes)
    }

    pub fn slot_count(&self) -> u32 {
        self.word(1)
    }

    /// The name of the variable in a slot. The engine's own variables are in angle brackets, but
    /// for `this`.
    pub fn slot_name(&self, index: u32) -> &'a str {
        match self.name(index) {
            "<this>" => "this",
            name => name,
        }
    }

    /// Whether the other methods can be trusted with these bytes.
    pub(crate) fn is_well_formed(&self) -> bool {
        if self.0.len() < HEADER_SIZE {
            return false;
        }
        let count = self.slot_count();
        let (buckets, bucket_count) = (Self::slot_offset(count), bucket_count(count as usize));
        let Some(names_size) = self.0.len().checked_sub(buckets + 4 * bucket_count) else {
            return false;
        };
        let slots = (0..count).map(Self::slot_offset);
        let entries = (0..bucket_count).map(|bucket| self.word(buckets + 4 * bucket));
        slots.clone().map(|slot| self.word(slot) as usize).chain([names_size]).is_sorted()
            && slots.clone().all(|slot| usize::from(self.0[slot + 8] & !HOLDS_CELL) < KINDS.len())
            && entries.clone().all(|index| index < count || index == VACANT)
            && (bucket_count == 0 || entries.clone().any(|index| index == VACANT))
    }

    pub(crate) fn has_parameter_expressions(&self) -> bool {
        self.0[0] & HAS_PARAMETER_EXPRESSIONS != 0
    }

    /// The first slot of this name.
    pub(crate) fn find(&self, names: &Names, name: Name) -> Option<(u32, Slot)> {
        let hash = names.hash(name);
        let is_match = |&index: &u32| {
            self.0[Self::slot_offset(index) + 9] == hash_tag(hash)
                && self.name(index).encode_utf16().eq(names.text(name).iter().copied())
        };
        let count = self.slot_count();
        let index = match bucket_count(count as usize) {
            0 => (0..count).find(is_match),
            buckets => (hash as usize..)
                .map(|bucket| self.word(Self::slot_offset(count) + 4 * (bucket & (buckets - 1))))
                .take_while(|&index| index != VACANT)
                .find(is_match),
        }?;
        let offset = Self::slot_offset(index);
        let kind = self.0[offset + 8];
        let slot = Slot {
            kind: KINDS[usize::from(kind & !HOLDS_CELL)],
            initialized_at: self.word(offset + 4),
            holds_cell: kind & HOLDS_CELL != 0,
        };
        Some((index, slot))
    }

    fn slot_offset(index: u32) -> usize {
        HEADER_SIZE + SLOT_SIZE * index as usize
    }

    fn word(&self, offset: usize) -> u32 {
        u32::from_le_bytes(*self.0[offset..].first_chunk().expect("a description is whole"))
    }

    fn name(&self, index: u32) -> &'a str {
        let count = self.slot_count();
        let names = &self.0[Self::slot_offset(count) + 4 * bucket_count(count as usize)..];
        let end_of = |index| self.word(Self::slot_offset(index)) as usize;
        str::from_utf8(&names[index.checked_sub(1).map_or(0, end_of)..end_of(index)])
            .unwrap_or_default()
    }

    pub(crate) fn encode(
        names: &Names,
        has_parameter_expressions: bool,
        slots: &[(Name, Slot)],
    ) -> Box<[u8]> {
        let mut bytes = vec![if has_parameter_expressions { HAS_PARAMETER_EXPRESSIONS } else { 0 }];
        bytes.extend((slots.len() as u32).to_le_bytes());
        let mut text = String::new();
        let mut buckets = vec![VACANT; bucket_count(slots.len())];
        for (index, &(name, slot)) in (0..).zip(slots) {
            let hash = names.hash(name);
            text.extend(char::decode_utf16(names.text(name).iter().copied()).flatten());
            bytes.extend((text.len() as u32).to_le_bytes());
            bytes.extend(slot.initialized_at.to_le_bytes());
            bytes.extend([
                slot.kind as u8 | if slot.holds_cell { HOLDS_CELL } else { 0 },
                hash_tag(hash),
            ]);
            if let Some(mask) = buckets.len().checked_sub(1) {
                let mut bucket = hash as usize & mask;
                while buckets[bucket] != VACANT {
                    bucket = (bucket + 1) & mask;
                }
                buckets[bucket] = index;
            }
        }
        bytes.extend(buckets.iter().flat_map(|bucket| bucket.to_le_bytes()));
        bytes.extend(text.as_bytes());
        bytes.into()
    }
}

#[cfg(test)]
mod tests {
    #[test]
    fn kinds_are_listed_by_discriminant() {
        assert!(super::KINDS.iter().enumerate().all(|(index, &kind)| kind as usize == index));
    }
}
