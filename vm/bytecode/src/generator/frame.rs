//! The state of one function while it is generated: its registers, constants and cache slots.

use caroni_syntax::Name;
use caroni_syntax::scope::ScopeId;
use rustc_hash::FxHashMap;

use super::assembler::Assembler;
use super::control::Control;
use super::script::VarScope;
use crate::{
    CacheSlot, Constant, ConstantIndex, FunctionCode, FunctionKind, Register, RegisterList,
};

/// A constant that is pooled once however often it is used.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) enum Shared {
    String(Name),
    Literal(&'static str),
    Number(u64),
}

/// How a global is used. Sites that use one in the same way share a cache.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) enum GlobalAccess {
    Load,
    LoadForTypeof,
}

pub(super) struct Frame {
    pub code: Assembler,
    pub kind: FunctionKind,
    /// The strictness by which the function's instructions work.
    pub strict: bool,
    /// Whether the code being generated is part of a class, and so strict in any function.
    pub in_class: bool,
    /// Whether the class of this constructor, or of the one around this arrow, has fields.
    pub class_has_fields: bool,
    pub scope: Option<ScopeId>,
    /// The level of the first scope that belongs to this function.
    pub first_level: usize,
    pub var_scope: VarScope,
    pub controls: Vec<Control>,
    pub coroutine: Option<Register>,
    /// Holds the completion value of a script.
    pub completion: Option<Register>,
    /// Where the next `using` declaration leaves its value and its method.
    pub next_resource: Register,

    /// Registers are allocated as a stack; this is the first free one.
    pub top: Register,
    parameter_count: u32,
    register_count: u32,
    cache_count: u32,
    constants: Vec<Constant>,
    constant_bytes: usize,
    shared_constants: FxHashMap<Shared, ConstantIndex>,
    global_caches: FxHashMap<(Name, GlobalAccess), CacheSlot>,
}

impl Frame {
    pub(super) fn new(
        kind: FunctionKind,
        strict: bool,
        scope: Option<ScopeId>,
        parameter_count: u32,
    ) -> Self {
        let top = Register::FIRST_PARAMETER.plus(parameter_count);
        Self {
            code: Assembler::new(),
            kind,
            strict,
            in_class: false,
            class_has_fields: false,
            scope,
            first_level: 0,
            var_scope: VarScope::Local,
            controls: Vec::new(),
            coroutine: None,
            completion: None,
            next_resource: top,
            top,
            parameter_count,
            register_count: top.0,
            cache_count: 0,
            constants: Vec::new(),
            constant_bytes: 0,
            shared_constants: FxHashMap::default(),
            global_caches: FxHashMap::default(),
        }
    }

    pub(super) fn registers(&mut self, count: u32) -> RegisterList {
        let first = self.top;
        self.top = first.plus(count);
        self.register_count = self.register_count.max(self.top.0);
        RegisterList { first, count }
    }

    /// Whether the next register has never been allocated, and so is still undefined.
    pub(super) fn is_top_unused(&self) -> bool {
        self.top.0 == self.register_count
    }

    pub(super) fn cache(&mut self) -> CacheSlot {
        self.cache_count += 1;
        CacheSlot(self.cache_count - 1)
    }

    pub(super) fn global_cache(&mut self, name: Name, access: GlobalAccess) -> CacheSlot {
        *self.global_caches.entry((name, access)).or_insert_with(|| {
            self.cache_count += 1;
            CacheSlot(self.cache_count - 1)
        })
    }

    pub(super) fn constant(&mut self, constant: Constant) -> ConstantIndex {
        self.constant_bytes += constant.own_memory();
        self.constants.push(constant);
        ConstantIndex(self.constants.len() as u32 - 1)
    }

    /// The scope of the context that was pushed last.
    pub(super) fn last_scope(&self) -> Option<ConstantIndex> {
        let index = self.constants.iter().rposition(|it| matches!(it, Constant::Scope(_)))?;
        Some(ConstantIndex(index as u32))
    }

    pub(super) fn shared_constant(
        &mut self,
        key: Shared,
        make: impl FnOnce() -> Constant,
    ) -> ConstantIndex {
        *self.shared_constants.entry(key).or_insert_with(|| {
            self.constant_bytes += self.constants.push_mut(make()).own_memory();
            ConstantIndex(self.constants.len() as u32 - 1)
        })
    }

    pub(super) fn memory(&self) -> usize {
        let entries = self.shared_constants.capacity() + self.global_caches.capacity();
        self.code.memory() + self.constant_bytes + entries * size_of::<(Shared, ConstantIndex)>()
    }

    pub(super) fn finish(self) -> FunctionCode {
        let Self { code, constants, parameter_count, register_count, cache_count, .. } = self;
        FunctionCode { constants, parameter_count, register_count, cache_count, ..code.finish() }
    }
}
