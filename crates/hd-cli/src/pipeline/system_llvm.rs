//! `--llvm system`: a distribution assembled from an installed LLVM.

use camino::{Utf8Path, Utf8PathBuf};
use hlsl_build::Guard;

use crate::pipeline::Session;
use crate::{Context, Failure};

#[derive(Clone)]
pub struct SystemLlvm {
    prefix: Utf8PathBuf,
    sources: Utf8PathBuf,
}

impl SystemLlvm {
    /// Starts no process, and writes nothing.
    pub fn find(_ctx: &Context, _which: Option<&str>) -> Result<Self, Failure> {
        Err(Failure::refused(
            "usage",
            "an installed LLVM cannot be used yet",
        ))
    }

    pub fn prefix(&self) -> &Utf8Path {
        &self.prefix
    }

    /// What stands for the top of llvm-project.
    pub fn sources(&self) -> &Utf8Path {
        &self.sources
    }

    /// What this toolchain cannot do, for `hd info`.
    pub fn limits(&self) -> Vec<String> {
        Vec::new()
    }

    /// Does what is still to do, through the session's runner.
    pub fn provide(&self, _session: &Session) -> Result<Option<Guard>, Failure> {
        Ok(None)
    }
}
