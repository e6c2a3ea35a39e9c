//! Stopping an isolate's thread between any two machine instructions, with `SIGPROF`.

use std::ffi::{c_int, c_void};
use std::sync::atomic::{AtomicPtr, Ordering::SeqCst};
use std::{io, mem, ptr};

use crate::*;

thread_local! {
    /// The isolate that this thread has entered last.
    static ENTERED: AtomicPtr<Isolate> = const { AtomicPtr::new(ptr::null_mut()) };
}

/// A thread's stay in an isolate.
pub(crate) struct Occupancy<'i> {
    isolate: &'i Isolate,
    outer: *mut Isolate,
}

impl<'i> Occupancy<'i> {
    pub(crate) fn begin(isolate: &'i Isolate) -> Self {
        let outer = ENTERED.with(|entered| entered.swap(ptr::from_ref(isolate).cast_mut(), SeqCst));
        isolate.probes.ticks.set_thread(|| Some(Thread::current()));
        Self { isolate, outer }
    }
}

impl Drop for Occupancy<'_> {
    fn drop(&mut self) {
        self.isolate.probes.ticks.set_thread(|| None);
        ENTERED.with(|entered| entered.store(self.outer, SeqCst));
    }
}

pub(super) struct Thread(libc::pthread_t);

// SAFETY: a thread's id, which is a pointer on some systems, means the same on every thread.
unsafe impl Send for Thread {}

impl Thread {
    pub(super) fn current() -> Self {
        // SAFETY: it has no preconditions.
        Self(unsafe { libc::pthread_self() })
    }

    /// # Safety
    /// The thread has not ended.
    pub(super) unsafe fn interrupt(&self) {
        // SAFETY: the caller's contract.
        unsafe { libc::pthread_kill(self.0, libc::SIGPROF) };
    }
}

/// Takes the signal over, for good: one that arrived after the handler had gone would end the process.
pub(super) fn install_handler() -> io::Result<()> {
    // SAFETY: zeros are an action with an empty mask, and the handler is safe in a signal.
    let status = unsafe {
        let mut action: libc::sigaction = mem::zeroed();
        action.sa_sigaction = handle as *const () as libc::sighandler_t;
        action.sa_flags = libc::SA_SIGINFO | libc::SA_RESTART;
        libc::sigaction(libc::SIGPROF, &action, ptr::null_mut())
    };
    if status == 0 { Ok(()) } else { Err(io::Error::last_os_error()) }
}

/// It takes no lock, allocates nothing, and makes no system call that can fail and change `errno`.
extern "C" fn handle(_: c_int, _: *mut libc::siginfo_t, context: *mut c_void) {
    // SAFETY: an `Occupancy` on this thread borrows the isolate, and the kernel passes a context.
    unsafe {
        if let Some(isolate) = ENTERED.with(|entered| entered.load(SeqCst)).as_ref() {
            isolate.take_tick(program_counter(&*context.cast()));
        }
    }
}

/// Where the thread was, or 0 if this system's context is not known here. Without it, the line of a
/// compiled function is that of its last call.
fn program_counter(context: &libc::ucontext_t) -> usize {
    cfg_select! {
        all(target_os = "linux", target_arch = "x86_64") => {
            context.uc_mcontext.gregs[libc::REG_RIP as usize] as usize
        }
        all(target_os = "linux", target_arch = "aarch64") => context.uc_mcontext.pc as usize,
        _ => {
            let _ = context;
            0
        }
    }
}
