//! `net`, `http`, `dns` and `fetch`. Most cases are scripts in `tests/net`, which pass on Node too.

use std::path::Path;
use std::process::Command;

use serde_json::Value;

use crate::harness::{Caroni, Outcome, tests};

/// Answers requests, and keeps 64 KB of each of the last 200.
const SERVER: &str = "const kept = []; let count = 0;
    require('http').createServer(function answer(request, response) {
      kept[count++ % 200] = new ArrayBuffer(65536);
      response.end('ok');
    }).listen(0, '127.0.0.1');";

/// One request after another, until there have been 300.
const LOAD: &str = "let count = 0;
    (function next() { if (count++ < 300) require('http').get(process.env.URL, (it) => it.resume().on('end', next)); })();";

fn script(name: &str) -> String {
    format!("{}/../../tests/net/{name}.js", env!("CARGO_MANIFEST_DIR"))
}

fn load(caroni: &Caroni) -> String {
    caroni.write("server.js", SERVER);
    caroni.write("load.js", LOAD);
    format!("--load='{}' load.js", env!("CARGO_BIN_EXE_caroni"))
}

/// Whether the packages are installed. If so, scripts in the test's folder find them.
fn has_frameworks(caroni: &Caroni) -> bool {
    let packages = Path::new(&script("frameworks/applications")).with_file_name("node_modules");
    if !packages.exists() {
        crate::outside::leave_out("`npm install` has not been run in tests/net/frameworks");
        return false;
    }
    std::os::unix::fs::symlink(packages, caroni.path("node_modules")).unwrap();
    true
}

/// The application marks the line that leaks, and has its mend in a comment.
fn finds_the_leak_until_it_is_mended(caroni: &Caroni, file: &str, source: &str) {
    if !has_frameworks(caroni) {
        return;
    }
    let load = format!(
        "--load='{}' '{}' 1200",
        env!("CARGO_BIN_EXE_caroni"),
        script("frameworks/leaks/load")
    );
    let findings = |source: &str, status| {
        caroni.write(file, source);
        if file.ends_with(".ts") {
            let options = "--noCheck --noResolve --lib es5 --sourceMap --esModuleInterop --target es2022 --module commonjs";
            caroni
                .run(&Vec::from_iter(
                    ["node_modules/typescript/bin/tsc", file].into_iter().chain(options.split(' ')),
                ))
                .succeeds();
        }
        let report = caroni
            .tool(&["leaks", "--json", &load, &file.replace(".ts", ".js")])
            .exits(status)
            .stdout;
        serde_json::from_str::<Value>(&report).unwrap()["leaks"].take()
    };
    let leaks = findings(source, 1);
    let line = source.lines().position(|line| line.ends_with("// Leaks.")).unwrap() + 1;
    assert_eq!(leaks[0]["allocated_at"]["file"], caroni.path(file).to_str().unwrap(), "{leaks:#}");
    assert_eq!(
        (&leaks[0]["allocated_at"]["line"], &leaks[1]),
        (&line.into(), &Value::Null),
        "{leaks:#}"
    );
    let mended =
        source.lines().map(|line| line.split_once("// Mended: ").map_or(line, |(_, mend)| mend));
    findings(&Vec::from_iter(mended).join("\n"), 0);
}

tests! {
    fn leaks_finds_a_cache_under_load(caroni) {
        finds_the_leak_until_it_is_mended(caroni, "cache.js", include_str!("../net/frameworks/leaks/cache.js"));
    }

    fn leaks_finds_listeners_under_load(caroni) {
        finds_the_leak_until_it_is_mended(caroni, "listeners.js", include_str!("../net/frameworks/leaks/listeners.js"));
    }

    fn leaks_finds_a_line_of_typescript_under_load(caroni) {
        finds_the_leak_until_it_is_mended(caroni, "spans.ts", include_str!("../net/frameworks/leaks/spans.ts"));
    }

    fn sockets(caroni) {
        caroni.run(&[&script("sockets")]).succeeds();
    }

    fn server(caroni) {
        caroni.run(&[&script("server")]).succeeds();
    }

    fn client(caroni) {
        caroni.run(&[&script("client")]).succeeds();
    }

    fn fetch(caroni) {
        caroni.run(&[&script("fetch")]).succeeds();
    }

    fn frameworks(caroni) {
        if has_frameworks(caroni) {
            caroni.run(&[&script("frameworks/applications")]).succeeds();
        }
    }

    fn cut_connections_leave_nothing(caroni) {
        caroni.run(&["--expose-gc", &script("cut_connections"), "10000"]).succeeds();
    }

    fn running_out_of_descriptors_is_an_event(caroni) {
        let mut command = Command::new("sh");
        command.args(["-c", "ulimit -n 48 && exec \"$@\"", "sh", env!("CARGO_BIN_EXE_caroni")]);
        Outcome::from(command.arg(script("few_descriptors")).current_dir(caroni.path("")).output().unwrap()).succeeds();
    }

    fn the_bindings_survive_a_moving_heap(caroni) {
        caroni.write("main.js", "const http = require('http');
            const server = http.createServer((request, response) => request.pipe(response)).listen(0, '127.0.0.1', () => {
              const options = { host: 'localhost', family: 4, port: server.address().port, method: 'PUT', agent: false };
              http.request(options, (it) => it.setEncoding('utf8').on('data', console.log).on('end', () => server.close())).end('é€');
            });");
        caroni.run(&["--gc-stress", "main.js"]).prints("é€");
    }

    fn what_a_socket_queues_counts_and_has_a_telling_root(caroni) {
        let flood = |then| format!("const net = require('net');
            const server = net.createServer((socket) => {{
              for (let i = 0; i < 64; i++) socket.write(Buffer.alloc(1 << 20));
              setImmediate(() => {{ {then}; process.exit(); }});
            }}).listen(0, '127.0.0.1', () => net.connect(server.address().port, '127.0.0.1'));");
        caroni.run(&["--max-old-space-size=32", "-e", &flood("")]).fails(5, &["heap limit"]);
        caroni.run(&["-e", &flood("require('v8').writeHeapSnapshot('a.heapsnapshot')")]).succeeds();
        caroni.tool(&["flame", "--folded=stacks", "a.heapsnapshot"]).succeeds();
        let stacks = caroni.read("stacks");
        let bytes = |line: &&str| line.rsplit(' ').next().unwrap().parse::<u64>().unwrap();
        let largest = stacks.lines().max_by_key(bytes).unwrap();
        assert!(largest.contains("Socket"), "{largest}");
    }

    fn what_is_not_built_loads_and_says_so(caroni) {
        let uses = [
            ("require('tls').connect(1, '127.0.0.1')", "TLS"),
            ("new (require('https').Agent)(); require('https').createServer()", "TLS"),
            ("fetch('https://127.0.0.1:1')", "TLS"),
            ("require('http2').createServer()", "HTTP/2"),
        ];
        for (code, feature) in uses {
            caroni.run(&["-e", code]).fails(1, &[&format!("Caroni does not support {feature} yet")]);
        }
    }

    fn tune_and_flame_drive_a_server(caroni) {
        let report = caroni.tool(&["tune", "--json", &load(caroni), "server.js"]).succeeds();
        let minimum = serde_json::from_str::<Value>(&report).unwrap()["min_old_space_mb"].as_u64();
        assert!((13..=20).contains(&minimum.unwrap()), "{report}");
        caroni.tool(&["tune", "--load=echo no route; exit 3", "server.js"]).fails(2, &["the load failed", "no route"]);
        caroni.tool(&["flame", "--view=retained", "--folded=stacks", &load(caroni), "server.js"]).succeeds();
        assert!(caroni.read("stacks").contains("kept: Array;ArrayBuffer"));
    }
}
