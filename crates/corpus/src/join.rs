//! Several corpora as one.

use std::collections::HashSet;

use npuz_core::domain::Instance;

/// The instances of all `parts` in order, with unique ids.
///
/// Each part comes with a name, such as that of its file. Ids are kept, except in a part that
/// shares one with an earlier part: all of its ids become `name:id`. So adding a part at the end
/// renames nothing before it.
pub fn join<P>(parts: impl IntoIterator<Item = (String, Vec<Instance<P>>)>) -> Vec<Instance<P>> {
    let mut parts = parts.into_iter().peekable();
    let mut all = parts.next().map_or(Vec::new(), |(_, first)| first);
    if parts.peek().is_none() {
        return all;
    }
    let mut taken: HashSet<String> = all.iter().map(|instance| instance.id.clone()).collect();
    for (name, mut part) in parts {
        while part.iter().any(|instance| taken.contains(&instance.id)) {
            part.iter_mut().for_each(|instance| instance.id.insert_str(0, &format!("{name}:")));
        }
        taken.extend(part.iter().map(|instance| instance.id.clone()));
        all.append(&mut part);
    }
    all
}
