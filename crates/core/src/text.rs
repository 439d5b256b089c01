//! Users' text, made fit for a line of a terminal or a file.

use std::borrow::Cow;

/// `text` with its line breaks and other control characters written as escapes, such as `\n`.
pub fn one_line(text: &str) -> Cow<'_, str> {
    if !text.contains(char::is_control) {
        return text.into();
    }
    let mut line = String::new();
    for character in text.chars() {
        if character.is_control() {
            line.extend(character.escape_default());
        } else {
            line.push(character);
        }
    }
    line.into()
}
