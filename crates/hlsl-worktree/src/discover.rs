//! Finds the workspace that a directory belongs to.

use camino::{Utf8Path, Utf8PathBuf};

use crate::bare::Bare;
use crate::links::{self, Links};
use crate::{Kind, gitmodules};

pub(crate) const STATE_DIR: &str = ".hlsl-dev";

/// The root of the workspace of the canonical directory `start`.
pub(crate) fn root_of(start: &Utf8Path) -> Option<Utf8PathBuf> {
    let is_ours = |dir: &Utf8Path| dir.iter().any(|part| part == STATE_DIR);
    let mut candidates = start.ancestors().filter(|dir| !is_ours(dir));
    candidates.find_map(|dir| match Links::of(dir) {
        Some(links) if Kind::of_checkout(dir).is_some() => home_of(dir, &links),
        _ => is_root(dir).then(|| dir.into()),
    })
}

/// The workspace that lists a checkout, which may live far from it.
fn home_of(checkout: &Utf8Path, links: &Links) -> Option<Utf8PathBuf> {
    let main = (links.mutual && links.is_linked()).then(|| links::main_checkout(&links.common_dir));
    // A root that declares itself comes before the repository's own home.
    let own = named_in(checkout).filter(|root| !links.is_linked() || is_declared_root(root));
    let bare = || Bare::place_of(&links.common_dir).map(Into::into);
    own.or_else(|| named_in(&main?.or_else(bare)?))
}

/// The directory that holds `checkout` under a name that a workspace knows.
fn named_in(checkout: &Utf8Path) -> Option<Utf8PathBuf> {
    Kind::of_name(checkout.file_name()?)?;
    checkout.parent().map(Into::into)
}

fn is_root(dir: &Utf8Path) -> bool {
    let holds = |kind: &Kind| dir.join(kind.directory()).join(".git").exists();
    let holds_bare = |kind: &Kind| Bare::find(dir, *kind).is_some();
    is_declared_root(dir) || Kind::ALL.iter().any(holds) || Kind::ALL.iter().any(holds_bare)
}

fn is_declared_root(dir: &Utf8Path) -> bool {
    let is_ours =
        |module: &gitmodules::Module| Kind::ALL.iter().any(|kind| module.path == kind.directory());
    dir.join(STATE_DIR).is_dir()
        || dir.join("hd.toml").is_file()
        || gitmodules::read(dir).iter().any(is_ours)
}
