//! A start on each line, or `START -> GOAL`. What follows a `#` is a comment.

use npuz_core::domain::Instance;

use super::reading::File;
use crate::read::names::{Field, Name};
use crate::{MAX_INSTANCES, ReadError};

pub fn read(text: &str, file: &File) -> Result<Vec<Instance>, ReadError> {
    let lines = text.lines().map(|line| line.split('#').next().unwrap_or_default().trim()).zip(1..);
    let lines = lines.filter(|(line, _)| !line.is_empty());
    let (count, mut shape, mut instances) = (lines.clone().count(), "", Vec::new());
    for ((line, number), place) in lines.zip(1..=MAX_INSTANCES + 2) {
        let (start, goal) = line.split_once("->").unwrap_or((line, ""));
        let is_header = || Name::of(line).is_some_and(|name| name.field == Field::Start);
        match (file.problem(&*file.reading.domain, [shape, start, goal]), line.parse::<usize>()) {
            (Ok(problem), _) => {
                instances.push(Instance::new(file.id(instances.len() + 1), problem, None));
            }
            // A line that is no state may be a header, a count, or the size of those below it.
            (Err(_), Err(_)) if place == 1 && is_header() => {}
            (Err(_), Ok(stated)) if place == 1 && stated == count - 1 => {}
            (Err(_), Ok(_)) if place < count => shape = line,
            (Err(cause), _) => return Err(file.fault(number, cause)),
        }
    }
    Ok(instances)
}
