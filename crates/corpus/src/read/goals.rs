//! Gives each board its goal, and speaks up where a goal that was only assumed may be wrong.

use npuz_core::{Distance, Instance, NamedGoal, Puzzle};

use super::entry::{Entry, Fault};
use crate::Goal;
use crate::error::{counted, either, quoted};

/// So many boards that it is no accident when all are unsolvable.
const TOO_MANY_UNSOLVABLE: usize = 3;

/// What has been seen of the boards that brought no goal.
#[derive(Default)]
pub(super) struct Goalless {
    boards: usize,
    /// Those that cannot reach the goal, though nothing in the input says so.
    unsolvable: usize,
    has_known_length: bool,
    /// How many of those can reach each of [`NamedGoal::ALL`], with the id of the first.
    solvable_for: Vec<(usize, String)>,
}

impl Goalless {
    /// The instance of an entry that has its id.
    pub(super) fn settle(&mut self, entry: Entry, given: Option<&Goal>) -> Result<Instance, Fault> {
        let Entry { line, id, start, goal: own, distance } = entry;
        let refused = |cause: String| Fault::new(line, cause);
        let given = given.map(|goal| Ok((goal, goal.board(start.shape())?))).transpose();
        let given = given.map_err(|error: crate::GoalError| refused(error.to_string()))?;
        let is_goalless = own.is_none();
        let goal = match (own, given) {
            (Some(own), Some((flag, board))) if own != board => {
                let own = NamedGoal::of(&own).map_or(own.to_string(), |name| name.to_string());
                return Err(refused(format!(
                    "the goal here is {own}, which contradicts --goal {flag}"
                )));
            }
            (Some(goal), _) | (None, Some((_, goal))) => goal,
            (None, None) => NamedGoal::default().board(start.shape()),
        };
        let puzzle = Puzzle::new(start, goal).map_err(|error| refused(error.to_string()))?;
        let instance = Instance::new(id.unwrap_or_default(), puzzle, distance);
        if is_goalless {
            self.see(&instance);
        }
        Ok(instance)
    }

    fn see(&mut self, Instance { id, puzzle, distance, .. }: &Instance) {
        self.boards += 1;
        if *distance == Some(Distance::Unsolvable) || puzzle.is_solvable() {
            return;
        }
        self.unsolvable += 1;
        self.has_known_length |= distance.is_some();
        self.solvable_for.resize(NamedGoal::ALL.len(), Default::default());
        for (name, (count, first)) in NamedGoal::ALL.iter().zip(&mut self.solvable_for) {
            if puzzle.start().can_reach(&name.board(puzzle.shape())) {
                *count += 1;
                if *count == 1 {
                    first.clone_from(id);
                }
            }
        }
    }

    /// Adds what was seen in another file, whose ids are prefixed with `name`.
    pub(super) fn absorb(&mut self, other: Self, name: &str) {
        self.boards += other.boards;
        self.unsolvable += other.unsolvable;
        self.has_known_length |= other.has_known_length;
        self.solvable_for.resize(NamedGoal::ALL.len(), Default::default());
        for ((count, first), (more, id)) in self.solvable_for.iter_mut().zip(other.solvable_for) {
            if *count == 0 {
                *first = if other.boards == 1 { name.to_owned() } else { format!("{name}:{id}") };
            }
            *count += more;
        }
    }

    /// Refuses an assumed goal that the boards speak against.
    pub(super) fn check_assumption(&self) -> Result<(), String> {
        let is_evident = self.boards >= TOO_MANY_UNSOLVABLE || self.has_known_length;
        if self.unsolvable < self.boards || !is_evident {
            return Ok(());
        }
        let assumed = NamedGoal::default();
        let boards = match self.boards {
            1 => "the board has a known length, but is".to_owned(),
            all => format!("all {all} boards are"),
        };
        let better: Vec<String> = (self.others().filter(|&(_, count, _)| count == self.boards))
            .map(|(name, ..)| format!("--goal {name}"))
            .collect();
        let remedy = match better.is_empty() {
            true => "give their goal with --goal".to_owned(),
            false => format!("none is unsolvable with {}", either(better)),
        };
        Err(format!(
            "{boards} unsolvable for the assumed goal {assumed}; {remedy} (or insist with --goal {assumed})"
        ))
    }

    /// Which goal was assumed, and which others the unsolvable boards could reach.
    pub(super) fn notes(&self, given: Option<&Goal>, instances: usize) -> Vec<String> {
        let mut notes = Vec::new();
        let goal = given.cloned().unwrap_or_default();
        if given.is_none() && self.boards > 0 {
            let some = (self.boards < instances)
                .then(|| format!(" for the {} without one", counted(self.boards, "board")));
            notes.push(format!(
                "assuming the goal {goal}{}; choose with --goal",
                some.unwrap_or_default()
            ));
        }
        notes.extend(self.others().map(|(name, count, first)| {
            let boards = match (instances, count) {
                (1, _) => "the board is".to_owned(),
                (_, 1) => format!("board {} is", quoted(first)),
                _ => format!("{count} boards, the first of them {}, are", quoted(first)),
            };
            format!("{boards} unsolvable for the goal {goal}, but solvable with --goal {name}")
        }));
        notes
    }

    fn others(&self) -> impl Iterator<Item = (NamedGoal, usize, &str)> {
        let all = NamedGoal::ALL.iter().zip(&self.solvable_for);
        all.map(|(&name, (count, first))| (name, *count, &**first))
            .filter(|&(_, count, _)| count > 0)
    }
}
