//! Tables in Markdown and HTML.

use super::{Cell, Column, Table, spans};
use crate::text::{html, markdown};
use crate::unit::Unit;

impl Table {
    pub fn markdown(&self) -> String {
        let view = self.view();
        let line = |cells: Vec<String>| format!("| {} |\n", cells.join(" | "));
        let heading = |column: &&Column| match column.group.as_str() {
            "" => markdown(&column.title),
            group => markdown(&format!("{group}: {}", column.title)),
        };
        let rule = |column: &&Column| if column.unit.is_some() { "--:" } else { ":--" }.to_owned();
        let cell = |cell: &Cell| match markdown(&cell.text) {
            text if cell.is_best => format!("**{text}**"),
            text => text,
        };
        let block = |rows: &Vec<Vec<Cell>>| -> String {
            rows.iter().map(|row| line(row.iter().map(cell).collect())).collect()
        };
        let gap = line(vec![String::new(); view.columns.len()]);
        line(view.columns.iter().map(heading).collect())
            + &line(view.columns.iter().map(rule).collect())
            + &view.blocks.iter().map(block).collect::<Vec<_>>().join(&gap)
    }

    /// The page's script sorts each block by `data-v`, or by the text where there is none.
    pub fn html(&self) -> String {
        let view = self.view();
        let class = |column: &Column| if column.unit.is_some() { "" } else { " class=\"text\"" };
        let mut table = "<table>\n<thead>".to_owned();
        if view.columns.iter().any(|column| !column.group.is_empty()) {
            table += "<tr class=\"groups\">";
            for span in spans(&view.columns) {
                let group = html(&view.columns[span.start].group);
                table += &format!("<th colspan=\"{}\">{group}</th>", span.len());
            }
            table += "</tr>\n";
        }
        table += "<tr>";
        for column in &view.columns {
            let title = html(&column.title).replace(':', ":<br/>");
            table += &format!("<th{}><button>{title}</button></th>", class(column));
        }
        table += "</tr></thead>\n";
        for block in &view.blocks {
            table += "<tbody>\n";
            for row in block {
                table += "<tr>";
                for (cell, column) in row.iter().zip(&view.columns) {
                    let is_plain = matches!(
                        column.unit,
                        Some(Unit::Count | Unit::Average | Unit::Decimals(_))
                    );
                    let number = cell.number.filter(|_| !is_plain);
                    let order = number.map(|n| format!(" data-v=\"{n:.3e}\"")).unwrap_or_default();
                    let text = html(&cell.text);
                    let text = if cell.is_best { format!("<b>{text}</b>") } else { text };
                    table += &format!("<td{}{order}>{text}</td>", class(column));
                }
                table += "</tr>\n";
            }
            table += "</tbody>\n";
        }
        table + "</table>\n"
    }
}
