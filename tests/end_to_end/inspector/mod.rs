//! The inspector's server. `tests/scripts/inspector-*.js` test the methods of the protocol.

pub mod client;

use std::net::TcpListener;

use client::{Client, Inspected};
use serde_json::{Value, json};
use tungstenite::Message;

use crate::harness::{Caroni, Mode, tests};

/// It ends when a client sets `done`.
const BUSY: &str = "globalThis.turns = 0; console.log('busy'); while (!globalThis.done) turns++;";
/// Its snapshot is larger than what the system buffers for a socket.
const LARGE: &str = "globalThis.kept = Array.from({ length: 20_000 }, (_, i) => `${i}é`.padEnd(900, '€').toLowerCase());";

fn busy(caroni: &Caroni, prelude: &str) -> Inspected {
    let mut program = Inspected::start(caroni, &["--inspect=0"], &format!("{prelude}\n{BUSY}"));
    assert_eq!(program.output_line(), "busy");
    program
}

pub fn body(response: &str) -> Value {
    assert!(response.starts_with("HTTP/1.1 200 OK\r\n"), "{response}");
    serde_json::from_str(response.split_once("\r\n\r\n").unwrap().1).unwrap()
}

tests! {
    fn chrome_can_find_the_program(caroni) {
        let program = Inspected::start(caroni, &["--inspect-wait=0"], "");
        let (host, path) = program.address();
        assert!(host.starts_with("127.0.0.1:") && path.len() == 37, "{}", program.url);
        let get = |path, host| body(&program.http(&format!("GET {path} HTTP/1.1\r\nHost: {host}\r\n\r\n")));
        let [target] = &get("/json/list", host).as_array().unwrap().clone()[..] else { panic!() };
        assert_eq!(target["webSocketDebuggerUrl"], *program.url);
        assert_eq!(target["title"], *caroni.path("main.js").to_string_lossy());
        assert_eq!(target["type"], "node");
        assert_eq!(get("/json?for_tab", "localhost:81")[0]["webSocketDebuggerUrl"], format!("ws://localhost:81{path}"));
        assert!(get("/json/version", host)["Browser"].as_str().unwrap().starts_with("Caroni/v"));
        assert_ne!(Inspected::start(caroni, &["--inspect-wait=0"], "").address().1, path);
    }

    fn strangers_are_refused(caroni) {
        let program = Inspected::start(caroni, &["--inspect-wait=0"], "");
        let (host, path) = program.address();
        let status = |path: &str, headers: &str| {
            let upgrade = "Upgrade: websocket\r\nConnection: Upgrade\r\nSec-WebSocket-Key: AAAAAAAAAAAAAAAAAAAAAA==";
            program.http(&format!("GET {path} HTTP/1.1\r\n{headers}{upgrade}\r\n\r\n"))[9..12].to_owned()
        };
        let own = format!("Host: {host}\r\n");
        let from = |origin| format!("{own}Origin: {origin}\r\n");
        let strangers = [
            String::new(),
            "Host: rebound.example\r\n".into(),
            format!("{own}Host: rebound.example\r\n"),
            from("https://page.example"),
            from("http://localhost"),
            from("null"),
        ];
        for headers in strangers {
            assert_eq!([status(path, &headers), status("/json", &headers)], ["403"; 2], "{headers}");
        }
        assert_eq!([status("/", &own), status(&path[..36], &own)], ["404"; 2]);
        assert_eq!(status(path, &format!("{own}Cookie: {}\r\n", "x".repeat(20_000))), "431");
        assert!(program.http("\u{16}\u{3}\u{1}").starts_with("HTTP/1.1 400"));
        assert_eq!(status(path, &from("devtools://devtools")), "101");
    }

    fn bad_messages_get_errors_and_a_vast_one_ends_its_connection(caroni) {
        let program = busy(caroni, "");
        let mut client = Client::attach(&program.url);
        let cases = [
            ("{", json!(null), -32700),
            ("[1]", json!(null), -32600),
            (r#"{"id":1}"#, json!(1), -32600),
            (r#"{"id":2,"method":"Debugger.setBreakpointByUrl"}"#, json!(2), -32601),
            (r#"{"id":3,"method":"Runtime.evaluate","params":{"expression":1}}"#, json!(3), -32602),
        ];
        for (message, id, code) in cases {
            client.socket.send(message.into()).unwrap();
            let reply = client.receive();
            assert_eq!((&reply["id"], &reply["error"]["code"]), (&id, &code.into()), "{message}");
        }
        // The header of a text frame of 4 GB.
        let header = [0x81, 0xFF, 0, 0, 0, 1, 0, 0, 0, 0, 0, 0, 0, 0];
        std::io::Write::write_all(client.socket.get_mut(), &header).unwrap();
        let Message::Close(Some(frame)) = client.socket.read().unwrap() else { panic!() };
        assert_eq!((u16::from(frame.code), &*frame.reason), (1009, "a message may have 16 MB"));
        assert_eq!(Client::attach(&program.url).evaluate("turns > 0"), true);
    }

    fn a_program_waits_at_its_start_and_at_its_end(caroni) {
        let source = "console.log('got', globalThis.gift); throw new RangeError('late');";
        let mut program = Inspected::start(caroni, &["--inspect-wait=localhost:0"], source);
        let mut client = Client::attach(&program.url);
        client.call("Runtime.enable", json!({}));
        client.evaluate("gift = 7");
        client.call("Runtime.runIfWaitingForDebugger", json!({}));
        assert_eq!(program.output_line(), "got 7");
        assert_eq!(client.event("Runtime.consoleAPICalled")["args"][1]["value"], 7);
        let thrown = client.event("Runtime.exceptionThrown");
        assert_eq!(thrown["exceptionDetails"]["exception"]["className"], "RangeError");
        client.event("Runtime.executionContextDestroyed");
        program.wait_for_message("Waiting for the debugger to disconnect");
        assert_eq!(client.evaluate("gift"), 7);
        drop(client);
        assert_eq!(program.exit_status(), Some(1));
    }

    fn an_idle_program_is_served_and_can_be_ended(caroni) {
        let mut program = Inspected::start(caroni, &["--inspect=0"], "setInterval(() => {}, 1e9); console.log()");
        program.output_line();
        let mut client = Client::attach(&program.url);
        assert_eq!(client.evaluate("new Promise((resolve) => setTimeout(resolve, 1, 'later'))"), "later");
        client.send("Runtime.evaluate", json!({ "expression": "process.exit(3)" }));
        program.wait_for_message("Waiting for the debugger to disconnect");
        drop(client);
        assert_eq!(program.exit_status(), Some(3));
    }

    fn a_busy_loop_is_served_in_every_mode(_caroni) {
        for caroni in Mode::ALL.map(Caroni::new) {
            let program = busy(&caroni, "");
            let mut client = Client::attach(&program.url);
            client.call("Runtime.enable", json!({}));
            assert_eq!(client.evaluate("console.log({ turns }); done = [{ é: 1 }]"), json!([{ "é": 1 }]));
            assert_eq!(client.event("Runtime.consoleAPICalled")["args"][0]["preview"]["properties"][0]["name"], "turns");
            drop(client);
            assert_eq!(program.exit_status(), Some(0));
        }
    }

    fn recordings_end_with_their_client(caroni) {
        let program = busy(caroni, "");
        let mut first = Client::attach(&program.url);
        let starts = ["Profiler.start", "HeapProfiler.startSampling", "HeapProfiler.startTrackingHeapObjects"];
        let mut second = Client::attach(&program.url);
        for method in starts {
            first.call(method, json!({}));
            second.send(method, json!({}));
            assert_eq!(second.receive()["error"]["code"], -32000, "{method}");
        }
        drop(first);
        let mut is_refused = || {
            second.send(starts[0], json!({}));
            second.receive().get("error").is_some()
        };
        while is_refused() {}
        starts.iter().for_each(|method| drop(second.call(method, json!({}))));
    }

    fn a_client_that_stalls_or_vanishes_does_no_harm(caroni) {
        let mut program = busy(caroni, LARGE);
        let [mut stalled, mut vanishing, mut patient] = [(); 3].map(|()| Client::attach(&program.url));
        for client in [&mut stalled, &mut vanishing] {
            client.send("HeapProfiler.takeHeapSnapshot", json!({}));
            assert_eq!(client.receive()["method"], "HeapProfiler.addHeapSnapshotChunk");
        }
        drop(vanishing);
        patient.call("HeapProfiler.takeHeapSnapshot", json!({}));
        let snapshot: Value = serde_json::from_str(&patient.take_snapshot_text()).unwrap();
        let is_kept = |text: &&Value| text.as_str().unwrap().matches('€').count() > 800;
        assert_eq!(snapshot["strings"].as_array().unwrap().iter().filter(is_kept).count(), 20_000);
        patient.evaluate("done = true");
        drop(patient);
        program.wait_for_message("Waiting for the debugger to disconnect");
        assert_eq!(program.exit_status(), Some(0));
    }

    fn a_script_opens_and_closes_the_server(caroni) {
        let source = "const inspector = require('node:inspector');
            inspector.open(0, undefined, true);
            const { port } = new URL(inspector.url());
            inspector.close();
            const closed = inspector.url();
            inspector.open(Number(port));
            console.log(closed, inspector.url().includes(port));";
        let mut program = Inspected::start(caroni, &[], source);
        let mut client = Client::attach(&program.url);
        client.call("Runtime.runIfWaitingForDebugger", json!({}));
        assert_eq!(program.output_line(), "undefined true");
        assert_eq!(program.exit_status(), Some(0));
    }

    fn bad_addresses_are_explained(caroni) {
        caroni.run(&["--inspect=99999", "-e", "0"]).refuses(9, "expected a port");
        caroni.run(&["--inspect-brk", "-e", "0"]).refuses(9, "--inspect-wait");
        let taken = TcpListener::bind("127.0.0.1:0").unwrap();
        let address = taken.local_addr().unwrap();
        let complaint = format!("Starting inspector on {address} failed: address already in use");
        let ran = caroni.run(&[&format!("--inspect={address}"), "-p", "1"]).fails(0, &[&complaint]);
        assert_eq!(ran.stdout, "1\n");
        caroni.run(&[&format!("--inspect-wait={address}"), "-p", "1"]).fails(12, &[&complaint]);
    }
}
