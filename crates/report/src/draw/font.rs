//! The size of text, known without a font at hand.

use unicode_width::UnicodeWidthChar;

use crate::text::printable;

pub(super) const FAMILIES: &str =
    "Helvetica, Arial, 'Liberation Sans', 'DejaVu Sans Condensed', sans-serif";
pub(super) const TEXT_SIZE: f64 = 9.0;
pub(super) const EXPONENT_SIZE: f64 = 7.0;
/// From the middle of a digit down to its baseline.
pub(super) const HALF_HEIGHT: f64 = 3.2;
pub(crate) const LINE_HEIGHT: f64 = 11.0;

/// The widths of ASCII from the space on, in hundredths of an em, in the widest of [`FAMILIES`].
const WIDTHS: [u8; 95] = [
    29, 37, 42, 76, 58, 89, 71, 25, 36, 36, 45, 76, 29, 34, 29, 31, 58, 58, 58, 58, 58, 58, 58, 58,
    58, 58, 31, 31, 76, 76, 76, 56, 102, 67, 67, 73, 73, 67, 62, 78, 73, 28, 50, 67, 56, 84, 73,
    78, 67, 78, 73, 67, 62, 73, 67, 95, 67, 67, 62, 36, 31, 36, 76, 56, 45, 56, 58, 50, 58, 56, 32,
    58, 58, 25, 25, 53, 25, 88, 58, 56, 58, 58, 37, 50, 36, 58, 54, 74, 54, 54, 50, 58, 31, 58, 76,
];

fn char_width(c: char) -> f64 {
    let hundredths = match c {
        ' '..='~' => WIDTHS[c as usize - ' ' as usize],
        _ => [0, 75, 125][c.width().unwrap_or(0).min(2)],
    };
    f64::from(hundredths) / 100.0 * TEXT_SIZE
}

pub(crate) fn text_width(text: &str) -> f64 {
    text.chars().map(char_width).sum()
}

/// Breaks `text` into lines of at most `width`. A text of over three lines loses its middle,
/// since names that begin alike differ at the end.
pub(crate) fn wrap(text: &str, width: f64) -> Vec<String> {
    let mut lines = Vec::new();
    let text = printable(text);
    let mut rest = text.as_str();
    while text_width(rest) > width {
        if lines.len() == 2 {
            let kept = fitting(rest.chars().rev(), width - text_width("…"));
            lines.push(format!("…{}", &rest[rest.len() - kept..]));
            return lines;
        }
        let fits = fitting(rest.chars(), width);
        let gap = rest[..fits].rfind([' ', ':']).filter(|&gap| gap >= fits / 3);
        let (line, after) = rest.split_at(gap.map_or(fits, |gap| gap + 1));
        lines.push(line.trim_end().to_owned());
        rest = after;
    }
    lines.push(rest.to_owned());
    lines
}

/// How many bytes of `chars` fit in `width`.
fn fitting(chars: impl Iterator<Item = char>, mut width: f64) -> usize {
    let fits = |&c: &char| {
        width -= char_width(c);
        width >= 0.0
    };
    chars.take_while(fits).map(char::len_utf8).sum()
}
