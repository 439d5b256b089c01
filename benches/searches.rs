//! Each algorithm, kernel, heuristic and way of detecting duplicates, in expansions per second.

mod instances;

use criterion::{Criterion, Throughput, criterion_group, criterion_main};
use npuz::{Limits, Meter, Puzzle, Registry, Stop};

fn compare(criterion: &mut Criterion, title: &str, puzzle: &Puzzle, specs: &[&str]) {
    let (registry, mut group) = (Registry::new(), criterion.benchmark_group(title));
    group.sample_size(10);
    for spec in specs {
        let solver = registry.solver(spec).expect("a built-in spec");
        let prepared = match solver.prepare(puzzle.goal()) {
            Err(Stop::Unsupported(_)) => continue,
            prepared => prepared.expect("its tables fit"),
        };
        let expansions = || {
            let mut meter = Meter::new(Limits::NONE);
            prepared.solve(puzzle, &mut meter).map(|_| meter.finish().counts.expanded)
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

    let kernels = ["plain", "portable", "avx2", "avx512", "avx2:threads=2", "gpu"]
        .map(|kernel| format!("ida-star:kernel={kernel}"));
    compare(criterion, "kernels", &instances::korf_2(), &kernels.each_ref().map(String::as_str));

    let heuristics = ["linear-conflict", "walking-distance", "pdb-5-5-5", "pdb-6-6-3"]
        .map(|name| format!("ida-star:{name}"));
    compare(
        criterion,
        "heuristics",
        &instances::korf_2(),
        &heuristics.each_ref().map(String::as_str),
    );
}

criterion_group!(benches, searches);
criterion_main!(benches);
