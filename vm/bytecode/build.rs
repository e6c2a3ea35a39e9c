//! Fingerprints the front end's sources, so that a code cache serves only the build that made it.

use std::hash::{DefaultHasher, Hash, Hasher};
use std::path::Path;
use std::{fs, io};

fn main() -> io::Result<()> {
    let mut hasher = DefaultHasher::new();
    // A published crate has no sibling folder, and its version tells the rest.
    env!("CARGO_PKG_VERSION").hash(&mut hasher);
    for folder in ["src", "../syntax/src"].map(Path::new).into_iter().filter(|it| it.is_dir()) {
        println!("cargo::rerun-if-changed={}", folder.display());
        hash_contents(folder, &mut hasher)?;
    }
    println!("cargo::rustc-env=CARONI_FRONT_END_BUILD={:016x}", hasher.finish());
    Ok(())
}

fn hash_contents(path: &Path, hasher: &mut DefaultHasher) -> io::Result<()> {
    if !path.is_dir() {
        return fs::read(path).map(|bytes| bytes.hash(hasher));
    }
    let children = path.read_dir()?.map(|entry| Ok(entry?.path()));
    let mut children = children.collect::<io::Result<Vec<_>>>()?;
    children.sort();
    children.iter().try_for_each(|child| hash_contents(child, hasher))
}
