//! `$262.agent`: further isolates, each on a thread, which share memory with the test's own.

use std::cell::{Cell, OnceCell, RefCell};
use std::collections::VecDeque;
use std::sync::mpsc::{self, Receiver, SyncSender};
use std::sync::{Arc, LazyLock, Mutex, MutexGuard};
use std::thread::{self, JoinHandle};
use std::time::{Duration, Instant};

use caroni_builtins::object::OBJECT_PROTOTYPE;
use caroni_builtins::{LIBRARY, binary, jobs};
use caroni_runtime::*;

use crate::settings::Settings;
use crate::{host, worker};

/// How long an idle agent may leave the end of its test unnoticed.
const POLL_INTERVAL: Duration = Duration::from_millis(10);

pub static AGENT: Template = Template::object(
    &OBJECT_PROTOTYPE,
    &[
        Property::method("start", 1, start),
        Property::method("broadcast", 2, broadcast),
        Property::method("receiveBroadcast", 1, receive_broadcast),
        Property::method("report", 1, report),
        Property::method("getReport", 0, get_report),
        Property::method("sleep", 1, sleep),
        Property::method("monotonicNow", 0, monotonic_now),
        Property::method("leaving", 0, leaving),
    ],
);

#[derive(Clone)]
struct Broadcast {
    memory: SharedMemory,
    /// The digits of a Number or BigInt.
    number: String,
    is_bigint: bool,
}

/// What the agents of one test share.
#[derive(Clone)]
pub struct Cluster {
    settings: &'static Settings,
    reports: Arc<Mutex<VecDeque<String>>>,
}

#[derive(Default)]
struct Agent {
    cluster: OnceCell<Cluster>,
    from_parent: OnceCell<Receiver<Broadcast>>,
    children: RefCell<Vec<Child>>,
    is_leaving: Cell<bool>,
}

struct Child {
    broadcasts: SyncSender<Broadcast>,
    interrupts: Arc<Interrupts>,
    thread: JoinHandle<()>,
}

impl Drop for Agent {
    fn drop(&mut self) {
        for Child { broadcasts, interrupts, thread } in self.children.take() {
            interrupts.request(|cx| Err(cx.terminate(Termination::Interrupted)));
            drop(broadcasts);
            thread.join().expect("a panic ends the process");
        }
    }
}

impl Cluster {
    pub fn new(settings: &'static Settings) -> Self {
        Self { settings, reports: Arc::default() }
    }

    /// Makes this isolate one of the cluster's agents.
    pub fn join(self, cx: &Cx<'_>) {
        cx.state::<Agent>().cluster.get_or_init(|| self);
    }

    fn of<'s>(cx: &Cx<'s>) -> &'s Self {
        cx.state::<Agent>().cluster.get().expect("every isolate joins a cluster")
    }

    fn reports(&self) -> MutexGuard<'_, VecDeque<String>> {
        self.reports.lock().expect("a panic ends the process")
    }
}

fn start<'s>(cx: &mut Cx<'s>, args: Args<'s>) -> Result<Local<'s>> {
    let (source, cluster) = (cx.to_string(args.get(0))?.to_rust_string(), Cluster::of(cx).clone());
    let mut isolate = Isolate::new(&LIBRARY, cluster.settings.isolate_options())
        .map_err(|error| cx.range_error(error))?;
    // Without a buffer, a broadcast waits until it is received.
    let ((broadcasts, from_parent), interrupts) =
        (mpsc::sync_channel(0), isolate.interrupts().clone());
    let thread = worker::spawn(move || {
        isolate.enter(|cx| {
            cluster.join(cx);
            cx.state::<Agent>().from_parent.get_or_init(|| from_parent);
            let result = run_child(cx, &source);
            if let Ok(Err(exception)) = cx.catch(result) {
                let (_, description) = host::describe(cx, exception);
                Cluster::of(cx).reports().push_back(format!("an agent threw {description}"));
            }
        })
    });
    cx.state::<Agent>().children.borrow_mut().push(Child { broadcasts, interrupts, thread });
    Ok(cx.undefined())
}

fn run_child(cx: &mut Cx<'_>, source: &str) -> Result<()> {
    host::install(cx)?;
    host::run_script(cx, source, "agent")?;
    loop {
        jobs::run_jobs(cx)?;
        if cx.state::<Agent>().is_leaving.get() || !jobs::has_deferred_work(cx) {
            return Ok(());
        }
        jobs::wait_for_work(cx, Some(Instant::now() + POLL_INTERVAL));
    }
}

fn broadcast<'s>(cx: &mut Cx<'s>, args: Args<'s>) -> Result<Local<'s>> {
    let [buffer, number] = args.take();
    let memory = (buffer.cast::<JsArrayBuffer>().and_then(|buffer| buffer.shared_memory()))
        .ok_or_else(|| cx.type_error("only a SharedArrayBuffer can be broadcast"))?;
    let is_bigint = number.is::<BigInt>();
    let message = Broadcast { memory, number: cx.to_string(number)?.to_rust_string(), is_bigint };
    for child in cx.state::<Agent>().children.borrow().iter() {
        // An agent that has ended misses it.
        child.broadcasts.send(message.clone()).unwrap_or_default();
    }
    Ok(cx.undefined())
}

fn receive_broadcast<'s>(cx: &mut Cx<'s>, args: Args<'s>) -> Result<Local<'s>> {
    let received = cx.state::<Agent>().from_parent.get().and_then(|parent| parent.recv().ok());
    let message = received.ok_or_else(|| cx.type_error("nobody is left to broadcast"))?;
    let buffer = binary::wrap_shared_memory(cx, message.memory)?;
    let digits = cx.new_string(&message.number)?.upcast();
    let number =
        if message.is_bigint { cx.to_bigint(digits)?.upcast() } else { cx.to_numeric(digits)? };
    cx.call(args.get(0), Undefined, &[buffer.upcast(), number])
}

fn report<'s>(cx: &mut Cx<'s>, args: Args<'s>) -> Result<Local<'s>> {
    let text = cx.to_string(args.get(0))?.to_rust_string();
    Cluster::of(cx).reports().push_back(text);
    Ok(cx.undefined())
}

fn get_report<'s>(cx: &mut Cx<'s>, _: Args<'s>) -> Result<Local<'s>> {
    let oldest = Cluster::of(cx).reports().pop_front();
    oldest.map_or(Ok(cx.null()), |text| cx.new_string(&text).map(Handle::upcast))
}

fn sleep<'s>(cx: &mut Cx<'s>, args: Args<'s>) -> Result<Local<'s>> {
    thread::sleep(host::milliseconds(cx, args.get(0))?);
    Ok(cx.undefined())
}

fn monotonic_now<'s>(cx: &mut Cx<'s>, _: Args<'s>) -> Result<Local<'s>> {
    static ORIGIN: LazyLock<Instant> = LazyLock::new(Instant::now);
    Ok(cx.value(ORIGIN.elapsed().as_secs_f64() * 1e3))
}

fn leaving<'s>(cx: &mut Cx<'s>, _: Args<'s>) -> Result<Local<'s>> {
    cx.state::<Agent>().is_leaving.set(true);
    Ok(cx.undefined())
}
