//! A start on each line, or `START -> GOAL`. What follows a `#` is a comment.

use npuz_core::domain::Instance;

use super::reading::File;
use crate::{MAX_INSTANCES, ReadError};

pub fn read(text: &str, file: &File) -> Result<Vec<Instance>, ReadError> {
    let lines = text.lines().map(|line| line.split('#').next().unwrap_or_default()).zip(1..);
    let filled = lines.filter(|(line, _)| !line.trim().is_empty());
    let instance = |((line, number), id): ((&str, usize), usize)| {
        let (start, goal) = line.split_once("->").unwrap_or((line, ""));
        let problem = file.problem(&*file.reading.domain, ["", start, goal]);
        Ok(Instance::new(id.to_string(), problem.map_err(|cause| file.fault(number, cause))?, None))
    };
    filled.zip(1..=MAX_INSTANCES + 1).map(instance).collect()
}
