//! Waiting for sockets and pipes.
//!
//! ```text
//! let watch = Watch::new(cx, socket_object, on_ready)?;
//! with_registry(cx, |registry| registry.register(&mut stream, watch.token(), interest))
//! ```

use std::cell::{Cell, RefCell};
use std::collections::BTreeMap;

use caroni_runtime::*;
use mio::Token;
use mio::event::Event;

use super::callback;
use super::slots::Slots;

static OWNERS: Variable<List> = Variable::new("open_handles");

/// Is given a watch's owner, as a [callback](callback::run). Readiness is edge-triggered, and can be
/// spurious.
pub(crate) type OnReady = for<'s> fn(&mut Cx<'s>, Local<'s>, &Event) -> Result<()>;

/// Keeps its owner alive until it is closed, and the program too unless it is unreferenced.
#[must_use = "a watch lasts until it is closed"]
pub(crate) struct Watch(Token);

#[derive(Clone, Copy)]
struct Entry {
    slot: usize,
    on_ready: OnReady,
    is_referenced: bool,
}

struct Watches {
    owners: Slots,
    /// A token is never reused, so the late event of a closed watch finds nothing.
    entries: RefCell<BTreeMap<Token, Entry>>,
    next_token: Cell<usize>,
    referenced: Cell<usize>,
}

impl Default for Watches {
    fn default() -> Self {
        Self {
            owners: Slots::new(&OWNERS),
            entries: RefCell::default(),
            next_token: Cell::new(0),
            referenced: Cell::new(0),
        }
    }
}

impl Watch {
    pub(crate) fn new(cx: &mut Cx<'_>, owner: Local<'_>, on_ready: OnReady) -> Result<Self> {
        let watches = cx.state::<Watches>();
        let slot = watches.owners.insert(cx, owner)?;
        let token = Token(watches.next_token.replace(watches.next_token.get() + 1));
        watches.entries.borrow_mut().insert(token, Entry { slot, on_ready, is_referenced: true });
        watches.referenced.update(|count| count + 1);
        Ok(Self(token))
    }

    pub(crate) fn token(&self) -> Token {
        self.0
    }

    pub(crate) fn set_referenced(&self, cx: &Cx<'_>, is_referenced: bool) {
        let watches = cx.state::<Watches>();
        if let Some(entry) = watches.entries.borrow_mut().get_mut(&self.0) {
            let was = std::mem::replace(&mut entry.is_referenced, is_referenced);
            watches.referenced.update(|it| it + usize::from(is_referenced) - usize::from(was));
        }
    }

    /// The caller closes or deregisters the source.
    pub(crate) fn close(self, cx: &mut Cx<'_>) -> Result<()> {
        self.set_referenced(cx, false);
        let watches = cx.state::<Watches>();
        let entry = watches.entries.borrow_mut().remove(&self.0);
        entry.map_or(Ok(()), |entry| watches.owners.remove(cx, entry.slot))
    }
}

pub(super) fn any_referenced(cx: &Cx<'_>) -> bool {
    cx.state::<Watches>().referenced.get() > 0
}

pub(super) fn dispatch(cx: &mut Cx<'_>, event: &Event) -> Result<()> {
    let watches = cx.state::<Watches>();
    let Some(entry) = watches.entries.borrow().get(&event.token()).copied() else { return Ok(()) };
    callback::run(cx, |cx| (entry.on_ready)(cx, watches.owners.get(cx, entry.slot), event))
}
