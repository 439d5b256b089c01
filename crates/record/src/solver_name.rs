//! Telling when two names in results stand for one solver.

/// What the names of one solver have in common: its options in order, and each number in one
/// spelling. It is for comparing. Results keep the name that they were first given.
///
/// An option that is left out differs from one that is set to its default, which may change.
pub fn solver_identity(name: &str) -> String {
    let (options, names): (Vec<_>, Vec<_>) = name.split(':').partition(|word| word.contains('='));
    let options = options.iter().filter_map(|option| option.split_once('='));
    let mut options: Vec<_> = options.map(|(key, it)| format!("{key}={}", plain(it))).collect();
    options.sort();
    let (algorithm, heuristics) = names.split_at(names.len().min(1));
    let names = algorithm.iter().map(|&it| it.to_owned()).chain(heuristics.iter().map(in_order));
    names.chain(options).collect::<Vec<_>>().join(":")
}

/// The maximum of heuristics, `A+B`, is the same in any order.
fn in_order(heuristic: &&str) -> String {
    let mut parts: Vec<&str> = heuristic.split('+').collect();
    parts.sort_unstable();
    parts.join("+")
}

/// Whole numbers are read first, since two long seeds may be one `f64`.
fn plain(value: &str) -> String {
    match (value.parse::<i128>(), value.parse::<f64>()) {
        (Ok(whole), _) => whole.to_string(),
        (_, Ok(real)) if real.abs() < 1e15 => real.to_string(),
        _ => value.to_owned(),
    }
}

#[cfg(test)]
mod tests {
    use super::solver_identity;

    #[test]
    fn only_the_order_of_options_and_the_spelling_of_numbers_make_no_difference() {
        let solvers: [&[&str]; 10] = [
            &["astar:misplaced+manhattan", "astar:manhattan+misplaced"],
            &["astar:manhattan"],
            &[
                "astar:manhattan:weight=2",
                "astar:manhattan:weight=2.0",
                "astar:manhattan:weight=02",
            ],
            &["astar:manhattan:weight=20", "astar:manhattan:weight=2e1"],
            &["astar:zero:weight=1.5:tie=fifo", "astar:zero:tie=fifo:weight=1.50"],
            &["mine:seed=18446744073709551615"],
            &["mine:seed=18446744073709551614"],
            &["mine:key=1e400"],
            &["mine:key=2e400"],
            &["ida-star:pdb:groups=1,2,3/4,5"],
        ];
        let names = || solvers.iter().enumerate().flat_map(|(at, it)| it.iter().zip([at; 3]));
        for (a, first) in names() {
            for (b, second) in names() {
                assert_eq!(solver_identity(a) == solver_identity(b), first == second, "{a}, {b}");
            }
        }
    }
}
