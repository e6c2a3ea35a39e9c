//! CommonJS modules: finding a file, running it once, and the `require` that it is given.

use std::fs::File;
use std::io;
use std::path::{Path, PathBuf};

use caroni_runtime::*;

use crate::{arguments, files, library};

const BYTE_ORDER_MARK: &[u8] = "\u{FEFF}".as_bytes();

/// `require.cache`: each module by the real path of its file.
static CACHE: Variable<JsObject> = Variable::new("require_cache");
static MAIN: Variable<JsObject> = Variable::new("main_module");
static MODULE: Record = Record { keys: &["id", "path", "exports", "filename", "loaded"] };
/// Its data is the directory from which relative paths start.
static REQUIRE: Native = Native::new("require", 1, require);

/// The real path of the readable file that `path`, `path.js` or `path/index.js` names.
pub(crate) fn resolve(path: &Path) -> io::Result<PathBuf> {
    let candidates = [path.to_owned(), path.with_added_extension("js"), path.join("index.js")];
    match candidates.iter().find(|it| it.metadata().is_ok_and(|metadata| !metadata.is_dir())) {
        Some(file) if file.is_file() => File::open(file).and_then(|_| file.canonicalize()),
        // A pipe has no real path, and can be opened only once.
        Some(pipe) => std::path::absolute(pipe),
        None => Err(path.metadata().err().unwrap_or(io::ErrorKind::IsADirectory.into())),
    }
}

pub(crate) fn run_main(cx: &mut Cx<'_>, file: &Path) -> Result<()> {
    let module = Module::new(cx, file)?;
    MAIN.set(cx, module.object);
    module.run(cx, file)
}

/// Gives code from the command line, as globals, what a module has as parameters.
pub(crate) fn define_globals(cx: &mut Cx<'_>) -> Result<()> {
    let module = Module::new(cx, &std::env::current_dir().unwrap_or_default().join("[eval]"))?;
    let names = ["exports", "require", "module", "__filename", "__dirname"];
    for (name, value) in names.into_iter().zip(module.parameters(cx)?) {
        cx.define(cx.global_object(), name, value, Attributes::HIDDEN)?;
    }
    Ok(())
}

fn require<'s>(cx: &mut Cx<'s>, args: Args<'s>) -> Result<Local<'s>> {
    let id = arguments::short_string(cx, "id", args.get(0))?;
    let name = id.strip_prefix("node:").unwrap_or(&id);
    if library::is_public(name) {
        return library::require(cx, name);
    }
    let directory = args.data(cx).expect::<JsString>().to_rust_string();
    let is_path = !id.is_empty() && matches!(id.split('/').next(), Some("" | "." | ".."));
    let Some(Ok(file)) = is_path.then(|| resolve(&Path::new(&directory).join(&id))) else {
        let (message, code) = match id.starts_with("node:") {
            true => (format!("No such built-in module: {id}"), "ERR_UNKNOWN_BUILTIN_MODULE"),
            false => (format!("Cannot find module '{id}'"), "MODULE_NOT_FOUND"),
        };
        return Err(arguments::throw_with(cx, ErrorType::Error, &message, &[("code", code)]));
    };
    let cache = cache(cx)?;
    let module = match cx.get(cache, &*file.to_string_lossy())?.cast::<JsObject>() {
        Some(module) => module,
        None => {
            let module = Module::new(cx, &file)?;
            module.run(cx, &file)?;
            module.object
        }
    };
    cx.get(module, "exports")
}

fn cache<'s>(cx: &mut Cx<'s>) -> Result<Local<'s, JsObject>> {
    CACHE.get_or_init(cx, |cx| cx.object_create(None))
}

struct Module<'s> {
    object: Local<'s, JsObject>,
    exports: Local<'s>,
    filename: Local<'s>,
    directory: Local<'s>,
}

impl<'s> Module<'s> {
    fn new(cx: &mut Cx<'s>, file: &Path) -> Result<Self> {
        let filename = cx.new_string(&file.to_string_lossy())?.upcast();
        let directory = cx.new_string(&file.parent().unwrap_or(file).to_string_lossy())?.upcast();
        let exports = cx.new_object()?.upcast();
        let fields = [filename, directory, exports, filename, cx.value(false)];
        Ok(Self { object: cx.new_record(&MODULE, &fields)?, exports, filename, directory })
    }

    fn parameters(&self, cx: &mut Cx<'s>) -> Result<[Local<'s>; 5]> {
        let (require, cache) = (cx.new_closure(&REQUIRE, self.directory)?, cache(cx)?);
        let main = MAIN.get(cx).map_or(cx.undefined(), Handle::upcast);
        cx.define(require, "main", main, Attributes::DEFAULT)?;
        cx.define(require, "cache", cache, Attributes::DEFAULT)?;
        Ok([self.exports, require.upcast(), self.object.upcast(), self.filename, self.directory])
    }

    /// The module is cached while it runs, so that a cycle finds it, and forgotten if it throws.
    fn run(&self, cx: &mut Cx<'s>, file: &Path) -> Result<()> {
        let cache = cache(cx)?;
        cx.set(cache, self.filename, self.object)?;
        let result = self.evaluate(cx, file);
        if let Err(exception) = cx.catch(result)? {
            cx.delete(cache, self.filename)?;
            return Err(cx.rethrow(exception));
        }
        cx.define(self.object, "loaded", true, Attributes::DEFAULT)
    }

    fn evaluate(&self, cx: &mut Cx<'s>, file: &Path) -> Result<()> {
        let source = read_source(cx, file)?;
        let script = cx.new_script(source.upcast(), self.filename.expect())?;
        let body = cx.compile(script, SourceGoal::CommonJs)?;
        let parameters = self.parameters(cx)?;
        cx.call(body, self.exports, &parameters).map(drop)
    }
}

fn read_source<'s>(cx: &mut Cx<'s>, file: &Path) -> Result<Local<'s, FlatString>> {
    let contents = files::read(cx, file)?;
    files::decode_utf8(cx, contents.bytes.strip_prefix(BYTE_ORDER_MARK).unwrap_or(&contents.bytes))
}
