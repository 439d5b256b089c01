//! Faults that only a domain other than unit-cost tiles can show.

use npuz_conformance::{HeuristicCheck, Kit, Rule};
use npuz_core::domain::{Definition, Fields, Prepared, Problem, Solution, Solver};
use npuz_core::graph::{Cost, Graph, Heuristic};
use npuz_core::{About, Guarantee, Meter, Properties, Stop};
use npuz_registry::Registry;
use serde_json::{Value, json};

type Solved = Result<Option<Solution>, Stop>;

/// A* with its answers spoilt, which still claims to be optimal.
#[derive(Clone, Copy)]
struct Spoilt {
    spec: &'static str,
    spoil: fn(Option<Solution>) -> Option<Solution>,
    is_external: bool,
}

impl Solver for Spoilt {
    fn name(&self) -> &str {
        "spoilt"
    }

    fn guarantee(&self) -> Guarantee {
        Guarantee::Optimal
    }

    fn is_external(&self) -> bool {
        self.is_external
    }

    fn prepare(&self, _: &dyn Problem) -> Result<Box<dyn Prepared + '_>, Stop> {
        Ok(Box::new(*self))
    }
}

impl Prepared for Spoilt {
    fn solve(&self, problem: &dyn Problem, meter: &mut Meter) -> Solved {
        let solver = Registry::new().solver_in(problem.domain(), self.spec).unwrap();
        solver.prepare(problem)?.solve(problem, meter).map(self.spoil)
    }
}

const SOUND: Spoilt = Spoilt { spec: "astar", spoil: |found| found, is_external: false };

fn broken_rule(domain: &str, solver: Spoilt) -> Option<Rule> {
    let kit = Kit::default().with_boards_per_distance(1).with_shape("2x3".parse().unwrap());
    let domain = Registry::new().domain(domain).unwrap();
    kit.check_in(&*domain, Box::new(solver)).err().map(|fault| fault.rule)
}

#[test]
fn a_solver_is_held_to_its_cost_and_to_the_cost_that_it_gives() {
    assert_eq!(broken_rule("grid", SOUND), None);
    assert_eq!(broken_rule("grid", Spoilt { spec: "greedy", ..SOUND }), Some(Rule::Length));
    let counts_moves = |found: Option<Solution>| {
        found.map(|it| Solution { cost: Some(it.moves.len() as f64), ..it })
    };
    assert_eq!(
        broken_rule("tiles:heavy", Spoilt { spoil: counts_moves, ..SOUND }),
        Some(Rule::Path)
    );
}

#[test]
fn a_cost_with_no_moves_passes_only_from_a_program_and_only_if_its_digits_are_right() {
    let outside = |spoil| Spoilt { spoil, is_external: true, ..SOUND };
    let to_hundredths = |found: Option<Solution>| {
        found.map(|it| Solution::cost_only((it.cost.unwrap() * 100.0).round() / 100.0))
    };
    let too_low =
        |found: Option<Solution>| found.map(|it| Solution::cost_only(it.cost.unwrap() * 0.999));
    assert_eq!(broken_rule("grid", outside(to_hundredths)), None);
    assert_eq!(broken_rule("grid", outside(too_low)), Some(Rule::Length));
    assert_eq!(broken_rule("grid", Spoilt { spoil: to_hundredths, ..SOUND }), Some(Rule::Path));
}

#[test]
fn a_map_and_tiles_with_costs_have_unsolvable_cases() {
    let never_gives_up = |found: Option<Solution>| found.or(Some(Solution::cost_only(1.0)));
    for domain in ["grid", "tiles:reverse"] {
        let solver = Spoilt { spoil: never_gives_up, is_external: true, ..SOUND };
        assert_eq!(broken_rule(domain, solver), Some(Rule::Solvability), "{domain}");
    }
}

/// Places from 0 to 9 in a row, with a cost of 2 for each step. The graph may have a leap that the
/// rules do not.
#[derive(Debug)]
struct Row<const LEAPS: bool>(i8);

impl<const LEAPS: bool> Graph for Row<LEAPS> {
    type State = i8;
    type Move = i8;

    const UNIT_COSTS: bool = false;

    fn start(&self) -> i8 {
        self.0
    }

    fn goal(&self) -> i8 {
        0
    }

    fn moves(&self, &place: &i8) -> impl Iterator<Item = i8> {
        let steps: &[i8] = if LEAPS { &[-2, -1, 1, 2] } else { &[-1, 1] };
        steps.iter().copied().filter(move |step| (0..10).contains(&(place + step)))
    }

    fn after(&self, place: &i8, step: i8) -> i8 {
        place + step
    }

    fn cost(&self, _: &i8, _: i8) -> Cost {
        2
    }

    fn reverse(&self, step: i8) -> i8 {
        -step
    }

    fn write_state(&self, place: &i8) -> String {
        place.to_string()
    }

    fn write_move(&self, step: i8) -> String {
        step.to_string()
    }
}

impl<const LEAPS: bool> Definition for Row<LEAPS> {
    const SPEC: &str = "row";
    const SMALL_SHAPES: &[&str] = &["10"];

    fn read(fields: Fields) -> Result<Self, String> {
        Ok(Self(fields.start.parse().unwrap()))
    }

    fn draw(_: &str, below: &mut dyn FnMut(u64) -> u64) -> Result<Self, String> {
        Ok(Self(below(10) as i8))
    }

    fn shape(&self) -> String {
        "10".to_owned()
    }

    fn play(&self, state: &str, step: &str) -> Result<(String, f64), String> {
        let [place, step] = [state, step].map(|number| number.parse::<i8>().unwrap());
        let is_legal = step.abs() == 1 && (0..10).contains(&(place + step));
        is_legal.then(|| ((place + step).to_string(), 2.0)).ok_or("is no step".to_owned())
    }

    fn moves_to_try(&self, _: &str) -> Vec<String> {
        vec!["-1".to_owned(), "1".to_owned()]
    }
}

/// The exact distance, but for this value at place 4.
struct AtFour(Cost);

impl<const LEAPS: bool> Heuristic<Row<LEAPS>> for AtFour {
    type Estimate = Cost;

    fn properties(&self) -> Properties {
        Properties::CONSISTENT
    }

    fn estimate(&self, _: &Row<LEAPS>, &place: &i8) -> Cost {
        if place == 4 { self.0 } else { 2 * place as Cost }
    }
}

fn with_row<const LEAPS: bool, const VALUE: Cost>() -> Registry {
    let build = |_: &Row<LEAPS>| Ok(AtFour(VALUE));
    let registry = Registry::new().with_definition::<Row<LEAPS>>();
    registry.with_domain_heuristic(About::new("h", ""), Properties::CONSISTENT, build)
}

fn findings(registry: &Registry) -> Result<(bool, Value), String> {
    let findings = HeuristicCheck::new("row", "10").run(registry, "h", &|_| {});
    let findings = findings.map_err(|error| error.to_string())?;
    Ok((findings.keeps_promises(), serde_json::to_value(findings).unwrap()))
}

#[test]
fn a_heuristic_of_an_added_domain_may_change_by_the_cost_of_a_move_and_no_more() {
    let (passes, exact) = findings(&with_row::<false, 8>()).unwrap();
    assert!(passes && exact["boards"] == 10 && exact["mean_value"] == exact["mean_distance"]);

    let (passes, low) = findings(&with_row::<false, 7>()).unwrap();
    assert!(!passes && low["admissible"]["holds"] == true);
    let jump = json!({"board": "4", "distance": 8, "value": 7, "move": "1", "value_after": 10});
    assert_eq!(low["consistent"]["counterexample"], jump);

    let (_, high) = findings(&with_row::<false, 9>()).unwrap();
    let overestimate = json!({"board": "4", "distance": 8, "value": 9});
    assert_eq!(high["admissible"]["counterexample"], overestimate);
}

#[test]
fn a_move_that_the_graph_has_and_the_rules_do_not_is_caught_by_both_checks() {
    let registry = with_row::<true, 8>();
    let refusal = findings(&registry).unwrap_err();
    assert!(refusal.contains(r#"moves ["1", "2"], but its referee allows ["1"]"#), "{refusal}");
    let (row, solver) = (registry.domain("row").unwrap(), registry.solver_in("row", "dijkstra"));
    assert_eq!(Kit::default().check_in(&*row, solver.unwrap()).unwrap_err().rule, Rule::Path);
}
