//! Off-heap resources that live as long as an old object, filed by page so that the sweeper drops
//! them outside the pause.

use std::collections::BTreeMap;
use std::mem;
use std::sync::Mutex;

use crate::memory::{Memory, Offset, PageId};
use crate::sync::lock;

/// A resource and the object that keeps it.
pub(crate) struct Attachment {
    pub(crate) owner: Offset,
    pub(crate) _resource: Box<dyn Send>,
}

/// No resource is dropped under the lock: a destructor may take long.
#[derive(Default)]
pub(crate) struct Attachments(Mutex<BTreeMap<PageId, Vec<Attachment>>>);

impl Attachments {
    pub(crate) fn add(&self, attachment: Attachment) {
        lock(&self.0).entry(PageId::of(attachment.owner)).or_default().push(attachment);
    }

    pub(super) fn drop_dead(&self, page: PageId, is_live: impl Fn(Offset) -> bool) {
        drop(self.extract(page, |owner| !is_live(owner)));
    }

    /// Refiles the attachments whose owners were evacuated from `page`.
    pub(crate) fn follow_moves(&self, memory: Memory<'_>, page: PageId) {
        for mut attachment in self.extract(page, |owner| memory.forwarded(owner).is_some()) {
            attachment.owner = memory.forwarded(attachment.owner).unwrap_or(attachment.owner);
            self.add(attachment);
        }
    }

    pub(crate) fn clear(&self) {
        let all = mem::take(&mut *lock(&self.0));
        drop(all);
    }

    fn extract(&self, page: PageId, wanted: impl Fn(Offset) -> bool) -> Vec<Attachment> {
        let mut pages = lock(&self.0);
        let Some(list) = pages.get_mut(&page) else { return Vec::new() };
        let extracted = list.extract_if(.., |attachment| wanted(attachment.owner)).collect();
        if list.is_empty() {
            pages.remove(&page);
        }
        extracted
    }
}
