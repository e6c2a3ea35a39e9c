//! Finding the file that a specifier means.

use std::cell::{Cell, OnceCell, RefCell};
use std::ffi::OsString;
use std::path::{Path, PathBuf};

use caroni_runtime::*;
use oxc_resolver::{ResolveError, ResolveOptions, Resolver};

use super::optional_text;
use crate::arguments::{short_string, throw_with};

/// What the resolver remembers is outside the heap, so it starts afresh after this many lookups.
const LOOKUPS_PER_RESOLVER: u32 = 1000;

pub(super) static PROPERTIES: &[Property] = &[
    Property::method("findFile", 2, find_file),
    Property::method("findPackageFile", 1, find_package_file),
    Property::method("resolve", 3, resolve),
];

#[derive(Default)]
struct Resolution {
    /// The conditions that the user adds to Node's.
    conditions: OnceCell<Vec<String>>,
    /// Holds what has been seen of the file system.
    resolver: RefCell<Option<Resolver>>,
    lookups: Cell<u32>,
}

pub(crate) fn add_conditions(cx: &Cx<'_>, conditions: &[String]) {
    cx.state::<Resolution>().conditions.get_or_init(|| conditions.to_vec());
}

/// Has the next lookup read the file system anew.
pub(crate) fn forget_files(cx: &Cx<'_>) {
    let resolution = cx.state::<Resolution>();
    resolution.resolver.take();
    resolution.lookups.take();
}

/// The real path of `path`, or of that with one of `extensions`, if it is anything but a directory.
fn file_at(path: &Path, extensions: &[impl AsRef<str>]) -> Option<PathBuf> {
    let suffixes = [""].into_iter().chain(extensions.iter().map(AsRef::as_ref));
    suffixes.map(|suffix| OsString::from_iter([path.as_os_str(), suffix.as_ref()])).find_map(
        |file| {
            match Path::new(&file).metadata().ok()? {
                found if found.is_dir() => None,
                found if found.is_file() => Path::new(&file).canonicalize().ok(),
                // A pipe has no real path.
                _ => Some(file.into()),
            }
        },
    )
}

fn extensions(cx: &mut Cx<'_>, array: Local<'_>) -> Result<Vec<String>> {
    let list = cx.list_from_array_like(array)?;
    (0..list.len()).map(|index| short_string(cx, "extension", list.get(cx, index))).collect()
}

/// `findFile(path, extensions)`
fn find_file<'s>(cx: &mut Cx<'s>, args: Args<'s>) -> Result<Local<'s>> {
    let path = short_string(cx, "path", args.get(0))?;
    let file = file_at(Path::new(&path), &extensions(cx, args.get(1))?);
    optional_text(cx, file.as_deref().map(Path::to_string_lossy))
}

/// The `package.json` that governs the files of a directory.
fn find_package_file<'s>(cx: &mut Cx<'s>, args: Args<'s>) -> Result<Local<'s>> {
    let directory = short_string(cx, "path", args.get(0))?;
    let scopes = Path::new(&directory).ancestors().take_while(|it| !it.ends_with("node_modules"));
    let file = scopes.map(|scope| scope.join("package.json")).find(|file| file.is_file());
    optional_text(cx, file.as_deref().map(Path::to_string_lossy))
}

/// `resolve(directory, specifier[, extensions])` gives a real path, `node:NAME`, or `undefined`. It
/// follows the rules of `require` if there are extensions to try, and otherwise those of `import`.
fn resolve<'s>(cx: &mut Cx<'s>, args: Args<'s>) -> Result<Local<'s>> {
    let directory = short_string(cx, "path", args.get(0))?;
    let specifier = short_string(cx, "specifier", args.get(1))?;
    let extensions = args.get(2).to_boolean().then(|| extensions(cx, args.get(2))).transpose()?;
    let options = options(cx, extensions);
    let resolution = cx.state::<Resolution>();
    if resolution.lookups.replace(resolution.lookups.get() + 1) == LOOKUPS_PER_RESOLVER {
        forget_files(cx);
    }
    let look_up = || {
        let mut shared = resolution.resolver.borrow_mut();
        let shared = shared.get_or_insert_with(|| Resolver::new(options.clone()));
        shared.clone_with_options(options.clone()).resolve(&directory, &specifier)
    };
    // A failure may rest on a file that has appeared since.
    let outcome = look_up().or_else(|error| match error {
        ResolveError::Builtin { .. } => Err(error),
        _ => {
            forget_files(cx);
            look_up()
        }
    });
    match outcome {
        Ok(found) => optional_text(cx, Some(found.path().to_string_lossy())),
        Err(ResolveError::Builtin { resolved, .. }) => optional_text(cx, Some(resolved)),
        Err(ResolveError::NotFound(_) | ResolveError::Specifier(_)) => Ok(cx.undefined()),
        Err(error) => {
            let (code, message) = describe(&error);
            Err(throw_with(cx, ErrorType::Error, &message, &[("code", code)]))
        }
    }
}

fn options(cx: &Cx<'_>, extensions: Option<Vec<String>>) -> ResolveOptions {
    let is_import = extensions.is_none();
    let standard = ["node", "module-sync", if is_import { "import" } else { "require" }];
    let added = cx.state::<Resolution>().conditions.get().into_iter().flatten().cloned();
    let defaults = ResolveOptions::default();
    ResolveOptions {
        condition_names: standard.map(String::from).into_iter().chain(added).collect(),
        extensions: extensions.unwrap_or_else(|| defaults.extensions.clone()),
        fully_specified: is_import,
        node_path: !is_import,
        builtin_modules: true,
        ..defaults
    }
}

/// Node's code for an error, and a message.
fn describe(error: &ResolveError) -> (&'static str, String) {
    use ResolveError::*;
    let code = match error {
        PackagePathNotExported { subpath, package_json_path, .. } => {
            let file = package_json_path.display();
            let message = match subpath.as_str() {
                "." => format!("No \"exports\" main defined in {file}"),
                _ => format!("Package subpath '{subpath}' is not defined by \"exports\" in {file}"),
            };
            return ("ERR_PACKAGE_PATH_NOT_EXPORTED", message);
        }
        Json(error) => {
            let (file, reason) = (error.path.display(), &error.message);
            return (
                "ERR_INVALID_PACKAGE_CONFIG",
                format!("Invalid package config {file}: {reason}"),
            );
        }
        PackageImportNotDefined(..) => "ERR_PACKAGE_IMPORT_NOT_DEFINED",
        InvalidPackageTarget(..) => "ERR_INVALID_PACKAGE_TARGET",
        InvalidModuleSpecifier(..) => "ERR_INVALID_MODULE_SPECIFIER",
        InvalidPackageConfig(_)
        | InvalidPackageConfigDefault(_)
        | InvalidPackageConfigDirectory(_) => "ERR_INVALID_PACKAGE_CONFIG",
        _ => "MODULE_NOT_FOUND",
    };
    (code, error.to_string())
}
