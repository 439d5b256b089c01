//! The corpus file that npuz writes: CSV with the columns `id,shape,start,goal,distance`, and then
//! `domain` unless all is unit-cost tiles.
//!
//! Reading takes exactly what writing gives and assumes nothing, so that a damaged folder is
//! noticed. People's files have readers of their own, in `npuz-corpus`.

use std::cell::RefCell;
use std::collections::{BTreeMap, HashMap, HashSet};
use std::fs::{self, File};
use std::io;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use csv::StringRecord;
use npuz_core::domain::{self, Attachment, Catalogue, Domain, Fields, Files, Instance};
use npuz_core::spreadsheet::{escape, unescape};

use crate::{ATTACHMENTS, CORPUS, Error, Manifest};

const COLUMNS: [&str; 5] = ["id", "shape", "start", "goal", "distance"];
const DOMAIN: &str = "domain";

/// Whether any of `instances` is of a domain other than unit-cost tiles.
fn names_domains(instances: &[Instance]) -> bool {
    instances.iter().any(|instance| instance.problem.domain() != domain::DEFAULT)
}

/// Writes a corpus file. The same instances always give the same bytes.
pub fn write_corpus(out: &mut dyn io::Write, instances: &[Instance]) -> csv::Result<()> {
    let mut table = csv::Writer::from_writer(out);
    let has_domains = names_domains(instances);
    table.write_record(COLUMNS.into_iter().chain(has_domains.then_some(DOMAIN)))?;
    for Instance { id, problem, distance, .. } in instances {
        for text in [id, &problem.shape(), &problem.start(), &problem.goal()] {
            table.write_field(&*escape(text))?;
        }
        let distance = distance.map_or(String::new(), |known| known.to_string());
        table
            .write_record([&*distance].into_iter().chain(has_domains.then(|| problem.domain())))?;
    }
    Ok(table.flush()?)
}

/// The files that `instances` need besides their fields, in the order of their names.
pub(crate) fn attachments(instances: &[Instance]) -> Vec<Arc<Attachment>> {
    let mut by_name = BTreeMap::new();
    for file in instances.iter().filter_map(|instance| instance.problem.attachment()) {
        if !by_name.contains_key(&file.name) {
            by_name.extend(file.companion().map(|it| (it.name.clone(), it.clone())));
            by_name.insert(file.name.clone(), file);
        }
    }
    by_name.into_values().collect()
}

/// The name that the corpus of `manifest` has until it takes the place of a smaller one.
pub(crate) fn pending_name(manifest: &Manifest) -> String {
    let digits = manifest.corpus_hash.chars().filter(char::is_ascii_hexdigit);
    format!(".corpus-{}.csv", String::from_iter(digits.take(16)))
}

/// Reads the corpus file of `folder`, which has this `manifest`. Further columns are ignored.
pub(crate) fn read(
    folder: &Path,
    manifest: &Manifest,
    catalogue: Catalogue,
) -> Result<Vec<Instance>, Error> {
    let pending = Some(folder.join(pending_name(manifest))).filter(|path| path.exists());
    let path = pending.unwrap_or_else(|| folder.join(CORPUS));
    let at = |position: Option<&csv::Position>, cause: String| {
        let line = position.map_or(1, csv::Position::line);
        Error::Damaged { place: format!("{}:{line}", path.display()), cause }
    };
    let malformed = |error: csv::Error| at(error.position(), error.to_string());
    let mut table = csv::Reader::from_reader(File::open(&path).map_err(Error::reading(&path))?);
    let header = table.headers().map_err(malformed)?;
    if !header.iter().take(COLUMNS.len()).eq(COLUMNS) {
        return Err(at(None, format!("the header is not {}", COLUMNS.join(","))));
    }
    let mut reader = RowReader {
        catalogue,
        has_domains: header.get(COLUMNS.len()) == Some(DOMAIN),
        domains: HashMap::new(),
        files: Stored { folder: folder.join(ATTACHMENTS), opened: RefCell::default() },
    };
    let (mut instances, mut ids, mut row) = (Vec::new(), HashSet::new(), StringRecord::new());
    while table.read_record(&mut row).map_err(malformed)? {
        let instance = reader.instance(&row).map_err(|cause| at(row.position(), cause))?;
        if !ids.insert(instance.id.clone()) {
            return Err(at(row.position(), format!("the id {:.40?} is repeated", instance.id)));
        }
        instances.push(instance);
    }
    Ok(instances)
}

struct RowReader<'a> {
    catalogue: Catalogue<'a>,
    has_domains: bool,
    domains: HashMap<String, Arc<dyn Domain>>,
    files: Stored,
}

impl RowReader<'_> {
    fn instance(&mut self, row: &StringRecord) -> Result<Instance, String> {
        let spec = if self.has_domains { &row[COLUMNS.len()] } else { domain::DEFAULT };
        if !self.domains.contains_key(spec) {
            let domain = (self.catalogue)(spec).map_err(|error| {
                format!("{error} (a domain of one's own needs the program that has it)")
            })?;
            self.domains.insert(spec.to_owned(), domain);
        }
        let [id, shape, start, goal] = [0, 1, 2, 3].map(|column| unescape(&row[column]));
        let fields = Fields::new(Some(shape), start, Some(goal)).with_files(&self.files);
        let distance = Some(&row[4]).filter(|text| !text.is_empty()).map(str::parse).transpose()?;
        Ok(Instance::new(id, self.domains[spec].problem(fields)?, distance))
    }
}

/// The attachments that a folder keeps.
struct Stored {
    folder: PathBuf,
    opened: RefCell<HashMap<String, Arc<Attachment>>>,
}

impl Stored {
    fn path(&self, name: &str) -> PathBuf {
        self.folder.join(Path::new(name).file_name().unwrap_or_default())
    }

    /// What `read` makes of the file of this name, the first time that it is asked for.
    fn once(
        &self,
        name: &str,
        read: &dyn Fn(&Path) -> io::Result<Attachment>,
    ) -> Result<Arc<Attachment>, String> {
        if let Some(file) = self.opened.borrow().get(name) {
            return Ok(file.clone());
        }
        let path = self.path(name);
        let file = read(&path).map_err(|error| format!("cannot read {}: {error}", path.display()));
        let file = Arc::new(file?);
        self.opened.borrow_mut().insert(name.to_owned(), file.clone());
        Ok(file)
    }
}

impl Files for Stored {
    fn open(&self, name: &str) -> Result<Arc<Attachment>, String> {
        // Git on Windows gives a checked-in folder other line ends.
        self.once(name, &|path| {
            Ok(Attachment::new(name, fs::read_to_string(path)?.replace("\r\n", "\n")))
        })
    }

    fn open_large(&self, name: &str, companions: &[String]) -> Result<Arc<Attachment>, String> {
        self.once(name, &|path| {
            let companion = companions.iter().find(|name| self.path(name).is_file());
            let companion = companion.map(|name| Attachment::on_disk(name, &self.path(name)));
            Ok(Attachment::on_disk(name, path)?.with_companion(companion.transpose()?))
        })
    }
}
