//! Tells the program which commit and compiler it is built from, for the manifest of each run.

use std::path::Path;
use std::process::Command;
use std::{env, fs};

fn main() {
    println!("cargo::rerun-if-changed=build.rs");
    let compiler = env::var("RUSTC").ok().and_then(|rustc| output(&rustc, &["--version"]));
    println!("cargo::rustc-env=NPUZ_COMPILER={}", compiler.as_deref().unwrap_or("unknown"));
    let commit = packaged_commit().or_else(checked_out_commit);
    println!("cargo::rustc-env=NPUZ_COMMIT={}", commit.unwrap_or_default());
}

/// `cargo package` leaves `{"git": {"sha1": "…", "dirty": true}, …}` in the crate.
fn packaged_commit() -> Option<String> {
    let info = fs::read_to_string(".cargo_vcs_info.json").ok()?;
    let commit = info.split('"').skip_while(|&word| word != "sha1").nth(2)?;
    Some(marked(commit, info.contains("\"dirty\": true")))
}

/// The commit of a clone, a worktree or the checkout that `cargo install --git` makes.
fn checked_out_commit() -> Option<String> {
    // Without this, a copy of the sources inside another project would get that project's commit.
    if !Path::new(".git").exists() {
        return None;
    }
    let git = |arguments: &[&str]| output("git", &[&["--no-optional-locks"], arguments].concat());
    let commit = git(&["rev-parse", "HEAD"])?;

    let sources = ["Cargo.lock", "Cargo.toml", "build.rs", "crates", "experiments", "src"];
    // The log of HEAD grows with every commit and checkout.
    let heads = ["HEAD", "logs/HEAD"].map(|name| git(&["rev-parse", "--git-path", name]));
    for path in heads.iter().flatten().map(String::as_str).chain(sources) {
        // Cargo would take a missing file for one that changes at every build.
        if Path::new(path).exists() {
            println!("cargo::rerun-if-changed={path}");
        }
    }
    let changes = git(&[&["status", "--porcelain", "--"][..], &sources].concat())?;
    Some(marked(&commit, !changes.is_empty()))
}

fn marked(commit: &str, dirty: bool) -> String {
    if dirty { format!("{commit}-dirty") } else { commit.to_owned() }
}

fn output(program: &str, arguments: &[&str]) -> Option<String> {
    let output = Command::new(program).args(arguments).output().ok()?;
    output.status.success().then(|| String::from_utf8_lossy(&output.stdout).trim().to_owned())
}
