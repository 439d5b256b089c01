//! A table or JSON whose records may be of any domain.

use std::collections::{BTreeSet, HashMap};
use std::sync::Arc;

use npuz_core::domain::{self, Catalogue, Domain, Instance};
use npuz_core::spreadsheet::unescape;
use npuz_domains::tiles::Tiles;

use super::reading::{File, Loaded};
use crate::error::quoted;
use crate::read::names::{Field, Name};
use crate::read::record::{cell_text, is_absent, known_distance, may_be_goal, unused_note};
use crate::read::{Row, Rows};
use crate::{ReadError, join};

/// Whether a `domain` column is about domains. Files had such columns before npuz had domains.
pub fn names_domains(rows: &Rows, catalogue: Catalogue) -> bool {
    let texts: BTreeSet<&str> = rows.list.iter().map(Row::domain).collect();
    texts.into_iter().any(|text| is_meant_as_domain(text, catalogue))
}

/// Whether `text` is a domain or a slip of the pen for one, as `tiles:hevy`, `tiles-heavy`, `heavy`
/// and `Pancakes` are and `week 3` is not.
fn is_meant_as_domain(text: &str, catalogue: Catalogue) -> bool {
    let is_domain = |spec: &str| !spec.is_empty() && catalogue(spec).is_ok();
    let lower = text.to_lowercase();
    let head = lower.split(':').next().unwrap_or_default().trim();
    let costs = lower.trim_start_matches("tiles").trim_start_matches("tile");
    is_domain(text.split(':').next().unwrap_or_default())
        || is_domain(head)
        || is_domain(head.trim_end_matches('s'))
        || strsim::damerau_levenshtein(head, "pancake") == 1
        || is_domain(&[domain::DEFAULT, costs.trim_start_matches([':', '-', '_', ' '])].join(":"))
}

/// The instances, those of one domain together.
pub fn read(rows: Rows, file: &File) -> Result<Loaded, ReadError> {
    let has_domains = names_domains(&rows, file.reading.catalogue);
    let Rows { list, title: (title, shape), fault } = rows;
    fault.map_or(Ok(()), |fault| Err(file.fault(fault.line, fault.cause)))?;
    let mut by_domain: Vec<(Arc<dyn Domain>, Vec<Row>)> = Vec::new();
    let mut places: HashMap<String, usize> = HashMap::new();
    let mut notes = Vec::from_iter(title);
    for mut row in list {
        let spec = if has_domains && !is_absent(row.domain()) { row.domain() } else { "" };
        if !places.contains_key(spec) {
            let domain = match spec {
                "" => file.reading.domain.clone(),
                spec => file.domain(spec).map_err(|cause| file.fault(row.line, cause))?,
            };
            let known = by_domain.iter().position(|(known, _)| known.spec() == domain.spec());
            places.insert(spec.to_owned(), known.unwrap_or(by_domain.len()));
            by_domain.extend(known.is_none().then(|| (domain, Vec::new())));
        }
        let place = places[spec];
        if has_domains {
            row.clear_domain();
        }
        by_domain[place].1.push(row);
    }
    let mut parts = Vec::new();
    for (domain, rows) in by_domain {
        let part = match Tiles::named(domain.spec()) {
            Some(tiles) => {
                Loaded::of(file.reading.reader(tiles)?.read_rows(file.name, &rows, shape)?, tiles)
            }
            None => instances(&*domain, &rows, file)?,
        };
        parts.push((domain.spec().to_owned(), part.instances));
        notes.extend(part.notes);
    }
    notes.dedup();
    Ok(Loaded { instances: join(parts), notes })
}

fn instances(domain: &dyn Domain, rows: &[Row], file: &File) -> Result<Loaded, ReadError> {
    let (mut instances, mut lines, mut unused) = (Vec::new(), HashMap::new(), BTreeSet::new());
    for (row, place) in rows.iter().zip(1..) {
        let instance = instance(domain, row, place, file, &mut unused);
        let instance = instance.map_err(|cause| file.fault(row.line, cause))?;
        if let Some(first) = lines.insert(instance.id.clone(), row.line) {
            let cause = format!("the id {} is repeated from line {first}", quoted(&instance.id));
            return Err(file.fault(row.line, cause));
        }
        instances.push(instance);
    }
    Ok(Loaded { instances, notes: Vec::from_iter(unused_note(&unused)) })
}

/// As with boards, a field that holds a state is used or refused, whatever it is called.
fn instance(
    domain: &dyn Domain,
    row: &Row,
    place: usize,
    file: &File,
    unused: &mut BTreeSet<Arc<str>>,
) -> Result<Instance, String> {
    row.columns.place(Field::Start).ok_or("this object has no \"start\"")?;
    let mut cells = row.cells();
    let [id, shape, map, start, mut goal, known, group] = {
        use Field::{Distance, Goal, Group, Id, Map, Shape, Start};
        [Id, Shape, Map, Start, Goal, Distance, Group].map(|it| row.columns.take(it, &mut cells))
    };
    let shape = [map, shape].into_iter().find(|text| !is_absent(text)).unwrap_or_default();
    let pose = |goal| {
        let goal = if is_absent(goal) { "" } else { goal };
        file.problem(domain, [shape, start, goal].map(unescape))
    };
    let (mut columns, mut first_seen) = (Vec::new(), Vec::new());
    let others = row.columns.names.iter().zip(cells);
    for ((name, field), cell) in
        others.filter(|((name, _), cell)| !name.is_empty() && !cell.is_empty())
    {
        // A goal with a mistake in it is to be refused, and not taken for a remark.
        let is_like_start = || Name::of(name).is_some() && words(cell).abs_diff(words(start)) <= 1;
        let is_list = words(cell) > 1 && !cell.contains(':');
        let is_goal = *field == Some(Field::Goal)
            && !is_absent(cell)
            && (pose(cell).is_ok() || (is_list && is_like_start()));
        if !is_goal {
            let is_new = unused.insert(name.clone()) && !is_absent(cell);
            first_seen.extend(is_new.then_some((name, cell)));
            columns.push((name.clone(), cell_text(cell)));
        } else if is_absent(goal) {
            goal = cell;
        } else if pose(cell)?.goal() != pose(goal)?.goal() {
            return Err(format!("{} holds a second goal; leave out one of them", quoted(name)));
        }
    }
    let has_goal = !is_absent(goal) || file.reading.input.goal.is_some();
    if let Some((name, _)) = first_seen.iter().find(|(_, cell)| !has_goal && pose(cell).is_ok()) {
        return Err(may_be_goal(name, "state"));
    }
    let problem = pose(goal)?;
    let distance = known_distance(known, !problem.has_unit_costs())?;
    let id = if id.is_empty() { file.id(place) } else { cell_text(id) };
    let group = (!group.is_empty()).then(|| cell_text(group).into());
    Ok(Instance { id, problem, distance, group, columns })
}

fn words(text: &str) -> usize {
    text.split([' ', ',', ';']).filter(|word| !word.is_empty()).count()
}
