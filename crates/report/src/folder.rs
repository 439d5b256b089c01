//! Writes a report's files, and removes those of an earlier one that it no longer has.

use std::collections::BTreeSet;
use std::fs::{self, File};
use std::io;
use std::path::Path;

use npuz_record::ImageFormat;

use crate::{Error, Figure};

/// Lists what the last report put in `figures/` and `tables/`, where users may keep files too.
const LIST: &str = ".report-files";

pub(crate) struct Folder<'a> {
    root: &'a Path,
    earlier: BTreeSet<String>,
    current: BTreeSet<String>,
}

impl<'a> Folder<'a> {
    pub fn open(root: &'a Path) -> Result<Self, Error> {
        create_folder(&root.join("figures"))?;
        create_folder(&root.join("tables"))?;
        let list = fs::read_to_string(root.join(LIST)).unwrap_or_default();
        let earlier = list.lines().filter(|name| is_ours(name)).map(str::to_owned).collect();
        Ok(Self { root, earlier, current: BTreeSet::new() })
    }

    /// Leaves a file alone if it is as it should be, and says whether it was.
    pub fn put(&mut self, name: &str, content: impl AsRef<[u8]>) -> Result<bool, Error> {
        let path = self.root.join(name);
        let is_same = fs::read(&path).is_ok_and(|old| old == content.as_ref());
        if !is_same {
            path.parent().map_or(Ok(()), create_folder)?;
            write_file(&path, content)?;
        }
        self.current.insert(name.to_owned());
        Ok(is_same)
    }

    /// An earlier image in a format that is not asked for now stays while the figure is the same.
    pub fn put_figure(
        &mut self,
        name: &str,
        figure: &Figure,
        images: &[ImageFormat],
    ) -> Result<(), Error> {
        let file = |extension: &str| format!("figures/{name}.{extension}");
        self.put(&file("csv"), &figure.csv)?;
        if self.put(&file("svg"), &figure.svg)? {
            let images =
                [ImageFormat::Pdf, ImageFormat::Png].map(|format| file(format.extension()));
            self.current.extend(images.into_iter().filter(|image| self.earlier.contains(image)));
        }
        for &format in images {
            self.put(&file(format.extension()), figure.image(format)?)?;
        }
        Ok(())
    }

    pub fn close(self) -> Result<(), Error> {
        for path in self.earlier.difference(&self.current).map(|name| self.root.join(name)) {
            if path.is_file() {
                fs::remove_file(&path).map_err(|source| Error::Write { path, source })?;
            }
        }
        let ours = self.current.iter().filter(|name| is_ours(name));
        write_file(&self.root.join(LIST), ours.map(|name| format!("{name}\n")).collect::<String>())
    }
}

/// A folder may come from someone else, so its list is trusted with nothing but a report's files.
fn is_ours(name: &str) -> bool {
    let is_plain = |c: char| c.is_ascii_alphanumeric() || c == '-' || c == '_';
    let file = ["figures/", "tables/", "marks/"].iter().find_map(|it| name.strip_prefix(it));
    file.and_then(|file| file.split_once('.')).is_some_and(|(stem, extension)| {
        stem.chars().all(is_plain) && ["svg", "csv", "md", "tex", "pdf", "png"].contains(&extension)
    })
}

pub(crate) fn create_folder(path: &Path) -> Result<(), Error> {
    fs::create_dir_all(path).map_err(|source| Error::Write { path: path.to_owned(), source })
}

/// Writes a file piece by piece.
pub(crate) fn stream(path: &Path, write: impl FnOnce(File) -> io::Result<()>) -> Result<(), Error> {
    File::create(path)
        .and_then(write)
        .map_err(|source| Error::Write { path: path.to_owned(), source })
}

pub(crate) fn write_file(path: &Path, content: impl AsRef<[u8]>) -> Result<(), Error> {
    fs::write(path, content).map_err(|source| Error::Write { path: path.to_owned(), source })
}
