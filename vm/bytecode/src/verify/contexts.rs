//! Proves that every access to a context finds the scope that it expects.
//!
//! A forward data flow tracks which chain of contexts is current, and which registers have saved
//! one for a handler. Where paths disagree nothing is known, and any use is an error.

use rustc_hash::FxHashMap;

use super::{Checked, Listing, VerifyError, require, verified_listing};
use crate::effects::JUMP_SIZE;
use crate::{Constant, ConstantIndex, FunctionCode, Instruction, Register, ScopeDescription};

/// A chain of contexts, named by its innermost.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Chain {
    /// The one that the function closed over.
    Outer,
    Pushed(ConstantIndex),
}

/// The registers that are known to hold a chain. There are seldom more than two.
#[derive(Clone)]
struct State(Vec<(Register, Chain)>);

impl State {
    fn get(&self, register: Register) -> Option<Chain> {
        self.0.iter().find(|known| known.0 == register).map(|known| known.1)
    }

    fn set(&mut self, register: Register, chain: Option<Chain>) {
        self.0.retain(|known| known.0 != register);
        self.0.extend(chain.map(|chain| (register, chain)));
    }

    fn current(&self) -> Result<Chain, &'static str> {
        self.get(Register::CONTEXT).ok_or("the current context is not known")
    }

    /// Keeps what `other` knows too, and tells whether that is less.
    fn meet(&mut self, other: &Self) -> bool {
        let before = self.0.len();
        self.0.retain(|known| other.0.contains(known));
        self.0.len() < before
    }
}

/// The contexts of a function that has passed [`verify`](super::verify) and this check.
pub(crate) struct Contexts<'a> {
    code: &'a FunctionCode,
    outer: &'a [&'a [u8]],
    /// For each scope and function among the constants, the one chain in which it is instantiated.
    homes: Vec<Option<Chain>>,
    /// At each offset that is reached other than by falling through.
    states: FxHashMap<usize, State>,
}

impl<'a> Contexts<'a> {
    pub(crate) fn of(code: &'a FunctionCode, outer: &'a [&'a [u8]]) -> Result<Self, VerifyError> {
        let listing = verified_listing(code)?;
        let homes = vec![None; code.constants.len()];
        let mut contexts = Self { code, outer, homes, states: FxHashMap::default() };
        let handlers = innermost_handlers(code, &listing);
        let mut is_target = vec![false; code.bytecode.len()];
        let jumps = listing.iter().flat_map(|&(_, instruction, end)| targets(instruction, end));
        let catches = code.handlers.iter().map(|handler| handler.target as usize);
        jumps.chain(catches).for_each(|offset| is_target[offset] = true);
        while contexts.pass(&listing, &handlers, &is_target)? {}
        Ok(contexts)
    }

    /// The scopes around the closures of the function that is this constant, innermost first.
    pub(crate) fn around_closure(&self, constant: usize) -> Vec<&'a [u8]> {
        self.scopes(self.homes[constant].unwrap_or(Chain::Outer)).collect()
    }

    fn scopes(&self, chain: Chain) -> impl Iterator<Item = &'a [u8]> {
        let pushed = |chain| match chain {
            Some(Chain::Pushed(scope)) => Some(scope.0 as usize),
            _ => None,
        };
        let own = std::iter::successors(pushed(Some(chain)), move |&it| pushed(self.homes[it]));
        let own = own.map(|scope| match &self.code.constants[scope] {
            Constant::Scope(bytes) => &**bytes,
            _ => unreachable!("the constant of `PushContext` has been checked"),
        });
        own.chain(self.outer.iter().copied())
    }

    /// Goes through the code once, and tells whether a loop made less known at its head.
    fn pass(
        &mut self,
        listing: &Listing,
        handlers: &[Option<u32>],
        is_target: &[bool],
    ) -> Result<bool, VerifyError> {
        let mut flowing = Some(State(vec![(Register::CONTEXT, Chain::Outer)]));
        let mut must_repeat = false;
        for (index, &(start, instruction, end)) in listing.iter().enumerate() {
            if is_target[start] {
                if let Some(state) = &flowing {
                    self.reach(start, state);
                }
                flowing = self.states.get(&start).cloned();
            }
            let Some(state) = &mut flowing else { continue };
            if let Some(&Some(handler)) = handlers.get(index).filter(|_| may_throw(instruction)) {
                self.reach(handler as usize, state);
            }
            self.step(instruction, state).map_err(VerifyError::at(start))?;
            for target in targets(instruction, end) {
                must_repeat |= self.reach(target, state) && target < end;
            }
            flowing = flowing.filter(|_| instruction.falls_through());
        }
        Ok(must_repeat)
    }

    /// Tells whether that changed the state at `offset`.
    fn reach(&mut self, offset: usize, state: &State) -> bool {
        match self.states.get_mut(&offset) {
            Some(known) => known.meet(state),
            None => self.states.insert(offset, state.clone()).is_none(),
        }
    }

    fn step(&mut self, instruction: Instruction, state: &mut State) -> Checked {
        use Instruction::*;
        match instruction {
            PushContext { scope } => {
                self.instantiate(scope, state)?;
                state.set(Register::CONTEXT, Some(Chain::Pushed(scope)));
            }
            PopContext {} | CloneContext { .. } => {
                let Chain::Pushed(scope) = state.current()? else {
                    return Err("no context has been pushed");
                };
                match instruction {
                    CloneContext { scope: named } => {
                        require(named == scope, "another scope is current")?
                    }
                    _ => state.set(Register::CONTEXT, self.homes[scope.0 as usize]),
                }
            }
            CreateClosure { function } => self.instantiate(function, state)?,
            LoadContextSlot { depth, index }
            | StoreContextSlot { depth, index, .. }
            | LoadCellSlot { depth, index }
            | StoreCellSlot { depth, index } => {
                let scope = self.scopes(state.current()?).nth(depth as usize);
                let count = scope.map_or(0, |bytes| ScopeDescription::new(bytes).slot_count());
                require(index < count, "a context slot is out of range")?;
            }
            Move { source, target } => state.set(target, state.get(source)),
            Suspend { live, mode, .. } => {
                if let Constant::Registers(live) = &self.code.constants[live.0 as usize] {
                    state.0.retain(|known| live.binary_search(&known.0.0).is_ok());
                }
                state.set(mode, None);
            }
            _ => instruction.written().iter().for_each(|target| state.set(target, None)),
        }
        Ok(())
    }

    /// A scope's home is set before it is first pushed and never changes, so chains have no cycles.
    fn instantiate(&mut self, constant: ConstantIndex, state: &State) -> Checked {
        let chain = state.current()?;
        let home = *self.homes[constant.0 as usize].get_or_insert(chain);
        require(home == chain, "a scope or function is made in two contexts")
    }
}

/// The target of the handler of each instruction; empty if there are no handlers.
fn innermost_handlers(code: &FunctionCode, listing: &Listing) -> Vec<Option<u32>> {
    let mut targets = vec![None; if code.handlers.is_empty() { 0 } else { listing.len() }];
    for handler in code.handlers.iter().rev() {
        let index = |offset| listing.partition_point(|&(start, ..)| start < offset as usize);
        targets[index(handler.start)..index(handler.end)].fill(Some(handler.target));
    }
    targets
}

fn targets(instruction: Instruction, end: usize) -> impl Iterator<Item = usize> {
    let cases = if let Instruction::Switch { count, .. } = instruction { count } else { 0 };
    (1..=cases as usize).map(move |case| end + case * JUMP_SIZE).chain(instruction.jump_target(end))
}

/// False for what a jump out of a region may run after it has left the region's contexts.
fn may_throw(instruction: Instruction) -> bool {
    use Instruction::*;
    !matches!(
        instruction,
        PopContext {} | Jump { .. } | Return {} | Load { .. } | Store { .. } | Move { .. }
    )
}
