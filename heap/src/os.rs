//! Everything that depends on the operating system or the processor.

use std::io;

use memmap2::{MmapOptions, MmapRaw};

use crate::Address;

/// A range of zeroed address space that costs memory only where it is written.
pub(crate) struct Mapping(MmapRaw);

impl Mapping {
    pub(crate) fn reserve(bytes: usize) -> io::Result<Self> {
        Ok(Self(MmapOptions::new().len(bytes).no_reserve_swap().map_anon()?.into()))
    }

    pub(crate) fn start(&self) -> Address {
        Address::new(self.0.as_mut_ptr().expose_provenance())
    }
}
