//! The choice of the code that counts subtrees.

use npuz_core::{Kernel, Options, SpecError, Stop};

use crate::batch::{self, Counted, Subtree};
use crate::node::Portable;

/// Counts a subtree in batches.
pub type Count = fn(Subtree) -> Counted;

/// The kernel that `options` name, or else the fastest that this processor runs.
pub fn configure(options: &Options) -> Result<Kernel, SpecError> {
    let named = options.choice(Kernel::OPTION.key, &Kernel::ALL.map(|it| (it.name(), it)))?;
    let fastest = || Kernel::ALL.into_iter().rfind(|&it| count(it).is_ok());
    Ok(named.or_else(fastest).unwrap_or(Kernel::Plain))
}

/// The code of `kernel` for batches. The plain one has none: it takes a node at a time, in `search.rs`.
pub fn count(kernel: Kernel) -> Result<Option<Count>, Stop> {
    let count: Option<Count> = match kernel {
        Kernel::Plain => return Ok(None),
        Kernel::Portable => {
            Some(|it| batch::count(&Portable, it, |pool| pool.look_up(&Portable, it.table)))
        }
        #[cfg(target_arch = "x86_64")]
        Kernel::Avx2 => crate::avx2::detect(),
        #[cfg(target_arch = "x86_64")]
        Kernel::Avx512 => crate::avx512::detect(),
        #[cfg(not(target_arch = "x86_64"))]
        _ => None,
    };
    count.map(Some).ok_or_else(|| kernel.missing())
}
