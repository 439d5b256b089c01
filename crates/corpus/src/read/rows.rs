//! The records of a table or of JSON, kept as text until their domains are known.

use std::rc::Rc;

use npuz_core::Shape;

use super::entry::Fault;
use super::json;
use super::names::{Columns, Field};
use super::table::Header;
use crate::MAX_INSTANCES;

/// One record.
pub(crate) struct Row {
    pub line: usize,
    pub columns: Rc<Columns>,
    cells: Box<[Box<str>]>,
}

#[derive(Default)]
pub(crate) struct Rows {
    pub list: Vec<Row>,
    /// The note on a title, and the shape that it gives.
    pub title: (Option<String>, Option<Shape>),
    /// What ended the reading early.
    pub fault: Option<Fault>,
}

impl Row {
    pub(crate) fn cells(&self) -> Vec<&str> {
        self.cells.iter().map(|cell| &**cell).collect()
    }

    pub(crate) fn domain(&self) -> &str {
        self.columns.place(Field::Domain).map_or("", |at| &self.cells[at])
    }

    pub(crate) fn clear_domain(&mut self) {
        self.columns.place(Field::Domain).into_iter().for_each(|at| self.cells[at] = "".into());
    }
}

impl Rows {
    /// The records of `text`; none if it is in another layout.
    pub(crate) fn read(text: &str) -> Self {
        let mut rows = Self::default();
        let sink = &mut |line, columns: &Rc<Columns>, cells: Vec<&str>| {
            if rows.list.len() == MAX_INSTANCES {
                return Err(Fault::too_many_instances(line));
            }
            let cells = cells.into_iter().map(Box::from).collect();
            rows.list.push(Row { line, columns: columns.clone(), cells });
            Ok(())
        };
        let read = match json::is_next(text) {
            true => json::read(text, sink),
            false => Header::find(text).map_or(Ok(()), |header| {
                rows.title = header.title()?;
                header.read(sink)
            }),
        };
        Self { fault: read.err(), ..rows }
    }
}
