//! Users' text, made fit for a shell.

/// The command line that a POSIX shell splits into exactly `words`.
pub fn shell_line(words: &[impl AsRef<str>]) -> String {
    let quoter = shlex::Quoter::new().allow_nul(true);
    quoter.join(words.iter().map(AsRef::as_ref)).expect("only a NUL is refused, and it is allowed")
}
