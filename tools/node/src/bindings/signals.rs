//! Signals, which the loop delivers as events of `process`.

use std::cell::RefCell;
use std::collections::BTreeMap;
use std::io;
use std::os::fd::AsRawFd;
use std::os::unix::net::UnixStream;
use std::sync::Arc;
use std::sync::atomic::AtomicBool;
use std::sync::atomic::Ordering::SeqCst;

use caroni_builtins::object::OBJECT_PROTOTYPE;
use caroni_runtime::*;
use mio::unix::SourceFd;
use mio::{Interest, Token};
use nix::errno::Errno;
use nix::sys::signal::{self, Signal};
use nix::unistd::Pid;
use signal_hook::consts::FORBIDDEN;
use signal_hook::iterator::backend::SignalDelivery;
use signal_hook::iterator::exfiltrator::SignalOnly;

use crate::event_loop::{self, Watch, callback};
use crate::system_error::SystemError;
use crate::{process, recordings};

pub(super) static TEMPLATE: Template = Template::object(
    &OBJECT_PROTOTYPE,
    &[
        Property::method("numberOf", 1, |cx, args| {
            let signal = args.get(0).to_string().parse::<Signal>();
            Ok(signal.map_or(cx.undefined(), |signal| cx.value(signal as i32)))
        }),
        Property::method("setListening", 2, set_listening),
        Property::method("kill", 2, kill),
    ],
);

type Delivery = SignalDelivery<UnixStream, SignalOnly>;

#[derive(Default)]
struct Signals {
    delivery: RefCell<Option<Delivery>>,
    /// A handler cannot be removed, so it imitates the default action while this is set.
    is_unheard: RefCell<BTreeMap<Signal, Arc<AtomicBool>>>,
}

impl Signals {
    fn open(&self, cx: &Cx<'_>, token: Token) -> io::Result<()> {
        let (read, write) = UnixStream::pair()?;
        let source = &mut SourceFd(&read.as_raw_fd());
        event_loop::with_registry(cx, |it| it.register(source, token, Interest::READABLE))?;
        self.delivery.replace(Some(Delivery::with_pipe(read, write, SignalOnly, [0; 0])?));
        Ok(())
    }

    fn listen(&self, signal: Signal, is_intercepted: bool) -> io::Result<()> {
        // The CPU sampler owns `SIGPROF`.
        if FORBIDDEN.contains(&(signal as i32)) || signal == Signal::SIGPROF {
            return Err(Errno::EINVAL.into());
        }
        self.delivery.borrow().iter().try_for_each(|it| it.handle().add_signal(signal as i32))?;
        let is_unheard = Arc::<AtomicBool>::default();
        // This process ignores a broken pipe from its start.
        if signal != Signal::SIGPIPE && !is_intercepted {
            signal_hook::flag::register_conditional_default(
                signal as i32,
                Arc::clone(&is_unheard),
            )?;
        }
        self.is_unheard.borrow_mut().insert(signal, is_unheard);
        Ok(())
    }
}

/// `setListening(number, hasListeners)`. Listening does not keep the program alive.
fn set_listening<'s>(cx: &mut Cx<'s>, args: Args<'s>) -> Result<Local<'s>> {
    let fail = |cx: &mut Cx<'_>, error: io::Error| SystemError::new(error, "sigaction").throw(cx);
    let signal = Signal::try_from(cx.to_int32(args.get(0))?).map_err(|it| fail(cx, it.into()))?;
    let signals = cx.state::<Signals>();
    if signals.delivery.borrow().is_none() {
        let watch = Watch::new(cx, cx.undefined(), |cx, _, _| deliver(cx))?;
        watch.set_referenced(cx, false);
        if let Err(error) = signals.open(cx, watch.token()) {
            return watch.close(cx).and_then(|()| Err(fail(cx, error)));
        }
    }
    let is_heard = args.get(1).to_boolean();
    let is_intercepted = recordings::signals::note_listening(cx, signal, is_heard);
    if !signals.is_unheard.borrow().contains_key(&signal) {
        signals.listen(signal, is_intercepted).map_err(|error| fail(cx, error))?;
    }
    signals.is_unheard.borrow()[&signal].store(!is_heard, SeqCst);
    Ok(cx.undefined())
}

/// Gives each signal that the script listens for its default action back.
pub(crate) fn stop_listening(cx: &mut Cx<'_>) {
    for (&signal, is_unheard) in &*cx.state::<Signals>().is_unheard.borrow() {
        recordings::signals::note_listening(cx, signal, false);
        is_unheard.store(true, SeqCst);
    }
}

fn deliver(cx: &mut Cx<'_>) -> Result<()> {
    let pending = cx.state::<Signals>().delivery.borrow_mut().as_mut().map(Delivery::pending);
    for signal in pending.into_iter().flatten().flat_map(Signal::try_from) {
        callback::run(cx, |cx| {
            let arguments = [cx.new_string(signal.as_str())?.upcast(), cx.value(signal as i32)];
            process::emit(cx, signal.as_str(), &arguments).map(drop)
        })?;
    }
    Ok(())
}

/// `kill(pid, number)`, where 0 only tests for the process.
fn kill<'s>(cx: &mut Cx<'s>, args: Args<'s>) -> Result<Local<'s>> {
    let (pid, number) = (cx.to_int32(args.get(0))?, cx.to_int32(args.get(1))?);
    let signal = (number != 0).then(|| Signal::try_from(number)).transpose();
    let sent = signal.and_then(|signal| signal::kill(Pid::from_raw(pid), signal));
    // A signal that the process sends to itself takes effect before the next statement.
    recordings::signals::serve(cx);
    sent.map(|()| cx.undefined()).map_err(|errno| SystemError::new(errno, "kill").throw(cx))
}
