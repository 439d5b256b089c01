//! The choice among implementations of a search that differ only in their speed.

use crate::{OptionDoc, Stop};

/// From the slowest to the fastest.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Kernel {
    /// One node at a time, in the textbook's order.
    Plain,
    /// Batches of nodes, on any processor.
    Portable,
    /// Batches, with the instructions of AVX2.
    Avx2,
    /// Batches, with those of AVX-512.
    Avx512,
}

impl Kernel {
    /// The option that names one.
    pub const OPTION: OptionDoc = OptionDoc::new(
        "kernel",
        "plain|portable|avx2|avx512",
        "Which implementation runs; all give the same counts and moves (default: this processor's fastest)",
    );

    /// All of them, in their order.
    pub const ALL: [Self; 4] = [Self::Plain, Self::Portable, Self::Avx2, Self::Avx512];

    /// The fastest that this processor runs.
    pub fn fastest() -> Self {
        cfg_select! {
            target_arch = "x86_64" => {
                let has_avx2 = is_x86_feature_detected!("avx2") && is_x86_feature_detected!("popcnt");
                match (has_avx2, is_x86_feature_detected!("avx512f")) {
                    (true, true) => Self::Avx512,
                    (true, false) => Self::Avx2,
                    (false, _) => Self::Portable,
                }
            }
            _ => { Self::Portable }
        }
    }

    /// Its name in a spec.
    pub fn name(self) -> &'static str {
        match self {
            Self::Plain => "plain",
            Self::Portable => "portable",
            Self::Avx2 => "avx2",
            Self::Avx512 => "avx512",
        }
    }

    /// Why a run that asks for it cannot be made, on a processor that lacks it.
    pub fn missing(self) -> Stop {
        Stop::Unsupported(format!("this processor has no {}; leave out kernel", self.name()))
    }
}
