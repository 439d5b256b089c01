//! `labels.csv`: the group and the other columns of each instance that has any.
//!
//! They stand apart from `corpus.csv`, whose hash says which problems the rows answer, so that
//! relabelling a corpus does not make it another.

use std::collections::HashMap;
use std::io;
use std::path::Path;
use std::sync::Arc;

use npuz_core::domain::Instance;
use npuz_core::spreadsheet::{escape, unescape};

use crate::{Error, LABELS};

fn is_labelled(instance: &&Instance) -> bool {
    instance.group.is_some() || !instance.columns.is_empty()
}

pub(crate) fn are_any(instances: &[Instance]) -> bool {
    instances.iter().any(|instance| is_labelled(&instance))
}

pub(crate) fn write(out: impl io::Write, instances: &[Instance]) -> csv::Result<()> {
    let mut names: Vec<&str> = Vec::new();
    for (name, _) in instances.iter().flat_map(|instance| &instance.columns) {
        if !names.contains(&&**name) {
            names.push(name);
        }
    }
    let mut table = csv::Writer::from_writer(out);
    let mut write =
        |fields: Vec<&str>| table.write_record(fields.iter().map(|it| escape(it).into_owned()));
    write([&["id", "group"], &names[..]].concat())?;
    for Instance { id, group, columns, .. } in instances.iter().filter(is_labelled) {
        let text = |name: &&str| columns.iter().find(|it| *it.0 == **name).map_or("", |it| &it.1);
        let first = [id, group.as_deref().unwrap_or_default()];
        write(first.into_iter().chain(names.iter().map(text)).collect())?;
    }
    Ok(table.flush()?)
}

/// Gives `instances` the labels that `folder` keeps, if it keeps any.
pub(crate) fn read(folder: &Path, instances: &mut [Instance]) -> Result<(), Error> {
    let path = folder.join(LABELS);
    if !path.exists() {
        return Ok(());
    }
    let damaged = |error: csv::Error| Error::damaged(&path, error);
    let mut table = csv::Reader::from_path(&path).map_err(damaged)?;
    let header = table.headers().map_err(damaged)?;
    if !header.iter().take(2).eq(["id", "group"]) {
        return Err(Error::damaged(&path, "the header does not begin with id,group"));
    }
    let names: Vec<Arc<str>> = header.iter().skip(2).map(|name| unescape(name).into()).collect();
    let mut by_id: HashMap<String, &mut Instance> =
        instances.iter_mut().map(|instance| (instance.id.clone(), instance)).collect();
    for row in table.records() {
        let row = row.map_err(damaged)?;
        let id = unescape(&row[0]);
        let unknown = || Error::damaged(&path, format_args!("the corpus has no {id:.40?}"));
        let instance = by_id.get_mut(id).ok_or_else(unknown)?;
        instance.group = (!row[1].is_empty()).then(|| unescape(&row[1]).into());
        let filled = names.iter().zip(row.iter().skip(2)).filter(|(_, text)| !text.is_empty());
        instance.columns =
            filled.map(|(name, text)| (name.clone(), unescape(text).into())).collect();
    }
    Ok(())
}
