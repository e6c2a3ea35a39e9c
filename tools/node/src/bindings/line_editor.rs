//! Reading the REPL's lines from a terminal. The editor blocks a thread of the pool, so that timers
//! and sockets are served meanwhile.

use std::cell::OnceCell;
use std::path::PathBuf;
use std::sync::mpsc::channel;
use std::sync::{Arc, Mutex, PoisonError};

use caroni_builtins::object::OBJECT_PROTOTYPE;
use caroni_runtime::*;
use rustyline::completion::Completer;
use rustyline::error::ReadlineError;
use rustyline::history::FileHistory;
use rustyline::{CompletionType, Config, Editor, Helper};

use super::tty;
use crate::arguments::short_string;
use crate::event_loop::pool;

const HISTORY_LINES: usize = 1000;

/// `complete(textBeforeCursor)` gives the word that is being typed, and then what it may become.
static COMPLETE: Variable<Value> = Variable::new("repl_completer");

pub(super) static TEMPLATE: Template = Template::object(
    &OBJECT_PROTOTYPE,
    &[Property::method("open", 2, open), Property::method("readLine", 2, read_line)],
);

struct LineEditor {
    editor: Editor<Completions, FileHistory>,
    history_file: Option<PathBuf>,
}

#[derive(Default)]
struct Shared(OnceCell<Arc<Mutex<LineEditor>>>);

impl LineEditor {
    fn new(interrupts: Arc<Interrupts>, history_file: Option<PathBuf>) -> rustyline::Result<Self> {
        let config = Config::builder().completion_type(CompletionType::List).auto_add_history(true);
        let mut editor = Editor::with_config(config.max_history_size(HISTORY_LINES)?.build())?;
        editor.set_helper(Some(Completions(interrupts)));
        if let Some(file) = &history_file {
            // There is none before the first session.
            let _ = editor.load_history(file);
        }
        Ok(Self { editor, history_file })
    }

    fn read(&mut self, prompt: &str) -> rustyline::Result<String> {
        let line = self.editor.readline(prompt)?;
        if let Some(file) = &self.history_file
            && let Err(error) = self.editor.append_history(file)
        {
            let message =
                format!("caroni: cannot keep the history in {}: {error}\n", file.display());
            crate::stdio::Stream::Error.complain(&message);
            self.history_file = None;
        }
        Ok(line)
    }
}

/// `open(complete[, historyFile])`
fn open<'s>(cx: &mut Cx<'s>, args: Args<'s>) -> Result<Local<'s>> {
    let file = args.get(1).to_boolean().then(|| short_string(cx, "history", args.get(1)));
    let editor = LineEditor::new(cx.interrupts().clone(), file.transpose()?.map(PathBuf::from));
    let editor = editor.map_err(|error| cx.throw_error(ErrorType::Error, &error))?;
    cx.state::<Shared>().0.get_or_init(|| Arc::new(Mutex::new(editor)));
    COMPLETE.set(cx, args.get(0));
    // The program may end while the editor has the terminal. If that has no settings, none are lost.
    let _ = tty::preserve(cx);
    Ok(cx.undefined())
}

/// `readLine(prompt, callback)` gives the line, `false` for Ctrl+C, or `null` for Ctrl+D.
fn read_line<'s>(cx: &mut Cx<'s>, args: Args<'s>) -> Result<Local<'s>> {
    let prompt = short_string(cx, "prompt", args.get(0))?;
    let editor = cx.state::<Shared>().0.get().cloned();
    let editor = editor.ok_or_else(|| cx.type_error("The editor is not open"))?;
    let held = prompt.capacity();
    let work = move || editor.lock().unwrap_or_else(PoisonError::into_inner).read(&prompt);
    pool::spawn(cx, args.get(1), held, work, |cx, line| match line {
        Ok(line) => cx.new_string(&line).map(Handle::upcast),
        Err(ReadlineError::Interrupted) => Ok(cx.value(false)),
        Err(ReadlineError::Eof) => Ok(cx.null()),
        Err(error) => Err(cx.throw_error(ErrorType::Error, &error)),
    })?;
    Ok(cx.undefined())
}

/// Asks the isolate from the editor's thread, and waits for the answer.
struct Completions(Arc<Interrupts>);

impl Completer for Completions {
    type Candidate = String;

    fn complete(
        &self,
        line: &str,
        cursor: usize,
        _: &rustyline::Context<'_>,
    ) -> rustyline::Result<(usize, Vec<String>)> {
        let (text, (sender, answer)) = (line[..cursor].to_owned(), channel());
        self.0.post(move |cx| {
            let words = complete(cx, &text);
            cx.catch(words).map(|words| drop(sender.send(words.unwrap_or_default())))
        });
        let mut words = answer.recv().unwrap_or_default().into_iter();
        let before = line[..cursor].strip_suffix(&words.next().unwrap_or_default());
        Ok((before.map_or(cursor, str::len), words.collect()))
    }
}

fn complete(cx: &mut Cx<'_>, text: &str) -> Result<Vec<String>> {
    let (complete, text) = (COMPLETE.get(cx).unwrap_or(cx.undefined()), cx.new_string(text)?);
    let words = cx.call(complete, Undefined, &[text.upcast()])?;
    let words = cx.list_from_array_like(words)?;
    Ok(cx.raw(words).iter().map(|word| word.to_string()).collect())
}

impl Helper for Completions {}

impl rustyline::hint::Hinter for Completions {
    type Hint = String;
}

impl rustyline::highlight::Highlighter for Completions {}

impl rustyline::validate::Validator for Completions {}
