//! A release build embeds `lib/`, so a file that is added there must cause a rebuild. Other builds
//! read the folder as they run.

fn main() {
    let is_release = std::env::var("PROFILE").is_ok_and(|profile| profile == "release");
    println!("cargo::rerun-if-changed={}", if is_release { "lib" } else { "build.rs" });
}
