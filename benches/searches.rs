//! Each algorithm, kernel, heuristic and way of detecting duplicates, in expansions per second.

mod instances;

use criterion::{Criterion, Throughput, criterion_group, criterion_main};
use npuz::domain::Fields;
use npuz::{Limits, Meter, Puzzle, Registry, Stop};

fn compare(criterion: &mut Criterion, title: &str, puzzle: &Puzzle, specs: &[&str]) {
    compare_in("tiles", criterion, title, puzzle, specs);
}

/// The same in a domain of tiles with other costs.
fn compare_in(
    domain: &str,
    criterion: &mut Criterion,
    title: &str,
    puzzle: &Puzzle,
    specs: &[&str],
) {
    let (registry, mut group) = (Registry::new(), criterion.benchmark_group(title));
    let [shape, start, goal] =
        [puzzle.shape().to_string(), puzzle.start().to_string(), puzzle.goal().to_string()];
    let problem = registry.domain(domain).expect("a built-in domain").problem(Fields::new(
        Some(&shape),
        &start,
        Some(&goal),
    ));
    let problem = &*problem.expect("a board of tiles");
    group.sample_size(10);
    for spec in specs {
        let solver = registry.solver_in(domain, spec).expect("a built-in spec");
        let prepared = match solver.prepare(problem) {
            Err(Stop::Unsupported(_)) => continue,
            prepared => prepared.expect("its tables fit"),
        };
        let expansions = || {
            let mut meter = Meter::new(Limits::NONE);
            prepared.solve(problem, &mut meter).map(|_| meter.finish().counts.expanded)
        };
        match expansions() {
            Ok(expanded) => group.throughput(Throughput::Elements(expanded)),
            Err(Stop::Unsupported(_)) => continue,
            Err(stop) => panic!("{spec}: {stop}"),
        };
        group.bench_function(*spec, |bencher| bencher.iter(expansions));
    }
}

fn searches(criterion: &mut Criterion) {
    let main = ["bfs", "bidir-bfs", "astar", "ida-star"];
    compare(criterion, "five moves", &instances::five_moves(), &main);
    compare(criterion, "31-move 8-puzzle", &instances::hardest_8_puzzle(), &main);

    let ways =
        ["rank", "chained", "string-map", "int-set", "direct"].map(|way| format!("bfs:seen={way}"));
    let ways = ways.each_ref().map(String::as_str);
    compare(criterion, "duplicate detection", &instances::hardest_8_puzzle(), &ways);

    let informed = ["astar", "astar:tie=fifo", "astar:weight=1.5", "bae-star", "mm", "greedy"];
    compare(criterion, "best-first", &instances::korf_12(), &informed);

    compare(criterion, "threads", &instances::korf_2(), &["astar", "astar:threads=2"]);
    compare(criterion, "threads", &instances::korf_12(), &["bidir-bfs", "bidir-bfs:threads=2"]);
    compare(criterion, "threads", &instances::twenty_moves(), &["bfs", "bfs:threads=2"]);

    let kernels = ["plain", "portable", "avx2", "avx512", "avx2:threads=2", "gpu"];
    for (title, domain, solver, puzzle) in [
        ("Manhattan distance", "tiles", "ida-star", instances::korf_2()),
        ("linear conflict", "tiles", "ida-star:linear-conflict", instances::korf_2()),
        ("walking distance", "tiles", "ida-star:walking-distance", instances::korf_2()),
        ("heavy tiles", "tiles:heavy", "ida-star", instances::korf_12()),
        ("fractional costs", "tiles:fractional", "bts", instances::korf_12()),
    ] {
        let serves = |kernel: &&str| *kernel != "gpu" || domain == "tiles";
        let specs: Vec<_> =
            kernels.into_iter().filter(serves).map(|it| format!("{solver}:kernel={it}")).collect();
        let specs: Vec<_> = specs.iter().map(String::as_str).collect();
        compare_in(domain, criterion, &format!("kernels, {title}"), &puzzle, &specs);
    }

    let databases = [
        "ida-star:pdb-5-5-5",
        "ida-star:pdb-5-5-5:kernel=plain",
        "ida-star:pdb-5-5-5:kernel=portable",
        "ida-star:pdb-6-6-3",
        "ida-star:pdb-5-5-5:prune=12",
        "ida-star:pdb-5-5-5:regions=on",
        "ida-star:pdb-5-5-5+pdb-6-6-3",
        "ida-star:linear-conflict+walking-distance",
    ];
    compare(criterion, "pattern databases", &instances::korf_1(), &databases);
}

criterion_group!(benches, searches);
criterion_main!(benches);
