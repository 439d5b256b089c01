//! Whether the rows of two manifests may share a folder.

use std::path::Path;

use npuz_record::Manifest;

use crate::Error;

/// Refuses the run in `folder`, which `there` describes, unless its rows go with those of `here`.
pub fn check(
    folder: &Path,
    there: &Manifest,
    here: &Manifest,
    mix_builds: bool,
) -> Result<(), Error> {
    if there.corpus_hash != here.corpus_hash {
        let cause = "holds a run on another corpus; keep the two in separate folders";
        return Err(Error::mismatch(folder, cause));
    }
    for solver in &here.solvers {
        if let Some(earlier) = there.solver(&solver.name).filter(|it| it.command != solver.command)
        {
            let meaning =
                earlier.command.as_ref().map_or("no program".into(), |it| format!("{it:?}"));
            let name = &solver.name;
            let cause =
                format!("holds a run in which {name:?} is {meaning}; use another name or folder");
            return Err(Error::mismatch(folder, cause));
        }
    }
    // Builds that either side holds together were mixed on the user's word already.
    let holds_all = |a: &Manifest, b: &Manifest| b.builds.iter().all(|it| a.builds.contains(it));
    if mix_builds || holds_all(there, here) || holds_all(here, there) {
        return Ok(());
    }
    let only_in = |a: &Manifest, b: &Manifest| {
        Box::new(a.builds.iter().find(|it| !b.builds.contains(it)).cloned().unwrap_or_default())
    };
    let (there, here) = (only_in(there, here), only_in(here, there));
    Err(Error::OtherBuild { folder: folder.to_owned(), there, here })
}
