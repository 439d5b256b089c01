//! Keeps users' ids and names from being taken for markup, commands or paths.

use std::collections::HashSet;
use std::fmt::Write;
use std::hash::Hash;

/// `text` with a capital first letter.
pub(crate) fn capitalised(text: &str) -> String {
    text.chars().take(1).flat_map(char::to_uppercase).chain(text.chars().skip(1)).collect()
}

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

/// A colour as CSS and SVG write it.
pub(crate) fn hex([red, green, blue]: [u8; 3]) -> String {
    format!("#{red:02x}{green:02x}{blue:02x}")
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
            '[' | '*' | '(' if escaped.trim_start().is_empty() => write!(escaped, "{{{c}}}"),
            '-' | '\'' if escaped.ends_with(c) => write!(escaped, "{{}}{c}"),
            '–' => write!(escaped, "--"),
            '—' => write!(escaped, "---"),
            _ => match SYMBOLS.iter().find(|(sign, _)| *sign == c) {
                Some((_, name)) => write!(escaped, "\\ensuremath{{\\{name}}}"),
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

/// The signs that LaTeX has in maths alone, with their commands.
#[rustfmt::skip]
pub(crate) const SYMBOLS: [(char, &str); 48] = [
    ('×', "times"), ('±', "pm"), ('≤', "le"), ('≥', "ge"), ('≤', "leq"), ('≥', "geq"), ('→', "to"),
    ('∞', "infty"), ('†', "dagger"), ('·', "cdot"), ('∗', "ast"), ('µ', "mu"), ('α', "alpha"),
    ('β', "beta"), ('γ', "gamma"), ('δ', "delta"), ('ε', "varepsilon"), ('ε', "epsilon"),
    ('ζ', "zeta"), ('η', "eta"), ('θ', "theta"), ('ι', "iota"), ('κ', "kappa"), ('λ', "lambda"),
    ('μ', "mu"), ('ν', "nu"), ('ξ', "xi"), ('π', "pi"), ('ρ', "rho"), ('σ', "sigma"), ('τ', "tau"),
    ('υ', "upsilon"), ('φ', "varphi"), ('φ', "phi"), ('χ', "chi"), ('ψ', "psi"), ('ω', "omega"),
    ('Γ', "Gamma"), ('Δ', "Delta"), ('Θ', "Theta"), ('Λ', "Lambda"), ('Ξ', "Xi"), ('Π', "Pi"),
    ('Σ', "Sigma"), ('Φ', "Phi"), ('Ψ', "Psi"), ('Ω', "Omega"), ('√', "surd"),
];

/// Whether pdfLaTeX can build the letter in its default font encoding.
fn is_in_tex_fonts(c: char) -> bool {
    ('À'..='ž').contains(&c) && !"ÐÞð÷þĄąĐđĘęĦħĮįĸĿŀŉŊŋŦŧŲų".contains(c)
}

/// For each name a different word of small letters, digits and hyphens, short enough for a file.
pub(crate) fn slugs<'a>(names: impl IntoIterator<Item = &'a str>) -> Vec<String> {
    slugs_within(48, names)
}

/// The same, cut after `longest` letters.
pub(crate) fn slugs_within<'a>(
    longest: usize,
    names: impl IntoIterator<Item = &'a str>,
) -> Vec<String> {
    let mut taken = HashSet::new();
    let mut slug = |name: &str| {
        let words = name.split(|c: char| !c.is_ascii_alphanumeric()).filter(|w| !w.is_empty());
        let mut stem = words.collect::<Vec<_>>().join("-").to_ascii_lowercase();
        stem.truncate(longest);
        let stem = if stem.is_empty() { "solver" } else { stem.trim_end_matches('-') };
        let numbered = (2..).map(|number| format!("{stem}-{number}"));
        let mut candidates = [stem.to_owned()].into_iter().chain(numbered);
        candidates.find(|slug| taken.insert(slug.clone())).expect("numbers do not run out")
    };
    names.into_iter().map(&mut slug).collect()
}

/// `text` as a finite number, if it is one.
pub(crate) fn number(text: &str) -> Option<f64> {
    text.parse().ok().filter(|number: &f64| number.is_finite())
}

/// `items` in the order of their first appearance, each once.
pub(crate) fn distinct<T: Clone + Eq + Hash>(items: impl IntoIterator<Item = T>) -> Vec<T> {
    let mut seen = HashSet::new();
    items.into_iter().filter(|item| seen.insert(item.clone())).collect()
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
        assert_eq!(latex(" [Hart 1968]"), " {[}Hart 1968]");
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
