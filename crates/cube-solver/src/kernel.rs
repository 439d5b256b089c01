//! The choice of the code that counts subtrees.

use npuz_core::{OptionDoc, Options, SpecError, Stop};

use crate::batch::{self, Counted, Subtree};
use crate::node::Portable;

/// From the slowest to the fastest.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Kernel {
    /// One node at a time, as `search.rs` has it.
    Plain,
    /// Batches, on any processor.
    Portable,
    /// Batches, with a cube in each register.
    Avx2,
    /// The same, with eight look-ups to an instruction.
    Avx512,
}

/// Counts a subtree in batches.
pub type Count = fn(Subtree) -> Counted;

impl Kernel {
    pub const ALL: [Self; 4] = [Self::Plain, Self::Portable, Self::Avx2, Self::Avx512];

    pub const OPTION: OptionDoc = OptionDoc::new(
        "kernel",
        "plain|portable|avx2|avx512",
        "Which implementation runs; all give the same counts and moves (default: this processor's fastest)",
    );

    pub fn configure(options: &Options) -> Result<Self, SpecError> {
        let named = options.choice(Self::OPTION.key, &Self::ALL.map(|it| (it.name(), it)))?;
        Ok(named
            .or_else(|| Self::ALL.into_iter().rfind(|it| it.count().is_ok()))
            .unwrap_or(Self::Plain))
    }

    pub fn name(self) -> &'static str {
        match self {
            Self::Plain => "plain",
            Self::Portable => "portable",
            Self::Avx2 => "avx2",
            Self::Avx512 => "avx512",
        }
    }

    /// Its code for batches, if it has any.
    pub fn count(self) -> Result<Option<Count>, Stop> {
        let count: Option<Count> = match self {
            Self::Plain => return Ok(None),
            Self::Portable => {
                Some(|it| batch::count(&Portable, it, |pool| pool.look_up(&Portable, it.table)))
            }
            #[cfg(target_arch = "x86_64")]
            Self::Avx2 => crate::avx2::detect(),
            #[cfg(target_arch = "x86_64")]
            Self::Avx512 => crate::avx512::detect(),
            #[cfg(not(target_arch = "x86_64"))]
            _ => None,
        };
        let reason = || format!("this processor has no {}; leave out kernel", self.name());
        count.map(Some).ok_or_else(|| Stop::Unsupported(reason()))
    }
}
