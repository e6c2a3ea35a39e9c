//! Runs the binary in a folder of its own, and checks how it ended.

use std::fs;
use std::path::PathBuf;
use std::process::{Command, Output, Stdio};

use tempfile::TempDir;

pub type Test = (&'static str, fn(&Caroni));

/// Declares functions, and lists them in `TESTS`.
macro_rules! tests {
    ($(fn $name:ident($caroni:ident) $body:block)*) => {
        $(fn $name($caroni: &$crate::harness::Caroni) $body)*

        pub const TESTS: &[$crate::harness::Test] =
            &[$((concat!(module_path!(), "::", stringify!($name)), $name)),*];
    };
}

pub(crate) use tests;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Mode {
    /// As users run it. It is not among [`ALL`](Self::ALL).
    Default,
    Interpreter,
    Jit,
    Stress,
}

impl Mode {
    pub const ALL: [Self; 3] = [Self::Interpreter, Self::Jit, Self::Stress];

    pub fn name(self) -> &'static str {
        match self {
            Self::Default => "default",
            Self::Interpreter => "interpreter",
            Self::Jit => "jit",
            Self::Stress => "stress",
        }
    }

    fn flags(self) -> &'static [&'static str] {
        match self {
            Self::Default => &[],
            Self::Interpreter => &["--jitless"],
            Self::Jit => &["--always-jit"],
            Self::Stress => &["--always-jit", "--gc-stress", "--verify-heap"],
        }
    }
}

pub struct Caroni {
    pub mode: Mode,
    folder: TempDir,
}

impl Caroni {
    pub fn new(mode: Mode) -> Self {
        Self { mode, folder: TempDir::new().unwrap() }
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.folder.path().canonicalize().unwrap().join(name)
    }

    pub fn write(&self, name: &str, contents: impl AsRef<[u8]>) {
        fs::create_dir_all(self.path(name).parent().unwrap()).unwrap();
        fs::write(self.path(name), contents).unwrap();
    }

    pub fn read(&self, name: &str) -> String {
        fs::read_to_string(self.path(name)).unwrap()
    }

    /// The names in a folder, sorted.
    pub fn list(&self, folder: &str) -> Vec<String> {
        let entries = self.path(folder).read_dir().unwrap();
        let mut names: Vec<_> =
            entries.map(|entry| entry.unwrap().file_name().into_string().unwrap()).collect();
        names.sort();
        names
    }

    pub fn command(&self, arguments: &[&str]) -> Command {
        let mut command = Command::new(env!("CARGO_BIN_EXE_caroni"));
        command.args(self.mode.flags()).args(arguments);
        command.current_dir(&self.folder).stdin(Stdio::null());
        command
    }

    pub fn run(&self, arguments: &[&str]) -> Outcome {
        self.command(arguments).output().unwrap().into()
    }

    /// Runs a subcommand, whose name must come first, and so without the flags of a mode.
    pub fn tool(&self, arguments: &[&str]) -> Outcome {
        let mut command = Command::new(env!("CARGO_BIN_EXE_caroni"));
        command.args(arguments).current_dir(&self.folder).output().unwrap().into()
    }

    /// Runs `source` as `main.js`.
    pub fn script(&self, source: &str) -> Outcome {
        self.write("main.js", source);
        self.run(&["main.js"])
    }
}

pub struct Outcome {
    /// `None` after a signal.
    status: Option<i32>,
    pub stdout: String,
    pub stderr: String,
}

impl From<Output> for Outcome {
    fn from(output: Output) -> Self {
        let [stdout, stderr] =
            [output.stdout, output.stderr].map(|it| String::from_utf8(it).unwrap());
        Self { status: output.status.code(), stdout, stderr }
    }
}

impl Outcome {
    #[track_caller]
    pub fn exits(self, status: i32) -> Self {
        assert_eq!(self.status, Some(status), "\n{}{}", self.stdout, self.stderr);
        self
    }

    /// Gives the standard output.
    #[track_caller]
    pub fn succeeds(self) -> String {
        let outcome = self.exits(0);
        assert_eq!(outcome.stderr, "");
        outcome.stdout
    }

    #[track_caller]
    pub fn prints(self, lines: &str) {
        assert_eq!(self.succeeds(), format!("{lines}\n"));
    }

    /// The standard error has all of `parts`.
    #[track_caller]
    pub fn fails(self, status: i32, parts: &[&str]) -> Self {
        let outcome = self.exits(status);
        for part in parts {
            assert!(outcome.stderr.contains(part), "no {part:?} in:\n{}", outcome.stderr);
        }
        outcome
    }

    /// All that is printed is one line of error.
    #[track_caller]
    pub fn refuses(self, status: i32, reason: &str) {
        let Self { stdout, stderr, .. } = self.fails(status, &["caroni: ", reason]);
        assert_eq!((&*stdout, stderr.lines().count()), ("", 1), "{stderr}");
    }
}
