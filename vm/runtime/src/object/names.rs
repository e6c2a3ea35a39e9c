//! The strings and symbols that every isolate keeps at hand.

use crate::*;

macro_rules! constant_keys {
    ($(#[$doc:meta])* $type:ident { $($variant:ident = $text:literal,)* }) => {
        $(#[$doc])*
        #[derive(Clone, Copy, Debug, PartialEq, Eq)]
        pub enum $type { $($variant,)* }

        impl $type {
            pub const ALL: &[Self] = &[$(Self::$variant),*];

            pub const fn text(self) -> &'static str {
                match self { $(Self::$variant => $text,)* }
            }
        }
    };
}

constant_keys! {
    /// A string that is needed too often to be looked up. For any other, a `&str` is a key too.
    Name {
        Empty = "",
        BigInt = "bigint",
        Boolean = "boolean",
        Callee = "callee",
        Configurable = "configurable",
        Constructor = "constructor",
        Default = "default",
        Done = "done",
        Enumerable = "enumerable",
        Exec = "exec",
        False = "false",
        Function = "function",
        Get = "get",
        LastIndex = "lastIndex",
        Length = "length",
        Message = "message",
        Name = "name",
        Next = "next",
        Null = "null",
        Number = "number",
        Object = "object",
        Prototype = "prototype",
        Return = "return",
        Set = "set",
        Stack = "stack",
        StackTraceLimit = "stackTraceLimit",
        String = "string",
        Symbol = "symbol",
        Then = "then",
        ToString = "toString",
        True = "true",
        Undefined = "undefined",
        Value = "value",
        ValueOf = "valueOf",
        Writable = "writable",
    }
}

constant_keys! {
    /// A well-known symbol. Its text is its description.
    WellKnown {
        AsyncDispose = "Symbol.asyncDispose",
        AsyncIterator = "Symbol.asyncIterator",
        Dispose = "Symbol.dispose",
        HasInstance = "Symbol.hasInstance",
        IsConcatSpreadable = "Symbol.isConcatSpreadable",
        Iterator = "Symbol.iterator",
        Match = "Symbol.match",
        MatchAll = "Symbol.matchAll",
        Replace = "Symbol.replace",
        Search = "Symbol.search",
        Species = "Symbol.species",
        Split = "Symbol.split",
        ToPrimitive = "Symbol.toPrimitive",
        ToStringTag = "Symbol.toStringTag",
        Unscopables = "Symbol.unscopables",
    }
}

impl<'s> Cx<'s> {
    #[inline(always)]
    pub fn name(&self, name: Name) -> Local<'s, FlatString> {
        self.isolate.roots.names[name as usize].local(self.isolate)
    }

    #[inline(always)]
    pub fn symbol(&self, symbol: WellKnown) -> Local<'s, Symbol> {
        self.isolate.roots.symbols[symbol as usize].local(self.isolate)
    }

    pub fn new_symbol(
        &mut self,
        description: Option<Local<'_, JsString>>,
    ) -> Result<Local<'s, Symbol>> {
        let symbol = self.allocate::<Symbol>()?;
        symbol.set_hash_field(self.isolate.next_identity_hash() << 1 | string::intern::INTERNED);
        description.inspect(|&description| symbol.set_description(description));
        Ok(symbol)
    }

    /// A key that no script can see, which proxies do not trap and any object accepts.
    pub fn new_private_symbol(
        &mut self,
        description: Local<'_, JsString>,
    ) -> Result<Local<'s, Symbol>> {
        self.new_symbol(Some(description)).inspect(|symbol| symbol.set_is_private(true))
    }

    pub(crate) fn create_well_known_keys(&mut self) -> Result<()> {
        let roots = &self.isolate.roots;
        for (name, root) in Name::ALL.iter().zip(&roots.names) {
            root.set(self.intern_str(name.text())?);
        }
        for (symbol, root) in WellKnown::ALL.iter().zip(&roots.symbols) {
            let description = self.new_string(symbol.text())?;
            root.set(self.new_symbol(Some(description.upcast()))?);
        }
        Ok(())
    }
}
