//! Makes a tree go by the content of its sources, where Ninja goes by times.
//!
//! The tree keeps a digest of every file that CMake or a command has read,
//! wherever it lies and whatever git makes of it. That record is reviewed before
//! and after each run of CMake or Ninja, and whatever was made from other content
//! is struck from Ninja's log.

mod graph;
mod new_files;
mod ninja_log;
mod record;
mod review;

use camino::Utf8Path;

pub(crate) use self::graph::MANIFEST;
pub(crate) use self::ninja_log::{LOG as NINJA_LOG, forget};
use self::record::Record;
pub(crate) use self::review::{After, Review};
use crate::cache_scripts::ReadScripts;
use crate::distribution::{Installation, LinkedDistribution};
use crate::{Changes, Result, Tree};

/// Where LLVM builds its TableGen, with a Ninja of its own, if that is to be optimised.
const NESTED_TREE: &str = "NATIVE";

impl Tree {
    /// The files that differ from what something in the tree was made from,
    /// whatever their times. Writes nothing, and starts no process.
    pub fn changed_sources(&self) -> Result<Changes> {
        Ok(self.look()?.changes())
    }

    /// The same, in a form that a build can act on without looking again.
    pub(crate) fn look(&self) -> Result<Review> {
        Review::of(self, &Record::read(self.dir())?, After::Nothing)
    }

    /// Notes what the tree was just built from, so as to ask later whether that
    /// still holds. The caller has the tree's lock.
    pub fn built_from(&self) -> Result<BuiltFrom> {
        let (unbuilt, record) = self.review(After::Nothing)?;
        self.built_with(record, unbuilt)
    }

    /// The same straight after a build, which ended with a look at every source.
    pub fn just_built_from(&self) -> Result<BuiltFrom> {
        self.built_with(Record::read(self.dir())?, Changes::default())
    }

    /// What `targets` were built from, if the tree's own record shows that they are
    /// up to date. Ninja takes a second to say so of LLVM. This needs no lock.
    pub fn known_built(&self, targets: &[String]) -> Result<Option<BuiltFrom>> {
        let record = Record::read(self.dir())?;
        let is_built = !targets.is_empty() && targets.iter().all(|it| record.built.contains(it));
        (is_built && record.is_current(self.dir()))
            .then(|| self.built_with(record, Changes::default()))
            .transpose()
    }

    /// Notes for [`Self::known_built`] that a plan for `targets`, made under the
    /// tree's lock, was empty.
    pub fn note_built(&self, targets: &[String]) -> Result<()> {
        self.note_targets(targets, true)
    }

    /// Notes that `targets` are up to date. Only those for which Ninja has once had
    /// nothing to do are noted, since the others may have a command that always runs.
    pub(crate) fn note_targets(&self, targets: &[String], had_no_work: bool) -> Result<()> {
        let mut record = Record::read(self.dir())?;
        let is_new = |it: &&String| {
            (had_no_work || record.settling.contains(*it)) && !record.built.contains(*it)
        };
        let new = Vec::from_iter(targets.iter().filter(is_new).cloned());
        if !new.is_empty() {
            record.settling.extend(new.clone());
            record.built.extend(new);
            record.write(self.dir())?;
        }
        Ok(())
    }

    fn built_with(&self, record: Record, unbuilt: Changes) -> Result<BuiltFrom> {
        Ok(BuiltFrom {
            tree: self.clone(),
            record,
            unbuilt,
            scripts: ReadScripts::of(self.dir())?,
            installation: None,
            linked: None,
        })
    }

    /// Makes sure that the next Ninja builds what has changed, and names that.
    pub(crate) fn invalidate(&self, after: After) -> Result<Changes> {
        let mut changed = self.review(after)?.0.files().to_vec();
        let nested = Self::new(
            self.dir().join(NESTED_TREE),
            self.checkout(),
            self.lock_file(),
        );
        if nested.dir().join(NINJA_LOG).exists() && !matches!(after, After::Configure(_)) {
            changed.extend_from_slice(nested.invalidate(after)?.files());
        }
        Ok(Changes::from_iter(changed))
    }

    fn review(&self, after: After) -> Result<(Changes, Record)> {
        let old = Record::read(self.dir())?;
        let mut review = Review::of(self, &old, after)?;
        let record = review.apply(self.dir())?.unwrap_or(old);
        Ok((Changes::from_iter(review.causes), record))
    }
}

/// The sources of a tree, as they were at the end of one build. Other commands
/// may go on to build the tree again without affecting it.
#[derive(Clone, Debug)]
pub struct BuiltFrom {
    tree: Tree,
    record: Record,
    /// What had changed already between the build and the record.
    unbuilt: Changes,
    scripts: ReadScripts,
    installation: Option<Installation>,
    linked: Option<LinkedDistribution>,
}

impl BuiltFrom {
    /// Adds the files that are installed in `prefix` straight from the checkout.
    #[must_use]
    pub fn with_distribution(mut self, prefix: &Utf8Path) -> Self {
        self.installation = Some(Installation::new(&self.tree, prefix));
        self
    }

    /// The same for a distribution that is linked from the tree.
    #[must_use]
    pub fn with_linked(mut self, distribution: &LinkedDistribution) -> Self {
        self.linked = Some(distribution.clone());
        self
    }

    /// The checkout that the tree builds.
    pub fn checkout(&self) -> &Utf8Path {
        self.tree.checkout()
    }

    /// Every file outside the tree that the build read.
    pub fn sources(&self) -> impl Iterator<Item = &Utf8Path> {
        self.record.sources.keys().map(Utf8Path::new)
    }

    /// What has changed since, and so is not in that build. Needs no lock.
    pub fn changes(&self) -> Result<Changes> {
        let mut changed = self.unbuilt.files().to_vec();
        changed.extend(self.scripts.edited());
        if !self.record.is_current(self.tree.dir()) {
            changed.extend(self.record.edited(self.tree.dir()));
            changed.extend(Review::of(&self.tree, &self.record, After::Nothing)?.causes);
        }
        if let Some(installation) = &self.installation {
            changed.extend(installation.changed_sources()?);
        }
        if let Some(linked) = &self.linked {
            changed.extend(linked.changed_sources()?);
        }
        Ok(Changes::from_iter(changed))
    }
}
