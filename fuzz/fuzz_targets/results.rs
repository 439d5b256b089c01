//! Any bytes are rows of results, or else an error.

#![no_main]

use std::io::Cursor;
use std::path::Path;

use libfuzzer_sys::fuzz_target;
use npuz_record::{Row, read_results};

fuzz_target!(|data: &[u8]| {
    let check = |row: Row| {
        assert!(row.seconds.is_finite() && row.seconds >= 0.0);
        Ok(())
    };
    match read_results(Cursor::new(data), Path::new("results.csv"), check) {
        Ok(extent) => assert!(extent.whole_bytes <= data.len() as u64),
        Err(error) => assert!(!error.to_string().contains('\x1b')),
    }
});
