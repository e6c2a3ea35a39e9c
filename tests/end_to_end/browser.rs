//! A page in headless Chromium, which can reach no host but 127.0.0.1.

use std::io::{BufRead, BufReader, Write};
use std::os::unix::fs::MetadataExt;
use std::os::unix::process::CommandExt;
use std::path::Path;
use std::process::{Child, Command, Stdio};
use std::sync::mpsc::{Receiver, channel};
use std::time::Duration;

use nix::sys::signal::{Signal, killpg};
use nix::unistd::Pid;
use serde_json::{Value, json};
use tempfile::TempDir;

use crate::outside;

/// Only so that a hung browser fails its test.
const PATIENCE: Duration = Duration::from_secs(180);
/// Chromium speaks its protocol on descriptors 3 and 4, as JSON with a NUL after each message.
const WITH_PIPES: &str = r#"exec "$0" "$@" 3<&0 4>&1 </dev/null >/dev/null 2>&1"#;
const FLAGS: &[&str] = &[
    "--headless",
    "--remote-debugging-pipe",
    "--no-first-run",
    "--no-proxy-server",
    "--disable-gpu",
    "--disable-quic",
    "--disable-sync",
    "--disable-background-networking",
    "--disable-component-update",
    "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1",
    "--window-size=1280,1000",
];

pub struct Browser {
    process: Child,
    messages: Receiver<Value>,
    events: Vec<Value>,
    session: Option<Value>,
    last_id: u64,
    _home: TempDir,
}

impl Browser {
    /// `None` if the test is to be left out.
    #[track_caller]
    pub fn start() -> Option<Self> {
        let (chromium, home) = (outside::program("chromium")?, TempDir::new().unwrap());
        let mut command = Command::new("sh");
        command.args(["-c", WITH_PIPES]).arg(chromium).args(FLAGS);
        // Chromium refuses to run as root in its sandbox.
        command.args((home.path().metadata().unwrap().uid() == 0).then_some("--no-sandbox"));
        command.arg(format!("--user-data-dir={}", home.path().display()));
        command.envs(["XDG_CONFIG_HOME", "XDG_CACHE_HOME", "TMPDIR"].map(|it| (it, home.path())));
        command.stdin(Stdio::piped()).stdout(Stdio::piped()).process_group(0);
        let mut process = command.spawn().unwrap();

        let (output, (sender, messages)) = (process.stdout.take().unwrap(), channel());
        std::thread::spawn(move || {
            let mut all = BufReader::new(output).split(0).map_while(Result::ok);
            all.try_for_each(|it| sender.send(serde_json::from_slice(&it).ok()?).ok())
        });
        let mut browser =
            Self { process, messages, events: Vec::new(), session: None, last_id: 0, _home: home };
        let tab = browser.call("Target.createTarget", json!({ "url": "about:blank" }));
        let attach = json!({ "targetId": tab["targetId"], "flatten": true });
        browser.session = Some(browser.call("Target.attachToTarget", attach)["sessionId"].take());
        for domain in ["Page", "Runtime", "Log"] {
            browser.call(&format!("{domain}.enable"), json!({}));
        }
        Some(browser)
    }

    pub fn open(&mut self, file: &Path) {
        self.navigate(&format!("file://{}", file.display()));
    }

    /// Returns when the page has loaded.
    pub fn navigate(&mut self, url: &str) {
        self.events.clear();
        let navigation = self.call("Page.navigate", json!({ "url": url }));
        assert_eq!(navigation.get("errorText"), None, "{url}");
        while !self.events.iter().any(|event| event["method"] == "Page.loadEventFired") {
            let event = self.receive();
            self.events.push(event);
        }
    }

    /// The value of a script or of its promise, whatever the page's own policy on scripts.
    #[track_caller]
    pub fn evaluate(&mut self, script: &str) -> Value {
        let request = json!({ "expression": script, "awaitPromise": true, "returnByValue": true });
        let mut reply = self.call("Runtime.evaluate", request);
        assert_eq!(reply.get("exceptionDetails"), None, "{script}");
        reply["result"]["value"].take()
    }

    /// The page's uncaught exceptions, and what it failed or was forbidden to load or run.
    pub fn problems(&mut self) -> Vec<&Value> {
        self.evaluate("0");
        let is_problem = |event: &&Value| {
            event["method"] == "Runtime.exceptionThrown"
                || event["params"]["entry"]["level"] == "error"
        };
        self.events.iter().filter(is_problem).collect()
    }

    /// A snapshot of the page's heap, with an element that has left its document.
    pub fn heap_snapshot(&mut self) -> String {
        self.evaluate(
            "globalThis.kept = document.createElement('ul'); kept.innerHTML = '<li id=a>'",
        );
        self.call("HeapProfiler.takeHeapSnapshot", json!({}));
        self.events.iter().filter_map(|event| event["params"]["chunk"].as_str()).collect()
    }

    /// Any method of the DevTools protocol.
    #[track_caller]
    pub fn call(&mut self, method: &str, params: Value) -> Value {
        self.last_id += 1;
        let mut request = json!({ "id": self.last_id, "method": method, "params": params });
        if let Some(session) = &self.session {
            request["sessionId"] = session.clone();
        }
        self.process.stdin.as_ref().unwrap().write_all(format!("{request}\0").as_bytes()).unwrap();
        loop {
            let mut message = self.receive();
            if message["id"] == self.last_id {
                assert_eq!(message.get("error"), None, "{method}");
                return message["result"].take();
            }
            self.events.push(message);
        }
    }

    fn receive(&self) -> Value {
        self.messages.recv_timeout(PATIENCE).expect("Chromium answers")
    }
}

impl Drop for Browser {
    fn drop(&mut self) {
        let _ = killpg(Pid::from_raw(self.process.id().cast_signed()), Signal::SIGKILL);
        let _ = self.process.wait();
    }
}
