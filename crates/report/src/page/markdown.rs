//! `report.md`, which links to the figures beside it.

use super::Page;
use crate::charts::Gallery;
use crate::table::Table;
use crate::text::{markdown, printable};

impl Page<'_> {
    pub fn markdown(&self) -> String {
        let mut parts = vec![format!("# {}", markdown(self.title))];
        parts.push(format!("**{}**", markdown(&self.verdict.headline())));
        for (failure, command) in self.failures() {
            parts.push(markdown(&failure));
            parts.extend(code(command));
        }
        parts.extend(self.main_tables.iter().map(|main| table("##", main)));
        // A note may begin with a user's name, which must not begin a list or a rule.
        parts.extend(self.notes.iter().map(|note| format!("> **Note.** {}", markdown(note))));
        if let Some(marks) = &self.marks {
            parts.push(table("##", &marks.table));
            parts.extend(marks.failures_markdown());
        }
        parts.extend(self.chosen.tables.iter().map(|chosen| table("##", chosen)));
        parts.extend(self.chosen.galleries.iter().map(|chosen| gallery("##", chosen)));
        parts.extend(self.coverage().map(|coverage| table("##", coverage)));
        for section in &self.sections {
            parts.push(format!(
                "## {}\n\n{}",
                markdown(&section.cohort.title()),
                section.introduction()
            ));
            parts.extend(section.galleries.iter().map(|it| gallery("###", it)));
            parts.extend(section.aggregates.iter().map(|aggregate| table("###", aggregate)));
            parts.extend(section.by_instance.iter().map(|Table { title, name, .. }| {
                format!("### {}\n\nIn [tables/{name}.md](tables/{name}.md).", markdown(title))
            }));
        }
        parts.push("## Reproducing this run".to_owned());
        parts.extend(code(self.command));
        let facts =
            self.facts.iter().map(|(name, fact)| format!("- **{name}:** {}", markdown(fact)));
        parts.push(facts.collect::<Vec<_>>().join("\n"));
        parts.join("\n\n") + "\n"
    }
}

fn gallery(level: &str, Gallery { title, caption, charts }: &Gallery) -> String {
    let images =
        charts.iter().map(|it| format!("\n![{}](figures/{}.svg)", markdown(&it.title), it.name));
    format!("{level} {}\n\n{}\n{}", markdown(title), markdown(caption), images.collect::<String>())
}

fn table(level: &str, table: &Table) -> String {
    let (title, caption) = (markdown(&table.title), markdown(&table.caption));
    format!("{level} {title}\n\n{caption}\n\n{}", table.markdown().trim_end())
}

/// An indented block, which no text can close as it can a fence.
fn code(command: &str) -> Option<String> {
    let lines: Vec<_> = command.lines().map(|line| format!("    {}", printable(line))).collect();
    (!lines.is_empty()).then(|| lines.join("\n"))
}
