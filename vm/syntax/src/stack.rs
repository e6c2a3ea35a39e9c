//! The guard of every recursion over source text.

/// The lowest address that the native stack may reach.
#[derive(Clone, Copy, Debug)]
pub struct StackLimit(usize);

impl StackLimit {
    /// Room for the frames between two checks and for the leaf calls below the last.
    const HEADROOM: usize = 32 * 1024;

    pub fn new(lowest_address: usize) -> Self {
        Self(lowest_address.saturating_add(Self::HEADROOM))
    }

    #[inline(always)]
    pub fn is_reached(self) -> bool {
        let marker = 0u8;
        (&raw const marker).addr() < self.0
    }
}
