//! JSON objects, one a line or in an array.

use std::borrow::Cow;
use std::fmt;

use serde::de::{Deserialize, Deserializer, MapAccess, Visitor};
use serde_json::value::RawValue;

use super::board::Shapes;
use super::entry::{Entries, Fault};
use super::record::{self, Field, Records};
use super::scan::{is_comment, is_fence};
use super::table::{MAX_RECORD_BYTES, too_long};
use crate::error::quoted;

/// Whether the text begins with an object. C writes lists of tiles in braces too.
pub(super) fn is_next(text: &str) -> bool {
    let mut cursor = Cursor { rest: text, line: 1 };
    cursor.take('[');
    cursor.take('{') && cursor.rest.matches([':', ',', '}']).next() == Some(":")
}

pub(super) fn read(text: &str, shapes: Shapes) -> Result<Entries, Fault> {
    let (mut cursor, mut records) = (Cursor { rest: text, line: 1 }, Records::new(shapes));
    let is_array = cursor.take('[');
    while cursor.skip_filler().starts_with('{') {
        let line = cursor.line;
        let Object(members) = cursor.object()?;
        let places = record::places(members.iter().map(|(name, _)| &**name));
        let places = places.map_err(|cause| Fault::new(line, format!("the key {cause}")))?;
        if places[Field::Start as usize].is_none() {
            return Err(Fault::new(line, "this object has no \"start\""));
        }
        let others =
            members.iter().enumerate().filter(|(place, _)| !places.contains(&Some(*place)));
        others.for_each(|(_, (name, _))| records.ignore(name));
        let fields = places.map(|place| place.map_or("".into(), |place| content(members[place].1)));
        records.push(line, fields.each_ref().map(|field| &**field))?;
        cursor.take(',');
    }
    if is_array && !cursor.take(']') && cursor.rest.is_empty() {
        return Err(Fault::new(cursor.line, "the array is never closed"));
    }
    match cursor.skip_filler().lines().next() {
        Some(junk) => {
            Err(Fault::new(cursor.line, format!("{} is not a JSON object", quoted(junk))))
        }
        None => Ok(records.finish()),
    }
}

/// What a string holds, or any other value as it is written: a list is read like any other list.
fn content(value: &RawValue) -> Cow<'_, str> {
    match value.get() {
        "null" => "".into(),
        text if text.starts_with('"') => serde_json::from_str(text).map_or(text.into(), Cow::Owned),
        text => text.into(),
    }
}

struct Cursor<'a> {
    rest: &'a str,
    line: usize,
}

impl<'a> Cursor<'a> {
    fn advance(&mut self, bytes: usize) {
        let (passed, rest) = self.rest.split_at(bytes);
        self.line += passed.bytes().filter(|&byte| byte == b'\n').count();
        self.rest = rest;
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

    fn object(&mut self) -> Result<Object<'a>, Fault> {
        let window = &self.rest[..self.rest.floor_char_boundary(MAX_RECORD_BYTES)];
        let mut objects = serde_json::Deserializer::from_str(window).into_iter();
        match objects.next() {
            Some(Ok(object)) => {
                self.advance(objects.byte_offset());
                Ok(object)
            }
            Some(Err(error)) if !error.is_eof() => {
                // The library's own line is counted from the object.
                let message = error.to_string();
                let cause = message.rsplit_once(" at line ").map_or(&*message, |(cause, _)| cause);
                Err(Fault::new(
                    self.line + error.line().saturating_sub(1),
                    format!("not JSON: {cause}"),
                ))
            }
            _ if window.len() < self.rest.len() => Err(too_long(self.line)),
            _ => Err(Fault::new(self.line, "this object is never closed")),
        }
    }
}

/// The members of an object in their order; a map would drop one whose key is there twice.
struct Object<'a>(Vec<(String, &'a RawValue)>);

impl<'de> Deserialize<'de> for Object<'de> {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        deserializer.deserialize_map(Object(Vec::new()))
    }
}

impl<'de> Visitor<'de> for Object<'de> {
    type Value = Self;

    fn expecting(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str("an object")
    }

    fn visit_map<A: MapAccess<'de>>(mut self, mut members: A) -> Result<Self, A::Error> {
        while let Some(member) = members.next_entry()? {
            self.0.push(member);
        }
        Ok(self)
    }
}
