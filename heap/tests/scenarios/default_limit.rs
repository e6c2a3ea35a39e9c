//! The default limit follows the control groups' files, and else the machine's memory.

use std::fs;

use caroni_heap::{Config, SystemMemory};

use crate::mock::MB;

/// The default limit in MB on a machine of 6 GB with these files, and the file that decides it.
fn default_limit(groups: &str, files: &[(&str, &str)]) -> (usize, String) {
    let root = tempfile::tempdir().unwrap();
    let machine =
        [("proc/meminfo", "MemTotal:  6291456 kB\nMemFree: 1 kB\n"), ("proc/self/cgroup", groups)];
    for (name, contents) in machine.iter().chain(files) {
        let path = root.path().join(name);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(path, contents).unwrap();
    }
    let memory = SystemMemory::read(root.path()).unwrap();
    let file = memory.file.strip_prefix(root.path()).unwrap().display().to_string();
    assert_eq!(memory.is_container, file != "proc/meminfo");
    (Config::default_limit(Some(&memory)) / MB, file)
}

#[test]
fn version_2() {
    let (own, parent) = ("sys/fs/cgroup/a/b/memory.max", "sys/fs/cgroup/a/memory.max");
    let limit = |files: &[_]| default_limit("0::/a/b\n", files);
    assert_eq!(limit(&[(own, "536870912\n")]), (256, own.into()));
    assert_eq!(limit(&[(own, "max\n"), (parent, "268435456\n")]), (128, parent.into()));
    assert_eq!(limit(&[(own, "max\n")]), (3072, "proc/meminfo".into()));
    let high = "sys/fs/cgroup/a/b/memory.high";
    assert_eq!(limit(&[(own, "536870912\n"), (high, "134217728\n")]), (64, high.into()));
    let container = "sys/fs/cgroup/memory.max";
    assert_eq!(default_limit("0::/\n", &[(container, "1073741824\n")]), (512, container.into()));
}

#[test]
fn version_1() {
    let limit =
        |files: &[_]| default_limit("5:cpu,cpuacct:/other\n4:memory:/docker/a:b\n0::/\n", files);
    let own = "sys/fs/cgroup/memory/docker/a:b/memory.limit_in_bytes";
    assert_eq!(limit(&[(own, "536870912\n")]), (256, own.into()));
    assert_eq!(limit(&[(own, "9223372036854771712\n")]), (3072, "proc/meminfo".into()));
    // Inside a container, its group is mounted as the root.
    let mounted = "sys/fs/cgroup/memory/memory.limit_in_bytes";
    assert_eq!(limit(&[(mounted, "209715200\n")]), (100, mounted.into()));
    assert_eq!(limit(&[("sys/fs/cgroup/memory/other/memory.limit_in_bytes", "4096\n")]).0, 3072);
}

#[test]
fn nonsense_is_ignored_and_extremes_are_bounded() {
    let file = "sys/fs/cgroup/memory.max";
    assert_eq!(default_limit("garbage\n0::/\n", &[(file, "-1\n")]).0, 3072);
    assert_eq!(default_limit("0::/\n", &[(file, "4096\n")]).0, 2);
    assert_eq!(default_limit("", &[("proc/meminfo", "MemTotal: 67108864 kB\n")]).0, 4096);
    assert_eq!(Config::default_limit(None), 4096 * MB);
}
