//! The `npuz` program.

fn main() -> std::process::ExitCode {
    npuz::main(npuz::Registry::new())
}
