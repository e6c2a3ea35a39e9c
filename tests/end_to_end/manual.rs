//! The examples of the manual print what their pages say.

use crate::harness::{Caroni, tests};
use crate::sampling::{sampled, spin, until_sampled};

/// The contents of each fenced block, with its language.
fn blocks(page: &str) -> impl Iterator<Item = (&str, &str)> {
    page.split("```").skip(1).step_by(2).filter_map(|block| block.split_once('\n'))
}

/// The numbers of maps differ from run to run, but which of them are equal does not.
fn with_maps_in_order(text: &str) -> String {
    let (mut parts, mut seen) = (text.split("0x"), Vec::new());
    let first = parts.next().unwrap_or_default().to_owned();
    parts.fold(first, |result, part| {
        let (number, rest) =
            part.split_at(part.find(|c: char| !c.is_ascii_hexdigit()).unwrap_or(0));
        if !seen.contains(&number) {
            seen.push(number);
        }
        format!("{result}#{}{rest}", seen.iter().position(|&it| it == number).unwrap())
    })
}

/// A command may end in `| grep WORD`.
fn output_of(caroni: &Caroni, command: &str) -> String {
    let (arguments, word) = command.split_once(" | grep ").unwrap_or((command, ""));
    let output = caroni.run(&arguments.split(' ').collect::<Vec<_>>()).succeeds();
    let output = output.replace(caroni.path("").to_str().unwrap().trim_end_matches('/'), "/app");
    output
        .trim_end()
        .lines()
        .filter(|line| line.contains(word))
        .flat_map(|line| [line, "\n"])
        .collect()
}

/// Gives the number of commands that were checked.
fn check(caroni: &Caroni, page: &str) -> usize {
    let mut commands = 0;
    for (language, block) in blocks(page) {
        if language == "js" {
            caroni.write(block.lines().next().unwrap().trim_start_matches("// "), block);
        }
        for session in block.split("$ caroni ").skip(1) {
            let (command, expected) = session.split_once('\n').unwrap();
            let actual = output_of(caroni, command);
            let is_same = with_maps_in_order(&actual) == with_maps_in_order(expected);
            assert!(is_same, "{command} prints:\n{actual}");
            commands += 1;
        }
    }
    commands
}

/// The pages with a job's commands, and how many of those a test can run.
const JOBS: [(&str, usize); 6] = [
    (include_str!("../../docs/cli.md"), 1),
    (include_str!("../../docs/profiles.md"), 2),
    (include_str!("../../docs/flame-graphs.md"), 4),
    (include_str!("../../docs/heap-analysis.md"), 3),
    (include_str!("../../docs/leaks.md"), 3),
    (include_str!("../../docs/tuning.md"), 3),
];

const APP: &str = "
class Session { id = Math.random(); }
globalThis.sessions = Array.from({ length: 5000 }, () => new Session());
for (let turn = 0; turn < 2e6; turn++) sessions[0] = new Session();
for (const name of process.argv.slice(2)) {
  if (name.endsWith('.heapsnapshot') || name.endsWith('.gz')) require('node:v8').writeHeapSnapshot(name);
}";

/// Makes the files that the pages name, and gives the id of an object in `app.heapsnapshot`.
fn make_inputs(caroni: &Caroni) -> String {
    caroni.write("app.js", APP);
    caroni.write("worker.js", APP);
    let snapshots = ["app", "Heap.20260101", "1", "2", "3"].map(|it| format!("{it}.heapsnapshot"));
    let snapshots = snapshots.iter().map(String::as_str).chain(["app.heapsnapshot.gz"]);
    caroni.run(&["app.js"].into_iter().chain(snapshots).collect::<Vec<_>>()).succeeds();
    for name in ["old.cpuprofile", "new.cpuprofile"] {
        until_sampled(|ms| {
            caroni.run(&["--cpu-prof", "--cpu-prof-name", name, "-e", &spin(ms)]).succeeds();
            sampled(caroni.tool(&["flame", name]))
        });
    }
    let top = caroni.tool(&["heap", "top", "--json", "app.heapsnapshot"]).succeeds();
    format!("@{}", serde_json::from_str::<serde_json::Value>(&top).unwrap()["objects"][0]["id"])
}

tests! {
    // Those that drive a server with `wrk` are left to the tests of servers.
    fn commands_of_each_job(caroni) {
        let id = make_inputs(caroni);
        for (page, count) in JOBS {
            let lines = blocks(page).filter(|it| it.0 == "sh").flat_map(|it| it.1.lines());
            let commands = lines.flat_map(|line| line.split('#').next().unwrap().split(" && "));
            let commands = commands.filter_map(|it| it.strip_prefix("caroni "));
            let commands: Vec<_> = commands.filter(|it| !it.contains("wrk")).collect();
            assert_eq!(commands.len(), count, "{commands:?}");
            for command in commands {
                let command = command.replace("@1234", &id);
                until_sampled(|_| sampled(caroni.tool(&command.split_whitespace().collect::<Vec<_>>())));
            }
        }
    }

    fn subcommands_pass_flags_on(caroni) {
        caroni.write("app.js", format!("gc();{APP}"));
        until_sampled(|_| sampled(caroni.tool(&["flame", "--expose-gc", "--rows=1", "app.js"])));
        caroni.write("large.js", "globalThis.large = new Array(4e6).fill(0);");
        let report = caroni.tool(&["tune", "--max-old-space-size=4", "large.js"]).exits(1).stdout;
        assert!(report.contains("out of memory in the first run"), "{report}");
        caroni.tool(&["heap", "app.heapsnapshot"]).refuses(2, "caroni heap summary FILE");
    }

    fn inspector(caroni) {
        let (_, example) = blocks(include_str!("../../docs/inspector.md")).find(|it| it.0 == "js").unwrap();
        let rest = "function work() {} console.log(profile.nodes[0].callFrame.functionName);";
        caroni.write("main.mjs", format!("{example}{rest}"));
        caroni.run(&["main.mjs"]).prints("(root)");
    }

    fn front_end(caroni) {
        let [(_, source), (_, listing)] =
            blocks(include_str!("../../docs/front-end.md")).take(2).collect::<Vec<_>>()[..]
        else {
            panic!("the page has no example");
        };
        caroni.write("sum.js", format!("{source}sum([], 0);"));
        let printed = caroni.run(&["--print-bytecode", "--print-bytecode-filter=sum", "sum.js"]).succeeds();
        let mut lines = printed.lines();
        for line in listing.lines() {
            assert!(lines.any(|it| it.contains(line.trim())), "no {line:?} in:\n{printed}");
        }
    }

    fn object_model(caroni) {
        assert!(check(caroni, include_str!("../../docs/object-model.md")) > 8);
    }

    fn limit(caroni) {
        assert_eq!(check(caroni, include_str!("../../docs/limit.md")), 1);
        let path = "sold → Map\n    [*] → Ticket\n    .seats → Array\n";
        assert!(include_str!("../../docs/limit.md").contains(path));
        caroni.run(&["--max-old-space-size=8", "tickets.js"]).fails(5, &[path]);
    }
}
