use std::collections::{BTreeSet, HashSet};

use npuz_core::Board;

use super::*;

/// By the definition: the sequences of up to `length` moves from `cell` that are the first to do to the
/// board what they do.
fn first_sequences(shape: Shape, cell: Cell, length: u8) -> Vec<Vec<Move>> {
    let root = Board::new(shape, 0..shape.area()).unwrap().swapped(Cell(0), cell);
    let (mut seen, mut queue) = (BTreeSet::from([root.clone()]), vec![(root, Vec::new())]);
    for nth in 0.. {
        let Some((board, path)) = queue.get(nth).cloned() else { break };
        for step in Move::ALL.into_iter().filter(|_| path.len() < length.into()) {
            if let Some(child) = board.after(step).filter(|child| seen.insert(child.clone())) {
                queue.push((child, [&path[..], &[step]].concat()));
            }
        }
    }
    queue.into_iter().map(|(_, path)| path).collect()
}

#[test]
fn a_move_is_allowed_exactly_if_the_path_then_ends_in_no_duplicate() {
    for (shape, length) in
        [("1x1", 6), ("4x1", 6), ("2x2", 9), ("2x3", 13), ("3x3", 10), ("4x5", 7)]
    {
        let shape: Shape = shape.parse().unwrap();
        let automaton = Automaton::get(shape, length).unwrap();
        let firsts: Vec<HashSet<Vec<Move>>> = shape
            .cells()
            .map(|it| first_sequences(shape, it, length).into_iter().collect())
            .collect();
        // Each path with the blank's cells along it, to some moves past the longest duplicate.
        let mut paths =
            Vec::from_iter(shape.cells().map(|it| (vec![it], vec![], Automaton::start(it))));
        while let Some((cells, path, history)) = paths.pop() {
            for (step, &next) in Move::ALL.into_iter().zip(automaton.onward(history)) {
                let (to, path) =
                    (shape.neighbour(cells[path.len()], step), [&path[..], &[step]].concat());
                let from = path.len().saturating_sub(length.into());
                let is_allowed = firsts[cells[from].index()].contains(&path[from..]);
                assert_eq!(
                    next != FORBIDDEN,
                    is_allowed,
                    "{path:?} from {:?} on {shape}",
                    cells[0]
                );
                if is_allowed && path.len() < usize::from(length) + 2 {
                    paths.push(([&cells[..], &[to.unwrap()]].concat(), path, next));
                }
            }
        }
    }
}

/// OEIS A090031, the boards at each distance from a blank in the corner.
#[test]
fn the_paths_that_are_left_are_as_many_as_the_boards_of_the_24_puzzle() {
    let automaton = Automaton::get("5x5".parse().unwrap(), 10).unwrap();
    let mut paths = vec![Automaton::start(Cell(0))];
    for boards in [2, 4, 10, 26, 64, 159, 366, 862, 1904, 4538] {
        let onward = paths.iter().flat_map(|&history| automaton.onward(history));
        paths = onward.copied().filter(|&next| next != FORBIDDEN).collect();
        assert_eq!(paths.len(), boards);
    }
}
