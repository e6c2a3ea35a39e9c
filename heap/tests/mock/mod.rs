//! A small VM that uses the heap as the real one does: it allocates by bumping the
//! buffer, keeps its roots in a stack, and polls when it is woken.
//!
//! Its methods are safe to keep the tests short. A [`Value`] must not be kept across a call that may
//! collect, and stress mode and verification are there to catch one that is.

#![allow(dead_code, reason = "each test binary uses a part")]

mod random;

use std::cell::{Cell, RefCell};
use std::sync::atomic::{AtomicBool, AtomicUsize, Ordering::Relaxed};
use std::sync::{Arc, Mutex};

use caroni_heap::{
    Address, Cause, Collection, Config, GcEvent, Header, Heap, Layout, OutOfMemory, Roots, Space,
    Tail,
};
pub use random::Random;

pub const KB: usize = 1 << 10;
pub const MB: usize = 1 << 20;

/// The layout of shapes. Their second raw word is free for a test to use.
pub const SHAPE: Layout = Layout::new().raw_bytes(16).strong_words(5);

/// A slot's contents.
pub type Value = u64;

/// A small integer, boxed so that it is no reference.
pub const fn int(number: usize) -> Value {
    0xfffe << 48 | number as u64
}

/// A slot of the VM's stack.
#[derive(Clone, Copy)]
pub struct Root(usize);

#[derive(Default)]
pub struct Stack(RefCell<Vec<Cell<u64>>>);

impl Roots for Stack {
    fn visit(&self, visitor: &mut dyn FnMut(&Cell<u64>)) {
        self.0.borrow().iter().for_each(visitor);
    }
}

/// Counts its drops.
pub struct Resource(pub Arc<AtomicUsize>);

impl Drop for Resource {
    fn drop(&mut self) {
        self.0.fetch_add(1, Relaxed);
    }
}

pub struct Vm {
    pub heap: Heap,
    pub stack: Stack,
    pub meta_shape: Address,
    /// Two strong slots, and storage.
    pub pair: Address,
    pub array: Address,
    pub weak_array: Address,
    pub table: Address,
    pub caches: Address,
    pub bytes: Address,
    woken: Arc<AtomicBool>,
    events: Arc<Mutex<Vec<GcEvent>>>,
}

impl Vm {
    /// A VM with a verified heap of 64 MB and no helpers.
    pub fn new() -> Self {
        Self::with(Self::config())
    }

    pub fn config() -> Config {
        Config {
            max_old_space: 64 * MB,
            helper_threads: Some(0),
            verify: true,
            ..Config::default()
        }
    }

    pub fn with(config: Config) -> Self {
        let (woken, events) = (Arc::new(AtomicBool::new(false)), Arc::new(Mutex::new(Vec::new())));
        let (flag, log) = (woken.clone(), events.clone());
        let heap =
            Heap::new(Config { wake: Some(Arc::new(move || flag.store(true, Relaxed))), ..config })
                .unwrap();
        heap.set_event_listener(Box::new(move |event| log.lock().unwrap().push(*event)));
        let (stack, meta_shape) = (Stack::default(), heap.allocate_meta_shape(SHAPE).unwrap());
        let lasting_shape = |layout| {
            // SAFETY: the shapes so far are rooted.
            let shape = unsafe { heap.allocate_shape(meta_shape, layout, &stack) }.unwrap();
            stack.0.borrow_mut().push(Cell::new(shape.to_word()));
            shape
        };
        let pair = lasting_shape(Layout::new().strong_words(2).with_storage());
        let [array, weak_array, table, caches, bytes] =
            [Tail::Strong, Tail::Weak, Tail::Ephemerons, Tail::Caches, Tail::Bytes]
                .map(|tail| lasting_shape(Layout::new().tail(tail)));
        Self {
            heap,
            stack,
            meta_shape,
            pair,
            array,
            weak_array,
            table,
            caches,
            bytes,
            woken,
            events,
        }
    }

    pub fn root(&self, value: Value) -> Root {
        let mut stack = self.stack.0.borrow_mut();
        stack.push(Cell::new(value));
        Root(stack.len() - 1)
    }

    /// Drops `root` and all later ones, and returns its value.
    pub fn pop(&self, root: Root) -> Value {
        let value = self.get(root);
        self.stack.0.borrow_mut().truncate(root.0);
        value
    }

    pub fn get(&self, root: Root) -> Value {
        self.stack.0.borrow()[root.0].get()
    }

    pub fn set(&self, root: Root, value: Value) {
        self.stack.0.borrow()[root.0].set(value);
    }

    pub fn fast_paths(&self) -> &caroni_heap::FastPaths {
        // SAFETY: only `try_new` writes to it, and that allocates.
        unsafe { self.heap.fast_paths() }
    }

    /// May collect.
    pub fn try_new(&self, shape: Address, aux: usize, space: Space) -> Result<Value, OutOfMemory> {
        let fast = self.fast_paths();
        let size = Layout::from_bits(self.load(shape.to_word(), 0)).size(aux as u32);
        let header = Header::new(self.heap.compress(shape), aux as u32);
        if space == Space::Young
            // SAFETY: the size is the shape's.
            && let Some(object) = unsafe { fast.bump(header, size) }
        {
            return Ok(object.to_word());
        }
        // SAFETY: the module's convention.
        unsafe { self.heap.allocate(shape, aux as u32, space, &self.stack) }.map(Address::to_word)
    }

    /// May collect.
    pub fn new_in(&self, space: Space, shape: Address, aux: usize) -> Value {
        self.try_new(shape, aux, space).unwrap()
    }

    /// A young object. May collect.
    pub fn make(&self, shape: Address, aux: usize) -> Value {
        self.new_in(Space::Young, shape, aux)
    }

    /// A young pair. May collect, and keeps its arguments alive.
    pub fn try_cons(&self, first: Value, second: Value) -> Result<Value, OutOfMemory> {
        let (first, second) = (self.root(first), self.root(second));
        let pair = self.try_new(self.pair, 0, Space::Young);
        let (second, first) = (self.pop(second), self.pop(first));
        pair.inspect(|&pair| {
            [first, second]
                .into_iter()
                .enumerate()
                .for_each(|(index, value)| self.store(pair, index, value))
        })
    }

    pub fn cons(&self, first: Value, second: Value) -> Value {
        self.try_cons(first, second).unwrap()
    }

    /// A list of pairs that hold the numbers below `length` in order.
    pub fn list(&self, length: usize) -> Value {
        (0..length).rev().fold(0, |rest, number| self.cons(int(number), rest))
    }

    #[track_caller]
    pub fn assert_list(&self, list: Value, length: usize) {
        let end = (0..length).fold(list, |pair, number| {
            assert_eq!(self.load(pair, 0), int(number));
            self.load(pair, 1)
        });
        assert_eq!(end, 0);
    }

    /// May collect.
    pub fn new_shape(&self, layout: Layout) -> Address {
        // SAFETY: the module's convention.
        unsafe { self.heap.allocate_shape(self.meta_shape, layout, &self.stack) }.unwrap()
    }

    /// The word `index` places after the header of `object`.
    pub fn slot(&self, object: Value, index: usize) -> Address {
        Address::from_word(object).plus(8 + 8 * index)
    }

    pub fn load(&self, object: Value, index: usize) -> Value {
        // SAFETY: the module's convention.
        unsafe { self.slot(object, index).load_word() }
    }

    pub fn store(&self, object: Value, index: usize, value: Value) {
        // SAFETY: the module's convention.
        unsafe { self.heap.store(Address::from_word(object), self.slot(object, index), value) }
    }

    /// Writes a word with no barrier.
    pub fn store_raw(&self, object: Value, index: usize, word: u64) {
        // SAFETY: the module's convention.
        unsafe { self.slot(object, index).store_word(word) }
    }

    pub fn store_shape_word(&self, object: Value, index: usize, word: u64) {
        // SAFETY: the module's convention.
        unsafe {
            self.heap.store_shape_word(Address::from_word(object), self.slot(object, index), word)
        }
    }

    pub fn header(&self, object: Value) -> Header {
        // SAFETY: the module's convention.
        unsafe { Address::from_word(object).header() }
    }

    /// The out-of-line storage of `object`, or 0.
    pub fn storage(&self, object: Value) -> Value {
        match self.header(object).storage() {
            0 => 0,
            offset => self.heap.decompress(offset).to_word(),
        }
    }

    pub fn set_storage(&self, object: Value, storage: Value) {
        let storage = (storage != 0).then_some(Address::from_word(storage));
        // SAFETY: the module's convention.
        unsafe { self.heap.set_storage(Address::from_word(object), storage) }
    }

    pub fn attach(&self, owner: Value, resource: impl Send + 'static) {
        // SAFETY: the module's convention.
        unsafe { self.heap.attach(Address::from_word(owner), Box::new(resource)) }
    }

    pub fn is_young(&self, object: Value) -> bool {
        self.heap.is_young(Address::from_word(object))
    }

    pub fn collect(&self, collection: Collection) {
        // SAFETY: the module's convention.
        unsafe { self.heap.collect(collection, Cause::Requested, &self.stack) }
    }

    pub fn start_marking(&self) {
        // SAFETY: the module's convention.
        unsafe { self.heap.start_marking(Cause::Requested, &self.stack) }
    }

    pub fn poll(&self) {
        // SAFETY: the module's convention.
        unsafe { self.heap.poll(&self.stack) }
    }

    /// What the real VM does at a loop's back edge. May collect.
    pub fn safepoint(&self) {
        if self.woken.load(Relaxed) {
            self.woken.store(false, Relaxed);
            self.poll();
        }
    }

    /// Polls until the marking that is under way has had its final pause.
    pub fn finish_marking(&self) {
        while self.heap.is_marking() {
            self.poll();
            std::thread::yield_now();
        }
    }

    /// The pauses since the last call.
    pub fn take_events(&self) -> Vec<GcEvent> {
        std::mem::take(&mut self.events.lock().unwrap())
    }
}
