//! Chooses the boards of a check, and asks the heuristic about each.

use std::collections::BTreeMap;

use npuz_core::{Board, Cost, Limits, Meter, Move, Notice};
use npuz_corpus::{Kind, Recipe};
use npuz_registry::AnyHeuristic;
use npuz_space::Distances;
use rand_chacha::ChaCha8Rng;
use rand_chacha::rand_core::{RngCore, SeedableRng};

use super::findings::{Drift, Findings, Jump, Overestimate, Verdict};
use crate::Registry;
use crate::cli::notices;

/// A sample takes whole layers around the goal until they hold this many tiles.
const NEAR_TILES: u64 = 500_000;
/// Sampled boards are solved by this, as their distances must not come from the one under test.
const REFEREE: &str = "ida-star:linear-conflict";
/// A board that needs more expansions is left out.
const REFEREE_NODES: u64 = 300_000;
/// The lengths of the random walks whose ends are solved.
const WALK_LENGTHS: [u32; 4] = [20, 30, 45, 70];
/// Without a fresh start, updates are followed along so many walks of so many moves.
const UPDATED_WALKS: [usize; 2] = [20, 100];
/// A check of more boards shows its progress, at this interval.
const PROGRESS_BOARDS: u64 = 1 << 21;

pub struct Survey<'a> {
    heuristic: &'a AnyHeuristic,
    seed: u64,
    findings: Findings,
}

impl<'a> Survey<'a> {
    pub fn new(heuristic: &'a AnyHeuristic, goal: &Board, seed: u64) -> Self {
        let findings = Findings {
            heuristic: heuristic.name().to_owned(),
            shape: goal.shape(),
            goal: goal.clone(),
            complete: false,
            boards: 0,
            boards_with_distance: 0,
            mean_value: 0.0,
            mean_distance: None,
            largest_value: 0,
            admissible: Verdict::new(heuristic.properties().admissible),
            consistent: Verdict::new(heuristic.properties().consistent),
            updates: Verdict::new(true),
        };
        Self { heuristic, seed, findings }
    }

    /// Checks every solvable board.
    pub fn every_board(mut self) -> anyhow::Result<Findings> {
        let distances = Distances::new(&self.findings.goal)?;
        let total: u64 = distances.layer_sizes().iter().sum();
        let listener = notices::on_standard_error();
        let (mut value_sum, mut distance_sum) = (0, 0);
        for (board, distance) in all_of(&distances) {
            value_sum += u64::from(self.check(&board, Some(distance)));
            distance_sum += u64::from(distance);
            let done = self.findings.boards;
            if done.is_multiple_of(PROGRESS_BOARDS) {
                listener(Notice::Progress { task: "checking every board", done, total });
            }
        }
        self.findings.complete = true;
        self.findings.mean_value = value_sum as f64 / total as f64;
        self.findings.mean_distance = Some(distance_sum as f64 / total as f64);
        Ok(self.finish())
    }

    /// Checks the boards near the goal, those on some shortest solutions, and `count` random ones.
    pub fn sample(mut self, count: u64) -> anyhow::Result<Findings> {
        let mut known: BTreeMap<Board, Cost> = all_of(&self.near_the_goal()?).collect();
        known.extend(self.on_shortest_solutions(count.div_ceil(100))?);
        for (board, &distance) in &known {
            self.check(board, Some(distance));
        }
        let random = self.recipe(Kind::Uniform, count).generate()?;
        let values = random.iter().map(|instance| self.check(instance.puzzle.start(), None));
        self.findings.mean_value = values.map(f64::from).sum::<f64>() / count as f64;
        Ok(self.finish())
    }

    fn near_the_goal(&self) -> anyhow::Result<Distances> {
        let enough = NEAR_TILES / self.findings.shape.area() as u64;
        let mut radius = 0;
        loop {
            radius += 1;
            let distances = Distances::within(&self.findings.goal, radius)?;
            if distances.layer_sizes().iter().sum::<u64>() >= enough {
                return Ok(distances);
            }
        }
    }

    fn on_shortest_solutions(&self, count: u64) -> anyhow::Result<Vec<(Board, Cost)>> {
        let referee = Registry::new().solver(REFEREE)?;
        let referee = referee.prepare(&self.findings.goal)?;
        let mut boards = Vec::new();
        for length in WALK_LENGTHS {
            let mut recipe = self.recipe(Kind::Walk, count.div_ceil(WALK_LENGTHS.len() as u64));
            recipe.walk_length = Some(length);
            for instance in recipe.generate()? {
                let mut meter = Meter::new(Limits::NONE.with_nodes(REFEREE_NODES));
                let Ok(answer) = referee.solve(&instance.puzzle, &mut meter) else { continue };
                let Some(moves) = answer.moves() else { continue };
                let path = boards_along(instance.puzzle.start(), moves);
                boards.extend(path.zip((0..=moves.len() as Cost).rev()));
            }
        }
        Ok(boards)
    }

    fn recipe(&self, kind: Kind, count: u64) -> Recipe {
        let mut recipe = Recipe::new(self.findings.shape, kind);
        (recipe.count, recipe.seed) = (Some(count), self.seed);
        recipe.goal = self.findings.goal.clone().into();
        recipe
    }

    /// Checks `board` and the moves from it, and returns its value.
    fn check(&mut self, board: &Board, distance: Option<Cost>) -> Cost {
        let findings = &mut self.findings;
        let value = self.heuristic.value(board);
        findings.boards += 1;
        findings.boards_with_distance += u64::from(distance.is_some());
        findings.largest_value = findings.largest_value.max(value);
        if distance.is_some_and(|distance| value > distance) {
            findings.admissible.fail(board, distance, Overestimate { value });
        }
        let (mut jump, mut drift) = (None, None);
        for (step, updated) in self.heuristic.child_values(board) {
            let afresh = self.heuristic.value(&board.after(step).expect("children are legal"));
            if afresh.abs_diff(value) > 1 {
                jump.get_or_insert(Jump { value, step, value_after: afresh });
            }
            if updated != afresh {
                drift.get_or_insert(Drift { moves: vec![step].into(), updated, afresh });
            }
        }
        if let Some(jump) = jump {
            findings.consistent.fail(board, distance, jump);
        }
        if let Some(drift) = drift {
            findings.updates.fail(board, distance, drift);
        }
        value
    }

    /// Follows the updates over many moves, as a wrong memo may show only in a later value.
    fn finish(mut self) -> Findings {
        let [walks, length] = UPDATED_WALKS;
        let mut random = ChaCha8Rng::seed_from_u64(self.seed);
        let mut end = self.findings.goal.clone();
        for _ in 0..walks {
            let start = end.clone();
            let steps = (0..length).map(|_| Move::from_bits(random.next_u32() as u8));
            let legal = steps.filter(|&step| end.after(step).map(|next| end = next).is_some());
            self.follow(&start, &legal.collect::<Vec<_>>());
        }
        self.findings
    }

    fn follow(&mut self, start: &Board, moves: &[Move]) {
        let afresh = boards_along(start, moves).map(|board| self.heuristic.value(&board));
        let mut pairs =
            self.heuristic.values_along(start, moves).into_iter().zip(afresh).enumerate();
        if let Some((made, (updated, afresh))) = pairs.find(|(_, pair)| pair.0 != pair.1) {
            let drift = Drift { moves: moves[..made].to_vec().into(), updated, afresh };
            self.findings.updates.fail(start, None, drift);
        }
    }
}

fn all_of(distances: &Distances) -> impl Iterator<Item = (Board, Cost)> {
    let layers = 0..distances.layer_sizes().len() as Cost;
    layers.flat_map(|distance| distances.boards(distance).map(move |board| (board, distance)))
}

/// `start`, and the board after each of `moves`.
fn boards_along(start: &Board, moves: &[Move]) -> impl Iterator<Item = Board> {
    let mut moves = moves.iter();
    std::iter::successors(Some(start.clone()), move |board| board.after(*moves.next()?))
}
