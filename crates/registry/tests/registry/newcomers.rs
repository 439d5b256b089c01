//! Searches and heuristics that a program adds.

use std::sync::{Arc, Mutex};

use npuz_core::{
    About, Algorithm, Answer, Board, Estimate, Guarantee, Heuristic, Informed, Limits, Listener,
    Meter, Moves, Notice, OptionDoc, Options, Problem, Properties, Slide, SpecError, State, Stop,
};
use npuz_registry::{Registry, SolveError};

use crate::puzzle;

/// Searches nothing, and fails with what it was told about its heuristic.
struct Probe;

impl Algorithm for Probe {
    const ABOUT: About = About::new("probe", "");

    fn configure(_: &Options) -> Result<Self, SpecError> {
        Ok(Self)
    }
}

impl Informed for Probe {
    fn guarantee(&self, _: Properties) -> Result<Guarantee, SpecError> {
        Ok(Guarantee::Valid)
    }

    fn search<S: State, H: Heuristic>(
        &self,
        problem: &Problem<S>,
        heuristic: &H,
        _: &mut Meter,
    ) -> Result<Answer, Stop> {
        let start = problem.start();
        let step = problem.steps(&start)[0];
        let h = heuristic.start(&start.state);
        let next = heuristic.step(&h, start.slide(step), &start.after(step).state);
        let (cells, consistent) = (S::MAX_CELLS, H::PROPERTIES.consistent);
        Err(Stop::Failed(format!("{cells} cells, h {} {}, {consistent}", h.value, next.value)))
    }
}

/// The same value everywhere when computed afresh, and 0 when stepped, which tells the two apart.
struct Flat(u32);

impl Heuristic for Flat {
    type Memo = ();

    const PROPERTIES: Properties = Properties::INADMISSIBLE;

    fn start<S: State>(&self, _: &S) -> Estimate<()> {
        self.0.into()
    }

    fn step<S: State>(&self, _: &Estimate<()>, _: Slide, _: &S) -> Estimate<()> {
        0.into()
    }
}

fn extended() -> Registry {
    const FLAT: About = About::new("flat", "").with_options(&[OptionDoc::new("value", "N", "")]);
    Registry::new().with_informed::<Probe>().with_heuristic_options(FLAT, |options| {
        let value = options.number("value", 0..=9)?.unwrap_or(1);
        Ok(move |_: &Board, listener: &Listener| {
            listener(Notice::Warning("flat"));
            Ok(Flat(value))
        })
    })
}

fn probed(registry: &Registry, spec: &str, shape: &str) -> String {
    let goal = npuz_core::NamedGoal::BlankLast.board(shape.parse().unwrap());
    let puzzle = npuz_core::Puzzle::new(goal.clone(), goal).unwrap();
    registry.solve(spec, &puzzle, Limits::NONE).unwrap_err().to_string()
}

#[test]
fn a_search_gets_the_smallest_state_that_holds_the_board() {
    let registry = extended();
    for (shape, cells) in [
        ("4x4", 16),
        ("1x17", 25),
        ("5x5", 25),
        ("2x13", 64),
        ("8x8", 64),
        ("5x13", 256),
        ("16x16", 256),
    ] {
        assert_eq!(probed(&registry, "probe", shape), format!("{cells} cells, h 0 1, true"));
    }
}

#[test]
fn an_added_search_and_an_added_heuristic_meet_directly_once_they_are_paired() {
    let spec = "probe:flat:value=7";
    assert_eq!(probed(&extended(), spec, "3x3"), "16 cells, h 7 7, false");
    let paired = extended().with_pair::<Probe, Flat>();
    assert_eq!(probed(&paired, spec, "3x3"), "16 cells, h 7 0, false");
}

#[test]
fn the_built_in_searches_take_an_added_heuristic_for_what_it_promises() {
    let registry = extended();
    assert_eq!(registry.solver("astar:flat").unwrap().guarantee(), Guarantee::Valid);
    let outcome = registry.solve("astar:flat:value=5", &puzzle("2x2", "0 2 1 3"), Limits::NONE);
    let outcome = outcome.unwrap();
    assert_eq!(outcome.answer, Answer::Solved("DR".parse::<Moves>().unwrap()));
    assert_eq!(outcome.measurement.h_start, Some(5));
    for spec in ["bae-star:flat", "mm:flat"] {
        let refusal = registry.solve(spec, &puzzle("2x2", "0 2 1 3"), Limits::NONE);
        assert!(matches!(refusal, Err(SolveError::Spec(_))), "{refusal:?}");
    }
}

#[test]
fn a_heuristic_is_heard_when_it_is_built_and_is_not_built_for_an_unsolvable_board() {
    let heard = Arc::new(Mutex::new(Vec::new()));
    let log = heard.clone();
    let registry = extended().with_listener(move |it| log.lock().unwrap().push(format!("{it:?}")));
    for tiles in ["2 1 3 0", "1 2 0 3"] {
        registry.solve("greedy:flat", &puzzle("2x2", tiles), Limits::NONE).unwrap();
    }
    assert_eq!(*heard.lock().unwrap(), ["Warning(\"flat\")"]);
}

#[test]
fn an_added_part_replaces_a_built_in_one_of_its_name() {
    let registry = extended().with_heuristic(About::new("manhattan", ""), |_| Ok(Flat(3)));
    assert_eq!(probed(&registry, "probe", "3x3"), "16 cells, h 3 3, false");
    assert_eq!(registry.heuristics().filter(|info| info.about.name == "manhattan").count(), 1);
}
