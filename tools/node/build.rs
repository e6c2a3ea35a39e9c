//! The binary embeds `lib/`, so a file that is added there must cause a rebuild.

fn main() {
    println!("cargo::rerun-if-changed=lib");
}
