use std::cmp::Reverse;
use std::collections::{BinaryHeap, HashMap, HashSet, VecDeque};

use npuz_core::{Cell, Move, Shape};

use super::build;
use crate::cell_set::CellSet;
use crate::numbering::{Numbering, Placement};
use crate::pattern::Pattern;

/// The definition: a 0-1 breadth-first search over the cells of the tiles and the blank, in which
/// only the pattern's tiles cost a move, and then the least over the blank. The second of each key is
/// whether the blank is shut in.
fn plain_distances(shape: Shape, homes: &[u8], blank: u8) -> HashMap<(Placement, bool), u8> {
    let mut start = [u8::MAX; _];
    start[..homes.len()].copy_from_slice(homes);
    let mut queue = VecDeque::from([(start, Cell(blank), 0)]);
    let (mut closed, mut distances) = (HashMap::<Placement, CellSet>::new(), HashMap::new());
    while let Some((cells, blank, distance)) = queue.pop_front() {
        let blanks = closed.entry(cells).or_default();
        if blanks.contains(blank) {
            continue;
        }
        *blanks = blanks.toggled(blank);
        distances.entry((cells, reach(shape, &cells, blank) <= 4)).or_insert(distance);
        for to in Move::ALL.into_iter().filter_map(|step| shape.neighbour(blank, step)) {
            if cells.contains(&to.0) {
                let moved = cells.map(|cell| if cell == to.0 { blank.0 } else { cell });
                queue.push_back((moved, to, distance + 1));
            } else {
                queue.push_front((cells, to, distance));
            }
        }
    }
    distances
}

/// How many cells the blank can reach without moving a tile out of `cells`, or 5 if they are more.
fn reach(shape: Shape, cells: &[u8], blank: Cell) -> usize {
    let (mut reached, mut done) = (vec![blank], 0);
    while let Some(&from) = reached.get(done).filter(|_| reached.len() < 5) {
        for to in Move::ALL.into_iter().filter_map(|step| shape.neighbour(from, step)) {
            reached.extend((!cells.contains(&to.0) && !reached.contains(&to)).then_some(to));
        }
        done += 1;
    }
    reached.len().min(5)
}

fn assert_built_as_defined(shape: &str, homes: &[u8], blank: u8) {
    let shape = shape.parse().unwrap();
    let pattern = Pattern::new(shape, homes.iter().copied().map(Cell).collect(), Cell(blank));
    let (mut least, mut by_region) = (HashMap::new(), vec![0; 2 * pattern.entries()]);
    for ((cells, is_shut_in), distance) in plain_distances(shape, homes, blank) {
        let index = pattern.numbering().number(&cells);
        least.entry(index).and_modify(|it| *it = distance.min(*it)).or_insert(distance);
        by_region[index + usize::from(is_shut_in) * pattern.entries()] = distance;
    }
    let least =
        Vec::from_iter((0..pattern.entries()).map(|it| least.get(&it).copied().unwrap_or(0)));
    for (pattern, expected) in
        [(pattern, least), (Pattern { knows_regions: true, ..pattern }, by_region)]
    {
        assert!(build(pattern, |_| {}).unwrap().entries() == expected, "{pattern}");
        assert_eq!(Pattern::from_name(&pattern.to_string()), Some(pattern));
    }
}

#[test]
fn every_pattern_of_small_boards_equals_a_plain_0_1_search() {
    for (shape, cells) in [("1x2", 2), ("1x4", 4), ("4x1", 4), ("2x2", 4), ("2x3", 6), ("3x2", 6)] {
        for homes in (1..cells).flat_map(|size| CellSet::all(cells, size)) {
            let listed: Vec<u8> = homes.iter().map(|cell| cell.0).collect();
            for blank in (0..cells as u8).filter(|blank| !listed.contains(blank)) {
                assert_built_as_defined(shape, &listed, blank);
            }
        }
    }
}

#[test]
fn patterns_with_major_tiles_or_a_shut_in_blank_equal_a_plain_0_1_search() {
    assert_built_as_defined("3x3", &[1, 3, 4, 5, 8], 0);
    assert_built_as_defined("3x3", &[0, 1, 3, 5, 7, 8], 4);
    assert_built_as_defined("2x4", &[0, 1, 2, 3, 4, 5, 6], 7);
    assert_built_as_defined("5x2", &[0, 3, 4, 5, 9], 1);
    assert_built_as_defined("1x9", &[0, 1, 2, 4, 5, 7], 3);
    assert_built_as_defined("2x12", &[1, 12, 23], 0);
    assert_built_as_defined("5x5", &[1, 5, 18], 0);
}

#[test]
#[ignore = "searches millions of states one by one"]
fn slow_large_patterns_equal_a_plain_0_1_search() {
    assert_built_as_defined("3x3", &[1, 2, 3, 4, 5, 6, 7, 8], 0);
    assert_built_as_defined("2x5", &[0, 1, 2, 3, 4, 5, 6, 7, 8], 9);
    assert_built_as_defined("3x4", &[1, 2, 4, 5, 7, 10, 11], 0);
    assert_built_as_defined("4x4", &[1, 2, 4, 5, 8], 0);
    assert_built_as_defined("4x4", &[3, 6, 7, 10, 11, 15], 0);
    assert_built_as_defined("5x5", &[1, 2, 5, 12], 0);
}

/// The definition with weights: Dijkstra's search, and then the least over the blank.
fn plain_costs(shape: Shape, homes: &[u8], weights: &[u8], blank: u8) -> HashMap<Vec<u8>, u32> {
    let mut open = BinaryHeap::from([(Reverse(0), homes.to_vec(), Cell(blank))]);
    let (mut closed, mut costs) = (HashSet::new(), HashMap::new());
    while let Some((Reverse(cost), cells, blank)) = open.pop() {
        if !closed.insert((cells.clone(), blank)) {
            continue;
        }
        costs.entry(cells.clone()).or_insert(cost);
        for to in Move::ALL.into_iter().filter_map(|step| shape.neighbour(blank, step)) {
            let tile = cells.iter().position(|&cell| cell == to.0);
            let moved = cells.iter().map(|&cell| if cell == to.0 { blank.0 } else { cell });
            open.push((
                Reverse(cost + tile.map_or(0, |it| weights[it].into())),
                moved.collect(),
                to,
            ));
        }
    }
    costs
}

#[test]
fn weighted_entries_are_half_of_what_dijkstra_finds_beyond_manhattan_distance() {
    let cases: [(&str, &[u8], &[u8], u8); _] = [
        ("1x2", &[0], &[3], 1),
        ("1x5", &[0, 3], &[2, 7], 1),
        ("2x3", &[1, 2, 3, 4, 5], &[1, 2, 3, 4, 5], 0),
        ("3x2", &[0, 2, 3], &[9, 0, 4], 5),
        ("3x3", &[1, 3, 4, 5, 8], &[8, 6, 5, 4, 1], 0),
        ("2x4", &[0, 1, 2, 3, 5, 6], &[30, 29, 27, 25, 24, 59], 7),
        ("5x5", &[1, 18], &[24, 2], 0),
    ];
    let mut saturated = 0;
    for (shape, homes, weights, blank) in cases {
        let shape: Shape = shape.parse().unwrap();
        let cells: CellSet = homes.iter().copied().map(Cell).collect();
        let pattern = Pattern::new(shape, cells, Cell(blank))
            .weighted(|home| weights[usize::from(cells.before(home))]);
        assert_eq!(Pattern::from_name(&pattern.to_string()), Some(pattern));
        let table = build(pattern, |_| {}).unwrap();
        for (cells, cost) in plain_costs(shape, homes, weights, blank) {
            let share = |tile: usize| {
                shape.distance(Cell(cells[tile]), Cell(homes[tile])) * u32::from(weights[tile])
            };
            let detours = (cost - (0..homes.len()).map(share).sum::<u32>()) / 2;
            let mut placement = Placement::default();
            placement[..cells.len()].copy_from_slice(&cells);
            let entry = table.entries()[pattern.numbering().number(&placement)];
            assert_eq!(u32::from(entry), detours.min(255), "{pattern} {cells:?}");
            saturated += u32::from(detours > 255);
        }
    }
    assert!(saturated > 0);
}

#[test]
fn dense_numbers_count_the_placements_in_dictionary_order() {
    let numbering = Numbering::dense(5, 3);
    let triples = (0..125_u8).map(|n| [n / 25, n / 5 % 5, n % 5]);
    let distinct: Vec<_> = triples.filter(|[a, b, c]| a != b && b != c && a != c).collect();
    assert_eq!(distinct.len() as u128, numbering.size());
    for (number, triple) in distinct.into_iter().enumerate() {
        assert_eq!(numbering.placement(number)[..3], triple);
        assert_eq!(numbering.number(&numbering.placement(number)), number);
    }
}
