//! The user's own options for `sbatch`.

use crate::Error;

/// The long and the short form of each option that is not the user's to give, and why.
const RESERVED: [(&str, Option<&str>, &str); 5] = [
    ("--array", Some("-a"), "npuz makes the array; use --shards and --max-running"),
    ("--job-name", Some("-J"), "npuz finds its jobs again by their names"),
    ("--dependency", Some("-d"), "npuz chains its own jobs; --begin and --hold delay them"),
    ("--clusters", Some("-M"), "squeue must know it too, so set SLURM_CLUSTERS instead"),
    ("--wrap", None, "npuz writes the scripts"),
];

/// Words that go to every call of `sbatch` as they are, without a shell.
#[derive(Clone, Debug, Default)]
pub struct SbatchOptions(pub(crate) Vec<String>);

impl SbatchOptions {
    /// Checks that `words` are options, and leave to npuz what it must choose itself.
    pub fn new(words: Vec<String>) -> Result<Self, Error> {
        let mut may_be_value = false;
        for word in &words {
            let refuse = |cause| Err(Error::Option { option: word.clone(), cause });
            let name = word.split('=').next().unwrap_or(word);
            let is_given = |(long, short, _): &&(&str, Option<&str>, _)| {
                name == *long || short.is_some_and(|short| word.starts_with(short))
            };
            if let Some(&(.., cause)) = RESERVED.iter().find(is_given) {
                return refuse(cause);
            }
            // sbatch would run it in place of the script.
            if word == "--" || !word.starts_with('-') && !may_be_value {
                return refuse("it is no option; write one as --name=value");
            }
            may_be_value = word.starts_with('-') && name == word;
        }
        Ok(Self(words))
    }
}
