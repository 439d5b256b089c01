//! The `npuz solve` line that shows a failure again.

use npuz_core::domain::{self, Instance};
use npuz_core::{Guarantee, Limits};
use npuz_record::{Manifest, shell_line};

/// The command that runs `solvers` on `instance` again, as `manifest` lists them.
pub fn solve_line(
    instance: &Instance,
    solvers: &[&str],
    manifest: &Manifest,
    limits: Limits,
) -> String {
    let problem = &instance.problem;
    let mut words = vec!["npuz".to_owned(), "solve".to_owned(), problem.start()];
    let mut flag = |name: &str, value: String| words.extend([name.to_owned(), value]);
    if problem.domain() != domain::DEFAULT {
        flag("--domain", problem.domain().to_owned());
    }
    flag("--shape", problem.shape());
    let folder = solvers.iter().find_map(|name| manifest.solver(name)?.folder.as_deref());
    if let Some(maps) = manifest.maps.as_ref().filter(|_| problem.attachment().is_some()) {
        // The command may begin by going to the program's folder.
        let from_anywhere = folder.and_then(|_| std::path::absolute(maps).ok());
        flag("--maps", from_anywhere.as_ref().unwrap_or(maps).display().to_string());
    }
    flag("--goal", problem.goal_name().map_or_else(|| problem.goal(), str::to_owned));
    if let Some(distance) = instance.distance {
        flag("--distance", distance.to_string());
    }
    for &name in solvers {
        let record = manifest.solver(name);
        let Some((command, guarantee)) =
            record.and_then(|it| Some((it.command.as_ref()?, it.guarantee)))
        else {
            flag("-s", name.to_owned());
            continue;
        };
        flag("--external", format!("{name}={command}"));
        for (setting, value) in record.iter().flat_map(|it| it.conventions()) {
            value.iter().for_each(|value| flag(setting, format!("{name}={value}")));
        }
        match guarantee {
            Guarantee::Optimal => {}
            Guarantee::Within(factor) => flag("--guarantee", format!("{name}={factor}")),
            _ => flag("--guarantee", format!("{name}=valid")),
        }
    }
    if let Some(time) = limits.time {
        flag("--time-limit", format!("{}s", time.as_nanos() as f64 / 1e9));
    }
    if let Some(bytes) = limits.memory {
        let mut units = [("GiB", 30), ("MiB", 20)].into_iter();
        let (unit, bits) = units.find(|it| bytes.trailing_zeros() >= it.1).unwrap_or(("B", 0));
        flag("--memory-limit", format!("{}{unit}", bytes >> bits));
    }
    if let Some(nodes) = limits.nodes {
        flag("--node-limit", nodes.to_string());
    }
    let line = shell_line(&words);
    match folder {
        Some(folder) => format!("({} && {line})", shell_line(&["cd", folder])),
        None => line,
    }
}
