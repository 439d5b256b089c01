//! Keeps users' ids and names from being taken for markup, commands or paths.

use std::collections::HashSet;
use std::fmt::Write;

/// `text` on one line, with the characters that steer a terminal or break XML spelt out.
pub(crate) fn printable(text: &str) -> String {
    let mut shown = String::with_capacity(text.len());
    for c in text.chars() {
        let reorders = matches!(c, '\u{2028}'..='\u{202e}' | '\u{2066}'..='\u{2069}');
        if c.is_control() || reorders || matches!(c, '\u{fffe}' | '\u{ffff}') {
            shown.extend(c.escape_default());
        } else {
            shown.push(c);
        }
    }
    shown
}

pub(crate) fn html(text: &str) -> String {
    let text = printable(text).replace('&', "&amp;");
    text.replace('<', "&lt;").replace('>', "&gt;").replace('"', "&quot;")
}

/// For the inside of a line of GitHub's Markdown, table cells included.
pub(crate) fn markdown(text: &str) -> String {
    let mut escaped = String::with_capacity(text.len());
    for c in printable(text).chars() {
        match c {
            // Not every dialect takes a backslash before these.
            '<' => escaped.push_str("&lt;"),
            '>' => escaped.push_str("&gt;"),
            '&' => escaped.push_str("&amp;"),
            _ if "\\`*_[]|~$#".contains(c) => escaped.extend(['\\', c]),
            _ => escaped.push(c),
        }
    }
    // These would become links.
    escaped.replace("://", "\\://").replace("www.", "www\\.")
}

/// For pdfLaTeX with no package loaded, and for the Unicode engines.
pub(crate) fn latex(text: &str) -> String {
    let mut escaped = String::with_capacity(text.len());
    for c in printable(text).chars() {
        let _ = match c {
            '#' | '%' | '&' | '_' | '{' | '}' => write!(escaped, "\\{c}"),
            '\\' => write!(escaped, "\\ensuremath{{\\backslash}}"),
            // The dollar of text mode may be a bitmap font, which some conferences refuse.
            '$' => write!(escaped, "\\ensuremath{{\\mathdollar}}"),
            '~' => write!(escaped, "\\textasciitilde{{}}"),
            '^' => write!(escaped, "\\textasciicircum{{}}"),
            '<' | '>' | '|' => write!(escaped, "\\ensuremath{{{c}}}"),
            '"' | '`' => write!(escaped, "\\texttt{{\\char{}}}", c as u32),
            // These would be taken for part of the `\\` or the rule that ends the row before.
            '[' | '*' | '(' if escaped.is_empty() => write!(escaped, "{{{c}}}"),
            '-' | '\'' if escaped.ends_with(c) => write!(escaped, "{{}}{c}"),
            '–' => write!(escaped, "--"),
            '—' => write!(escaped, "---"),
            _ => match latex_symbol(c) {
                Some(name) => write!(escaped, "\\ensuremath{{\\{name}}}"),
                None if c.is_ascii() || is_in_tex_fonts(c) => write!(escaped, "{c}"),
                None => {
                    write!(
                        escaped,
                        "\\ifdefined\\Umathchar {c}\\else{{[U+{:04X}]}}\\fi{{}}",
                        c as u32
                    )
                }
            },
        };
    }
    escaped
}

fn latex_symbol(c: char) -> Option<&'static str> {
    const SIGNS: &str = "×±≤≥→∞µαβγδεζηθικλμνξπρστυφχψωΓΔΘΛΞΠΣΦΨΩ";
    const NAMES: &str = "times pm le ge to infty mu alpha beta gamma delta varepsilon zeta eta \
        theta iota kappa lambda mu nu xi pi rho sigma tau upsilon varphi chi psi omega Gamma Delta \
        Theta Lambda Xi Pi Sigma Phi Psi Omega";
    NAMES.split(' ').nth(SIGNS.chars().position(|sign| sign == c)?)
}

/// Whether pdfLaTeX can build the letter in its default font encoding.
fn is_in_tex_fonts(c: char) -> bool {
    ('À'..='ž').contains(&c) && !"ÐÞð÷þĄąĐđĘęĦħĮįĸĿŀŉŊŋŦŧŲų".contains(c)
}

/// For each name a different word of small letters, digits and hyphens, fit for a file or a macro.
pub(crate) fn slugs<'a>(names: impl IntoIterator<Item = &'a str>) -> Vec<String> {
    const LONGEST: usize = 48;
    let mut taken = HashSet::new();
    let mut slug = |name: &str| {
        let words = name.split(|c: char| !c.is_ascii_alphanumeric()).filter(|w| !w.is_empty());
        let mut stem = words.collect::<Vec<_>>().join("-").to_ascii_lowercase();
        stem.truncate(LONGEST);
        let stem = if stem.is_empty() { "solver" } else { stem.trim_end_matches('-') };
        let numbered = (2..).map(|number| format!("{stem}-{number}"));
        let mut candidates = [stem.to_owned()].into_iter().chain(numbered);
        candidates.find(|slug| taken.insert(slug.clone())).expect("numbers do not run out")
    };
    names.into_iter().map(&mut slug).collect()
}

/// `a`, `a and b`, `a, b and c`.
pub(crate) fn listed(items: impl IntoIterator<Item = impl ToString>) -> String {
    let items: Vec<String> = items.into_iter().map(|item| item.to_string()).collect();
    match items.split_last() {
        Some((last, rest)) if !rest.is_empty() => format!("{} and {last}", rest.join(", ")),
        _ => items.concat(),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn names_that_differ_only_in_punctuation_or_case_get_different_files() {
        let names = ["A*", "a", "a-2", "../..", "探索", "astar:manhattan:weight=1.5"];
        let expected = ["a", "a-2", "a-2-2", "solver", "solver-2", "astar-manhattan-weight-1-5"];
        assert_eq!(slugs(names), expected);
    }

    #[test]
    fn latex_commands_stay_text() {
        assert_eq!(latex(r"\input{x}_5%"), r"\ensuremath{\backslash}input\{x\}\_5\%");
        assert_eq!(latex("[a]--é"), "{[}a]-{}-é");
        assert_eq!(latex("εΩ"), r"\ensuremath{\varepsilon}\ensuremath{\Omega}");
    }

    #[test]
    fn markdown_links_and_cell_borders_stay_text() {
        assert_eq!(markdown("[a](b)|<i>\n"), r"\[a\](b)\|&lt;i&gt;\\n");
    }

    #[test]
    fn terminal_escapes_are_spelt_out() {
        assert_eq!(printable("\x1b[2J\u{202e}é"), r"\u{1b}[2J\u{202e}é");
    }
}
