//! What made a folder's rows: the builds, the machines and the solvers that its manifest lists.

use std::fmt;

use npuz_core::Guarantee;
use serde::{Deserialize, Serialize};
use serde_json::{Map, Value};
use sha2::{Digest, Sha256};

use crate::Row;

/// A build of the program.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Build {
    /// The package's version.
    pub version: String,
    /// The commit that it was built from, if known, with `-dirty` after it if files had changed.
    pub commit: Option<String>,
    /// The compiler's version.
    pub compiler: String,
    /// Whether it is a debug build, whose timings mean little.
    pub debug: bool,
    /// The SHA-256 of the program's file, which tells apart builds with uncommitted changes or
    /// with a user's own solvers.
    pub program_hash: Option<String>,
}

impl fmt::Display for Build {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "npuz {} (", self.version)?;
        if let Some(commit) = &self.commit {
            let changed = if commit.ends_with("-dirty") { " with changes" } else { "" };
            write!(f, "commit {commit:.10}{changed}, ")?;
        }
        if let Some(hash) = &self.program_hash {
            write!(f, "program {hash:.10}, ")?;
        }
        write!(f, "{}, {})", self.compiler, if self.debug { "debug" } else { "release" })
    }
}

/// A computer.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Machine {
    /// The processor's model.
    pub cpu: String,
    /// The number of cores that the program could use.
    pub cores: usize,
    /// The operating system and its version.
    pub system: String,
    /// The fastest IDA* kernel that the processor runs.
    pub kernel: String,
    /// The GPUs that the solvers were given, each with its driver.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub devices: Vec<String>,
}

/// A solver of a run.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct SolverRecord {
    /// Its name in the rows.
    pub name: String,
    /// What it is held to.
    pub guarantee: Guarantee,
    /// The command of an external solver.
    pub command: Option<String>,
    /// The folder that the command runs in, unless it is the current one.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub folder: Option<String>,
    /// The SHA-256 of the files that hold its code, as far as the command and those files name them.
    /// For a solver inside the program it is that of its fingerprints, if it has any.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub program_hash: Option<String>,
    /// What the program is given, unless that is a line of JSON.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub protocol: Option<String>,
    /// The template of its input, if the user gave one.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub input: Option<String>,
    /// How its input writes the blank, if not as 0.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub blank: Option<String>,
    /// The regular expression that picks its answer, if the user gave one.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub answer: Option<String>,
    /// What its moves of tiles name, if the user said.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub notation: Option<String>,
    /// The one shape that it is given, if it knows no other.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub only_shape: Option<String>,
    /// Whether it may answer with a length or a cost, and no moves.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub may_omit_moves: bool,
    /// Whether it is a user's function, as in Python, which is trusted no more than an outside program.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub is_function: bool,
    /// What `program_hash` was before the program was changed on the user's word.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub earlier_programs: Vec<String>,
    /// The keys that this build does not know.
    #[serde(flatten)]
    pub other_keys: Map<String, Value>,
}

impl SolverRecord {
    /// A solver inside the program.
    pub fn new(name: impl Into<String>, guarantee: Guarantee) -> Self {
        Self {
            name: name.into(),
            guarantee,
            command: None,
            folder: None,
            program_hash: None,
            protocol: None,
            input: None,
            blank: None,
            answer: None,
            notation: None,
            only_shape: None,
            may_omit_moves: false,
            is_function: false,
            earlier_programs: Vec::new(),
            other_keys: Map::new(),
        }
    }

    /// Whether it is an outside program or a function, whose answers need a second opinion.
    pub fn is_outside(&self) -> bool {
        self.command.is_some() || self.is_function
    }

    /// Each flag that says how an outside program is spoken to, with its value if it was given.
    pub fn conventions(&self) -> [(&'static str, Option<&str>); 5] {
        [
            ("--protocol", &self.protocol),
            ("--input", &self.input),
            ("--blank", &self.blank),
            ("--answer", &self.answer),
            ("--moves", &self.notation),
        ]
        .map(|(flag, value)| (flag, value.as_deref()))
    }

    /// Whether `row` was made by a version of this solver that has since been replaced.
    pub fn has_outgrown(&self, row: &Row) -> bool {
        let made = |hash: &String| row.program().is_some_and(|start| hash.starts_with(start));
        self.earlier_programs.iter().any(made)
    }

    /// Whether its program took the place of that of `other`.
    pub fn succeeds(&self, other: &Self) -> bool {
        other.program_hash.as_ref().is_some_and(|hash| self.earlier_programs.contains(hash))
    }

    /// Becomes what a later run has under the same name, and remembers the program that it was.
    pub(crate) fn absorb(&mut self, later: Self) {
        let earlier = std::mem::replace(self, later);
        extend_with_new(&mut self.earlier_programs, earlier.earlier_programs);
        extend_with_new(&mut self.earlier_programs, Vec::from_iter(earlier.program_hash));
        self.earlier_programs.retain(|hash| Some(hash) != self.program_hash.as_ref());
        self.other_keys.extend(earlier.other_keys);
    }
}

/// The SHA-256 of a text, in hexadecimal.
pub fn text_hash(text: &str) -> String {
    format!("{:x}", Sha256::digest(text))
}

pub(crate) fn extend_with_new<T: PartialEq>(known: &mut Vec<T>, more: Vec<T>) {
    for item in more {
        if !known.contains(&item) {
            known.push(item);
        }
    }
}
