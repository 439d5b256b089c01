//! Small programs, well and badly behaved, run as solvers.
#![cfg(unix)]

use std::fs;
use std::os::unix::fs::PermissionsExt;
use std::time::Duration;

use npuz_core::Stop;
use npuz_core::domain::{Domain, Fields, Solver};
use npuz_core::{Answer, Board, Guarantee, Limits, Measurement, Meter, NamedGoal, Puzzle};
use npuz_domains::tiles::Tiles;
use npuz_external::{Conventions, External, ExternalError, Protocol};
use tempfile::TempDir;

const MIB: u64 = 1 << 20;
const ANSWER: &str = r#"echo '{"moves":"R"}'"#;
/// Ends a test that would otherwise hang.
const PATIENT: Limits = Limits::NONE.with_time(Duration::from_secs(60));

/// A shell script in a folder of its own.
struct Script(TempDir);

impl Script {
    fn new(text: &str) -> Self {
        let folder = TempDir::new().unwrap();
        fs::write(folder.path().join("my solver"), text).unwrap();
        Self(folder)
    }

    fn solver(&self, command: &str) -> Result<External, ExternalError> {
        External::in_folder("mine", command, Guarantee::Optimal, self.0.path())
    }

    fn run_as(&self, command: &str, mut meter: Meter) -> (Result<Answer, Stop>, Measurement) {
        let start = Board::new("2x3".parse().unwrap(), [1, 2, 3, 4, 0, 5]).unwrap();
        let goal = NamedGoal::BlankLast.board(start.shape());
        let puzzle = Puzzle::new(start, goal).unwrap();
        let solver = self.solver(command).unwrap();
        let problem = Tiles::default().pose(puzzle);
        let result = solver.prepare(&*problem).unwrap().solve(&*problem, &mut meter);
        let result = result.map(|found| {
            found.map_or(Answer::Unsolvable, |it| Answer::Solved(it.moves.parse().unwrap()))
        });
        (result, meter.finish())
    }

    fn run(&self, limits: Limits) -> (Result<Answer, Stop>, Measurement) {
        self.run_as("sh 'my solver'", Meter::new(limits))
    }

    fn read(&self, name: &str) -> String {
        fs::read_to_string(self.0.path().join(name)).unwrap_or_default()
    }
}

fn printing(text: &str) -> Script {
    Script::new(&format!("printf '%s' {}", shlex::try_quote(text).unwrap()))
}

fn solved(moves: &str) -> Result<Answer, Stop> {
    Ok(Answer::Solved(moves.parse().unwrap()))
}

#[track_caller]
fn failure(script: &Script) -> String {
    match script.run(PATIENT).0 {
        Err(Stop::Failed(note)) => note,
        other => panic!("expected a failure, got {other:?}"),
    }
}

#[test]
fn the_program_reads_one_line_and_then_the_end_of_its_input() {
    let script = Script::new(&format!("cat > request; {ANSWER}"));
    assert_eq!(script.run(PATIENT).0, solved("R"));
    let line = r#"{"shape":"2x3","start":[1,2,3,4,0,5],"goal":[1,2,3,4,5,0]}"#;
    assert_eq!(script.read("request"), format!("{line}\n"));
}

#[test]
fn arguments_are_split_by_quoting_rules_and_never_expanded() {
    let script = Script::new(&format!("printf '[%s]' \"$@\" > arguments; {ANSWER}"));
    let command = r#"sh my\ solver "a b" '' $HOME * ; `id` > x"#;
    assert_eq!(script.run_as(command, Meter::new(PATIENT)).0, solved("R"));
    assert_eq!(script.read("arguments"), "[a b][][$HOME][*][;][`id`][>][x]");
}

#[test]
fn each_count_is_optional() {
    for (reply, answer, expanded, generated) in [
        (r#"{"moves":"R"}"#, solved("R"), None, None),
        ("{\"moves\":\"R\"}\nDone.", solved("R"), None, None),
        (r#"Enter a board: {"moves":"R","counters":{"moves":1}}"#, solved("R"), None, None),
        ("{1: 2}\n{\"moves\":\"L\"}\n{\n \"moves\": [\"Right\"]\n}\n", solved("R"), None, None),
        (r#"{"moves":"","expanded":0,"note":"mine"}"#, solved(""), Some(0), None),
        (r#"{"moves":null,"expanded":null,"generated":7}"#, Ok(Answer::Unsolvable), None, Some(7)),
        (r#"{"moves":"R","expanded":1e+05,"generated":3.0}"#, solved("R"), Some(100_000), Some(3)),
        ("\u{feff}{\r\n \"moves\": \"ULD\"\r\n}\r\n", solved("ULD"), None, None),
    ] {
        let (result, measured) = printing(reply).run(PATIENT);
        assert_eq!(
            (result, measured.expanded(), measured.generated()),
            (answer, expanded, generated)
        );
    }
}

#[test]
fn reported_expansions_are_held_to_the_node_limit() {
    let script = printing(r#"{"moves":"R","expanded":10}"#);
    assert_eq!(script.run(PATIENT.with_nodes(10)).0, solved("R"));
    assert_eq!(script.run(PATIENT.with_nodes(9)).0, Err(Stop::NodeLimit));
}

#[test]
fn garbage_is_unreadable_and_says_what_is_wrong() {
    for (reply, cause) in [
        ("", "printed nothing"),
        ("RRD", "ended with `RRD`"),
        (r#"["R"]"#, "give --protocol"),
        (r#"{"move":"R"}"#, "has no \"moves\""),
        (r#"{"moves":1}"#, "expected a string"),
        (r#"{"moves":"Rx"}"#, "move 2 is \"x\""),
        (r#"{"moves":"R","expanded":-1}"#, "-1 for \"expanded\""),
        (r#"{"moves":"R","generated":1.5}"#, "1.5 for \"generated\""),
        (r#"{"moves":"R","generated":1e30}"#, "a whole number"),
        (&"[".repeat(10_000), "[[[…`"),
    ] {
        let result = printing(reply).run(PATIENT).0;
        assert!(
            matches!(&result, Err(Stop::Unreadable(note)) if note.contains(cause)),
            "{result:?}"
        );
    }
}

#[test]
fn a_crash_is_a_failure_even_after_an_answer() {
    let note = failure(&Script::new(&format!("{ANSWER}; echo oh >&2; echo no >&2; exit 3")));
    assert_eq!(note, "exited with status 3; standard error: oh | no");
    assert_eq!(failure(&Script::new("kill -KILL $$")), "ended by signal 9 (SIGKILL)");
}

#[test]
fn a_failure_keeps_the_end_of_standard_error_as_plain_text() {
    let note = failure(&Script::new(r"seq 50000 >&2; printf '\033[2J\377 last' >&2; exit 1"));
    assert!(note.ends_with("49999 | 50000 | \\u{1b}[2J\u{fffd} last"), "{note}");
    assert!(note.len() < 2000);
}

#[test]
fn a_flood_on_either_stream_is_a_failure() {
    let note = failure(&Script::new("yes"));
    assert_eq!(note, "printed over 64 MiB to standard output");
    let note = failure(&Script::new("yes again >&2"));
    assert!(note.starts_with("printed over 64 MiB to standard error") && note.contains("again"));
}

#[test]
fn an_answer_is_found_after_a_long_trace_of_the_search() {
    let trace = r"yes | head -n 200000 | sed 's/y/The best state to expand is\n1 0 3\n4 2 5/'";
    let script = Script::new(&format!("{trace}; echo Moves: R"));
    let conventions = Conventions { protocol: Protocol::Numbers, ..Conventions::default() };
    let solver = script.solver("sh 'my solver'").unwrap().with(conventions);
    let board = Tiles::default().problem(Fields::new(Some("2x3"), "1 2 3 4 0 5", None)).unwrap();
    let solution = solver.prepare(&*board).unwrap().solve(&*board, &mut Meter::new(PATIENT));
    assert_eq!(solution.unwrap().unwrap().moves, "R");
}

#[test]
fn a_command_that_cannot_start_is_refused_beforehand() {
    let script = Script::new("");
    assert!(matches!(script.solver("  "), Err(ExternalError::Empty(_))));
    assert!(matches!(script.solver("sh 'open"), Err(ExternalError::Quoting(_))));
    assert!(matches!(script.solver("'my solver'"), Err(ExternalError::NotFound { .. })));
    assert!(matches!(script.solver("'./my solver'"), Err(ExternalError::NotExecutable { .. })));
    let unnamed = External::new("\n", "sh", Guarantee::Optimal);
    assert!(matches!(unnamed, Err(ExternalError::Name(_))));
}

#[test]
fn the_code_of_a_program_is_the_files_that_its_command_leads_to() {
    let script = Script::new("");
    for (name, text) in [
        ("main.py", "import helper\nfrom lib.moves import slide\nopen('output.txt')  # solver"),
        ("helper.py", ""),
        ("lib/__init__.py", ""),
        ("lib/moves.py", ""),
        ("lib/unused.py", ""),
        ("solver.py", "another student's"),
        ("output.txt", ""),
        ("run.sh", "#!/usr/bin/env sh\nexec python3 helper.py"),
        ("a.out", "\0"),
        ("c/Makefile", "run: ; cc *.c -o built && ./built"),
        ("c/a.c", "#include \"a.h\""),
        ("c/a.h", ""),
        ("c/built", "\0"),
        ("java/Main.class", "\0"),
        ("java/Board.class", "\0"),
    ] {
        let path = script.0.path().join(name);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(&path, text).unwrap();
        let mode = if text == "\0" { 0o755 } else { 0o644 };
        fs::set_permissions(path, fs::Permissions::from_mode(mode)).unwrap();
    }
    let main = "__init__.py helper.py main.py moves.py";
    for (command, expected) in [
        ("python3 main.py output.txt", main),
        ("python3 -m main", main),
        ("sh -c 'python3 main.py < /dev/stdin | tail -1'", main),
        ("sh run.sh", "helper.py run.sh"),
        ("env X=1 ./a.out", "a.out"),
        ("sh -c 'cd c && make -s run'", "Makefile a.c a.h"),
        ("env java -cp java Main", "Board.class Main.class"),
    ] {
        let files = script.solver(command).unwrap().code_files();
        let mut names =
            Vec::from_iter(files.iter().map(|it| it.file_name().unwrap().to_str().unwrap()));
        names.sort_unstable();
        assert_eq!(names.join(" "), expected, "{command}");
    }
}

#[test]
fn a_script_saved_on_windows_gets_advice() {
    let script = Script::new("#!/bin/sh\r\n");
    let executable = fs::Permissions::from_mode(0o755);
    fs::set_permissions(script.0.path().join("my solver"), executable).unwrap();
    // A process that another test is starting may hold the new file open for a moment.
    let attempt = |_| script.run_as("'./my solver'", Meter::new(PATIENT)).0.unwrap_err();
    let note =
        (0..1000).map(attempt).map(|stop| stop.to_string()).find(|note| !note.contains("busy"));
    assert!(note.as_ref().unwrap().contains("carriage return"), "{note:?}");
}

#[test]
fn a_program_that_closes_its_output_is_still_held_to_the_time_limit() {
    let limits = Limits::NONE.with_time(Duration::from_millis(50));
    let script = Script::new(&format!("{ANSWER}; exec sleep 600 >&- 2>&-"));
    assert_eq!(script.run(limits).0, Err(Stop::TimeLimit));
}

#[cfg(target_os = "linux")]
mod descendants {
    use std::sync::Arc;
    use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
    use std::thread;

    use npuz_core::Watch;

    use super::*;

    /// Starts a child, a daemon and a daemon with no environment, and waits until all three run.
    const BROOD: &str = "read request
        child='trap \"\" TERM HUP; echo $$ >> pids; exec sleep 600'
        touch pids
        sh -c \"$child\" &
        (setsid sh -c \"$child\" &)
        (env -i setsid sh -c \"$child\" <&- >&- 2>&- &)
        until [ $(wc -l < pids) = 3 ]; do sleep 0.01; done";

    fn running(script: &Script) -> Vec<String> {
        // A zombie has no command line.
        let runs =
            |pid: &&str| fs::read(format!("/proc/{pid}/cmdline")).is_ok_and(|c| !c.is_empty());
        script.read("pids").lines().filter(runs).map(str::to_owned).collect()
    }

    fn wait_for_brood(script: &Script) {
        while running(script).len() < 3 {
            thread::sleep(Duration::from_millis(5));
        }
    }

    #[test]
    fn none_is_left_after_an_answer_a_crash_or_a_flood() {
        for ending in [ANSWER, "exit 1", "yes"] {
            let script = Script::new(&format!("{BROOD}; {ending}"));
            assert_eq!(script.run(PATIENT).0.is_ok(), ending == ANSWER);
            assert_eq!(script.read("pids").lines().count(), 3);
            assert_eq!(running(&script), [""; 0]);
        }
    }

    #[test]
    fn none_is_left_after_an_interruption_and_another_run_is_spared() {
        let scripts = [(); 2].map(|()| Script::new(&format!("{BROOD}; sleep 600")));
        thread::scope(|scope| {
            let runs = scripts.each_ref().map(|script| {
                let cancelled = Arc::new(AtomicBool::new(false));
                let meter = Meter::new(PATIENT).watched(Arc::new(Watch::new(cancelled.clone())));
                (script, cancelled, scope.spawn(|| script.run_as("sh 'my solver'", meter).0))
            });
            scripts.iter().for_each(wait_for_brood);
            for (script, cancelled, run) in runs {
                assert_eq!(running(script).len(), 3);
                cancelled.store(true, Relaxed);
                assert_eq!(run.join().unwrap(), Err(Stop::Interrupted));
                assert_eq!(running(script), [""; 0]);
            }
        });
    }

    /// A command that holds `mebibytes`, and then runs the Python statements `then`.
    fn holding(mebibytes: u64, then: &str) -> String {
        format!("python3 -S -c 'import os, time; held = b\"x\" * ({mebibytes} << 20); {then}'")
    }

    #[test]
    fn the_memory_limit_covers_children_and_daemons_together() {
        let hold = holding(40, "time.sleep(600)");
        let script = Script::new(&format!("(setsid {hold} &); {hold} & wait"));
        let (result, measured) = script.run(PATIENT.with_memory(75 * MIB));
        assert_eq!((result, measured.peak_bytes), (Err(Stop::MemoryLimit), 75 * MIB));
    }

    #[test]
    fn the_peak_counts_pages_that_workers_share_once() {
        let workers = holding(60, "os.fork(); os.fork(); time.sleep(0.3)");
        let (result, measured) = Script::new(&format!("{workers}; {ANSWER}")).run(PATIENT);
        assert_eq!(result, solved("R"));
        assert!((60 * MIB..110 * MIB).contains(&measured.peak_bytes), "{measured:?}");
    }

    #[test]
    fn the_peak_of_a_brief_program_is_unknown_or_whole_and_never_that_of_its_first_instant() {
        let script = Script::new(ANSWER);
        for _ in 0..100 {
            // A shell with its C library holds more than this, and some 16 KiB before they are loaded.
            let peak = script.run(PATIENT).1.peak_bytes;
            assert!(peak == 0 || peak > MIB / 4, "{peak}");
        }
    }

    #[test]
    fn the_memory_of_npuz_is_not_charged_to_the_program() {
        let ours = std::hint::black_box(vec![1_u8; 40 * MIB as usize]);
        assert_eq!(Script::new(ANSWER).run(PATIENT.with_memory(20 * MIB)).0, solved("R"));
        drop(ours);
    }
}
