//! What `node:os` asks of the system.

mod interfaces;

use caroni_builtins::object::OBJECT_PROTOTYPE;
use caroni_runtime::*;
use nix::errno::Errno;
use nix::sys::signal::Signal;
use nix::sys::sysinfo::sysinfo;
use nix::sys::utsname::uname;
use nix::unistd::{User, geteuid};
use rustix::process::{Pid, getpriority_process, setpriority_process};

use crate::arguments::string_array;
use crate::system_error::{SystemError, code, reason};

/// More than any system's greatest error number.
const ERROR_LIMIT: i32 = 256;

pub(super) static TEMPLATE: Template = Template::object(
    &OBJECT_PROTOTYPE,
    &[
        Property::method("names", 0, names),
        Property::method("figures", 0, figures),
        Property::method("user", 0, user),
        Property::method("interfaces", 0, interfaces::list),
        Property::method("parallelism", 0, |cx, _| {
            Ok(cx.value(std::thread::available_parallelism().map_or(1, usize::from)))
        }),
        Property::method("getPriority", 1, get_priority),
        Property::method("setPriority", 2, set_priority),
        Property::method("errors", 0, errors),
        Property::method("signals", 0, |cx, _| {
            table(cx, Signal::iterator().map(|it| [(it as i32).to_string(), it.to_string()]))
        }),
    ],
);

/// An array of arrays of strings.
fn table<'s, const N: usize>(
    cx: &mut Cx<'s>,
    rows: impl Iterator<Item = [String; N]>,
) -> Result<Local<'s>> {
    let rows = rows.map(|row| string_array(cx, row)).collect::<Result<Vec<_>>>()?;
    cx.new_array(&rows).map(Handle::upcast)
}

/// The system's type, host name, release, version and machine.
fn names<'s>(cx: &mut Cx<'s>, _: Args<'s>) -> Result<Local<'s>> {
    let all = uname().map_err(|errno| SystemError::new(errno, "uname").throw(cx))?;
    let names = [all.sysname(), all.nodename(), all.release(), all.version(), all.machine()];
    string_array(cx, names.map(|name| name.to_string_lossy()))
}

/// The bytes of memory, the seconds since the boot, and the three load averages.
fn figures<'s>(cx: &mut Cx<'s>, _: Args<'s>) -> Result<Local<'s>> {
    let info = sysinfo().map_err(|errno| SystemError::new(errno, "sysinfo").throw(cx))?;
    let (one, five, fifteen) = info.load_average();
    let figures = [info.ram_total() as f64, info.uptime().as_secs_f64(), one, five, fifteen];
    cx.new_array(&figures.map(|figure| cx.value(figure))).map(Handle::upcast)
}

/// The effective user's id, group id, name, home and shell.
fn user<'s>(cx: &mut Cx<'s>, _: Args<'s>) -> Result<Local<'s>> {
    let user = (User::from_uid(geteuid()).and_then(|user| user.ok_or(Errno::ENOENT)))
        .map_err(|errno| SystemError::new(errno, "uv_os_get_passwd").throw(cx))?;
    let [home, shell] = [user.dir, user.shell].map(|path| path.display().to_string());
    string_array(cx, [user.uid.to_string(), user.gid.to_string(), user.name, home, shell])
}

/// None stands for this process.
fn process(cx: &mut Cx<'_>, id: Local<'_>, call: &'static str) -> Result<Option<Pid>> {
    match cx.to_int32(id)? {
        ..0 => Err(SystemError::new(Errno::ESRCH, call).throw(cx)),
        id => Ok(Pid::from_raw(id)),
    }
}

fn get_priority<'s>(cx: &mut Cx<'s>, args: Args<'s>) -> Result<Local<'s>> {
    let priority = getpriority_process(process(cx, args.get(0), "getpriority")?);
    let priority = priority.map_err(|errno| SystemError::new(errno, "getpriority").throw(cx))?;
    Ok(cx.value(priority))
}

fn set_priority<'s>(cx: &mut Cx<'s>, args: Args<'s>) -> Result<Local<'s>> {
    setpriority_process(process(cx, args.get(0), "setpriority")?, cx.to_int32(args.get(1))?)
        .map_err(|errno| SystemError::new(errno, "setpriority").throw(cx))?;
    Ok(cx.undefined())
}

/// The number, name and message of each error.
fn errors<'s>(cx: &mut Cx<'s>, _: Args<'s>) -> Result<Local<'s>> {
    let known = (1..ERROR_LIMIT).map(Errno::from_raw).filter(|&it| it != Errno::UnknownErrno);
    table(cx, known.map(|errno| [(errno as i32).to_string(), code(errno), reason(errno)]))
}
