//! Operations too rare or too large for an opcode of their own.

use super::operand::byte_operand;

byte_operand! {
    /// Each takes its arguments in registers and gives undefined unless it says otherwise.
    pub enum Intrinsic {
        /// `(value)` → ToObject(value)
        ToObject,
        /// `(value, key)`: throws "Cannot destructure…" of a nullish value. `key` may be undefined.
        RequireDestructurable,
        /// `(value)`: throws "Iterator result … is not an object" unless it is one.
        RequireIteratorResult,
        /// `(callee, receiver, array)` → the result of the call. Spread calls use it.
        CallWithArray,
        /// `(callee, new_target, array)` → the constructed object.
        ConstructWithArray,
        /// `(callee, receiver, array, flags)`: a direct eval in the current context if `callee` is
        /// `%eval%`, a call otherwise. `flags` go to the generator unread, as `Goal::DirectEval`.
        CallPossiblyEval,
        /// `(array, iterable)`: appends each value.
        AppendSpread,
        /// `(target, source, ...excluded_keys)`: CopyDataProperties.
        CopyDataProperties,
        /// `(object, value)`: `__proto__: value` in a literal.
        SetLiteralPrototype,
        /// `(function, key, prefix)`: SetFunctionName, with `prefix` a string or undefined.
        SetFunctionName,
        /// `(object, key, function)`: a non-enumerable method.
        DefineMethod,
        /// `(object, key, function, enumerable)`
        DefineGetter,
        /// `(object, key, function, enumerable)`
        DefineSetter,
        /// `(constructor, heritage)` → the class's prototype object, with both prototype chains and
        /// `constructor` set up. `heritage` is the hole without `extends`.
        DefineClass,
        /// `(description)` → a new private name, or a class's brand.
        CreatePrivateName,
        /// `(object)` → `object.[[GetPrototypeOf]]()`, for a home object or a derived constructor.
        GetPrototypeOf,
        /// `(base, key, receiver)` → `super[key]`
        GetSuperProperty,
        /// `(base, key, receiver, value)`, by the function's strictness.
        SetSuperProperty,
        /// `(object, key, value)`: a strict assignment, for class code inside a sloppy function.
        SetPropertyStrict,
        /// `(arguments, slots...)`: aliases the i-th element of a sloppy arguments object with
        /// slot `slots[i]` of the current context, where that is not undefined.
        MapArguments,
        /// `(value)` → an enumerator for `ForInNext`; an empty one for `null` and `undefined`.
        ForInPrepare,
        /// `(iterator)`: IteratorClose after a normal completion.
        IteratorClose,
        /// `(iterator)`: IteratorClose after a throw; it swallows errors.
        IteratorCloseQuietly,
        /// `(iterable)` → an async iterator, made from a sync one where there is no other.
        GetAsyncIterator,
        /// `(value, done)` → `{ value, done }`
        CreateIteratorResult,

        /// `(declarations, configurable)`: GlobalDeclarationInstantiation, or its counterpart for
        /// eval code, but for the functions' values. `declarations` is an array of names, each
        /// followed by its [`GlobalDeclaration`](super::GlobalDeclaration) as a small integer.
        DeclareGlobals,
        /// `(name, function, configurable)`: CreateGlobalFunctionBinding.
        InitializeGlobalFunction,
        /// `(name, value)`: initialises a global `let`, `const` or `class`.
        InitializeGlobalLexical,
        /// `(name, value)`: assigns an Annex B block function unless a lexical binding has the name.
        AssignGlobalBlockFunction,
        /// `(name)` → `delete name` for a global.
        DeleteGlobal,
        /// `()` → the global `this`.
        GlobalThis,
        /// `(object, name)` → whether a `with` object binds `name`, by `Symbol.unscopables` too.
        WithHasBinding,
        /// `()` → an object without a prototype, for the variables that sloppy eval code declares.
        CreateVariableObject,

        /// `()` → the coroutine of the running generator, async function, async generator or
        /// module. For the generators it is the object that the call returns.
        CreateCoroutine,
        /// `(coroutine, value)`: has the coroutine resumed when `value` settles, and gives what the
        /// `Suspend` that must follow returns: an async function's promise, or undefined.
        Await,
        /// `(coroutine, value)` → the async function's promise, now resolved.
        AsyncFunctionResolve,
        /// `(coroutine, reason)` → the async function's promise, now rejected.
        AsyncFunctionReject,
        /// `(coroutine)`: marks the `Suspend` that follows as a `yield` of a bare value. Without it
        /// a generator passes its result on as it is, as `yield*` needs.
        Yield,
        /// `(coroutine, value)`: AsyncGeneratorYield of an awaited value, before a `Suspend`. The
        /// bytecode awaits the value of a resumption by `return` itself.
        AsyncGeneratorYield,
        /// `(coroutine, value)`: the body ended normally, with an awaited value.
        AsyncGeneratorResolve,
        /// `(coroutine, reason)`: the body threw.
        AsyncGeneratorReject,

        /// `(specifier, options)` → the promise of `import(specifier, options)`.
        DynamicImport,
        /// `()` → `import.meta`
        ImportMeta,
        /// `(index)` → the cell that linking gave to the module's i-th import or local export.
        ModuleCell,
        /// `(value, is_async)` → GetDisposeMethod(value), which throws if there is none.
        GetDisposeMethod,
        /// `(error, suppressed)` → a new `SuppressedError`.
        CreateSuppressedError,
    }
}
