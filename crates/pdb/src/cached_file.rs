//! The files of a cache, as someone who looks after it sees them.

use std::path::{Path, PathBuf};

use npuz_core::graph::Cost;
use npuz_core::{Board, Shape};

use crate::file::{self, FileError, Opened};
use crate::pattern::Pattern;
use crate::{Catalogue, group};

/// A file whose name says that it holds a table. Nothing else in a cache's folder is ever touched.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct CachedFile {
    pattern: Pattern,
    version: u32,
    path: PathBuf,
}

impl CachedFile {
    pub(crate) fn at(path: PathBuf) -> Option<Self> {
        let (name, version) = path.file_name()?.to_str()?.strip_suffix(".pdb")?.split_once(".v")?;
        let file =
            Self { pattern: Pattern::from_name(name)?, version: version.parse().ok()?, path };
        file.path.ends_with(file.name()).then_some(file)
    }

    /// Where it is.
    pub fn path(&self) -> &Path {
        &self.path
    }

    /// Its name within the folder.
    pub fn name(&self) -> String {
        file::name(self.pattern, self.version)
    }

    /// The shape of the boards that it is for.
    pub fn shape(&self) -> Shape {
        self.pattern.shape
    }

    /// Whether it is a table of `catalogue` for `goal`, with these costs by tile or with unit costs.
    pub fn serves(&self, catalogue: &Catalogue, goal: &Board, costs: Option<&[Cost]>) -> bool {
        let patterns = group::patterns(catalogue, goal, costs).unwrap_or_default();
        self.version == file::VERSION && patterns.contains(&self.pattern)
    }

    /// Reads it through, and says what is wrong with it, if anything.
    pub fn check(&self) -> Result<(), FileError> {
        if self.version > file::VERSION {
            return Err(FileError::Newer(self.version));
        }
        Opened::new(&self.path, self.pattern)?.check(self.pattern.entries())
    }
}
