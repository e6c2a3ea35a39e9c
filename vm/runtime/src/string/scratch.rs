//! The memory of a string in the making, which counts against the heap limit.
//!
//! A short text is in a block that doubles. A long one is in a mapping with room for the longest, and
//! is charged as it grows. It is never copied until it goes to the heap, and gives back its pages on
//! the way, so a string needs no more memory while it is built than when it is finished.
//!
//! A long text that outgrows the heap is *abandoned*, and only its length is counted on. Whether that
//! ends in a `RangeError` or in out of memory then does not depend on the limit.

use std::ops::{Deref, DerefMut};

use bytemuck::Pod;
use caroni_heap::Charge;
use memmap2::{MmapMut, MmapOptions, UncheckedAdvice};

use crate::*;

/// A block up to this size is not worth charging.
const UNCHARGED_BYTES: usize = 4096;
const MAX_BLOCK: usize = 1 << 20;
/// A mapping grows, and is emptied, by this much. It is a multiple of any system's page size.
const STEP: usize = 256 << 10;

enum Memory {
    Block(Vec<u16>),
    Mapping { mapping: MmapMut, size: usize },
    Abandoned,
}

/// Bytes that are aligned for `u16`.
pub(super) struct Scratch {
    memory: Memory,
    charge: Option<Charge>,
}

impl Default for Scratch {
    fn default() -> Self {
        Self { memory: Memory::Block(Vec::new()), charge: None }
    }
}

impl Deref for Scratch {
    type Target = [u8];

    #[inline]
    fn deref(&self) -> &[u8] {
        match &self.memory {
            Memory::Block(units) => bytemuck::cast_slice(units),
            Memory::Mapping { mapping, size } => &mapping[..*size],
            Memory::Abandoned => &[],
        }
    }
}

impl DerefMut for Scratch {
    #[inline]
    fn deref_mut(&mut self) -> &mut [u8] {
        match &mut self.memory {
            Memory::Block(units) => bytemuck::cast_slice_mut(units),
            Memory::Mapping { mapping, size } => &mut mapping[..*size],
            Memory::Abandoned => &mut [],
        }
    }
}

impl Scratch {
    /// Grows to at least `needed` bytes, which are more than it has and no more than a string can.
    /// If that is a long text that does not fit, it is abandoned instead.
    pub fn grow(&mut self, cx: &mut Cx<'_>, needed: usize) -> Result<()> {
        match &mut self.memory {
            Memory::Block(units) if needed <= MAX_BLOCK => {
                let length = needed.div_ceil(2).max(2 * units.len()).clamp(32, MAX_BLOCK / 2);
                let bytes = 2 * length;
                let charge = (bytes > UNCHARGED_BYTES).then(|| cx.charge(bytes)).transpose()?;
                units.reserve_exact(length - units.len());
                units.resize(length, 0);
                self.charge = charge;
            }
            Memory::Abandoned => {}
            Memory::Block(_) | Memory::Mapping { .. } => {
                if self.grow_mapping(cx, needed.next_multiple_of(STEP)).is_none() {
                    *self = Self { memory: Memory::Abandoned, charge: None };
                }
            }
        }
        Ok(())
    }

    fn grow_mapping(&mut self, cx: &mut Cx<'_>, wanted: usize) -> Option<()> {
        if let (Memory::Mapping { mapping, size }, Some(charge)) =
            (&mut self.memory, &mut self.charge)
        {
            charge.absorb(cx.charge_if_possible(wanted - *size)?);
            populate(mapping, *size, wanted - *size);
            *size = wanted;
        } else {
            let (charge, mut mapping) = (cx.charge_if_possible(wanted)?, reserve().ok()?);
            populate(&mapping, 0, wanted);
            mapping[..self.len()].copy_from_slice(self);
            *self =
                Self { memory: Memory::Mapping { mapping, size: wanted }, charge: Some(charge) };
        }
        Some(())
    }

    pub fn is_abandoned(&self) -> bool {
        matches!(self.memory, Memory::Abandoned)
    }

    pub fn is_mapped(&self) -> bool {
        matches!(self.memory, Memory::Mapping { .. })
    }

    /// Gives back the charge, for a caller that is about to allocate the string in its place.
    pub fn into_uncharged(self) -> Self {
        Self { memory: self.memory, charge: None }
    }

    /// Has `copy` fill `target`, a step at a time. The system provides the pages of so large an
    /// object only as they are written, and meanwhile takes back those of a mapping.
    pub fn drain<From: Pod, To>(self, target: &mut [To], copy: impl Fn(&mut [To], &[From])) {
        let parts = target.chunks_mut(STEP / size_of::<From>());
        for (part, start) in parts.zip((0..).step_by(STEP)) {
            copy(part, bytemuck::cast_slice(&self[start..][..part.len() * size_of::<From>()]));
            if let Memory::Mapping { mapping, .. } = &self.memory {
                // SAFETY: this zeroes a part of the mapping, of which nothing is borrowed. If the
                // system refuses, the pages go with the mapping.
                let _ = unsafe {
                    mapping.unchecked_advise_range(UncheckedAdvice::DontNeed, start, STEP)
                };
            }
        }
    }
}

fn reserve() -> std::io::Result<MmapMut> {
    let size = (2 * MAX_STRING_LENGTH).next_multiple_of(STEP);
    let mapping = MmapOptions::new().len(size).no_reserve_swap().map_anon()?;
    // A huge page would be more than was charged. A kernel without them refuses.
    #[cfg(target_os = "linux")]
    let _ = mapping.advise(memmap2::Advice::NoHugePage);
    Ok(mapping)
}

/// One call is far cheaper than a trap for each page, which is what follows a refusal.
fn populate(mapping: &MmapMut, start: usize, length: usize) {
    #[cfg(target_os = "linux")]
    let _ = mapping.advise_range(memmap2::Advice::PopulateWrite, start, length);
}
