//! Allocation and collection. Everything that can move objects passes through here.

use caroni_heap::{Address, Cause, Charge, Collection, Header, Layout, SHAPE_SIZE, Space};

use crate::*;

/// Scratch space up to this size is not worth charging.
pub(crate) const UNCHARGED_SCRATCH: usize = 256 << 10;

impl<'s> Cx<'s> {
    /// Allocates an instance of `shape`, zeroed, with `aux` in its header.
    ///
    /// # Safety
    /// The instances of `shape` are of type `T`, and `aux` is 0 if they are JavaScript objects.
    #[inline(always)]
    pub(crate) unsafe fn allocate_with_shape<T>(
        &mut self,
        shape: Local<'_, Shape>,
        aux: u32,
        space: Space,
    ) -> Result<Local<'s, T>> {
        if space == Space::Young {
            let size = shape.layout().size(aux);
            // SAFETY: the size is the shape's, and the caller vouches for the type.
            unsafe {
                if let Some(object) =
                    self.isolate.fast_paths().bump(Header::new(shape.id(), aux), size)
                {
                    return Ok(self.root_word(Word::pointer(object)));
                }
            }
        }
        let object = self.allocate_slowly(shape, aux, space)?;
        // SAFETY: the object is fresh, and the caller vouches for the type.
        Ok(unsafe { self.root_word(Word::pointer(object)) })
    }

    #[inline(never)]
    fn allocate_slowly(
        &mut self,
        shape: Local<'_, Shape>,
        aux: u32,
        space: Space,
    ) -> Result<Address> {
        self.schedule_upkeep();
        let size = shape.layout().size(aux);
        // SAFETY: the shape is rooted, and `&mut Cx` shows that no `Raw` is in use.
        let attempt = |cx: &mut Self| unsafe {
            cx.watched(size, || cx.heap().allocate(shape.address(), aux, space, cx.isolate))
        };
        attempt(self).or_else(|_| self.insist(size, attempt))
    }

    /// Allocates an object of a kind that is no JavaScript object.
    #[inline(always)]
    pub(crate) fn allocate_in<T: Concrete>(
        &mut self,
        aux: usize,
        space: Space,
    ) -> Result<Local<'s, T>> {
        const { assert!(!T::KIND.is_object(), "JavaScript objects are made by `Cx::create`") };
        let aux = u32::try_from(aux).map_err(|_| self.out_of_memory(aux))?;
        let isolate = self.isolate;
        let shape = isolate.roots.kind_shapes[T::KIND as usize].local(isolate);
        // SAFETY: it is the shape of `T`.
        unsafe { self.allocate_with_shape(shape, aux, space) }
    }

    /// Allocates an old object with a tail of `length` elements, if that takes no collection.
    pub(crate) fn try_allocate_old<T: HasTail>(&self, length: usize) -> Option<Raw<'_, T>> {
        let shape = self.isolate.roots.kind_shapes[T::KIND as usize].word().address();
        // SAFETY: it is the shape of `T`, which is no JavaScript object since it has a tail.
        unsafe {
            let object = self.heap().try_allocate(shape, length.try_into().ok()?, Space::Old)?;
            Some(Raw::from_word(self.isolate, Word::pointer(object)))
        }
    }

    /// Allocates an internal object, with its fields empty.
    #[inline]
    pub fn allocate<T: Concrete>(&mut self) -> Result<Local<'s, T>> {
        const { assert!(!matches!(T::KIND, Kind::Shape), "shapes have a space of their own") };
        self.allocate_in(0, Space::Young)
    }

    /// Allocates an internal object with an empty tail of `length` elements.
    #[inline]
    pub fn allocate_array<T: HasTail>(&mut self, length: usize) -> Result<Local<'s, T>> {
        self.allocate_in(length, Space::Young)
    }

    pub(crate) fn new_byte_array(
        &mut self,
        bytes: &[u8],
        space: Space,
    ) -> Result<Local<'s, ByteArray>> {
        let array = self.allocate_in::<ByteArray>(bytes.len(), space)?;
        let tail: *mut u8 = array.address().plus(ByteArray::TAIL_OFFSET).as_ptr();
        // SAFETY: the tail is fresh and that long.
        unsafe { tail.copy_from_nonoverlapping(bytes.as_ptr(), bytes.len()) };
        Ok(array)
    }

    /// Allocates a shape for `kind`, with no properties and no prototype.
    pub(crate) fn allocate_shape(&mut self, kind: Kind, in_object: u8) -> Result<Local<'s, Shape>> {
        let layout = kind.description().layout(kind, in_object.into());
        let meta_shape = self.isolate.roots.kind_shapes[Kind::Shape as usize].word().address();
        // SAFETY: the meta shape is a root, and `&mut Cx` shows that no `Raw` is in use.
        let attempt = |cx: &mut Self| unsafe {
            cx.watched(SHAPE_SIZE, || cx.heap().allocate_shape(meta_shape, layout, cx.isolate))
        };
        let address = attempt(self).or_else(|_| self.insist(SHAPE_SIZE, attempt))?;
        // SAFETY: it is a fresh shape.
        let shape: Local<'s, Shape> = unsafe { self.root_word(Word::pointer(address)) };
        shape.set_instance_kind(kind);
        shape.set_first_property_word((layout.weak_offset() / 8 - usize::from(in_object)) as u8);
        shape.set_in_object_capacity(in_object);
        Ok(shape)
    }

    pub(super) fn create_kind_shapes(&mut self) -> Result<()> {
        const { assert!(Shape::LAYOUT.size(0) == SHAPE_SIZE) };
        let layout: Layout = Shape::LAYOUT;
        let address = (self.isolate.heap.allocate_meta_shape(layout))
            .map_err(|_| self.terminate(Termination::OutOfMemory))?;
        // SAFETY: it is a fresh shape.
        let meta_shape: Local<'s, Shape> = unsafe { self.root_word(Word::pointer(address)) };
        meta_shape.set_instance_kind(Kind::Shape);
        let shapes = &self.isolate.roots.kind_shapes;
        shapes[Kind::Shape as usize].set(meta_shape);
        for (&kind, root) in Kind::ALL.iter().zip(shapes).filter(|&(&kind, _)| kind != Kind::Shape)
        {
            root.set(self.allocate_shape(kind, 0)?);
        }
        self.isolate.roots.null_prototype_info.set(self.allocate::<PrototypeInfo>()?);
        Ok(())
    }

    /// Counts off-heap memory against the limit. Call it before allocating that memory.
    pub fn charge(&mut self, bytes: usize) -> Result<Charge> {
        self.charge_if_possible(bytes).ok_or_else(|| self.out_of_memory(bytes))
    }

    /// Tries all that [`charge`](Self::charge) does, but does not terminate the script.
    pub(crate) fn charge_if_possible(&mut self, bytes: usize) -> Option<Charge> {
        // SAFETY: `&mut Cx` shows that no `Raw` is in use.
        let attempt = |cx: &mut Self| unsafe { cx.isolate.heap.charge(bytes, cx.isolate) };
        attempt(self).or_else(|_| self.retry(bytes, attempt)).ok()
    }

    /// As [`charge`](Self::charge), for memory that is freed before any script runs again. Since
    /// that cannot pile up, a little of it is free.
    #[inline]
    pub fn charge_scratch(&mut self, bytes: usize) -> Result<Option<Charge>> {
        (bytes > UNCHARGED_SCRATCH).then(|| self.charge(bytes)).transpose()
    }

    pub fn collect(&mut self, collection: Collection, cause: Cause) {
        // SAFETY: `&mut self` shows that no `Raw` is in use.
        unsafe { self.isolate.heap.collect(collection, cause, self.isolate) }
        self.schedule_upkeep();
    }

    /// For an idle host: does whatever collection work is due, and asks for a poll to follow it up.
    pub fn poll_heap(&mut self) {
        self.advance_collector();
        self.schedule_upkeep();
    }

    pub(super) fn advance_collector(&mut self) {
        // SAFETY: `&mut self` shows that no `Raw` is in use.
        unsafe { self.isolate.heap.poll(self.isolate) }
    }
}
