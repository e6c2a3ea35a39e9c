//! `caroni flame`

mod record;

use std::ffi::OsString;
use std::fs::File;
use std::io::{self, BufWriter, Write};
use std::path::{Path, PathBuf};

use caroni_analyze::flame::{self, Stacks, View};
use clap::builder::{PossibleValuesParser, TypedValueParser};

use super::Command;
use super::report_output::{cannot_write, check_writable, print};
use crate::{child, flags};

/// An input with another extension is a script.
const RECORDINGS: [&str; 6] =
    ["cpuprofile", "heapprofile", "heapsnapshot", "heaptimeline", "json", "gz"];
const VIEWS: [(&str, View); 4] = [
    ("cpu", View::Cpu),
    ("allocated", View::Allocated),
    ("live", View::Live),
    ("retained", View::Retained),
];

#[derive(clap::Args)]
#[command(after_help = "For a script, the flags of `caroni --help` may be given too.")]
pub struct Flame {
    /// What the widths stand for [default: cpu for a script, or what the file has]
    #[arg(long, value_parser = view())]
    view: Option<View>,
    /// Show the difference from an earlier script, profile or snapshot
    #[arg(long, value_name = "INPUT")]
    base: Option<OsString>,
    /// Where the SVG goes
    #[arg(short, long, value_name = "FILE", default_value = "flame.svg")]
    output: PathBuf,
    /// Also write folded stacks
    #[arg(long, value_name = "FILE")]
    folded: Option<PathBuf>,
    /// Also write a profile for pprof
    #[arg(long, value_name = "FILE")]
    pprof: Option<PathBuf>,
    /// The rows of the table
    #[arg(long, value_name = "N", default_value_t = 15)]
    rows: usize,
    /// For a server: a shell command that drives it, given $URL and $PORT; the run ends with it
    #[arg(long, value_name = "COMMAND")]
    load: Option<String>,
    #[command(flatten)]
    engine: child::PassedOn,
    /// A script and its arguments, or a .cpuprofile, .heapprofile or .heapsnapshot
    #[arg(required = true, trailing_var_arg = true, value_name = "INPUT")]
    input: Vec<OsString>,
}

impl Flame {
    pub fn run(self) -> Result<i32, String> {
        if self.input.len() == 1 || !is_recording(self.input[0].as_ref()) {
            child::note_misplaced_flags::<Self>(&self.input);
            return self.draw();
        }
        // A file takes no arguments, so what follows it is ours.
        let mut words = Vec::from_iter(std::env::args_os());
        let at = words.len() - self.input.len();
        words[at..].rotate_left(1);
        match flags::parse(words)? {
            Command::Flame(flame) if flame.input.len() == 1 => flame.draw(),
            _ => Err("there is more than one input; `--base=EARLIER LATER` compares two".into()),
        }
    }

    fn draw(&self) -> Result<i32, String> {
        for output in [&self.output].into_iter().chain(&self.folded).chain(&self.pprof) {
            let mut inputs = self.input[..1].iter().chain(&self.base);
            inputs.try_for_each(|input| check_writable(output, input.as_ref()))?;
        }
        let mut subject = child::in_words(&self.input);
        let mut stacks = self.stacks_of(&self.input, self.view)?;
        if stacks.is_empty() {
            return Err(format!("there is nothing to draw: {subject} gave no samples"));
        }
        if let Some(base) = &self.base {
            let program = [std::slice::from_ref(base), &self.input[1..]].concat();
            stacks = stacks.compared_with(&self.stacks_of(&program, Some(stacks.view()))?);
            subject = format!("{subject} against {}", base.display());
        }
        write(&self.output, |out| flame::write_svg(&stacks, &subject, out))?;
        self.folded.iter().try_for_each(|it| write(it, |out| flame::write_folded(&stacks, out)))?;
        self.pprof.iter().try_for_each(|it| write(it, |out| flame::write_pprof(&stacks, out)))?;
        let table = flame::top(&stacks, &subject, self.rows);
        print(format_args!("{table}\nThe flame graph is in {}\n", self.output.display()))
            .map(|()| 0)
    }

    fn stacks_of(&self, input: &[OsString], view: Option<View>) -> Result<Stacks, String> {
        let path = Path::new(&input[0]);
        let cannot_read = |reason: String| format!("cannot read {}: {reason}", path.display());
        let file = File::open(path).map_err(|error| cannot_read(error.to_string()))?;
        if is_recording(path) {
            return Stacks::read(file, view).map_err(cannot_read);
        }
        record::record(&self.engine.0, input, view.unwrap_or(View::Cpu), self.load.as_deref())
    }
}

fn view() -> impl TypedValueParser<Value = View> {
    PossibleValuesParser::new(VIEWS.map(|(name, _)| name)).map(|given| {
        VIEWS.iter().find(|(name, _)| *name == given).expect("it is a possible value").1
    })
}

fn is_recording(path: &Path) -> bool {
    path.extension().is_some_and(|it| RECORDINGS.iter().any(|known| it.eq_ignore_ascii_case(known)))
}

fn write(
    path: &Path,
    body: impl FnOnce(&mut BufWriter<File>) -> io::Result<()>,
) -> Result<(), String> {
    let file = File::create(path).map(BufWriter::new);
    let written = file.and_then(|mut out| body(&mut out).and_then(|()| out.flush()));
    written.map_err(|error| cannot_write(path, error))
}
