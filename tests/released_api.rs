//! A program written against version 0.1.0, which uses all that the `npuz` crate then exported.
//!
//! It is frozen, as `examples/rbfs.rs` and `examples/gaschnig.rs` are: if it stops compiling or
//! passing, people's programs have broken too. Mend the library, and not this file.

use std::error::Error;
use std::fmt::{Debug, Display};
use std::hash::Hash;
use std::panic::{RefUnwindSafe, UnwindSafe};
use std::sync::atomic::AtomicBool;
use std::sync::{Arc, mpsc};
use std::time::Duration;

use npuz::conformance::{self, Fault, Kit, Rule, Summary};
use npuz::store::{Buckets, Buffer, End, Priority, Table};
use npuz::*;

fn puzzle(shape: &str, tiles: &[usize]) -> Puzzle {
    let start = Board::new(shape.parse().unwrap(), tiles.iter().copied()).unwrap();
    Puzzle::new(start.clone(), NamedGoal::BlankLast.board(start.shape())).unwrap()
}

/// One of the two 8-puzzles that take 31 moves (Reinefeld, 1993).
fn hardest() -> Puzzle {
    puzzle("3x3", &[8, 6, 7, 2, 5, 4, 3, 0, 1])
}

/// Breadth-first search.
struct Flood;

impl Algorithm for Flood {
    const ABOUT: About = About::new("flood", "layer by layer");

    fn configure(_: &Options) -> Result<Self, SpecError> {
        Ok(Self)
    }
}

impl Blind for Flood {
    fn guarantee(&self) -> Guarantee {
        Guarantee::Optimal
    }

    fn exhausts(&self) -> bool {
        true
    }

    fn search<S: State>(&self, problem: &Problem<S>, meter: &mut Meter) -> Result<Answer, Stop> {
        let root = problem.start();
        let mut seen: Table<S> = Table::new(meter);
        let mut queue: Buffer<Node<S>> = Buffer::new(meter.budget());
        seen.reset(16)?;
        assert!(seen.is_empty() && seen.insert(root.tagged(), ())? && seen.len() == 1);
        queue.push(root)?;
        meter.generate();
        for next in 0.. {
            let Some(&node) = queue.get(next) else { break };
            seen.prefetch_ahead(&queue, next, Node::tagged);
            if node.state == problem.goal().state {
                let moves = problem.path(root.state, node.state, |state| seen.last_move(state));
                return Ok(Answer::Solved(moves));
            }
            meter.add(Counts { expanded: 1, generated: 0 })?;
            for &step in problem.steps_from(node.blank, node.last_move) {
                meter.generate();
                if seen.insert(node.after(step).tagged(), ())? {
                    queue.push(node.after(step))?;
                }
            }
        }
        Ok(Answer::Unsolvable)
    }
}

/// A* with an option.
struct BestFirst(End);

impl Algorithm for BestFirst {
    const ABOUT: About = About::new("best-first", "by g + h").with_options(&[OptionDoc::new(
        "end",
        "old|new",
        "which of equals goes first",
    )]);

    fn configure(options: &Options) -> Result<Self, SpecError> {
        let end = options.choice("end", &[("old", End::Oldest), ("new", End::Newest)])?;
        Ok(Self(end.unwrap_or(End::Newest)))
    }
}

impl Informed for BestFirst {
    const BIDIRECTIONAL: bool = false;

    fn guarantee(&self, heuristic: Properties) -> Result<Guarantee, SpecError> {
        heuristic.consistent.then_some(Guarantee::Optimal).ok_or(SpecError::new("it may jump"))
    }

    fn search<S: State, H: Heuristic>(
        &self,
        problem: &Problem<S>,
        heuristic: &H,
        meter: &mut Meter,
    ) -> Result<Answer, Stop> {
        let (root, mut best) = (problem.start(), Table::<S, Cost>::new(meter));
        let mut open = Buckets::new(meter.budget());
        let h = heuristic.start(&root.state);
        meter.note_h_start(h.value);
        meter.note_kernel("frozen");
        best.insert(root.tagged(), 0)?;
        open.push(Priority { cost: h.value.into(), tie: 0 }, (root, 0, h))?;
        while let Some((Priority { cost, .. }, (node, g, h))) = open.pop(self.0) {
            if best.get(node.tagged()).is_some_and(|(_, known)| known < g) {
                continue;
            }
            meter.reach_layer(cost as Cost);
            if problem.is_goal(&node.state) {
                return Ok(Answer::Solved(
                    problem.path(root.state, node.state, |s| best.last_move(s)),
                ));
            }
            meter.expand()?;
            let expansion = || Expansion::new(&node, problem.shape(), g, Some(h.value));
            meter.trace(|| expansion().going(Direction::Forward));
            for &step in problem.steps(&node) {
                let (child, slide) = (node.after(step), node.slide(step));
                let mut job = [Child { state: node.state.after(slide), slide, estimate: h }];
                heuristic.step_all(&mut job);
                meter.generate();
                best.prefetch(child.tagged());
                if best.insert_or_replace(child.tagged(), g + 1, |known| g + 1 < known)? {
                    let cost = u64::from(g + 1 + job[0].estimate.value);
                    open.push(Priority { cost, tie: 0 }, (child, g + 1, job[0].estimate))?;
                }
            }
        }
        Ok(Answer::Unsolvable)
    }
}

/// Manhattan distance, with every method of the trait.
struct Blocks(TileCosts);

impl Blocks {
    fn new(goal: &Board) -> Self {
        Self(TileCosts::new(goal, |cell, home| goal.shape().distance(cell, home) as u8))
    }
}

impl Heuristic for Blocks {
    type Memo = ();

    const PROPERTIES: Properties = Properties::CONSISTENT;

    fn start<S: State>(&self, state: &S) -> Estimate<()> {
        Estimate { value: self.0.total(state), memo: () }
    }

    fn step<S: State>(&self, parent: &Estimate<()>, slide: Slide, _: &S) -> Estimate<()> {
        self.0.after(parent.value, slide).into()
    }

    fn step_all<S: State>(&self, children: &mut [Child<S, ()>]) {
        for Child { state, slide, estimate } in children {
            *estimate = self.step(estimate, *slide, state);
        }
    }

    fn tile_costs(&self) -> Option<&TileCosts> {
        Some(&self.0)
    }

    fn towards(&self, target: &Board) -> Option<Self> {
        Some(Self::new(target))
    }
}

/// A solver that is no search of a registry.
struct Wrapper(Box<dyn Solver>);

impl Solver for Wrapper {
    fn name(&self) -> &str {
        self.0.name()
    }

    fn guarantee(&self) -> Guarantee {
        self.0.guarantee()
    }

    fn is_external(&self) -> bool {
        self.0.is_external()
    }

    fn trusts_parity(&self) -> bool {
        self.0.trusts_parity()
    }

    fn prepare(&self, _: &Board) -> Result<Box<dyn Prepared + '_>, Stop> {
        Ok(Box::new(self))
    }
}

impl Prepared for &Wrapper {
    fn solve(&self, puzzle: &Puzzle, meter: &mut Meter) -> Result<Answer, Stop> {
        self.0.prepare(puzzle.goal())?.solve(puzzle, meter)
    }
}

fn extended() -> Registry {
    let told = |_: &Options| {
        Ok(|goal: &Board, listener: &Listener| {
            listener(Notice::Progress { task: "aiming", done: 1, total: 1 });
            listener(Notice::Warning("aimed"));
            Ok(Blocks::new(goal))
        })
    };
    Registry::default()
        .with_blind::<Flood>()
        .with_informed::<BestFirst>()
        .with_heuristic(About::new("blocks", ""), |goal| Ok(Blocks::new(goal)))
        .with_heuristic_options(About::new("told", ""), told)
        .with_pair::<BestFirst, Blocks>()
}

#[test]
fn its_searches_and_its_heuristic_solve_the_hardest_8_puzzle() {
    let _: fn(Registry) -> std::process::ExitCode = npuz::main;
    let (sender, heard) = mpsc::channel();
    let registry = extended().with_listener(move |it| sender.send(format!("{it:?}")).unwrap());
    for spec in ["flood", "best-first:end=old", "best-first:blocks", "ida-star:told", "mm:blocks"] {
        let Outcome { answer, measurement, .. } =
            registry.solve(spec, &hardest(), Limits::NONE).unwrap();
        assert_eq!(answer.moves().unwrap().len(), 31, "{spec}");
        assert_eq!(measurement.h_start, (spec != "flood").then_some(21_u32));
    }
    assert_eq!(heard.try_iter().count(), 2);
    let stopped = registry.solve("flood", &hardest(), Limits::NONE.with_nodes(9));
    assert_eq!(stopped.unwrap_err(), SolveError::Stopped(Stop::NodeLimit));
    assert!(matches!(registry.solve("?", &hardest(), Limits::NONE), Err(SolveError::Spec(_))));

    let info: AlgorithmInfo =
        registry.algorithms().find(|it| it.about.name == "best-first").unwrap();
    let OptionDoc { key, values, help, .. } = info.about.options[0];
    assert!(info.informed && !info.bidirectional && info.about.summary == "by g + h");
    assert!(key == "end" && values == "old|new" && !help.is_empty());
    assert!(
        info.guarantee(Properties::ADMISSIBLE).is_err() && !Properties::INADMISSIBLE.admissible
    );
    let info: HeuristicInfo = registry.heuristics().last().unwrap();
    let blocks: AnyHeuristic = registry.heuristic(info.about.name, hardest().goal()).unwrap();
    assert_eq!((blocks.name(), blocks.properties()), ("told", info.properties));
    let goal = hardest().goal().clone();
    assert_eq!((blocks.value(&goal), blocks.values_along(&goal, &[Move::Up])), (0, vec![0, 1]));
    assert_eq!(blocks.child_values(&goal), [(Move::Up, 1), (Move::Left, 1)]);
}

#[test]
fn its_solver_passes_the_kit_and_a_weighted_one_keeps_its_factor() {
    let solver = Box::new(Wrapper(extended().solver("best-first").unwrap()));
    let kit = Kit::default().with_shape(Shape::new(2, 2).unwrap()).with_boards_per_distance(1);
    let kit = kit.with_nodes(100).with_patience(Duration::from_secs(600));
    let Summary { answered, too_hard, unsupported, .. } = kit.check(solver).unwrap();
    assert_eq!([answered, too_hard, unsupported], [24, 0, 0]);
    let fault = kit.with_nodes(0).check(Registry::new().solver("bfs").unwrap()).unwrap_err();
    assert_eq!((fault.rule, fault.puzzle), (Rule::Works, None::<Puzzle>));
    let _ = [Rule::Path, Rule::Length, Rule::Solvability, Rule::Counts, Rule::Limits];
    let _: fn(Box<dyn Solver>) -> Result<Summary, Fault> = conformance::check;
    let weighted = Registry::new().solver("astar:weight=2").unwrap().guarantee();
    assert!(weighted == Guarantee::Within(2.0) && weighted.allows(6, 3) && !weighted.allows(7, 3));
    assert!(Guarantee::Valid.allows(99, 3));
}

#[test]
fn a_run_is_metered_watched_and_traced() {
    let limits =
        Limits::NONE.with_time(Duration::from_secs(600)).or(Limits::NONE.with_memory(1 << 20));
    let Limits { time: Some(_), memory: Some(1_048_576), nodes: None, .. } = limits else {
        panic!()
    };
    let (watch, (sender, trace)) =
        (Arc::new(Watch::new(Arc::new(AtomicBool::new(false)))), mpsc::channel());
    let mut meter =
        Meter::new(limits).watched(watch.clone()).traced(move |it| sender.send(it).unwrap());
    assert!(meter.is_traced() && meter.limits() == limits && meter.expansions_left() == u64::MAX);
    let puzzle = puzzle("2x2", &[0, 2, 1, 3]);
    let solver = Registry::new().solver("astar").unwrap();
    solver.prepare(puzzle.goal()).unwrap().solve(&puzzle, &mut meter).unwrap();
    let Expansion { board, last_move, g, h, direction, .. } = trace.recv().unwrap();
    assert_eq!((&board, last_move, g, h), (puzzle.start(), None, 0_u32, Some(2_u32)));
    assert!(match direction {
        Direction::Forward => watch.bound() == 2_u32,
        Direction::Backward => false,
    });
    let (pulse, before): (&Pulse, u64) = (meter.pulse(), watch.expanded());
    pulse.advance(5);
    assert_eq!((pulse.check(), watch.expanded()), (Ok(()), before + 5));
    meter.begin_layer(9);
    let counts = meter.counts();
    let Measurement { expanded_before_last, layers, kernel, elapsed, peak_bytes, .. } =
        meter.finish();
    let Layer { bound, counts: first, .. } = layers[0];
    assert_eq!((expanded_before_last, bound, (counts - first).expanded), (Some(2), 2_u32, 0));
    let _: (Option<&'static str>, Duration, u64) = (kernel, elapsed, peak_bytes);

    let mut meter = Meter::new(Limits::default());
    meter.report(Some(7), None).unwrap();
    let mut told = meter.finish();
    assert_eq!((told.expanded(), told.generated()), (Some(7), None));
    told.counts += counts + counts;
    assert_eq!(told.counts.expanded, 11);
    let _ =
        [Stop::TimeLimit, Stop::Interrupted, Stop::Unsupported("".into()), Stop::Failed("".into())];
}

#[test]
fn memory_is_claimed_and_stored() {
    let budget = Budget::new(Some(100));
    let (mut claim, mut empty): (Claim, Claim) = (budget.claim(10).unwrap(), budget.empty_claim());
    assert_eq!((claim.resize(60), empty.grow(50)), (Ok(()), Err(Stop::MemoryLimit)));
    assert_eq!((claim.budget().remaining(), budget.peak()), (40, 60));

    let mut buffer = Buffer::<u8>::zeroed(2, &Budget::new(None)).unwrap();
    buffer.reserve(4).and(buffer.extend_from_slice(&[1, 2])).and(buffer.resize(6, 9)).unwrap();
    buffer.truncate(5);
    buffer[0] = 7;
    assert_eq!(*buffer, [7, 0, 1, 2, 9]);
    let (mut buckets, mut batch) = (Buckets::new(buffer.budget()), Vec::new());
    (1..=3).try_for_each(|item| buckets.push(Priority::default(), item)).unwrap();
    assert_eq!(Vec::from_iter(buckets.sizes()), [(buckets.lowest().unwrap(), 3)]);
    assert_eq!(buckets.take(End::Newest, 2, &mut batch), Some(Priority::default()));
    assert_eq!(batch, [3, 2]);
}

#[test]
fn boards_moves_and_options_are_read_and_asked_about() {
    let shape = Shape::try_from(String::from(Shape::new(2, 3).unwrap())).unwrap();
    assert_eq!([shape.rows(), shape.cols(), shape.area(), Shape::MAX_CELLS], [2, 3, 6, 256]);
    let corner: Cell = shape.cells().next_back().unwrap();
    assert_eq!(
        (corner, [shape.row(corner), shape.col(corner), corner.index()]),
        (shape.cell(1, 2), [1, 2, 5])
    );
    assert!(shape.neighbour(corner, Move::Up) == Some(Cell(2)) && !shape.is_line());
    let malformed = [Shape::new(0, 1), Shape::new(17, 17), "x".parse()].map(Result::unwrap_err);
    assert_eq!(
        malformed,
        [ShapeError::Empty, ShapeError::TooLarge(17, 17), ShapeError::Malformed("x".into())]
    );
    assert_eq!(Board::new(shape, [0]), Err(BoardError::WrongCount { shape, found: 1 }));
    assert_eq!(
        Board::new(shape, [0, 1, 2, 3, 4, 9]),
        Err(BoardError::OutOfRange { shape, tile: 9 })
    );
    let twice = BoardError::Repeated { repeated: Tile(4), missing: Tile(5) };
    assert_eq!(Board::new(shape, [0, 1, 2, 3, 4, 4]), Err(twice));

    assert_eq!(NamedGoal::ALL, [NamedGoal::default(), NamedGoal::BlankFirst, NamedGoal::Spiral]);
    let goal = NamedGoal::from_name(NamedGoal::BlankLast.name()).unwrap().board(shape);
    assert_eq!(
        (NamedGoal::of(&goal), goal.to_string()),
        (Some(NamedGoal::BlankLast), "1 2 3 4 5 0".into())
    );
    assert!(goal.tile(goal.blank()) == Tile::BLANK && goal.tiles()[4].index() == 5);
    assert!(goal.cells_by_tile()[0] == corner && !goal.swapped(Cell(0), Cell(1)).can_reach(&goal));
    let moves = Moves::from(vec![Move::Up]).then(&"L".parse::<Moves>().unwrap());
    assert_eq!(moves.reversed(), Moves::from_iter([Move::Right, Move::Down]));
    assert_eq!(goal.after_all(&moves), goal.after(Move::Up).unwrap().after(Move::Left));
    assert_eq!(
        Move::ALL.map(|it| Move::from_bits(it as u8).opposite().letter()),
        ['D', 'R', 'L', 'U']
    );
    let _: MovesError = "X".parse::<Moves>().unwrap_err();
    let _: ShapeMismatch = Puzzle::new(goal.clone(), hardest().goal().clone()).unwrap_err();
    assert!(hardest().is_solvable() && hardest().shape().area() == 9);
    assert_eq!(Blocks::new(&goal).0.cost(Tile(1), corner), 3);

    let options = Options::from_iter([("fast", "on"), ("width", "7")]);
    assert_eq!((options.get("width"), options.switch("fast")), (Some("7"), Ok(Some(true))));
    assert_eq!(options.number("width", 1..=9), Ok(Some(7)));
    assert!(SpecError::unknown("option", "fats", &["fast"]).to_string().contains("`fast`"));
}

/// No state has a public name, so this is only compiled.
#[expect(dead_code)]
fn states<S: State>(puzzle: &Puzzle, state: S, answer: Answer) -> (Board, Tile, usize, u64, Move) {
    let root = Node::root(S::pack(Problem::<S>::new(puzzle).puzzle().start()));
    let Node { state: _, blank, last_move: _ } = Node::from(Tagged::new(root.state, Move::Up));
    let (Step { direction: _, to }, tagged) = (Step::default(), Tagged::<S>::default());
    let moved = tagged.state().after(Slide { tile: state.tile(blank), from: state.blank(), to });
    let (Answer::Solved(_) | Answer::Unsolvable) = answer;
    let _: bool = tagged.same_state(tagged);
    (
        moved.unpack(puzzle.shape()),
        Tile::default(),
        S::MAX_CELLS,
        tagged.hash_code(),
        tagged.last_move(),
    )
}

/// Fails to compile unless each of these types has these traits.
macro_rules! have {
    ([$($type:ty),*]: $($bounds:tt)*) => {
        const _: fn() = || {
            fn has<T: $($bounds)*>() {}
            $(has::<$type>();)*
        };
    };
}

have!([Tile, Cell, Move]: Copy + Default + Ord + Hash + Debug);
have!([Tile, Move, Moves, NamedGoal, Guarantee]: Display);
have!([Board, Shape]: Clone + Ord + Hash + Debug + Display);
have!([Puzzle, Moves, NamedGoal, Direction]: Clone + Eq + Hash + Debug);
have!([Counts, Limits, Step, Slide, Estimate<()>, Priority]: Copy + Default + Eq + Debug);
have!([Layer, Properties, Notice<'static>, End, Rule, Shape, Direction]: Copy + Eq + Debug);
have!([Measurement, Options, Summary, Moves]: Clone + Default + Eq + Debug);
have!([Answer, Expansion]: Clone + Eq + Debug);
have!([About, OptionDoc, HeuristicInfo, Kit, Guarantee]: Copy + Debug);
have!([AlgorithmInfo, Outcome, Budget, Pulse, TileCosts]: Clone + Debug + Send + Sync);
have!([Pulse, Watch]: Default + Debug);
have!([Priority]: Ord);
have!([Shape, Guarantee]: serde::Serialize + serde::de::DeserializeOwned);
have!([BoardError, ShapeError, ShapeMismatch, MovesError]: Error + Clone + Eq + Send + Sync);
have!([SpecError, Stop, SolveError, Fault]: Error + Clone + Eq + Send + Sync);
have!([Registry, AnyHeuristic, Watch, Claim, Buffer<u8>, Buckets<u8>]: Send + Sync);
have!([Measurement, Puzzle, Answer, Expansion, Fault, Kit]: Send + Sync + UnwindSafe + RefUnwindSafe);
have!([Meter]: Send);
