//! `report.md`, which links to the figures beside it.

use super::Page;
use crate::engine::Chart;
use crate::table::Table;
use crate::text::{html, markdown, printable};

impl Page<'_> {
    pub fn markdown(&self) -> String {
        let mut parts = vec![format!("# {}", markdown(self.title))];
        parts.push(format!("**{}**", markdown(&self.verdict.headline())));
        for (failure, command) in self.failures() {
            parts.push(markdown(&failure));
            parts.extend(code(command));
        }
        if let Some(marks) = &self.marks {
            parts.push(table("##", &marks.table, true));
            parts.extend(marks.failures_markdown());
        }
        parts.extend(self.tables.iter().map(|main| table("##", main, true)));
        parts.extend(self.charts.iter().map(|it| {
            format!("## {}\n\n{}\n\n{}", markdown(&it.title), figure(it), markdown(&it.caption))
        }));
        // A note may begin with a user's name, which must not begin a list or a rule.
        parts.extend(self.notes.iter().map(|note| format!("> **Note.** {}", markdown(note))));
        for section in &self.sections {
            parts.push(format!(
                "<details><summary>{}</summary>\n\n{}",
                html(&section.title),
                section.introduction
            ));
            for gallery in &section.galleries {
                parts.push(format!("### {}\n\n{}", gallery.title, markdown(&gallery.caption)));
                parts.extend(gallery.charts.iter().map(figure));
            }
            parts.extend(section.tables.iter().map(|it| table("###", it, !it.is_long())));
            parts.push("</details>".to_owned());
        }
        parts.push("## Reproducing this run".to_owned());
        parts.extend(code(self.command));
        let facts =
            self.facts.iter().map(|(name, fact)| format!("- **{name}:** {}", markdown(fact)));
        parts.push(facts.collect::<Vec<_>>().join("\n"));
        parts.join("\n\n") + "\n"
    }
}

fn figure(Chart { name, title, .. }: &Chart) -> String {
    format!("![{}](figures/{name}.svg)\n\n{}", markdown(title), links("figures", name))
}

fn table(level: &str, table: &Table, has_rows: bool) -> String {
    let (title, caption) = (markdown(&table.title), markdown(&table.caption));
    let rows = if has_rows { table.markdown() + "\n" } else { String::new() };
    format!("{level} {title}\n\n{rows}{caption} {}", links("tables", &table.name))
}

fn links(folder: &str, name: &str) -> String {
    let links = super::links(folder, name).map(|(text, path)| format!("[{text}]({path})"));
    links.collect::<Vec<_>>().join(" · ")
}

/// An indented block, which no text can close as it can a fence.
fn code(command: &str) -> Option<String> {
    let lines: Vec<_> = command.lines().map(|line| format!("    {}", printable(line))).collect();
    (!lines.is_empty()).then(|| lines.join("\n"))
}
