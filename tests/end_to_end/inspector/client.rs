//! A program under `--inspect`, and a client of the protocol.

use std::io::{BufRead, BufReader, ErrorKind, Read, Write};
use std::net::TcpStream;
use std::process::{Child, ChildStderr, ChildStdout, Stdio};
use std::time::Duration;

use serde_json::{Value, json};
use tungstenite::WebSocket;

use crate::harness::Caroni;

/// Only a test that has failed waits this long.
const PATIENCE: Duration = Duration::from_secs(180);

pub struct Inspected {
    child: Child,
    stdout: BufReader<ChildStdout>,
    stderr: BufReader<ChildStderr>,
    pub url: String,
}

impl Inspected {
    /// Runs `source` with `flags`, until the server has said where it is.
    pub fn start(caroni: &Caroni, flags: &[&str], source: &str) -> Self {
        caroni.write("main.js", source);
        let mut command = caroni.command(&[flags, &["main.js"]].concat());
        let mut child = command.stdout(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap();
        let stdout = BufReader::new(child.stdout.take().unwrap());
        let stderr = BufReader::new(child.stderr.take().unwrap());
        let mut program = Self { child, stdout, stderr, url: String::new() };
        let first = line(&mut program.stderr);
        program.url = first.strip_prefix("Debugger listening on ").expect(&first).into();
        program
    }

    /// Its host and port, and the path of its WebSocket.
    pub fn address(&self) -> (&str, &str) {
        split(&self.url)
    }

    pub fn output_line(&mut self) -> String {
        line(&mut self.stdout)
    }

    pub fn wait_for_message(&mut self, start: &str) {
        while !line(&mut self.stderr).starts_with(start) {}
    }

    pub fn exit_status(mut self) -> Option<i32> {
        self.child.wait().unwrap().code()
    }

    /// The response to `request`.
    pub fn http(&self, request: &str) -> String {
        let (mut stream, mut response) = (connect(self.address().0), String::new());
        stream.write_all(request.as_bytes()).unwrap();
        stream.shutdown(std::net::Shutdown::Write).unwrap();
        stream.read_to_string(&mut response).unwrap();
        response
    }
}

impl Drop for Inspected {
    fn drop(&mut self) {
        self.child.kill().and_then(|()| self.child.wait()).ok();
    }
}

pub fn line(reader: &mut impl BufRead) -> String {
    reader.lines().next().expect("the process has ended").unwrap()
}

fn split(url: &str) -> (&str, &str) {
    let rest = url.strip_prefix("ws://").unwrap();
    rest.split_at(rest.find('/').unwrap())
}

fn connect(host: &str) -> TcpStream {
    let stream = TcpStream::connect(host).unwrap();
    stream.set_read_timeout(Some(PATIENCE)).unwrap();
    stream
}

pub struct Client {
    pub socket: WebSocket<TcpStream>,
    /// Those that have arrived, oldest first.
    pub events: Vec<Value>,
    last_id: u32,
}

impl Client {
    pub fn attach(url: &str) -> Self {
        let (socket, _) = tungstenite::client(url, connect(split(url).0)).unwrap();
        Self { socket, events: Vec::new(), last_id: 0 }
    }

    pub fn send(&mut self, method: &str, parameters: Value) {
        self.last_id += 1;
        let request = json!({ "id": self.last_id, "method": method, "params": parameters });
        self.socket.send(request.to_string().into()).unwrap();
    }

    pub fn receive(&mut self) -> Value {
        loop {
            match self.socket.read() {
                Ok(tungstenite::Message::Text(text)) => {
                    return serde_json::from_str(&text).unwrap();
                }
                // A read with a time-out ends so if the process is stopped and continued.
                Err(tungstenite::Error::Io(error)) if error.kind() == ErrorKind::Interrupted => {}
                other => drop(other.unwrap()),
            }
        }
    }

    /// Gives the result.
    #[track_caller]
    pub fn call(&mut self, method: &str, parameters: Value) -> Value {
        self.send(method, parameters);
        loop {
            let mut message = self.receive();
            if message["id"] == self.last_id {
                assert_eq!(message.get("error"), None, "{method}");
                return message["result"].take();
            }
            self.events.push(message);
        }
    }

    /// The value of an expression that must not throw.
    #[track_caller]
    pub fn evaluate(&mut self, expression: &str) -> Value {
        let parameters =
            json!({ "expression": expression, "returnByValue": true, "awaitPromise": true });
        let mut reply = self.call("Runtime.evaluate", parameters);
        assert_eq!(reply.get("exceptionDetails"), None);
        reply["result"]["value"].take()
    }

    /// The parameters of the oldest such event that has not been taken.
    pub fn event(&mut self, method: &str) -> Value {
        loop {
            if let Some(index) = self.events.iter().position(|event| event["method"] == method) {
                return self.events.remove(index)["params"].take();
            }
            let event = self.receive();
            self.events.push(event);
        }
    }

    /// Joins the chunks that have arrived.
    pub fn take_snapshot_text(&mut self) -> String {
        let chunks =
            self.events.extract_if(.., |it| it["method"] == "HeapProfiler.addHeapSnapshotChunk");
        chunks.map(|event| event["params"]["chunk"].as_str().unwrap().to_owned()).collect()
    }
}
