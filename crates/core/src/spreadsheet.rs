//! Keeps text in a CSV file from being run as a formula.

use std::borrow::Cow;

/// `text` with a `'` before it if a spreadsheet would take it for a formula.
///
/// It is for fields of text; write numbers as they are. [`unescape`] undoes it for any text.
///
/// ```
/// assert_eq!(npuz_core::spreadsheet::escape("=1+1"), "'=1+1");
/// assert_eq!(npuz_core::spreadsheet::unescape("'=1+1"), "=1+1");
/// ```
#[inline]
pub fn escape(text: &str) -> Cow<'_, str> {
    if needs_quote(text) { format!("'{text}").into() } else { text.into() }
}

/// The text that [`escape`] was given.
#[inline]
pub fn unescape(field: &str) -> &str {
    field.strip_prefix('\'').filter(|text| needs_quote(text)).unwrap_or(field)
}

/// Text that already looks escaped is quoted once more, so that reading gives it back unchanged.
#[inline]
fn needs_quote(text: &str) -> bool {
    let first = text.bytes().find(|byte| !matches!(byte, b'\'' | b' '));
    matches!(first, Some(b'=' | b'+' | b'-' | b'@' | b'\t' | b'\r' | b'\n'))
}
