//! Rust values that live as long as a heap object.

use std::any::Any;
use std::cell::RefCell;

use caroni_heap::Charge;

use crate::*;

struct Payload {
    value: Box<dyn Any + Send>,
    name: Option<&'static str>,
    charge: RefCell<Charge>,
    /// For this box and the value's, and the heap's note of them.
    _bookkeeping: Charge,
}

/// The heap's note of a payload, and what the system's allocator adds to it and to its contents.
const OVERHEAD_BYTES: usize = 64;

impl<'s> Cx<'s> {
    /// Makes an object that owns `value`. `charge` covers what the value holds, and ends with it.
    pub fn new_foreign(
        &mut self,
        value: impl Any + Send,
        charge: Charge,
    ) -> Result<Local<'s, Foreign>> {
        self.attach_payload(None, Box::new(value), charge)
    }

    /// As [`new_foreign`](Self::new_foreign), with a name for snapshots.
    pub fn new_named_foreign(
        &mut self,
        name: &'static str,
        value: impl Any + Send,
        charge: Charge,
    ) -> Result<Local<'s, Foreign>> {
        self.attach_payload(Some(name), Box::new(value), charge)
    }

    fn attach_payload(
        &mut self,
        name: Option<&'static str>,
        value: Box<dyn Any + Send>,
        charge: Charge,
    ) -> Result<Local<'s, Foreign>> {
        let _bookkeeping =
            self.charge(size_of::<Payload>() + size_of_val(&*value) + OVERHEAD_BYTES)?;
        let payload = Payload { value, name, charge: charge.into(), _bookkeeping };
        let (foreign, payload) = (self.allocate::<Foreign>()?, Box::new(payload));
        foreign.set_payload_size(payload.charge.borrow().bytes());
        foreign.set_payload((&raw const *payload).expose_provenance());
        // SAFETY: the owner is a live object.
        unsafe { self.isolate.heap.attach(foreign.address(), payload) };
        self.note_external_allocation(foreign, foreign.payload_size());
        Ok(foreign)
    }

    /// Makes the charge of a value that has grown or shrunk `bytes`.
    pub fn recharge_foreign(&mut self, foreign: Local<'_, Foreign>, bytes: usize) -> Result<()> {
        let Some(payload) = foreign.contents() else { return Ok(()) };
        if let Some(growth @ 1..) = bytes.checked_sub(foreign.payload_size()) {
            let more = self.charge(growth)?;
            payload.charge.borrow_mut().absorb(more);
            self.note_external_allocation(foreign, growth);
        }
        payload.charge.borrow_mut().shrink_to(bytes);
        foreign.set_payload_size(bytes);
        Ok(())
    }
}

impl<'a, P: Place> Handle<'a, P, Foreign> {
    fn contents(self) -> Option<&'a Payload> {
        let payload: *const Payload = std::ptr::with_exposed_provenance(self.payload());
        // SAFETY: the heap keeps the payload while the object lives, which is at least for `'a`.
        unsafe { payload.as_ref() }
    }

    /// The value, if it is a `T`. It does not move, and the handle keeps it alive.
    pub fn get<T: Any>(self) -> Option<&'a T> {
        self.contents()?.value.downcast_ref()
    }

    pub(crate) fn name(self) -> Option<&'static str> {
        self.contents()?.name
    }
}
