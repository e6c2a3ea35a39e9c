//! The properties of `process` that measure time and memory.

use std::time::Duration;

use caroni_builtins::function::FUNCTION_PROTOTYPE;
use caroni_runtime::*;
use nix::sys::resource::{Usage, UsageWho, getrusage};
use nix::sys::time::TimeValLike;
use nix::time::ClockId;

use super::value;
use crate::arguments::{self, export};
use crate::system_error::SystemError;
use crate::{event_loop, os};

pub(super) static PROPERTIES: &[Property] = &[
    export("uptime", 0, |cx, _| Ok(cx.value(event_loop::uptime(cx).as_secs_f64()))),
    value("hrtime", Recipe::Object(&HRTIME)),
    value("memoryUsage", Recipe::Object(&MEMORY_USAGE)),
    export("cpuUsage", 1, cpu_usage),
    export("resourceUsage", 0, resource_usage),
    export("availableMemory", 0, |cx, _| Ok(cx.value(os::available_bytes()))),
];

static HRTIME: Template = Template::function(
    Native::new("hrtime", 1, hrtime),
    &FUNCTION_PROTOTYPE,
    &[export("bigint", 0, |cx, _| {
        let nanoseconds = monotonic_time(cx)?.as_nanos();
        cx.new_bigint(&nanoseconds.into()).map(Handle::upcast)
    })],
);

static MEMORY_USAGE: Template = Template::function(
    Native::new("memoryUsage", 0, memory_usage),
    &FUNCTION_PROTOTYPE,
    &[export("rss", 0, |cx, _| Ok(cx.value(os::resident_bytes())))],
);

fn monotonic_time(cx: &mut Cx<'_>) -> Result<Duration> {
    let now = ClockId::CLOCK_MONOTONIC.now();
    now.map(Duration::from).map_err(|errno| SystemError::new(errno, "clock_gettime").throw(cx))
}

fn hrtime<'s>(cx: &mut Cx<'s>, args: Args<'s>) -> Result<Local<'s>> {
    let (now, since) = (monotonic_time(cx)?, args.get(0));
    let mut time = [now.as_secs() as f64, f64::from(now.subsec_nanos())];
    if !since.is_undefined() {
        if !cx.is_array(since)? {
            return Err(arguments::invalid_argument(cx, "time", "an instance of Array", since));
        }
        subtract(cx, &mut time, since, &["0", "1"])?;
    }
    if time[1] < 0.0 {
        time = [time[0] - 1.0, time[1] + 1e9];
    }
    cx.new_array(&time.map(|part| cx.value(part))).map(Handle::upcast)
}

/// Takes the properties of an earlier reading from the present one.
fn subtract(cx: &mut Cx<'_>, present: &mut [f64], earlier: Local<'_>, keys: &[&str]) -> Result<()> {
    for (part, &key) in present.iter_mut().zip(keys) {
        *part -= cx.get_v(earlier, key).and_then(|value| cx.to_number(value))?;
    }
    Ok(())
}

fn memory_usage<'s>(cx: &mut Cx<'s>, _: Args<'s>) -> Result<Local<'s>> {
    static SIZES: Record =
        Record { keys: &["rss", "heapTotal", "heapUsed", "external", "arrayBuffers"] };
    let MemoryUsage { heap_total, heap_used, buffers } = cx.memory_usage();
    let sizes = [os::resident_bytes(), heap_total, heap_used, buffers, buffers];
    Ok(cx.new_record(&SIZES, &sizes.map(|bytes| cx.value(bytes)))?.upcast())
}

fn usage(cx: &mut Cx<'_>) -> Result<Usage> {
    getrusage(UsageWho::RUSAGE_SELF).map_err(|errno| SystemError::new(errno, "getrusage").throw(cx))
}

fn cpu_usage<'s>(cx: &mut Cx<'s>, args: Args<'s>) -> Result<Local<'s>> {
    static TIMES: Record = Record { keys: &["user", "system"] };
    let usage = usage(cx)?;
    let mut times = [usage.user_time(), usage.system_time()].map(|it| it.num_microseconds() as f64);
    if args.get(0).to_boolean() {
        subtract(cx, &mut times, args.get(0), TIMES.keys)?;
    }
    Ok(cx.new_record(&TIMES, &times.map(|time| cx.value(time)))?.upcast())
}

fn resource_usage<'s>(cx: &mut Cx<'s>, _: Args<'s>) -> Result<Local<'s>> {
    let usage = usage(cx)?;
    let counts = [
        ("userCPUTime", usage.user_time().num_microseconds()),
        ("systemCPUTime", usage.system_time().num_microseconds()),
        // The system's own figure starts from that of the process which started this one.
        ("maxRSS", (os::peak_resident_bytes() >> 10) as i64),
        ("sharedMemorySize", usage.shared_integral()),
        ("unsharedDataSize", usage.unshared_data_integral()),
        ("unsharedStackSize", usage.unshared_stack_integral()),
        ("minorPageFault", usage.minor_page_faults()),
        ("majorPageFault", usage.major_page_faults()),
        ("swappedOut", usage.full_swaps()),
        ("fsRead", usage.block_reads()),
        ("fsWrite", usage.block_writes()),
        ("ipcSent", usage.ipc_sends()),
        ("ipcReceived", usage.ipc_receives()),
        ("signalsCount", usage.signals()),
        ("voluntaryContextSwitches", usage.voluntary_context_switches()),
        ("involuntaryContextSwitches", usage.involuntary_context_switches()),
    ];
    arguments::object_of_numbers(cx, counts.map(|(key, count)| (key, count as f64)))
}
