//! `report.html`, which holds everything that it shows.

use npuz_record::FigureSize;

use super::{Page, Section};
use crate::charts::Gallery;
use crate::draw::width_of;
use crate::table::Table;
use crate::text::html;

const STYLE: &str = include_str!("page.css");
const SCRIPT: &str = include_str!("sort.js");

impl Page<'_> {
    pub fn html(&self) -> String {
        let title = html(self.title);
        let class = if self.verdict.passed() { "passed" } else { "failed" };
        let mut body = format!("<h1>{title}</h1>\n<div class=\"verdict {class}\">\n");
        body += &format!("<p><b>{}</b></p>\n", html(&self.verdict.headline()));
        for (failure, command) in self.failures() {
            body += &format!("<p>{}</p>\n{}", html(&failure), code(command));
        }
        body += "</div>\n<div class=\"main\">\n";
        body.extend(
            self.main_tables.iter().map(|it| format!("<section>\n{}</section>\n", table("h3", it))),
        );
        body += "</div>\n<ul class=\"notes\">\n";
        body.extend(self.notes.iter().map(|note| format!("<li>{}</li>\n", html(note))));
        body += "</ul>\n<nav>\n";
        for Section { cohort, .. } in &self.sections {
            body += &format!("<a href=\"#boards-{}\">{}</a>\n", cohort.slug, html(&cohort.title()));
        }
        body += "<a href=\"#reproducing\">Reproducing this run</a>\n</nav>\n";
        body.extend(self.marks.iter().map(|it| table("h2", &it.table) + &it.failures_html()));
        body.extend(self.chosen.tables.iter().map(|chosen| table("h2", chosen)));
        body.extend(self.chosen.galleries.iter().map(|chosen| gallery("h2", chosen)));
        body.extend(self.coverage().map(|coverage| table("h2", coverage)));
        body.extend(self.sections.iter().map(section));
        body += &format!(
            "<h2 id=\"reproducing\">Reproducing this run</h2>\n{}<dl>\n",
            code(self.command)
        );
        for (name, fact) in &self.facts {
            body += &format!("<dt>{name}</dt><dd>{}</dd>\n", html(fact));
        }
        format!(
            "<!DOCTYPE html>\n<html lang=\"en\">\n<head>\n<meta charset=\"utf-8\"/>\n\
             <meta name=\"viewport\" content=\"width=device-width, initial-scale=1\"/>\n\
             <link rel=\"icon\" href=\"data:,\"/>\n\
             <title>{title}</title>\n<style>\n{STYLE}</style>\n</head>\n<body>\n{body}</dl>\n\
             <script>\n{SCRIPT}</script>\n</body>\n</html>\n"
        )
    }
}

fn section(section: &Section) -> String {
    let (slug, title) = (&section.cohort.slug, html(&section.cohort.title()));
    let mut text =
        format!("<h2 id=\"boards-{slug}\">{title}</h2>\n<p>{}</p>\n", section.introduction());
    text.extend(section.galleries.iter().map(|it| gallery("h3", it)));
    text.extend(section.aggregates.iter().chain(&section.by_instance).map(|it| table("h3", it)));
    text
}

fn gallery(heading: &str, Gallery { title, caption, charts }: &Gallery) -> String {
    let wide = format!("width=\"{}pt\"", width_of(FigureSize::TwoColumn));
    let is_wide = charts.iter().any(|chart| chart.figure.svg.contains(&wide));
    let figures = charts.iter().map(|chart| {
        format!(
            "<figure>\n{}<figcaption>{} <code>figures/{}.svg</code></figcaption>\n</figure>\n",
            chart.figure.svg,
            html(&chart.title),
            chart.name
        )
    });
    format!(
        "<{heading}>{}</{heading}>\n<p class=\"caption\">{}</p>\n<div class=\"figures{}\">\n{}</div>\n",
        html(title),
        html(caption),
        if is_wide { " wide" } else { "" },
        figures.collect::<String>()
    )
}

fn table(heading: &str, table: &Table) -> String {
    format!(
        "<{heading}>{}</{heading}>\n<p class=\"caption\">{} <code>tables/{}.tex</code></p>\n\
         <div class=\"table\">\n{}</div>\n",
        html(&table.title),
        html(&table.caption),
        table.name,
        table.html()
    )
}

fn code(command: &str) -> String {
    let lines: Vec<String> = command.lines().map(html).collect();
    if lines.is_empty() { String::new() } else { format!("<pre>{}</pre>\n", lines.join("\n")) }
}
