//! Calling a compiled regular expression.

use caroni_regexp::machine::{Address, Frame, Listing, Loan, MachineCode, Width};
use caroni_regexp::{Input, Step};

use super::Tables;
use crate::code_space::Pages;

/// What the code is given. It updates `top`, `address`, `position` and `fuel` if it leaves the match open.
#[repr(C)]
pub(super) struct State {
    pub(super) input: *const u8,
    pub(super) length: usize,
    pub(super) registers: *mut u32,
    pub(super) bottom: *mut Frame,
    pub(super) top: *mut Frame,
    pub(super) end: *mut Frame,
    pub(super) position: usize,
    pub(super) address: Address,
    pub(super) sticky: bool,
    /// Apart from `position`, or the two would be copied by one wide load, which waits for their stores.
    pub(super) fuel: isize,
}

#[derive(Clone, Copy)]
#[repr(u32)]
pub(super) enum Outcome {
    Open,
    Matched,
    Failed,
}

type Function = unsafe extern "C" fn(&mut State) -> Outcome;

pub(super) struct Compiled {
    function: Function,
    width: Width,
    register_count: usize,
    _memory: (Pages, Tables),
}

impl Compiled {
    /// # Safety
    /// The code at `address` was translated from `listing` for `width`, and needs only `memory`.
    pub(super) unsafe fn new(
        address: *const u8,
        listing: Listing<'_>,
        width: Width,
        memory: (Pages, Tables),
    ) -> Self {
        // SAFETY: the caller's contract.
        let function = unsafe { std::mem::transmute::<*const u8, Function>(address) };
        Self { function, width, register_count: listing.register_count, _memory: memory }
    }
}

impl MachineCode for Compiled {
    fn run(&self, text: Input<'_>, loan: &mut Loan<'_>) -> Option<Step> {
        let (input, length) = match text {
            Input::Latin1(units) => (units.as_ptr(), units.len()),
            Input::Utf16(units) => (units.as_ptr().cast(), units.len()),
        };
        assert!(
            text.width() == self.width
                && loan.registers.len() == self.register_count
                && loan.depth <= loan.frames.len()
        );
        let (frames, registers) = (loan.frames.as_mut_ptr_range(), loan.registers.as_mut_ptr());
        let (bottom, top, end) = (frames.start, frames.start.wrapping_add(loan.depth), frames.end);
        let Loan { position, fuel, address, sticky, .. } = *loan;
        let mut state =
            State { input, length, registers, bottom, top, end, position, fuel, address, sticky };
        // SAFETY: the code has these registers, and compares every position and every index that it
        // finds in a frame with its bound. It writes only whole frames.
        match unsafe { (self.function)(&mut state) } {
            Outcome::Matched => return Some(Step::Matched),
            Outcome::Failed => return Some(Step::Failed),
            Outcome::Open => {}
        }
        loan.depth = (state.top.addr() - bottom.addr()) / size_of::<Frame>();
        (loan.address, loan.position, loan.fuel) = (state.address, state.position, state.fuel);
        None
    }
}
