//! Gives each board its goal, and speaks up where a goal that was only assumed may be wrong.

use npuz_core::domain::{Distance, Instance};
use npuz_core::{NamedGoal, Puzzle};

use super::entry::Entry;
use crate::Goal;
use crate::error::{counted, either, quoted};

/// So many boards that it is no accident when all are unsolvable.
const TOO_MANY_UNSOLVABLE: usize = 3;

/// The instance of an entry that has its id.
pub(super) fn settle(entry: Entry, given: Option<&Goal>) -> Result<Instance<Puzzle>, String> {
    let Entry { id, start, goal: own, distance, group, columns, .. } = entry;
    let board = given.map(|goal| goal.board(start.shape())).transpose();
    let board = board.map_err(|error| error.to_string())?;
    if let (Some(own), Some(board), Some(flag)) = (&own, &board, given)
        && own != board
    {
        let own = NamedGoal::of(own).map_or(own.to_string(), |name| name.to_string());
        return Err(format!("the goal here is {own}, which contradicts --goal {flag}"));
    }
    let goal = own.or(board).unwrap_or_else(|| NamedGoal::default().board(start.shape()));
    let problem = Puzzle::new(start, goal).map_err(|error| error.to_string())?;
    Ok(Instance { id: id.unwrap_or_default(), problem, distance, group, columns })
}

/// Notes on the `instances` that brought no goal: which one was assumed, and which others the
/// unsolvable ones could reach. Refuses an assumed goal that all of them speak against.
pub(super) fn review(
    instances: &[Instance<Puzzle>],
    is_goalless: &[bool],
    given: Option<&Goal>,
) -> Result<Vec<String>, String> {
    let goalless = instances.iter().zip(is_goalless).filter_map(|(one, is)| is.then_some(one));
    let (count, goal) = (goalless.clone().count(), given.cloned().unwrap_or_default());
    let is_stuck = |one: &&Instance<Puzzle>| {
        one.distance != Some(Distance::Unsolvable) && !one.problem.is_solvable()
    };
    let stuck: Vec<_> = goalless.filter(is_stuck).collect();
    let (mut notes, mut better) = (Vec::new(), Vec::new());
    if given.is_none() && count > 0 {
        let some = format!(" for the {} without one", counted(count, "board"));
        let some = if count < instances.len() { &some } else { "" };
        notes.push(format!("assuming the goal {goal}{some}; choose with --goal"));
    }
    for name in NamedGoal::ALL {
        let can_reach = |puzzle: &Puzzle| puzzle.start().can_reach(&name.board(puzzle.shape()));
        let freed: Vec<_> = stuck.iter().filter(|one| can_reach(&one.problem)).collect();
        let boards = match freed[..] {
            [] => continue,
            _ if instances.len() == 1 => "the board is".to_owned(),
            [only] => format!("board {} is", quoted(&only.id)),
            [first, ..] => {
                format!("{} boards, the first of them {}, are", freed.len(), quoted(&first.id))
            }
        };
        notes.push(format!(
            "{boards} unsolvable for the goal {goal}, but solvable with --goal {name}"
        ));
        better.extend((freed.len() == count).then(|| format!("--goal {name}")));
    }
    let is_evident = count >= TOO_MANY_UNSOLVABLE || stuck.iter().any(|one| one.distance.is_some());
    if given.is_some() || stuck.len() < count || !is_evident {
        return Ok(notes);
    }
    let boards = match count {
        1 => "the board has a known length, but is".to_owned(),
        all => format!("all {all} boards are"),
    };
    let remedy = match better.is_empty() {
        true => "give their goal with --goal".to_owned(),
        false => format!("none is unsolvable with {}", either(better)),
    };
    Err(format!(
        "{boards} unsolvable for the assumed goal {goal}; {remedy} (or insist with --goal {goal})"
    ))
}
