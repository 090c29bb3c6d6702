//! What the library and the launcher both know: the launcher's settings, and the
//! names of the files through which they speak.

/// The directory in a build tree that holds the launcher, its link and its logs.
pub(crate) const DIRECTORY: &str = "hd-cache";
/// Added to the launcher's own name.
pub(crate) const SETTINGS_SUFFIX: &str = ".settings";
/// While this file exists, the launcher and ccache log each compile's fate in it.
pub(crate) const CACHE_LOG: &str = "cache.log";
/// Under sccache, the compiler logs each of its own runs here.
pub(crate) const COMPILER_LOG: &str = "compiler.log";
/// While this is under a minute old, the launcher leaves sccache out.
pub(crate) const TEAM_CACHE_DOWN: &str = "team-cache-down";
/// Beside an object, this makes the launcher ignore what ccache has for it.
pub(crate) const RECACHE_SUFFIX: &str = ".recache";
/// In the budget's directory, each of `slot-0` and so on is one job.
pub(crate) const SLOT: &str = "slot";
/// Added to a slot's name, a file whose first line is the tree that last held it.
/// On Windows nobody else could read the locked file itself.
pub(crate) const HOLDER: &str = ".holder";
/// Like slots, the parts of memory that links take.
pub(crate) const MEMORY: &str = "memory";
/// Added to either, the lock of whoever is next in a tree; after a count, in the machine.
pub(crate) const TURN: &str = ".turn";

/// The settings file is a list of these keys, each followed by its value. A NUL
/// ends every key and value. A key that does not apply is left out.
pub(crate) mod key {
    /// `ccache`, `sccache`, or the distributor when there is no cache.
    pub(crate) const TOOL: &str = "tool";
    /// Where that is.
    pub(crate) const PROGRAM: &str = "program";
    /// distcc or icecc, for ccache to compile through.
    pub(crate) const DISTRIBUTOR: &str = "distributor";
    /// The build directory.
    pub(crate) const BUILD: &str = "build";
    /// The worktree that holds it.
    pub(crate) const WORKTREE: &str = "worktree";
    /// A second worktree that the tree compiles from.
    pub(crate) const OTHER: &str = "other";
    /// A symlink to that one, from the build directory.
    pub(crate) const LINK: &str = "link";
    /// The `host:port` of sccache's team cache.
    pub(crate) const TEAM_SERVER: &str = "team-server";
    /// Present when sccache sends compiles to other machines.
    pub(crate) const REMOTE: &str = "remote";
    /// Present when ccache's own configuration has a prefix command.
    pub(crate) const HAS_PREFIX: &str = "has-prefix";
    /// The directory of the machine's budget. Left out where jobs run on other machines.
    pub(crate) const SLOTS: &str = "slots";
    /// How many jobs that allows.
    pub(crate) const BUDGET: &str = "budget";
    /// How many parts of memory it has.
    pub(crate) const MEMORY: &str = "memory";
    /// How many of those a job takes, if it is a link.
    pub(crate) const LINK_MEMORY: &str = "link-memory";
    /// A `NAME=value` to set unless the build's environment has it. May repeat.
    pub(crate) const DEFAULT: &str = "default";
    /// A `NAME=value` to set in any case. May repeat.
    pub(crate) const FIXED: &str = "fixed";
}
