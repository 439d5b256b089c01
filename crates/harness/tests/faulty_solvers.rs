//! Sessions with solvers that are made to misbehave.

use std::path::Path;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::sync::{Arc, Mutex};
use std::thread;
use std::time::Duration;

use npuz_agreement::check;
use npuz_core::domain::{self, Domain};
use npuz_core::{
    Answer, Board, Guarantee, Meter, Move, Moves, Prepared, Puzzle, Solver, SpecError, Stop, Watch,
};
use npuz_domains::tiles::{Tiles, UnitTileSolver};
use npuz_harness::{Conditions, Design, Experiment, Observer, Overrides, Session};
use npuz_record::{Results, Status};
use tempfile::TempDir;

const SETUP: Duration = Duration::from_millis(30);

/// Walks round the ring of 2x2 states, and then does what its name says.
#[derive(Clone)]
struct Ring(String);

fn walk(puzzle: &Puzzle, turns: [Move; 4]) -> Option<Moves> {
    let (mut board, mut moves) = (puzzle.start().clone(), Vec::new());
    for step in turns.into_iter().cycle().take(16) {
        if board == *puzzle.goal() {
            return Some(moves.into());
        }
        if let Some(next) = board.after(step) {
            board = next;
            moves.push(step);
        }
    }
    None
}

/// The shortest of the walks in either direction, from each of the four turns.
fn shortest(puzzle: &Puzzle) -> Option<Moves> {
    use Move::{Down, Left, Right, Up};
    let starts =
        |turns: [Move; 4]| (0..4).map(move |by| std::array::from_fn(|at| turns[(at + by) % 4]));
    let all = starts([Right, Down, Left, Up]).chain(starts([Down, Right, Up, Left]));
    all.filter_map(|turns| walk(puzzle, turns)).min_by_key(|moves| moves.len())
}

impl Solver for Ring {
    fn name(&self) -> &str {
        &self.0
    }

    fn guarantee(&self) -> Guarantee {
        Guarantee::Optimal
    }

    fn prepare(&self, _: &Board) -> Result<Box<dyn Prepared + '_>, Stop> {
        assert!(self.0 != "panics-in-setup", "no tables today");
        if self.0 == "has-tables" {
            thread::sleep(SETUP);
        }
        Ok(Box::new(self.clone()))
    }
}

impl Prepared for Ring {
    fn solve(&self, puzzle: &Puzzle, meter: &mut Meter) -> Result<Answer, Stop> {
        meter.expand()?;
        let Some(short) = shortest(puzzle) else { return Ok(Answer::Unsolvable) };
        Ok(match self.0.as_str() {
            "there-and-back" => Answer::Solved(short.clone().then(&short.reversed()).then(&short)),
            "backwards" => Answer::Solved(short.reversed()),
            "one-short" => Answer::Solved(short.iter().copied().skip(1).collect()),
            "gives-up" if short.len() > 4 => Answer::Unsolvable,
            "panics" if short.len() == 3 => panic!("three\nis a crowd"),
            "greedy-for-memory" => {
                meter.budget().claim(usize::MAX / 2).map(|_| Answer::Solved(short))?
            }
            _ => Answer::Solved(short),
        })
    }
}

/// Notes each search, and cancels the run at search number `last`.
#[derive(Default)]
struct Log {
    events: Mutex<Vec<String>>,
    cancelled: Arc<AtomicBool>,
    last: Option<usize>,
}

impl Observer for Log {
    fn setting_up(&self, set_up: &mut dyn FnMut()) {
        set_up();
    }

    fn started(&self, _: usize, instance: &str, solver: &str) -> Arc<Watch> {
        let mut events = self.events.lock().unwrap();
        events.push(format!("{solver} {instance}"));
        self.cancelled.fetch_or(Some(events.len()) == self.last, Relaxed);
        Arc::new(Watch::new(Arc::clone(&self.cancelled)))
    }

    fn finished(&self, _: usize) {}
}

const EVERY_BOARD: &str = "[[corpus]]\nshape = '2x2'\nkind = 'all'\n";

fn run_in(folder: &Path, text: &str, jobs: usize, log: &Log) -> Results {
    let resolve = |_: &str, spec: &str| {
        Ok::<Box<dyn domain::Solver>, SpecError>(Box::new(UnitTileSolver(Box::new(Ring(
            spec.to_owned(),
        )))))
    };
    let catalogue = |_: &str| Ok::<Arc<dyn Domain>, SpecError>(Arc::new(Tiles::default()));
    let design = Design::parse("test", text).unwrap();
    let experiment = Experiment::new(&design, Overrides::default(), &resolve, &catalogue).unwrap();
    let mut conditions = Conditions::default();
    conditions.jobs = jobs;
    Session::open(&experiment, folder, &conditions).unwrap().run(log, &log.cancelled).unwrap();
    Results::load(folder, &catalogue).unwrap()
}

fn run(text: &str, jobs: usize) -> Results {
    run_in(TempDir::new().unwrap().path(), text, jobs, &Log::default())
}

#[test]
fn each_deliberately_wrong_solver_is_caught_and_a_right_one_is_not() {
    let beside_right =
        |name| check(&run(&format!("solvers = ['right', '{name}']\n{EVERY_BOARD}"), 1));
    assert_eq!(beside_right("also-right").headline(), "Passed: of 12 instances, 12 agreed.");
    // The ring has one board at distances 0 and 6, and two at each between.
    for (name, wrong) in [("there-and-back", 11), ("one-short", 11), ("gives-up", 3)] {
        let verdict = beside_right(name);
        assert_eq!(verdict.failed, wrong, "{name}");
        assert!(verdict.failures.iter().all(|failure| failure.message.starts_with(name)));
    }
    assert!(!beside_right("backwards").passed());
}

#[test]
fn a_panic_is_an_error_row_and_the_other_runs_go_on() {
    for jobs in [1, 3] {
        let run =
            run(&format!("solvers = ['panics', 'panics-in-setup', 'right']\n{EVERY_BOARD}"), jobs);
        let errors = |solver: &'static str| {
            run.rows.iter().filter(move |row| row.solver == solver && row.status == Status::Error)
        };
        let counts = ["panics", "panics-in-setup", "right"].map(|solver| errors(solver).count());
        assert_eq!((run.rows.len(), counts), (36, [2, 12, 0]));
        let note = errors("panics").next().unwrap().note.clone().unwrap();
        assert!(
            note.contains("faulty_solvers.rs") && note.ends_with(r"three\nis a crowd"),
            "{note}"
        );
        assert!(!check(&run).passed());
    }
}

#[test]
fn solvers_take_turns_within_each_repeat_of_each_instance() {
    let log = Log::default();
    let text = format!("solvers = ['a', 'b']\nrepeats = 2\n{EVERY_BOARD}");
    let run = run_in(TempDir::new().unwrap().path(), &text, 1, &log);
    let turns = |id: &String| ["a", "b", "a", "b"].map(|solver| format!("{solver} {id}"));
    let expected: Vec<String> = run.instances.iter().flat_map(|it| turns(&it.id)).collect();
    assert_eq!(*log.events.lock().unwrap(), expected);
}

#[test]
fn set_up_is_timed_apart_and_done_once_for_each_goal() {
    let other_goal = format!("{EVERY_BOARD}goal = 'blank-first'\n");
    let run = run(&format!("solvers = ['has-tables']\n{EVERY_BOARD}{other_goal}{EVERY_BOARD}"), 2);
    let setups: Vec<f64> =
        run.rows.iter().map(|row| row.setup_seconds).filter(|&it| it > 0.0).collect();
    assert_eq!((run.rows.len(), setups.len()), (36, 2));
    assert!(setups.iter().all(|&seconds| seconds >= SETUP.as_secs_f64()));
}

#[test]
#[cfg(target_os = "linux")]
fn with_no_limit_given_the_jobs_share_the_memory_of_the_machine() {
    let meminfo = std::fs::read_to_string("/proc/meminfo").unwrap();
    let total = meminfo.split_whitespace().nth(1).unwrap().parse::<f64>().unwrap() * 1024.0;
    for row in run(&format!("solvers = ['greedy-for-memory']\n{EVERY_BOARD}"), 8).rows {
        assert_eq!(row.status, Status::MemoryLimit);
        assert!(row.limit.unwrap() <= total / 8.0);
    }
}

#[test]
fn an_interrupted_search_leaves_no_row_and_is_the_first_to_be_resumed() {
    let (folder, text) = (TempDir::new().unwrap(), format!("solvers = ['a']\n{EVERY_BOARD}"));
    let (first, second) = (Log { last: Some(5), ..Log::default() }, Log::default());
    assert_eq!(run_in(folder.path(), &text, 1, &first).rows.len(), 4);
    assert_eq!(run_in(folder.path(), &text, 1, &second).rows.len(), 12);
    let resumed = second.events.lock().unwrap();
    assert_eq!((resumed.len(), &resumed[0]), (8, &first.events.lock().unwrap()[4]));
}
