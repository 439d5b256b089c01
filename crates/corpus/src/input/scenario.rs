//! A `.scen` file of Moving AI: a `version` line, and then a line for each problem.

use std::sync::Arc;

use npuz_core::domain::{Distance, Domain, Instance};

use super::reading::File;
use crate::error::quoted;
use crate::{MAX_INSTANCES, ReadError};

const FIELDS: &str = "bucket, map, width, height, start x and y, goal x and y, and distance";

/// The lines that hold something, with their numbers.
fn lines(text: &str) -> impl Iterator<Item = (&str, usize)> {
    text.lines()
        .map(str::trim)
        .zip(1..)
        .filter(|(line, _)| !line.is_empty() && !line.starts_with('#'))
}

fn is_version(line: &str) -> bool {
    line.split_whitespace().next().is_some_and(|word| word.eq_ignore_ascii_case("version"))
}

/// Whether a text begins like a scenario. Lines cut from one have no version.
pub fn is_next(text: &str) -> bool {
    let names_map = |line: &str| {
        let mut words = line.split_whitespace();
        words.next().is_some_and(|bucket| bucket.parse::<u32>().is_ok())
            && words.any(|word| word.to_ascii_lowercase().ends_with(".map"))
    };
    match lines(text).take(2).collect::<Vec<_>>()[..] {
        [(first, _)] if is_version(first) => true,
        [(first, _), (second, _)] if is_version(first) => {
            names_map(second) || second.contains('\t')
        }
        [(first, _), ..] => names_map(first),
        [] => false,
    }
}

pub fn read(text: &str, file: &File) -> Result<Vec<Instance>, ReadError> {
    let grid = file.domain("grid").map_err(|cause| file.fault(1, cause))?;
    let bucket: Arc<str> = "bucket".into();
    // Files that were joined with `cat` have a version line each.
    let problems = lines(text).filter(|(line, _)| !is_version(line)).zip(1..=MAX_INSTANCES + 1);
    let mut checked = String::new();
    let instance = |((line, number), id): ((&str, usize), usize)| {
        let read = instance(line, id, &*grid, file, &bucket, &mut checked);
        read.map_err(|cause| file.fault(number, cause))
    };
    problems.map(instance).collect()
}

/// `checked` is the map and the size that were last seen to agree.
fn instance(
    line: &str,
    id: usize,
    grid: &dyn Domain,
    file: &File,
    bucket_column: &Arc<str>,
    checked: &mut String,
) -> Result<Instance, String> {
    // A map's name may hold spaces, so the numbers are counted from the end.
    let words: Vec<&str> = line.split_whitespace().collect();
    let [bucket, map @ .., width, height, x, y, goal_x, goal_y, distance] = &words[..] else {
        return Err(format!("there are {} fields, and a scenario has 9: {FIELDS}", words.len()));
    };
    if map.is_empty() {
        return Err(format!("there are 8 fields, and a scenario has 9: {FIELDS}"));
    }
    let (map, start, goal) = (map.join(" "), format!("{x} {y}"), format!("{goal_x} {goal_y}"));
    let problem = file.problem(grid, [&map, &start, &goal])?;
    let claim = format!("{map} is {width} wide and {height} high");
    if claim != *checked {
        let (real_width, real_height) =
            problem.scenery().map_or((0.0, 0.0), |scenery| scenery.size);
        if (width.parse(), height.parse()) != (Ok(real_width), Ok(real_height)) {
            return Err(format!(
                "this says that {claim}, but the map that was found is {real_width} and {real_height}"
            ));
        }
        *checked = claim;
    }
    let known: Distance =
        distance.parse().map_err(|cause| format!("{}: {cause}", quoted(distance)))?;
    // No path between two cells costs nothing, so a 0 there is not a distance.
    let known = Some(known).filter(|known| known.cost() != Some(0.0) || start == goal);
    let mut instance = Instance::new(file.id(id), problem, known);
    instance.columns.push((bucket_column.clone(), (*bucket).to_owned()));
    Ok(instance)
}
