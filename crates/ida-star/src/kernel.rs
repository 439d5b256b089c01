//! The code that expands an iteration's nodes.

/// From the slowest to the fastest.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Kernel {
    /// One node at a time, in the textbook's order.
    Plain,
    /// Batches of nodes, on any processor.
    Portable,
    /// Batches, with eight nodes to an instruction.
    Avx2,
    /// The same with sixteen.
    Avx512,
}

impl Kernel {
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

    pub fn name(self) -> &'static str {
        match self {
            Self::Plain => "plain",
            Self::Portable => "portable",
            Self::Avx2 => "avx2",
            Self::Avx512 => "avx512",
        }
    }
}

/// The name of the fastest kernel that this processor runs.
pub fn fastest_kernel() -> &'static str {
    Kernel::fastest().name()
}
