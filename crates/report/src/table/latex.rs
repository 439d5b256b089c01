//! Tables in LaTeX, needing no package but booktabs.

use super::{Cell, Column, Table, View, spans};
use crate::draw::text_width;
use crate::text::latex;

/// The points across a page of two columns, and between two columns of a table.
const PAGE_WIDTH: f64 = 500.0;
const COLUMN_GAP: f64 = 12.0;
/// About how much wider LaTeX's 10-point roman and bold are than the text of figures.
const ROMAN: f64 = 1.04;
const BOLD: f64 = 1.2;
/// The rows that fit on a page.
const PAGE_ROWS: usize = 40;

impl Table {
    /// One `tabular`, or several in a row if one would not fit on a page.
    pub fn latex(&self) -> String {
        let view = self.view();
        let mut rows = Vec::new();
        for block in &view.blocks {
            rows.extend(block.iter().enumerate().map(|(place, row)| (place == 0, row)));
        }
        let page_rows = rows.len().div_ceil(rows.len().div_ceil(PAGE_ROWS).max(1)).max(1);
        let mut parts = Vec::new();
        for places in view.panels() {
            parts.extend(rows.chunks(page_rows).map(|rows| view.tabular(&places, rows)));
        }
        format!(
            "% Needs \\usepackage{{booktabs}}.\n% \\caption{{{}. {}}}\n{}",
            latex(&self.title),
            latex(&self.caption),
            parts.join("\\par\\medskip\\noindent\n")
        )
    }
}

impl View<'_> {
    /// The columns of each part. A group of columns is cut only if it is too wide by itself.
    fn panels(&self) -> Vec<Vec<usize>> {
        let width = |place: usize| {
            let cells = self.blocks.iter().flatten().map(|row| &row[place]);
            let cells = cells.map(|c| text_width(&c.text) * if c.is_best { BOLD } else { ROMAN });
            let heading = heading_lines(self.columns[place]).map(|line| text_width(line) * ROMAN);
            cells.chain(heading).fold(0.0, f64::max) + COLUMN_GAP
        };
        let widths: Vec<f64> = (0..self.columns.len()).map(width).collect();
        let fits = |a: &[usize], b: &[usize]| {
            a.iter().chain(b).map(|&place| widths[place]).sum::<f64>() <= PAGE_WIDTH + COLUMN_GAP
        };
        let stubs: Vec<usize> = (0..widths.len()).filter(|&p| self.columns[p].is_stub).collect();
        let (mut panels, mut panel) = (Vec::new(), stubs.clone());
        for span in spans(&self.columns) {
            let group: Vec<usize> = span.filter(|place| !stubs.contains(place)).collect();
            for piece in group.chunks(if fits(&stubs, &group) { group.len().max(1) } else { 1 }) {
                if panel.len() > stubs.len() && !fits(&panel, piece) {
                    panels.push(std::mem::replace(&mut panel, stubs.clone()));
                }
                panel.extend(piece);
            }
        }
        panels.push(panel);
        panels.iter_mut().for_each(|panel| panel.sort_unstable());
        panels
    }

    /// Each of `rows` comes with whether it begins a block.
    fn tabular(&self, places: &[usize], rows: &[(bool, &Vec<Cell>)]) -> String {
        let columns: Vec<&Column> = places.iter().map(|&place| self.columns[place]).collect();
        let line = |cells: Vec<String>| cells.join(" & ") + " \\\\\n";
        let alignments: String = columns.iter().map(|column| alignment(column)).collect();
        let mut text = format!("\\begin{{tabular}}{{@{{}}{alignments}@{{}}}}\n\\toprule\n");
        if columns.iter().any(|column| !column.group.is_empty()) {
            let (mut groups, mut rules) = (Vec::new(), String::new());
            for span in spans(&columns) {
                let group = latex(&columns[span.start].group);
                let (edge, trim) =
                    if span.end == columns.len() { ("@{}", "l") } else { ("", "lr") };
                groups.push(format!("\\multicolumn{{{}}}{{c{edge}}}{{{group}}}", span.len()));
                if !group.is_empty() {
                    rules += &format!("\\cmidrule({trim}){{{}-{}}}", span.start + 1, span.end);
                }
            }
            text += &format!("{}{rules}\n", line(groups));
        }
        text += &line(columns.iter().map(|column| heading(column)).collect());
        for (number, &(begins_block, row)) in rows.iter().enumerate() {
            if number == 0 || begins_block {
                text += "\\midrule\n";
            }
            let cell = |&place: &usize| match latex(&row[place].text) {
                text if row[place].is_best => format!("\\textbf{{{text}}}"),
                text => text,
            };
            text += &line(places.iter().map(cell).collect());
        }
        text + "\\bottomrule\n\\end{tabular}%\n"
    }
}

fn alignment(column: &Column) -> char {
    if column.unit.is_some() { 'r' } else { 'l' }
}

/// A solver's spec is stacked, since it is far wider than the numbers below it.
fn heading_lines(column: &Column) -> impl Iterator<Item = &str> {
    column.title.split_inclusive(':')
}

fn heading(column: &Column) -> String {
    match &heading_lines(column).map(latex).collect::<Vec<_>>()[..] {
        [line] if line == "n" => "$n$".to_owned(),
        [line] => line.clone(),
        lines => format!(
            "\\begin{{tabular}}[b]{{@{{}}{}@{{}}}}{}\\end{{tabular}}",
            alignment(column),
            lines.join("\\\\")
        ),
    }
}
