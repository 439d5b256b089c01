//! `report.html`, which holds everything that it shows.

use super::{Page, Section};
use crate::engine::Chart;
use crate::table::Table;
use crate::text::html;

const STYLE: &str = include_str!("page.css");
const SCRIPT: &str = include_str!("page.js");

impl Page<'_> {
    pub fn html(&self) -> String {
        let (title, headline) = (html(self.title), self.verdict.headline());
        let mut body = "<nav>\n<a href=\"#top\">Summary</a>\n".to_owned();
        body.extend(
            self.sections
                .iter()
                .map(|it| format!("<a href=\"#{}\">{}</a>\n", it.id, html(&it.title))),
        );
        let outcome = format!("{:?}", self.verdict.outcome()).to_lowercase();
        body += &format!(
            "<a href=\"#reproducing\">Reproducing</a>\n</nav>\n<h1>{title}</h1>\n\
             <div class=\"verdict {outcome}\">\n<p><b>{}</b></p>\n",
            html(&headline)
        );
        for (failure, command) in self.failures() {
            body += &format!("<p>{}</p>\n{}", html(&failure), code(command));
        }
        body += "</div>\n";
        body.extend(self.marks.iter().map(|it| table(&it.table) + &it.failures_html()));
        body += "<div class=\"main\">\n";
        body.extend(self.tables.iter().map(|it| format!("<section>\n{}</section>\n", table(it))));
        body += "</div>\n<div class=\"figures story\">\n";
        body.extend(self.charts.iter().map(|chart| figure(chart, &chart.caption)));
        body += "</div>\n<ul class=\"notes\">\n";
        body.extend(self.notes.iter().map(|note| format!("<li>{}</li>\n", html(note))));
        body += "<li>Every run is in <a href=\"tidy.csv\">tidy.csv</a>, every average in \
                 <a href=\"summary.csv\">summary.csv</a>, and the numbers for a paper's text in \
                 <a href=\"tables/macros.tex\">macros.tex</a>.</li>\n</ul>\n";
        body.extend(self.sections.iter().map(section));
        let fact =
            |(name, fact): &(&str, String)| format!("<dt>{name}</dt><dd>{}</dd>\n", html(fact));
        let facts = format!(
            "{}<dl>\n{}</dl>\n",
            code(self.command),
            self.facts.iter().map(fact).collect::<String>()
        );
        body += &folded("reproducing", "Reproducing this run", &facts);
        format!(
            "<!DOCTYPE html>\n<html lang=\"en\">\n<head>\n<meta charset=\"utf-8\"/>\n\
             <meta name=\"viewport\" content=\"width=device-width, initial-scale=1\"/>\n\
             <link rel=\"icon\" href=\"data:,\"/>\n\
             <title>{title}</title>\n<style>\n{STYLE}</style>\n</head>\n<body>\n{body}\
             <script>\n{SCRIPT}</script>\n</body>\n</html>\n"
        )
    }
}

fn folded(id: &str, title: &str, content: &str) -> String {
    format!(
        "<details class=\"section\" id=\"{id}\">\n<summary><h2>{}</h2></summary>\n{content}</details>\n",
        html(title)
    )
}

fn section(Section { id, title, introduction, galleries, tables }: &Section) -> String {
    let mut text = format!("<p>{introduction}</p>\n");
    for gallery in galleries {
        let figures: String = gallery.charts.iter().map(|chart| figure(chart, "")).collect();
        text += &format!(
            "<h3>{}</h3>\n<p class=\"caption\">{}</p>\n<div class=\"figures\">\n{figures}</div>\n",
            gallery.title,
            html(&gallery.caption)
        );
    }
    text.extend(tables.iter().map(|it| match it.is_long() {
        true => format!(
            "<details>\n<summary><h3>{}</h3></summary>\n{}</details>\n",
            html(&it.title),
            untitled(it)
        ),
        false => table(it),
    }));
    folded(id, title, &text)
}

fn figure(Chart { name, title, is_wide, figure, .. }: &Chart, caption: &str) -> String {
    format!(
        "<figure{}>\n<div class=\"scroll\">{}</div>\n<figcaption><b>{}.</b> {} {}</figcaption>\n</figure>\n",
        if *is_wide { " class=\"wide\"" } else { "" },
        figure.svg,
        html(title),
        html(caption),
        links("figures", name)
    )
}

fn table(table: &Table) -> String {
    format!("<h3>{}</h3>\n{}", html(&table.title), untitled(table))
}

fn untitled(table: &Table) -> String {
    let (caption, links) = (html(&table.caption), links("tables", &table.name));
    format!(
        "<div class=\"scroll\">\n{}</div>\n<p class=\"caption\">{caption} {links}</p>\n",
        table.html()
    )
}

fn links(folder: &str, name: &str) -> String {
    let links =
        super::links(folder, name).map(|(text, path)| format!("<a href=\"{path}\">{text}</a>"));
    format!("<span class=\"links\">{}</span>", links.collect::<Vec<_>>().join(" · "))
}

fn code(command: &str) -> String {
    let lines: Vec<String> = command.lines().map(html).collect();
    if lines.is_empty() { String::new() } else { format!("<pre>{}</pre>\n", lines.join("\n")) }
}
