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
}

impl Kernel {
    pub const ALL: [Self; 3] = [Self::Plain, Self::Portable, Self::Avx2];

    /// The fastest that this processor runs.
    pub fn fastest() -> Self {
        cfg_select! {
            target_arch = "x86_64" => {
                let has_avx2 = is_x86_feature_detected!("avx2") && is_x86_feature_detected!("popcnt");
                if has_avx2 { Self::Avx2 } else { Self::Portable }
            }
            _ => { Self::Portable }
        }
    }

    pub fn name(self) -> &'static str {
        match self {
            Self::Plain => "plain",
            Self::Portable => "portable",
            Self::Avx2 => "avx2",
        }
    }
}

/// The name of the fastest kernel that this processor runs.
pub fn fastest_kernel() -> &'static str {
    Kernel::fastest().name()
}
