//! A compiled function as plain data, which the runtime copies into its heap.

use std::ops::Range;

use super::operand::byte_operand;

/// The UTF-16 code units of a JavaScript string.
pub type Text = Box<[u16]>;

byte_operand! {
    pub enum FunctionKind {
        /// A script or eval code.
        Script,
        /// A module's body. It sets up its context and functions, suspends, and evaluates when
        /// resumed: as an async function if it has a top-level `await`.
        Module,
        Normal,
        Arrow,
        /// A method, accessor, field initialiser or static block.
        Method,
        BaseConstructor,
        DerivedConstructor,
        Generator,
        /// An async function, arrow or method.
        Async,
        AsyncGenerator,
    }
}

byte_operand! {
    pub enum ResumeMode { Next, Throw, Return, }
}

byte_operand! {
    pub enum GlobalDeclaration {
        Var,
        Function,
        /// An Annex B function in a block: a `var`, unless that would be an error.
        BlockFunction,
        Let,
        Const,
    }
}

/// What is known of a function before it is compiled.
#[derive(Clone, Debug, PartialEq)]
pub struct FunctionTemplate {
    /// The value of `name`.
    pub name: Text,
    /// For an anonymous function, what it is assigned to, such as `Queue.push`; otherwise empty.
    pub inferred_name: Text,
    pub kind: FunctionKind,
    pub strict: bool,
    /// The value of `length`.
    pub length: u32,
    /// The text that `toString` gives; for a constructor, the whole class.
    pub source: Range<u32>,
    /// How many properties a constructor visibly gives to `this`, by fields and assignments.
    pub expected_properties: u32,
    pub body: FunctionBody,
}

#[derive(Clone, Debug, PartialEq)]
pub enum FunctionBody {
    Compiled(Box<FunctionCode>),
    /// All that the generator needs, beside the source and the outer scopes, to compile it later.
    Lazy(Box<[u8]>),
}

#[derive(Clone, Debug, Default, PartialEq)]
pub struct FunctionCode {
    pub bytecode: Vec<u8>,
    pub constants: Vec<Constant>,
    /// Innermost first: the first that covers an instruction handles its exceptions.
    pub handlers: Vec<Handler>,
    /// The encoded table from bytecode offsets to source positions.
    pub positions: Vec<u8>,
    /// How many arguments are copied to registers.
    pub parameter_count: u32,
    /// All registers, the fixed four and the parameters included.
    pub register_count: u32,
    pub cache_count: u32,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Handler {
    /// The instructions that start in `start..end` are covered.
    pub start: u32,
    pub end: u32,
    pub target: u32,
}

#[derive(Clone, Debug, PartialEq)]
pub enum Constant {
    Number(f64),
    String(Text),
    /// Digits in the given radix, without prefix or separators.
    BigInt {
        digits: Box<str>,
        radix: u32,
    },
    Function(Box<FunctionTemplate>),
    /// An encoded scope description: the names and kinds of a context's slots.
    Scope(Box<[u8]>),
    /// The names of an object literal's leading properties: distinct, and none an array index.
    /// `more` counts the properties that the literal defines afterwards.
    Keys {
        names: Vec<Text>,
        more: u32,
    },
    /// The numbers and strings of an array literal that has nothing else.
    Elements(Vec<Constant>),
    Template {
        cooked: Vec<Option<Text>>,
        raw: Vec<Text>,
    },
    /// Register numbers, ascending.
    Registers(Vec<u32>),
}
