//! Any text is a solver whose name is a spec for the same solver, or else an error.

#![no_main]

use std::sync::LazyLock;

use libfuzzer_sys::fuzz_target;
use npuz_registry::Registry;

static REGISTRY: LazyLock<Registry> = LazyLock::new(Registry::new);

fuzz_target!(|spec: &str| {
    match REGISTRY.solver(spec) {
        Ok(solver) => assert_eq!(REGISTRY.solver(solver.name()).unwrap().name(), solver.name()),
        Err(error) => assert!(!error.to_string().contains('\x1b')),
    }
});
