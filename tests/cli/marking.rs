//! The shipped `marking` experiment against solvers with the usual faults, and the marks.

use std::cmp::Reverse;
use std::collections::{BinaryHeap, HashMap};

use crate::program::{Output, Sandbox};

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
    let late = sandbox.npuz(&format!("run --corpus boards.csv -s bfs {slow} --out slow")).exits(0);
    assert!(
        late.stdout.contains("Unconfirmed: nothing shows that the answers of <slow> are right")
    );
    let header = "solver,instances,right,too_long,invalid,crashed,timed_out,other_limit,unsupported,unconfirmed,unreadable,not_replayed";
    assert_eq!(
        sandbox.read("out/tables/marks.csv"),
        format!("{header}\nmixed,4,1,1,1,1,0,0,0,0,0,0\njudge,4,3,0,1,0,0,0,0,0,0,2\n")
    );
    assert_eq!(
        sandbox.read("slow/tables/marks.csv"),
        format!("{header}\n<slow>,4,0,0,0,0,4,0,0,0,0,0\n")
    );
    let page = sandbox.read("out/report.html");
    assert!(page.contains("no path was replayed"));
    assert!(page.find("<table").unwrap() < page.find("npuz solve").unwrap(), "marks come first");
    assert!(sandbox.read("slow/report.html").contains("<summary>&lt;slow&gt;: 4 failures"));
    for (name, failures, other) in [("mixed", 3, "judge"), ("judge", 1, "mixed")] {
        let sheet = sandbox.read(&format!("out/marks/{name}.md"));
        let commands: Vec<_> =
            sheet.lines().filter_map(|it| it.strip_prefix("    npuz ")).collect();
        assert!(commands.len() == failures && !sheet.contains(other), "{sheet}");
        commands.iter().for_each(|command| drop(sandbox.npuz(command).exits(1)));
    }
}

/// The marks of `solver` that are not 0, as in `right=2 invalid=1`.
#[cfg(unix)]
fn marks(sandbox: &Sandbox, folder: &str, solver: &str) -> String {
    let mut table =
        csv::Reader::from_path(sandbox.path(format!("{folder}/tables/marks.csv"))).unwrap();
    let header = table.headers().unwrap().clone();
    let row = table.records().map(Result::unwrap).find(|row| &row[0] == solver).unwrap();
    let given = header.iter().zip(&row).skip(2).filter(|(_, count)| *count != "0");
    given.map(|(mark, count)| format!("{mark}={count}")).collect::<Vec<_>>().join(" ")
}

#[cfg(unix)]
#[test]
fn an_answer_gets_a_second_opinion_within_the_limits_and_is_not_right_without_one() {
    let sandbox = Sandbox::new();
    sandbox.write("hard.txt", "8 6 7 2 5 4 3 0 1");
    let one = "--external 'one=echo 1' --protocol one=numbers";
    let solved = sandbox.npuz(&format!("solve hard.txt {one} --json")).exits(1).says("found 31");
    assert_eq!(solved.stdout.lines().count(), 1);
    sandbox.npuz(&format!("solve hard.txt {one} --node-limit 5")).exits(0).says("unconfirmed");

    let run = |flags: &str| sandbox.npuz(&format!("run --corpus hard.txt {one} -s one {flags}"));
    let limited = run("--node-limit 5 --out out").exits(0);
    assert!(limited.stdout.contains("\nUnconfirmed: "), "{limited:?}");
    assert_eq!(marks(&sandbox, "out", "one"), "unconfirmed=1");
    run("--out out").exits(1);
    assert_eq!(marks(&sandbox, "out", "one"), "invalid=1");
    sandbox.write("known.csv", "start,distance\n1203,1");
    let unsupported =
        format!("run --corpus known.csv {one} -s one --only-shape one=4x4 --out none");
    sandbox.npuz(&unsupported).exits(2).says("every run is unsupported");
}

#[cfg(unix)]
#[test]
fn an_unreadable_output_is_its_own_mark_and_its_message_has_the_flag_that_settles_it() {
    for output in ["Longueur : 2\nNoeuds : 17", "2\n181\n0.02", "Essai: U\nChemin: D R\nEssai: L D"]
    {
        let sandbox = Sandbox::new();
        sandbox.write("one.txt", "1 2 3 4 0 6 7 5 8");
        sandbox.write("said", output);
        let run = "run --corpus one.txt -s bfs --external 'p=cat said' --protocol p=numbers";
        let said = sandbox.npuz(&format!("{run} --out out")).exits(1).stdout;
        assert_eq!(marks(&sandbox, "out", "p"), "unreadable=1");
        assert!(sandbox.read("out/tidy.csv").contains(",unreadable,"));
        assert!(said.contains(&output.replace('\n', " | ")) && !said.contains("crash"), "{said}");
        let flag = said[said.find("--answer").unwrap()..].lines().next().unwrap();
        sandbox.npuz(&format!("{run} {flag} --out settled")).exits(0);
        assert!(marks(&sandbox, "settled", "p").starts_with("right=1"), "{flag}");
    }
}

#[cfg(unix)]
#[test]
fn each_student_gets_a_file_with_their_own_name_and_nobody_elses() {
    let sandbox = Sandbox::new();
    sandbox.write("one.txt", "1 2 0 3");
    let students = [("ada_l", "RLR"), ("ada-l", "R"), ("张三", "RLRLR"), ("李四", "RLR")];
    let mut run = "run --corpus one.txt -s greedy --node-limit 0 --out out".to_owned();
    for (name, moves) in students {
        run += &format!(" --external '{name}=echo {moves}' --protocol {name}=numbers");
    }
    sandbox.npuz(&run).exits(1);
    sandbox.npuz("drop out -s 张三").exits(1);
    assert!(!sandbox.path("out/marks/张三.md").exists());
    for (name, other) in [("ada_l", "ada-l"), ("李四", "ada")] {
        let sheet = sandbox.read(&format!("out/marks/{name}.md"));
        assert!(sheet.contains(&format!("{name}=echo RLR")) && !sheet.contains(other), "{sheet}");
        assert!(sheet.contains("but another program found 1"), "{sheet}");
    }
}

#[test]
fn a_whole_distance_does_not_agree_with_a_cost_that_rounds_to_it() {
    let solve = "solve --domain grid --shape random-8x8-0-1 '2 0' '5 1' --distance";
    for (distance, status) in [("3", 1), ("3.4", 0), ("3.41421", 0)] {
        Sandbox::new().npuz(&format!("{solve} {distance}")).exits(status);
    }
}

#[cfg(unix)]
#[test]
fn the_command_of_a_failure_on_a_grid_finds_its_map_from_any_folder() {
    let sandbox = Sandbox::new();
    sandbox.write("lab/maps/yard.map", "type octile\nheight 1\nwidth 3\nmap\n...\n");
    sandbox.write("lab/a.scen", "version 1\n0\tmaps/yard.map\t3\t1\t0\t0\t2\t0\t2\n");
    let external = "[[external]]\nname = 'p'\ncommand = 'echo E'\nprotocol = 'numbers'";
    sandbox.write("lab/e.toml", format!("[[corpus]]\nfiles = 'a.scen'\n{external}"));
    let said = sandbox.npuz("run lab/e.toml --out out").exits(1).stdout;
    let command = said.split_once("(cd lab && npuz ").unwrap().1.split_once(")\n").unwrap().0;
    let mut again = sandbox.command(command);
    let again: Output = again.current_dir(sandbox.path("lab")).output().unwrap().into();
    again.exits(1).says("not at the goal");
}

#[test]
fn a_number_of_moves_does_not_pass_for_a_real_cost() {
    let solve =
        "solve --domain grid --shape random-8x8-0-1 '2 0' '5 1' -s astar --protocol e=numbers";
    for (answer, status) in [("3", 1), ("3.4", 0), ("3.41421", 0), ("3.5", 1)] {
        Sandbox::new().npuz(&format!("{solve} --external 'e=echo {answer}'")).exits(status);
    }
}
