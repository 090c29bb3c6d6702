//! The link by which clangd finds a tree's compilation database.

use camino::Utf8Path;

use crate::plan::Action;
use crate::{Planner, Result, Step};

const DATABASE: &str = "compile_commands.json";

impl Planner<'_> {
    /// Points `checkout`'s `compile_commands.json` at this tree's. `None` when
    /// it does already, or is a real file; and on Windows, where few may make a link.
    pub fn link_database(&self, checkout: &Utf8Path) -> Option<Step> {
        let (link, database) = (checkout.join(DATABASE), self.tree.dir().join(DATABASE));
        // Relative, so that a copy of the workspace leads to its own tree.
        let target = pathdiff::diff_utf8_paths(&database, checkout).unwrap_or(database);
        let keep = match link.read_link_utf8() {
            Ok(present) => present == target,
            Err(_) => link.exists(),
        };
        let reason = format!("link {link} to {target}");
        (cfg!(unix) && !keep).then(|| {
            Step::new(
                reason,
                Action::Link {
                    link,
                    target: Some(target),
                },
            )
        })
    }

    /// Removes that link, if it leads into this tree.
    pub fn unlink_database(&self, checkout: &Utf8Path) -> Option<Step> {
        let link = checkout.join(DATABASE);
        let leads_here =
            link.is_symlink() && hlsl_fs::resolve_path(&link).starts_with(self.tree.dir());
        leads_here.then(|| {
            Step::new(
                format!("remove the link {link}"),
                Action::Link { link, target: None },
            )
        })
    }
}

pub(crate) fn relink(link: &Utf8Path, target: Option<&Utf8Path>) -> Result<()> {
    if link.is_symlink() {
        fs_err::remove_file(link)?;
    }
    Ok(target.map_or(Ok(()), |target| hlsl_fs::symlink(target, link))?)
}
