//! The whole of npuz with one more search, Korf's recursive best-first search:
//! `cargo run --release --example rbfs -- solve 867254301 -s rbfs -s ida-star`

use npuz::*;

fn main() -> std::process::ExitCode {
    npuz::main(Registry::new().with_informed::<Rbfs>())
}

struct Rbfs;

impl Algorithm for Rbfs {
    const ABOUT: About = About::new("rbfs", "best-first order in linear space");

    fn configure(_: &Options) -> Result<Self, SpecError> {
        Ok(Self)
    }
}

impl Informed for Rbfs {
    fn guarantee(&self, heuristic: Properties) -> Result<Guarantee, SpecError> {
        Ok(if heuristic.admissible { Guarantee::Optimal } else { Guarantee::Valid })
    }

    fn search<S: State, H: Heuristic>(
        &self,
        problem: &Problem<S>,
        heuristic: &H,
        meter: &mut Meter,
    ) -> Result<Answer, Stop> {
        let h = heuristic.start(&problem.start().state);
        let mut root = Branch { node: problem.start(), g: 0, h, f: h.value };
        meter.generate();
        let found = descend(&mut root, Cost::MAX - 1, (problem, heuristic), meter)?;
        Ok(found.map_or(Answer::Unsolvable, |back| Answer::Solved(back.reversed())))
    }
}

struct Branch<S, H: Heuristic> {
    node: Node<S>,
    g: Cost,
    h: Estimate<H::Memo>,
    f: Cost, // The least g + h on the frontier below the node.
}

/// Searches below `at` until `at.f` passes `bound`. Returns the way back from the goal, if found.
fn descend<S: State, H: Heuristic>(
    at: &mut Branch<S, H>,
    bound: Cost,
    (problem, heuristic): (&Problem<S>, &H),
    meter: &mut Meter,
) -> Result<Option<Moves>, Stop> {
    if problem.is_goal(&at.node.state) {
        return Ok(Some(Moves::default()));
    }
    meter.expand()?; // This is where the limits and Ctrl-C take effect.
    let mut children = Vec::new();
    for &step in problem.steps(&at.node) {
        meter.generate();
        let (node, g) = (at.node.after(step), at.g + 1);
        let h = heuristic.step(&at.h, at.node.slide(step), &node.state);
        children.push((step.direction, Branch::<S, H> { node, g, h, f: at.f.max(g + h.value) }));
    }
    loop {
        children.sort_by_key(|(_, child)| child.f);
        let [best, second] = [0, 1].map(|i| children.get(i).map_or(Cost::MAX, |(_, c)| c.f));
        if best > bound {
            at.f = best;
            return Ok(None);
        }
        let (direction, child) = &mut children[0];
        if let Some(back) = descend(child, bound.min(second), (problem, heuristic), meter)? {
            return Ok(Some(back.then(&[direction.opposite()])));
        }
    }
}
