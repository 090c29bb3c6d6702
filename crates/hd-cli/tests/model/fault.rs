//! The ways in which `hd` can be wrong.

use std::fmt;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Kind {
    /// Exit 0, though the model says that the request fails.
    FalseGreen,
    /// Exit 0, though not every requested test ran.
    TestsLeftOut,
    /// What ran or was built is not from the sources on disk.
    Stale,
    /// A program or a test came from another worktree than was meant.
    WrongWorktree,
    LostFile,
    LostCommit,
    /// An undisturbed, sound request was refused, or failed where it should pass.
    NeedlessFailure,
    /// An exit status that `hd` does not have, such as a panic's.
    Crash,
    /// The test itself could not go on: a command hung, or a worktree is unreadable.
    Panic,
}

#[derive(Clone, Debug)]
pub struct Fault {
    pub kind: Kind,
    pub detail: String,
    /// A shell condition that is true while the fault shows. `$status` is the last `hd`'s.
    pub symptom: String,
}

pub type Checked<T = ()> = Result<T, Fault>;

impl Kind {
    /// A fault of this kind, unless `holds`.
    pub fn unless(self, holds: bool, detail: &str, symptom: &str) -> Checked {
        if holds {
            return Ok(());
        }
        Err(Fault {
            kind: self,
            detail: detail.into(),
            symptom: symptom.into(),
        })
    }
}

/// The symptom of a fault that lies in the exit status.
pub fn exits(status: i32) -> String {
    format!("[ $status = {status} ]")
}

/// The symptom of a fault that lies in an exit 0 while `condition` is true.
pub fn succeeds_though(condition: &str) -> String {
    format!("{} && {condition}", exits(0))
}

impl fmt::Display for Fault {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{:?}: {}", self.kind, self.detail)
    }
}
