//! Telling the meter what the generator holds.

use super::Generator;
use super::frame::Frame;

/// How many subtrees are generated between two audits.
const AUDIT_INTERVAL: u32 = 16;
/// What entering a scope takes for each variable.
pub(super) const BYTES_PER_VARIABLE: usize = 160;

impl Generator<'_> {
    #[inline]
    pub(super) fn audit_if_due(&mut self) {
        self.subtrees = self.subtrees.wrapping_add(1);
        if self.subtrees.is_multiple_of(AUDIT_INTERVAL) {
            self.has_room_for(0);
        }
    }

    /// If not, the result is spoilt.
    #[inline(never)]
    pub(super) fn has_room_for(&mut self, scratch: usize) -> bool {
        let bytes = self.memory_elsewhere + Frame::memory(&self.frame) + scratch;
        if self.failure.is_none() && !self.meter.allows(bytes) {
            self.failure = Some(crate::CompileError::TooLarge { bytes });
        }
        self.failure.is_none()
    }
}
