//! The kinds on which the runtime's own invariants rest. Only this crate can change them.

use caroni_bytecode::FunctionKind;

use super::declare::kinds;
use crate::*;

// Strings keep their length in the header. Flat strings and symbols have `hash_field` in one place.
kinds! {
    pub(crate) struct Latin1String: FlatString, JsString {
        raw { hash_field: u32 }
        tail Bytes
    }

    pub(crate) struct Utf16String: FlatString, JsString {
        raw { hash_field: u32 }
        tail Halfwords
    }

    /// A large part of a Latin-1 or UTF-16 string.
    pub(crate) struct SlicedString: FlatString, JsString {
        raw { hash_field: u32, start: u32 }
        strong { parent: FlatString }
    }

    pub(crate) struct Latin1Rope: Rope, JsString {
        strong { first: JsString, second: Option<JsString> }
    }

    pub(crate) struct Utf16Rope: Rope, JsString {
        strong { first: JsString, second: Option<JsString> }
    }

    pub(crate) struct Symbol {
        raw {
            hash_field: u32,
            /// A private name, or a key that only the engine holds. Scripts never see it.
            is_private: bool,
            /// Made by `Symbol.for`, and therefore no key of a weak collection.
            is_registered: bool,
        }
        strong { description: Option<JsString> }
    }

    /// Sign and magnitude. The least significant digit comes first, and the last is not zero.
    pub(crate) struct BigInt {
        raw { is_negative: bool }
        tail Words
    }
}

// The object model.
kinds! {
    /// A hidden class.
    pub(crate) struct Shape {
        raw {
            layout_bits: u64,
            instance_kind: Kind,
            elements_kind: ElementsKind,
            flags: ShapeFlags,
            /// The word of an instance at which its in-object properties start.
            first_property_word: u8,
            in_object_capacity: u8,
            /// For a constructor's initial shape, the constructions left until its size is fitted.
            /// For the shape of a context, how many have been made, up to 2.
            constructions_left: u8,
            /// How many entries of `descriptors` belong to this shape.
            property_count: u16,
        }
        private {
            prototype: Option<JsObject>,
            back_pointer: Option<Shape>,
            /// Shared along a chain of transitions. For the shape of a context, its scope.
            descriptors: Option<Value>,
            transitions: Option<WeakList>,
            /// The `FunctionInfo` of the constructor or, for a unique shape, the `PrototypeInfo`.
            /// For the shape of a context, see `code::scope`.
            owner: Option<Value>,
        }
    }

    /// What depends on an object that has a shape of its own.
    pub(crate) struct PrototypeInfo {
        private {
            /// Valid until this object or one of its prototypes changes its set of properties.
            validity: Option<ValidityCell>,
            /// The empty shapes that have this object as their prototype.
            root_shapes: Option<WeakList>,
            constructor: Option<FunctionInfo>,
            /// Where the object's deferred properties are to be made.
            realm: Option<Realm>,
        }
        weak { object: Option<JsObject> }
    }

    pub(crate) struct ValidityCell {
        raw { is_invalid: bool }
        private {
            /// The cells of the prototypes that inherit directly from this cell's.
            dependents: Option<WeakList>,
        }
    }

    /// Triples of key, value and details, in order of addition: a shape's descriptors, or the
    /// dictionary of an object's named properties or elements.
    pub(crate) struct PropertyTable {
        raw {
            used: u32,
            deleted: u32,
            /// For elements, one more than the highest index ever held; `u32::MAX` once an element
            /// has had attributes that a fast store cannot express.
            index_bound: u32,
        }
        private { link: Option<Value>, index: Option<U32Array> }
        tail Strong
    }

    /// The named properties that do not fit in their object.
    pub(crate) struct PropertyArray {
        strong { link: Option<Value> }
        tail Strong
    }

    /// Fast elements. Those of an array from its length on are holes.
    pub(crate) struct Elements {
        strong { link: Option<Value> }
        tail Strong
    }

    /// The elements of an array that keeps changing at its front. The other items are holes.
    pub(crate) struct ElementQueue {
        raw {
            /// The item that is element 0.
            start: u32,
            /// The reads and writes by index since the front last changed.
            accesses: u32,
            /// The fast kind that the elements would have.
            held_kind: ElementsKind,
        }
        strong { link: Option<Value>, items: Elements }
    }

    pub(crate) struct AccessorPair {
        strong { getter: Value, setter: Value }
    }

    /// Stands for an element of a sloppy `arguments` object that is a parameter.
    pub(crate) struct ArgumentAlias {
        raw { index: u32 }
        strong { context: Context }
    }

    /// The state of a `for…in` loop.
    pub(crate) struct Enumerator {
        raw { position: u32 }
        private {
            object: Option<JsObject>,
            keys: List,
            /// While the object has this shape, it still has all the keys.
            unchanged_shape: Option<Shape>,
        }
    }
}

// Code.
kinds! {
    pub(crate) struct Realm {
        private {
            /// The shapes that the runtime needs often, by `RealmShape`.
            shapes: FixedArray,
        }
        strong {
            global_object: JsObject,
            /// Holds the global `let`, `const` and `class` bindings.
            global_lexicals: JsObject,
            /// What has been made from static descriptions, by their addresses.
            intrinsics: PropertyTable,
        }
    }

    pub(crate) struct Script {
        raw {
            id: u32,
            /// An offset within the instruction of `eval_caller` that made this script.
            eval_offset: u32,
            /// Where the text starts in the file that it is named after.
            line_offset: i32,
            column_offset: i32,
            is_eval: bool,
        }
        strong {
            source: FlatString,
            name: JsString,
            /// Where each line starts, once a position has been asked for.
            line_starts: Option<ByteArray>,
            /// The module, or whatever the host needs to resolve this script's imports.
            host_defined: Value,
            /// The code that passed this script to `eval`. If that was itself evaluated, this is
            /// its caller instead, so that scripts do not keep one another alive in a chain.
            eval_caller: Option<Code>,
            /// Functions from the code cache, or a record of those that are to go there.
            code_cache: Option<Foreign>,
            /// A boxed [`SourceMap`](crate::SourceMap).
            source_map: Option<Foreign>,
        }
    }

    /// What the closures of one function share. Every callable object has one in its first slot.
    pub(crate) struct FunctionInfo {
        raw {
            entry: Option<Entry>,
            native: Option<&'static Native>,
            source_start: u32,
            source_end: u32,
            formal_length: u32,
            /// How often its bytecode has been dropped for want of use.
            flushes: u8,
            tier: Tier,
            function_kind: FunctionKind,
            is_strict: bool,
            expected_properties: u8,
            /// It is a [`StandIn`](optimized::StandIn), and shows as a built-in.
            is_stand_in: bool,
            /// One of its closures has had its `prototype` replaced after it made many objects.
            prototype_changes: bool,
        }
        private {
            /// The functions and scopes among its constants, which outlive a flush of its code.
            lasting_constants: Option<FixedArray>,
        }
        strong {
            code: Option<Code>,
            closure_shape: Option<Shape>,
            realm: Realm,
            name: JsString,
            /// For an anonymous function, what it was assigned to.
            inferred_name: Option<JsString>,
            script: Option<Script>,
            /// What the pre-parser learned, while the function may have to be compiled.
            preparse_data: Option<ByteArray>,
        }
    }

    /// A compiled function, with its constant pool as the tail. It never moves, nor do its
    /// bytecode and feedback.
    pub(crate) struct Code {
        raw {
            /// The calls since it got its feedback vector. Baseline code changes this and `heat` as one word.
            invocations: u32,
            /// Baseline code counts this down, and below zero the function is optimized.
            heat: i32,
            register_count: u32,
            parameter_count: u32,
            cache_count: u32,
            /// Calls and loops count this down, and at zero the function moves up a tier.
            budget: i32,
            budget_when_aged: i32,
            /// The slow paths that stale compiled code may take before it is compiled again.
            patience: u32,
            /// The full collections through which it has not run.
            age: u8,
            /// Something depends on this very object, so it is never flushed.
            is_kept: bool,
            /// What a call takes from the budget.
            call_cost: u8,
            compilations: u8,
            /// How often its optimized code has been thrown away.
            invalidations: u8,
            is_queued: bool,
            /// The feedback has changed since the compiler last saw it.
            is_stale: bool,
        }
        strong {
            bytecode: ByteArray,
            feedback: Option<CacheArray>,
            info: FunctionInfo,
            handlers: Option<ByteArray>,
            positions: ByteArray,
            machine_code: Option<MachineCode>,
            /// The latest of its optimized versions.
            optimized: Option<OptimizedCode>,
            /// Where optimized code has left this bytecode, and why.
            failures: Option<List>,
        }
        tail Strong
    }

    /// Owns the output of one compilation.
    pub(crate) struct MachineCode {
        strong {
            /// Holds the `Compiled`.
            compiled: Foreign,
            /// An earlier compilation, in which a frame may still be running.
            replaced: Option<MachineCode>,
        }
    }

    /// Bytes that never change.
    pub(crate) struct ByteArray {
        tail Bytes
    }

    /// One optimized version of a function, with the constants of its machine code as the tail. It
    /// never moves.
    pub(crate) struct OptimizedCode {
        raw {
            id: u64,
            /// The address of the `Record` that `owner` holds, for use while objects move.
            record_address: usize,
            /// The loop at which it takes a frame over, plus 1; or 0 if it is entered by a call.
            entered_at: u32,
            is_invalid: bool,
        }
        strong {
            code: Code,
            /// An earlier version.
            next: Option<OptimizedCode>,
            owner: Option<Foreign>,
        }
        tail Ephemerons
    }

    /// Inline cache entries.
    pub(crate) struct CacheArray {
        tail Caches
    }

    /// The captured variables of one scope. Its shape says which.
    pub(crate) struct Context {
        strong { previous: Option<Value> }
        tail Strong
    }

    /// Owns a Rust value.
    pub(crate) struct Foreign {
        raw { payload: usize, payload_size: usize }
    }

    pub(crate) struct JsArray: JsObject {
        raw {
            length: u32,
            /// How often all the elements have been moved for a change at the front.
            front_moves: u8,
        }
    }

    pub(crate) struct JsFunction: JsObject {
        strong {
            shared: FunctionInfo,
            /// The context that it closed over or, for a native closure, its data.
            context: Value,
            /// The `prototype` property, or the shape of instances, which has that prototype.
            prototype_or_shape: Option<Value>,
        }
    }

    /// The suspended frame of a generator, async function, async generator or module.
    pub(crate) struct JsCoroutine: JsObject {
        raw {
            /// The offset of the `Suspend` instruction.
            suspended_at: u32,
            state: CoroutineState,
            /// The last suspension was a `yield` of a bare value.
            has_yielded: bool,
        }
        private { registers: Option<FixedArray> }
        strong {
            function: JsFunction,
            /// The `this` of its frame, for stack traces.
            receiver: Value,
            /// The promise of an async function, or the requests of an async generator.
            driver: Value,
        }
    }
}
