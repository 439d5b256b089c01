//! Two runs side by side.

use npuz_record::{Results, Row};
use npuz_report::{Difference, Error};

use crate::made_up::{add, corpus, limited, solved, stopped, verdict};

fn run_of(solver: &str, rows: impl IntoIterator<Item = Option<Row>>) -> Results {
    let mut run = corpus([9; 6]);
    add(&mut run, solver, rows);
    run
}

fn compare(a: &Results, b: &Results) -> Result<Difference, Error> {
    npuz_report::compare([(a, &verdict(a)), (b, &verdict(b))], &[])
}

/// The words of the text, with one space between them.
fn words(a: &Results, b: &Results) -> String {
    compare(a, b).unwrap().text().split_whitespace().collect::<Vec<_>>().join(" ")
}

#[test]
fn changes_that_cancel_in_the_total_are_still_listed() {
    let nodes = |expanded| Some(Row { expanded: Some(expanded), ..solved(10)? });
    let a = run_of("s", [nodes(10), nodes(20), solved(5)]);
    let b = run_of("s", [nodes(11), nodes(19), stopped()]);
    assert_eq!(
        compare(&a, &b).unwrap().csv(),
        "instance,solver,field,a,b\n0,s,expanded,10,11\n1,s,expanded,20,19\n2,s,status,solved,node-limit\n"
    );
    let text = words(&a, &b);
    assert!(
        text.contains("s 4x4 2 expanded 30 30 0") && text.contains("changed in 3 of 3"),
        "{text}"
    );
}

#[test]
fn the_counts_of_stopped_runs_are_no_change() {
    let b = run_of("s", [Some(Row { expanded: Some(99), ..stopped().unwrap() })]);
    assert!(
        words(&run_of("s", [stopped()]), &b).contains("Every status, length and count is the same")
    );
}

#[test]
fn a_time_is_called_changed_only_if_its_interval_leaves_out_one() {
    let timed =
        |times: [f64; 6]| run_of("s", times.map(|seconds| Some(Row { seconds, ..solved(1)? })));
    let a = timed([2.0; 6]);
    assert!(words(&a, &timed([1.0; 6])).contains("12.0 s 6.00 s 0.500 [0.500, 0.500] faster"));
    assert!(words(&a, &timed([3.0, 4.0, 3.0, 4.0, 3.0, 4.0])).contains("slower"));
    assert!(words(&a, &timed([1.0, 4.0, 1.0, 4.0, 1.0, 4.0])).contains("not clearly different"));
}

#[test]
fn instances_are_matched_by_board_and_not_by_id() {
    let a = run_of("s", (1..=6).map(solved));
    let mut b = corpus([9; 6]);
    b.instances.reverse();
    b.instances.iter_mut().zip(0..).for_each(|(instance, id)| instance.id = format!("{id}"));
    add(&mut b, "s", (1..=6).rev().map(solved));
    assert!(words(&a, &b).contains("is the same, in 6 pairs"));
}

#[test]
fn runs_with_nothing_in_common_are_refused() {
    let refusal = |a: &Results, b: &Results| compare(a, b).err().unwrap().to_string();
    let (a, mut b) = (run_of("s", [solved(1)]), run_of("t", [None, solved(1)]));
    assert!(refusal(&a, &b).contains("same start and goal"));
    add(&mut b, "u", [solved(1)]);
    assert!(refusal(&a, &b).contains("the first has s, the second t and u"));
}

#[test]
fn unlike_limits_are_said() {
    let (a, b) = (run_of("s", [solved(1)]), run_of("s", [limited(500, solved(1))]));
    assert!(words(&a, &b).contains("A had no limit, and B had 500 expansions"));
    assert!(!words(&b, &b).contains("limits"));
}
