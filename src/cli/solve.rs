//! `npuz solve`.

use super::Exit;

/// Not written yet
#[derive(clap::Args)]
pub struct Args {}

impl Args {
    pub(super) fn run(self, _registry: &crate::Registry) -> anyhow::Result<Exit> {
        anyhow::bail!("this command is not written yet")
    }
}
