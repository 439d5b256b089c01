//! Finds the maps that a corpus names.

use std::cell::RefCell;
use std::collections::HashMap;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use npuz_core::domain::{Attachment, Files};

use crate::error::{either, quoted};
use crate::text;

/// Whether a file is called like a map.
pub fn is_map(path: &Path) -> bool {
    path.extension().is_some_and(|extension| extension.eq_ignore_ascii_case("map"))
}

/// Whether a text begins like a map of Moving AI.
pub fn is_next(text: &str) -> bool {
    text.split_whitespace().take(2).eq(["type", "octile"])
}

/// The maps of one file of a corpus.
pub struct Maps {
    folders: Vec<PathBuf>,
    /// By a map's name, the path that the file last wrote for it.
    written: RefCell<HashMap<String, PathBuf>>,
    opened: RefCell<HashMap<PathBuf, Arc<Attachment>>>,
}

impl Maps {
    /// Looks in the folder that was `given`, beside `file`, and where a run's folder keeps maps.
    pub fn new(given: Option<&Path>, file: &Path) -> Self {
        let beside = file.parent().filter(|it| *it != Path::new("")).unwrap_or(".".as_ref());
        let folders =
            given.into_iter().map(Path::to_owned).chain([beside.into(), beside.join("maps")]);
        Self { folders: folders.collect(), written: RefCell::default(), opened: RefCell::default() }
    }

    /// The name of the map that `shape` is the path of. Published scenarios write paths of their
    /// author's machine, such as `maps/dao/arena.map`, which are tried before the name alone.
    pub fn name_of<'a>(&self, shape: &'a str) -> &'a str {
        let name = shape.rsplit(['/', '\\']).next().unwrap_or(shape);
        self.written.borrow_mut().insert(name.to_owned(), shape.replace('\\', "/").into());
        name
    }
}

impl Files for Maps {
    fn open(&self, name: &str) -> Result<Arc<Attachment>, String> {
        let written = self.written.borrow().get(name).cloned().unwrap_or(name.into());
        if let Some(map) = self.opened.borrow().get(&written) {
            return Ok(map.clone());
        }
        let in_folders = self.folders.iter().flat_map(|it| [it.join(&written), it.join(name)]);
        let path =
            in_folders.chain([written.clone()]).find(|path| path.is_file()).ok_or_else(|| {
                let places = either(self.folders.iter().map(|folder| folder.display()));
                format!("the map {} is not in {places}; name its folder with --maps", quoted(name))
            })?;
        let text = text::read_file(&path).map_err(|error| error.to_string())?;
        let map = Arc::new(Attachment { name: name.to_owned(), text });
        self.opened.borrow_mut().insert(written, map.clone());
        Ok(map)
    }
}
