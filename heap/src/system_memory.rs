//! How much memory the process may use, which the default limit follows.

use std::fs;
use std::path::{Component, Path, PathBuf};
use std::sync::LazyLock;

/// The least of the machine's memory and the limits of the process's control groups.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct SystemMemory {
    /// The size.
    pub bytes: usize,
    /// The file that gives it.
    pub file: PathBuf,
    /// Whether it is a control group's limit.
    pub is_container: bool,
}

impl SystemMemory {
    /// As it was when first asked for. Only Linux tells.
    pub fn of_process() -> Option<&'static Self> {
        static FOUND: LazyLock<Option<SystemMemory>> =
            LazyLock::new(|| SystemMemory::read(Path::new("/")));
        FOUND.as_ref()
    }

    /// Reads `proc` and `sys` under `root`.
    pub fn read(root: &Path) -> Option<Self> {
        let memberships = fs::read_to_string(root.join("proc/self/cgroup")).unwrap_or_default();
        let files = memberships.lines().flat_map(|line| limit_files(root, line));
        let limits = files.filter_map(|file| {
            // No limit is `max` in version 2, and a number above any machine's memory in version 1.
            let bytes = fs::read_to_string(&file).ok()?.trim().parse().ok()?;
            Some(Self { bytes, file, is_container: true })
        });
        Self::of_machine(root).into_iter().chain(limits).min_by_key(|memory| memory.bytes)
    }

    fn of_machine(root: &Path) -> Option<Self> {
        let file = root.join("proc/meminfo");
        let report = fs::read_to_string(&file).ok()?;
        let total = report.lines().find_map(|line| line.strip_prefix("MemTotal:"))?;
        let kilobytes: usize = total.split_whitespace().next()?.parse().ok()?;
        Some(Self { bytes: kilobytes.checked_mul(1024)?, file, is_container: false })
    }
}

/// The files that may limit the group on a line of `/proc/self/cgroup`, `id:controllers:path`.
///
/// The limits of its ancestors bind too. In a container the path may be the host's, and then only
/// the root of the mount exists, which is the container's own group.
fn limit_files(root: &Path, membership: &str) -> Vec<PathBuf> {
    let fields: Vec<_> = membership.splitn(3, ':').collect();
    let [_, controllers, group] = fields[..] else { return Vec::new() };
    let (mount, names): (_, &[_]) = match controllers {
        "" => ("sys/fs/cgroup", &["memory.max", "memory.high"]),
        _ if controllers.split(',').any(|name| name == "memory") => {
            ("sys/fs/cgroup/memory", &["memory.limit_in_bytes"])
        }
        _ => return Vec::new(),
    };
    let group: PathBuf =
        Path::new(group).components().filter(|part| matches!(part, Component::Normal(_))).collect();
    let directories = group.ancestors().map(|ancestor| root.join(mount).join(ancestor));
    directories.flat_map(|directory| names.iter().map(move |name| directory.join(name))).collect()
}
