//! The corpus file that npuz writes: CSV with the columns `id,shape,start,goal,distance`.
//!
//! [`read`] takes exactly what [`write()`] writes and assumes nothing, so that a damaged run's folder
//! is noticed. For people's files there is the [`Reader`](crate::Reader).

use std::collections::HashSet;
use std::fmt::Write as _;
use std::io;

use csv::StringRecord;
use npuz_core::{Board, Distance, Instance, Puzzle, Shape};

use crate::error::quoted;
use crate::{ReadError, escape, unescape};

const COLUMNS: [&str; 5] = ["id", "shape", "start", "goal", "distance"];

/// Writes a corpus file. The same instances always give the same bytes.
pub fn write(out: impl io::Write, instances: &[Instance]) -> csv::Result<()> {
    let mut table = csv::Writer::from_writer(out);
    table.write_record(COLUMNS)?;
    let mut field = String::new();
    for Instance { id, puzzle, distance, .. } in instances {
        table.write_field(&*escape(id))?;
        for value in [&puzzle.shape() as &dyn std::fmt::Display, puzzle.start(), puzzle.goal()] {
            field.clear();
            let _ = write!(field, "{value}");
            table.write_field(&field)?;
        }
        table.write_record([distance.map_or(String::new(), |known| known.to_string())])?;
    }
    Ok(table.flush()?)
}

/// Reads a corpus file. Further columns after the five are ignored. Errors call it `name`.
pub fn read(name: &str, input: impl io::Read) -> Result<Vec<Instance>, ReadError> {
    let line_of = |position: Option<&csv::Position>| position.map(|at| at.line() as usize);
    let malformed = |error: csv::Error| ReadError::new(name, line_of(error.position()), &error);
    let mut table = csv::Reader::from_reader(input);
    if !table.headers().map_err(malformed)?.iter().take(COLUMNS.len()).eq(COLUMNS) {
        let cause = format!("the header is not {}", COLUMNS.join(","));
        return Err(ReadError::new(name, Some(1), cause));
    }
    let (mut instances, mut ids, mut row) = (Vec::new(), HashSet::new(), StringRecord::new());
    while table.read_record(&mut row).map_err(malformed)? {
        let refused = |cause| ReadError::new(name, line_of(row.position()), cause);
        let instance = instance(&row).map_err(|cause| refused(cause.to_string()))?;
        if !ids.insert(instance.id.clone()) {
            return Err(refused(format!("the id {} is repeated", quoted(&instance.id))));
        }
        instances.push(instance);
    }
    Ok(instances)
}

type Cause = Box<dyn std::error::Error>;

fn instance(row: &StringRecord) -> Result<Instance, Cause> {
    let shape = row[1].parse()?;
    let puzzle = Puzzle::new(board(shape, &row[2])?, board(shape, &row[3])?)?;
    let distance = match &row[4] {
        "" => None,
        "-1" => Some(Distance::Unsolvable),
        moves => Some(Distance::Moves(number(moves, "distance")?)),
    };
    Ok(Instance::new(unescape(&row[0]), puzzle, distance))
}

fn board(shape: Shape, field: &str) -> Result<Board, Cause> {
    let tiles: Result<Vec<_>, _> = field.split(' ').map(|tile| number(tile, "tile")).collect();
    Ok(Board::new(shape, tiles?)?)
}

fn number<N: std::str::FromStr>(text: &str, meaning: &str) -> Result<N, String> {
    text.parse().map_err(|_| format!("{} is not a {meaning}", quoted(text)))
}
