//! Leaving g out of the lists where the search never reads it.

/// What is stored of a g of the type `C`: all of it, or nothing.
pub trait StoredG<C>: Copy + Default + Send + Sync {
    fn new(g: C) -> Self;
    fn get(self) -> Option<C>;
}

#[derive(Clone, Copy, Default)]
pub struct NoG;

impl<C> StoredG<C> for NoG {
    #[inline]
    fn new(_: C) -> Self {
        Self
    }

    #[inline]
    fn get(self) -> Option<C> {
        None
    }
}

impl<C: Copy + Default + Ord + Send + Sync> StoredG<C> for C {
    #[inline]
    fn new(g: C) -> Self {
        g
    }

    #[inline]
    fn get(self) -> Option<C> {
        Some(self)
    }
}
