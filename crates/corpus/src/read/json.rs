//! JSON objects, one a line or in an array.
//!
//! An object is only cut into its members here, and their values are read like the cells of a
//! table. So what Python writes will do too: `NaN`, `None`, tuples and single quotes.

use std::borrow::Cow;
use std::rc::Rc;

use super::entry::Fault;
use super::names::Columns;
use super::record::{MAX_RECORD_BYTES, Sink, too_long};
use super::scan::{MAX_NESTING, is_comment, is_fence};
use crate::error::quoted;

/// Whether the text begins with an object. C writes lists of tiles in braces too.
pub(super) fn is_next(text: &str) -> bool {
    let mut cursor = Cursor { rest: text, line: 1 };
    cursor.take('[');
    cursor.take('{') && cursor.rest.matches([':', ',', '}']).next() == Some(":")
}

pub(super) fn read(text: &str, sink: Sink) -> Result<(), Fault> {
    let (mut cursor, mut columns) = (Cursor { rest: text, line: 1 }, Rc::new(Columns::default()));
    let is_array = cursor.take('[');
    while cursor.skip_filler().starts_with('{') {
        let (line, mut members) = (cursor.line, Vec::new());
        let window = &cursor.rest[..cursor.rest.floor_char_boundary(MAX_RECORD_BYTES)];
        let mut object = Cursor { rest: window, line };
        object.members(&mut Vec::new(), &mut members).map_err(|cause| match object.rest {
            "" if window.len() < cursor.rest.len() => too_long(line),
            "" => Fault::new(line, "this object is never closed"),
            _ => Fault::new(object.line, cause),
        })?;
        cursor.advance(window.len() - object.rest.len());
        let keys = members.iter().map(|(key, _)| &**key);
        if !keys.clone().eq(columns.names.iter().map(|(name, _)| &**name)) {
            let named = Columns::new(keys);
            columns = named.map_err(|cause| Fault::new(line, format!("the key {cause}")))?.into();
        }
        sink(line, &columns, members.iter().map(|(_, value)| value.trim()).collect())?;
        cursor.take(',');
    }
    if is_array && !cursor.take(']') && cursor.rest.is_empty() {
        return Err(Fault::new(cursor.line, "the array is never closed"));
    }
    match cursor.skip_filler().lines().next() {
        Some(junk) => {
            Err(Fault::new(cursor.line, format!("{} is not a JSON object", quoted(junk))))
        }
        None => Ok(()),
    }
}

struct Cursor<'a> {
    rest: &'a str,
    line: usize,
}

impl<'a> Cursor<'a> {
    fn advance(&mut self, bytes: usize) -> &'a str {
        let passed;
        (passed, self.rest) = self.rest.split_at(bytes);
        self.line += passed.bytes().filter(|&byte| byte == b'\n').count();
        passed
    }

    /// Passes spaces, comments and code fences, and gives the text after them.
    fn skip_filler(&mut self) -> &'a str {
        loop {
            let text = self.rest.trim_start_matches(|c: char| c.is_whitespace() || c == '\u{feff}');
            self.advance(self.rest.len() - text.len());
            if !is_comment(text) && !is_fence(text) {
                return text;
            }
            self.advance(text.find('\n').unwrap_or(text.len()));
        }
    }

    fn take(&mut self, mark: char) -> bool {
        let is_there = self.skip_filler().starts_with(mark);
        self.advance(usize::from(is_there));
        is_there
    }

    /// Adds the members of the next object, which is at `path`. Those of an object within it get
    /// keys such as `meta.goal`.
    fn members(
        &mut self,
        path: &mut Vec<Cow<'a, str>>,
        members: &mut Vec<(String, Cow<'a, str>)>,
    ) -> Result<(), String> {
        self.take('{');
        while !self.take('}') {
            path.push(self.value()?);
            if !self.take(':') {
                return Err("not JSON: a colon is missing after a key".to_owned());
            } else if self.skip_filler().starts_with('{') && path.len() < MAX_NESTING {
                self.members(path, members)?;
            } else {
                let key = path.join(".");
                // Keys are copied, so long ones above many members would outgrow the text.
                let key = key[..key.floor_char_boundary(256)].to_owned();
                members.push((key, self.value()?));
            }
            path.pop();
            if !self.take(',') && !self.rest.starts_with('}') {
                return Err("not JSON: a comma is missing between two members".to_owned());
            }
        }
        Ok(())
    }

    /// What the next string holds, or any other key or value as it is written.
    fn value(&mut self) -> Result<Cow<'a, str>, String> {
        let (mut depth, mut quote, mut is_escaped) = (0_usize, None, false);
        let end = self.skip_filler().bytes().position(|byte| {
            match (quote, byte) {
                (Some(_), _) if is_escaped || byte == b'\\' => is_escaped = !is_escaped,
                (Some(open), _) => quote = quote.filter(|_| byte != open),
                (None, b'"' | b'\'') => quote = Some(byte),
                (None, b'[' | b'(' | b'{') => depth += 1,
                (None, b']' | b')' | b'}' | b',' | b':') if depth == 0 => return true,
                (None, b']' | b')' | b'}') => depth -= 1,
                (None, _) => {}
            }
            false
        });
        let text = self.advance(end.unwrap_or(self.rest.len())).trim_end();
        match text.as_bytes() {
            b"null" => Ok("".into()),
            [b'"', ..] => {
                serde_json::from_str(text).map_err(|_| format!("not JSON: {}", quoted(text)))
            }
            [b'\'', .., b'\''] => Ok(text[1..text.len() - 1].into()),
            _ => Ok(text.into()),
        }
    }
}
