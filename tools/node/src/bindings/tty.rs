//! Terminals. Only the standard streams can be one.

use std::cell::RefCell;
use std::io::{self, IsTerminal};
use std::os::fd::{AsFd, BorrowedFd};

use caroni_builtins::object::OBJECT_PROTOTYPE;
use caroni_runtime::*;
use nix::sys::termios::{self, InputFlags, LocalFlags, SetArg, SpecialCharacterIndices, Termios};

use crate::system_error::SystemError;

pub(super) static TEMPLATE: Template = Template::object(
    &OBJECT_PROTOTYPE,
    &[
        Property::method("isTerminal", 1, |cx, args| {
            Ok(cx.value(with_stream(args.get(0), |it| it.is_terminal()).unwrap_or(false)))
        }),
        Property::method("windowSize", 1, window_size),
        Property::method("setRawMode", 1, set_raw_mode),
    ],
);

/// The terminal's settings from before the program changed them.
#[derive(Default)]
struct Original(RefCell<Option<Termios>>);

/// Notes the terminal's settings, unless that has been done, for [`restore`].
pub(crate) fn preserve(cx: &Cx<'_>) -> nix::Result<Termios> {
    let mut original = cx.state::<Original>().0.borrow_mut();
    let settings = original.take().map_or_else(|| termios::tcgetattr(io::stdin()), Ok)?;
    Ok(original.insert(settings).clone())
}

/// Leaves the terminal as the program found it.
pub(crate) fn restore(cx: &Cx<'_>) {
    if let Some(original) = cx.state::<Original>().0.take() {
        // It fails only if the terminal is gone.
        let _ = termios::tcsetattr(io::stdin(), SetArg::TCSADRAIN, &original);
    }
}

fn with_stream<R>(number: Local<'_>, body: impl FnOnce(BorrowedFd<'_>) -> R) -> Option<R> {
    match number.as_smi()? {
        0 => Some(body(io::stdin().as_fd())),
        1 => Some(body(io::stdout().as_fd())),
        2 => Some(body(io::stderr().as_fd())),
        _ => None,
    }
}

/// `[columns, rows]`, which are 0 where the terminal does not say.
fn window_size<'s>(cx: &mut Cx<'s>, args: Args<'s>) -> Result<Local<'s>> {
    let size = with_stream(args.get(0), |it| rustix::termios::tcgetwinsize(it).ok()).flatten();
    let size = size.map_or([0, 0], |it| [it.ws_col, it.ws_row]);
    cx.new_array(&size.map(|count| cx.value(i32::from(count)))).map(Handle::upcast)
}

/// In raw mode each key arrives at once and unechoed, and none sends a signal. Output is unchanged.
fn set_raw_mode<'s>(cx: &mut Cx<'s>, args: Args<'s>) -> Result<Local<'s>> {
    let changed = preserve(cx).and_then(|mut settings| {
        if args.get(0).to_boolean() {
            settings.input_flags -= InputFlags::BRKINT | InputFlags::ICRNL | InputFlags::IXON;
            settings.local_flags -=
                LocalFlags::ECHO | LocalFlags::ICANON | LocalFlags::IEXTEN | LocalFlags::ISIG;
            settings.control_chars[SpecialCharacterIndices::VMIN as usize] = 1;
            settings.control_chars[SpecialCharacterIndices::VTIME as usize] = 0;
        }
        termios::tcsetattr(io::stdin(), SetArg::TCSADRAIN, &settings)
    });
    changed.map(|()| cx.undefined()).map_err(|it| SystemError::new(it, "setRawMode").throw(cx))
}
