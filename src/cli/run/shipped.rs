//! The experiments of `experiments/`, which the program carries with it.

/// An experiment's name and its file's text.
pub(super) struct Shipped {
    pub name: &'static str,
    pub text: &'static str,
}

macro_rules! shipped {
    ($($name:literal),*) => {
        &[$(Shipped { name: $name, text: include_str!(concat!("../../../experiments/", $name, ".toml")) }),*]
    };
}

/// The first is the one that `npuz run` runs when it is given nothing.
pub(super) const SHIPPED: &[Shipped] = shipped![
    "four-searches",
    "duplicate-detection",
    "every-8-puzzle",
    "heuristics",
    "domains",
    "textbook",
    "bidirectional",
    "suboptimal",
    "large-boards",
    "24-puzzle",
    "marking"
];

/// The shipped experiment with this name.
pub(super) fn find(name: &str) -> Result<&'static Shipped, npuz_core::SpecError> {
    SHIPPED.iter().find(|shipped| shipped.name == name).ok_or_else(|| {
        let names: Vec<&str> = SHIPPED.iter().map(|shipped| shipped.name).collect();
        npuz_core::SpecError::unknown("experiment", name, &names)
    })
}
