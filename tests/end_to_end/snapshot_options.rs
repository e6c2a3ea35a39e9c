//! What a snapshot has besides the graph, what it leaves out, and how it reaches the disk.

use std::io::Read;
use std::process::Command;

use crate::harness::{Caroni, tests};
use crate::snapshot_reader::Snapshot;

fn at_exit(caroni: &Caroni, flags: &[&str], source: &str) -> Snapshot {
    caroni.write("main.js", source);
    caroni.run(&[flags, &["--heapsnapshot-on-exit=out", "main.js"]].concat()).succeeds();
    Snapshot::parse(&caroni.read("out"))
}

tests! {
    fn a_trace_has_the_allocating_expression(caroni) {
        let snapshot = at_exit(caroni, &["--track-heap-objects"], "class Plan {}
function make(id) {
  const plan = new Plan();
  const steps = [id,
    Math.abs(id)];
  return { plan, steps, bytes: new ArrayBuffer(99),
    run: () => id, name: `the plan whose number is ${id}` };
}
function fill() { for (let id = 0; id < 30; id++) kept.push(make(id)); }
globalThis.kept = [];
fill();");
        for index in ["0", "29"] {
            let trace = |path: &[&str]| &snapshot.at(&[&["kept", index], path].concat()).trace;
            assert_eq!(trace(&["plan"])[..3], ["make:3:16", "fill:9:61", ":11:1"]);
            let sites = ["steps", "run", "name"].map(|key| &*trace(&[key])[0]);
            assert_eq!(sites, ["make:4:17", "make:7:10", "make:7:26"]);
            assert_eq!(trace(&[])[0], "make:6:10");
            assert_eq!(trace(&["bytes", "backing_store"])[..2], ["ArrayBuffer:0:0", "make:6:32"]);
        }
    }

    fn redaction_keeps_names_and_no_data(caroni) {
        let snapshot = at_exit(caroni, &["--heapsnapshot-redact"], "
            class Account { constructor(secret) { this.password = secret; } }
            const secret = ['hunter', 2].join(''), long = Array(40).fill(secret).join('');
            globalThis.account = new Account(secret);
            globalThis.kept = [long + long, long.slice(3), new RegExp(secret), new Error(secret), Object(secret),
                new Map([[secret, 1]]), new WeakMap([[account, secret]]), Symbol(secret), 'literal hunter',
                function check() { return long; }];");
        assert!(!caroni.read("out").contains("hunter"));
        assert_eq!(snapshot.at(&["account"]).name, "Account");
        assert_eq!(snapshot.at(&["account", "password"]).name, "(redacted)");
        assert_eq!(snapshot.at(&["kept", "9"]).name, "check");
        assert_eq!(snapshot.at(&["kept", "9", "context", "long"]).size, snapshot.at(&["kept", "1", "parent"]).size);
    }

    fn what_waits_is_under_a_telling_root(caroni) {
        let snapshot = at_exit(caroni, &[], "
            class Timed {} class Immediate {} class Ticked {} class Promised {} class Exported {}
            (() => {
                setTimeout(() => {}, 1e6, new Timed());
                setImmediate(() => {}, new Immediate());
                process.nextTick(() => {}, new Ticked());
                Promise.resolve(new Promised()).then(() => {});
            })();
            module.exports = new Exported();
            process.exit();");
        for (class, root) in [("Timed", "timers"), ("Ticked", "next_tick"), ("Promised", "job")] {
            let path = snapshot.path_to(snapshot.objects(class)[0]).join("\n");
            assert!(path.contains(root), "{path}");
        }
    }

    fn exiting_keeps_what_only_the_stack_holds(caroni) {
        let source = "class Held {} (function () { const held = new Held(); process.exit(); return held; })();";
        assert_eq!(at_exit(caroni, &[], source).objects("Held").len(), 1);
    }

    fn a_name_that_ends_in_gz_is_compressed(caroni) {
        caroni.script("globalThis.kept = new (class Kept {}); require('v8').writeHeapSnapshot('a b.gz');").succeeds();
        let (file, mut text) = (std::fs::File::open(caroni.path("a b.gz")).unwrap(), String::new());
        flate2::read::GzDecoder::new(file).read_to_string(&mut text).unwrap();
        assert_eq!(Snapshot::parse(&text).at(&["kept"]).name, "Kept");
    }

    fn a_file_that_cannot_grow_is_an_error_and_leaves_nothing(caroni) {
        caroni.write("out", "earlier");
        caroni.write("main.js", "try { require('v8').writeHeapSnapshot('out'); } catch (e) { console.log(e.code); }");
        let inner = caroni.command(&["--heapsnapshot-on-exit=last.gz", "main.js"]);
        let mut limited = Command::new("sh");
        limited.args(["-c", "ulimit -f 1; exec \"$@\"", "sh"]).arg(inner.get_program()).args(inner.get_args());
        let output = limited.current_dir(caroni.path("")).output().unwrap();
        assert_eq!((output.status.code(), &*output.stdout), (Some(1), &b"EFBIG\n"[..]));
        assert!(output.stderr.ends_with(b"last.gz: file too large\n"), "{output:?}");
        assert_eq!((caroni.list(""), &*caroni.read("out")), (vec!["main.js".into(), "out".into()], "earlier"));
    }
}
