//! Finding the tests. A test is known by its path under the suite's `test` folder.

use std::path::Path;
use std::{fs, io};

use crate::settings::Settings;

/// Caroni has no `Intl`, and the staged tests are not part of the standard.
const DEFAULT_PREFIXES: &[&str] = &["annexB/", "built-ins/", "harness/", "language/"];

/// The tests that the settings ask for, in order.
pub fn select(settings: &Settings) -> io::Result<Vec<String>> {
    let mut prefixes: Vec<_> =
        settings.prefixes.iter().map(|prefix| prefix.trim_start_matches("test/")).collect();
    if prefixes.is_empty() {
        prefixes.extend(DEFAULT_PREFIXES);
    }
    let (root, mut tests) = (settings.suite.join("test"), Vec::new());
    collect(&root, "", &prefixes, &mut tests)
        .map_err(|error| io::Error::other(format!("cannot read {}: {error}", root.display())))?;
    tests.sort();
    if let Some(count) = settings.sample {
        fastrand::Rng::with_seed(settings.seed).shuffle(&mut tests);
        tests.truncate(count);
        tests.sort();
    }
    if tests.is_empty() { Err(io::Error::other("no test is selected")) } else { Ok(tests) }
}

fn collect(
    root: &Path,
    folder: &str,
    prefixes: &[&str],
    tests: &mut Vec<String>,
) -> io::Result<()> {
    for entry in fs::read_dir(root.join(folder))? {
        let entry = entry?;
        let path = format!("{folder}{}", entry.file_name().display());
        let is_selected = |path: &str| prefixes.iter().any(|prefix| path.starts_with(prefix));
        if entry.file_type()?.is_dir() {
            let inner = path + "/";
            if is_selected(&inner) || prefixes.iter().any(|prefix| prefix.starts_with(&inner)) {
                collect(root, &inner, prefixes, tests)?;
            }
        } else if is_selected(&path) && path.ends_with(".js") && !path.contains("_FIXTURE") {
            tests.push(path);
        }
    }
    Ok(())
}
