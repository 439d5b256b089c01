//! Any text is an experiment, or else an error. No corpus is generated and no file is opened.

#![no_main]

use libfuzzer_sys::fuzz_target;
use npuz_harness::Design;

fuzz_target!(|text: &str| {
    if let Err(error) = Design::parse("experiment.toml", text) {
        assert!(!error.to_string().contains('\x1b'));
    }
});
