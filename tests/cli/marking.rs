//! The shipped `marking` experiment against solvers with the usual faults, and the marks.

use std::cmp::Reverse;
use std::collections::{BinaryHeap, HashMap};

use crate::program::Sandbox;

/// A square board, with four bits for each cell.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
struct Board {
    tiles: u64,
    side: usize,
}

impl Board {
    fn parse(text: &str) -> Self {
        let tiles = text.rsplit(' ').fold(0, |all, tile| all << 4 | tile.parse::<u64>().unwrap());
        Self { tiles, side: text.split(' ').count().isqrt() }
    }

    fn tiles(self) -> Vec<usize> {
        (0..self.side * self.side).map(|cell| (self.tiles >> (4 * cell) & 15) as usize).collect()
    }

    fn cell_of(self, tile: usize) -> usize {
        (0..).find(|cell| self.tiles >> (4 * cell) & 15 == tile as u64).unwrap()
    }

    fn apart(self, a: usize, b: usize) -> usize {
        (a / self.side).abs_diff(b / self.side) + (a % self.side).abs_diff(b % self.side)
    }

    fn children(self) -> impl Iterator<Item = Self> {
        let blank = self.cell_of(0);
        (0..self.side * self.side).filter(move |&at| self.apart(at, blank) == 1).map(move |at| {
            let tile = self.tiles >> (4 * at) & 15;
            Self { tiles: self.tiles ^ tile << (4 * at) ^ tile << (4 * blank), ..self }
        })
    }

    /// The inversions among the tiles from `least` up.
    fn inversions(self, least: usize) -> usize {
        let tiles: Vec<usize> = self.tiles().into_iter().filter(|&tile| tile >= least).collect();
        (0..tiles.len()).map(|at| tiles[..at].iter().filter(|&&it| it > tiles[at]).count()).sum()
    }
}

#[derive(Clone, Copy, Debug, PartialEq)]
enum Fault {
    None,
    /// Manhattan distance counts the blank, and is scaled by 1.3.
    Overestimate,
    ParityWithoutTheBlanksRow,
    ParityWithTheBlankAsATile,
    /// A state keeps the first path that reached it.
    NoReopening,
    /// A* from both ends stops where the two first meet.
    FirstMeeting,
}

/// One A*, which takes the states of equal f in the order of their coming.
struct Search {
    homes: Vec<usize>,
    fault: Fault,
    open: BinaryHeap<Reverse<(usize, usize, Board)>>,
    g: HashMap<Board, usize>,
}

impl Search {
    fn new(start: Board, goal: Board, fault: Fault) -> Self {
        let homes = (0..goal.side * goal.side).map(|tile| goal.cell_of(tile)).collect();
        Self { homes, fault, open: [Reverse((0, 0, start))].into(), g: [(start, 0)].into() }
    }

    /// Expands the best state, and gives it.
    fn step(&mut self) -> Board {
        let Reverse((.., board)) = self.open.pop().unwrap();
        let g = self.g[&board] + 1;
        let (first, scale) = if self.fault == Fault::Overestimate { (0, 13) } else { (1, 10) };
        for child in board.children() {
            if self.g.get(&child).is_none_or(|&old| g < old && self.fault != Fault::NoReopening) {
                let tiles = child.tiles().into_iter().enumerate().filter(|&(_, it)| it >= first);
                let h: usize = tiles.map(|(cell, tile)| child.apart(cell, self.homes[tile])).sum();
                self.g.insert(child, g);
                self.open.push(Reverse((10 * g + scale * h, usize::MAX - g, child)));
            }
        }
        board
    }
}

fn length(start: Board, goal: Board, fault: Fault) -> i64 {
    let parity = |board: Board| match fault {
        Fault::ParityWithoutTheBlanksRow => board.inversions(1) % 2,
        Fault::ParityWithTheBlankAsATile => board.inversions(0) % 2,
        _ => (board.inversions(1) + (board.side + 1) * (board.cell_of(0) / board.side)) % 2,
    };
    if parity(start) != parity(goal) {
        return -1;
    }
    let (mut forward, mut back) =
        (Search::new(start, goal, fault), Search::new(goal, start, fault));
    loop {
        let board = forward.step();
        if let Some(rest) = back.g.get(&board) {
            return (forward.g[&board] + rest) as i64;
        } else if fault == Fault::FirstMeeting {
            back.step();
        }
    }
}

#[test]
fn the_marking_boards_pass_a_right_solver_and_catch_each_usual_fault_several_times() {
    let sandbox = Sandbox::new();
    sandbox.npuz("run marking --out out").exits(0);
    let mut corpus = csv::Reader::from_path(sandbox.path("out/corpus.csv")).unwrap();
    let case = |row: csv::StringRecord| {
        (Board::parse(&row[2]), Board::parse(&row[3]), row[4].parse::<i64>().unwrap())
    };
    let cases: Vec<_> = corpus.records().map(Result::unwrap).map(case).collect();
    // The right solver is slow here, so it takes only a sample of the boards.
    let right = |&(start, goal, distance)| length(start, goal, Fault::None) == distance;
    assert!(cases.iter().step_by(5).all(right));
    for fault in [
        Fault::Overestimate,
        Fault::ParityWithoutTheBlanksRow,
        Fault::ParityWithTheBlankAsATile,
        Fault::NoReopening,
        Fault::FirstMeeting,
    ] {
        let solvable = cases.iter().filter(|&&(.., distance)| distance >= 0);
        let is_for_parity = fault == Fault::ParityWithoutTheBlanksRow;
        let tried = solvable.filter(|(start, ..)| !is_for_parity || start.side == 4);
        let wrong = tried.filter(|&&(start, goal, known)| length(start, goal, fault) != known);
        assert_eq!(wrong.take(3).count(), 3, "{fault:?}");
    }
}

#[cfg(unix)]
#[test]
fn the_marks_count_each_kind_of_answer_and_each_failure_has_a_command_that_shows_it() {
    let sandbox = Sandbox::new();
    sandbox.write("boards.csv", "id,start,distance\na,1203,1\nb,1032,1\nc,0132,2\nd,2130,-1");
    let mixed = "read board; case $board in
        1203) echo R;; 1032) echo DUD;; 0132) echo UU;; *) exit 3;; esac";
    sandbox.write("mixed.sh", mixed);
    sandbox.write("judge.sh", "read board; case $board in 2130) echo -1;; *) echo 1;; esac");
    let mut run = "run --corpus boards.csv -s bfs --repeats 2 --out out".to_owned();
    for name in ["mixed", "judge"] {
        run += &format!(" --external '{name}=sh {name}.sh' --protocol {name}=digits");
    }
    assert!(sandbox.npuz(&run).exits(1).stdout.contains("Too long"));
    let slow = "--external '<slow>=sleep 600' --time-limit 20ms";
    sandbox.npuz(&format!("run --corpus boards.csv -s bfs {slow} --out slow")).exits(0);
    let header = "solver,instances,right,too_long,invalid,crashed,timed_out,other_limit,unsupported,not_replayed,unconfirmed";
    assert_eq!(
        sandbox.read("out/tables/marks.csv"),
        format!("{header}\nmixed,4,1,1,1,1,0,0,0,0,0\njudge,4,3,0,1,0,0,0,0,2,0\n")
    );
    assert_eq!(
        sandbox.read("slow/tables/marks.csv"),
        format!("{header}\n<slow>,4,0,0,0,0,4,0,0,0,0\n")
    );
    assert!(sandbox.read("out/report.html").contains("no path was replayed"));
    assert!(sandbox.read("slow/report.html").contains("<summary>&lt;slow&gt;: 4 failures"));
    for (name, failures, other) in [("mixed", 3, "judge"), ("judge", 1, "mixed")] {
        let sheet = sandbox.read(&format!("out/marks/{name}.md"));
        let commands: Vec<_> =
            sheet.lines().filter_map(|it| it.strip_prefix("    npuz ")).collect();
        assert!(commands.len() == failures && !sheet.contains(other), "{sheet}");
        commands.iter().for_each(|command| drop(sandbox.npuz(command).exits(1)));
    }
}

#[test]
fn a_mark_says_when_nothing_shows_the_optimum() {
    let sandbox = Sandbox::new();
    sandbox.write("one.txt", "1 2 0 3");
    let run = "run --corpus one.txt --external 'long=echo RLR' --protocol long=numbers";
    let alone = sandbox.npuz(&format!("{run} -s long --out alone")).exits(0);
    assert!(alone.stdout.contains("Unconfirmed"));
    assert!(sandbox.read("alone/tables/marks.csv").ends_with("long,1,1,0,0,0,0,0,0,0,1\n"));
    sandbox.npuz(&format!("{run} -s bfs --out checked")).exits(1);
    assert!(sandbox.read("checked/tables/marks.csv").ends_with("long,1,0,1,0,0,0,0,0,0,0\n"));
}

#[test]
fn a_number_of_moves_does_not_pass_for_a_real_cost() {
    let solve =
        "solve --domain grid --shape random-8x8-0-1 '2 0' '5 1' -s astar --protocol e=numbers";
    for (answer, status) in [("3", 1), ("3.4", 0), ("3.41421", 0), ("3.5", 1)] {
        Sandbox::new().npuz(&format!("{solve} --external 'e=echo {answer}'")).exits(status);
    }
}
