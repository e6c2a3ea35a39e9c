//! Rust values that live as long as a heap object.

use std::any::Any;

use caroni_heap::Charge;

use crate::*;

struct Payload {
    value: Box<dyn Any + Send>,
    _charge: Charge,
}

impl<'s> Cx<'s> {
    /// Makes an object that owns `value`. `charge` covers what the value holds, and ends with it.
    pub fn new_foreign(
        &mut self,
        value: impl Any + Send,
        charge: Charge,
    ) -> Result<Local<'s, Foreign>> {
        let foreign = self.allocate::<Foreign>()?;
        foreign.set_payload_size(charge.bytes());
        let payload = Box::new(Payload { value: Box::new(value), _charge: charge });
        foreign.set_payload((&raw const *payload).expose_provenance());
        // SAFETY: the owner is a live object.
        unsafe { self.isolate.heap.attach(foreign.address(), payload) };
        Ok(foreign)
    }
}

impl<'a, P: Place> Handle<'a, P, Foreign> {
    /// The value, if it is a `T`. It does not move, and the handle keeps it alive.
    pub fn get<T: Any>(self) -> Option<&'a T> {
        let payload: *const Payload = std::ptr::with_exposed_provenance(self.payload());
        // SAFETY: the heap keeps the payload while the object lives, which is at least for `'a`.
        unsafe { payload.as_ref() }?.value.downcast_ref()
    }
}
