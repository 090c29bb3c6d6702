//! What a checkout's `.gitmodules` declares.

use camino::{Utf8Component, Utf8Path, Utf8PathBuf};

use crate::links;

#[derive(Clone, Debug)]
pub(crate) struct Module {
    /// Relative to the checkout.
    pub path: Utf8PathBuf,
}

/// The submodules that `checkout` declares, whether or not its tree has them.
pub(crate) fn read(checkout: &Utf8Path) -> Vec<Module> {
    let Some(config) = links::config(&checkout.join(".gitmodules")) else {
        return Vec::new();
    };
    let sections = config.sections_by_name("submodule").into_iter().flatten();
    sections
        .filter_map(|section| {
            let name = section.header().subsection_name()?.to_string();
            let path = Utf8PathBuf::from(section.value("path")?.to_string());
            (stays_inside(name.as_ref()) && stays_inside(&path)).then_some(Module { path })
        })
        .collect()
}

/// Git ignores a name or path that could lead out of the repository too.
fn stays_inside(path: &Utf8Path) -> bool {
    let is_plain = |part| matches!(part, Utf8Component::Normal(_));
    path != "" && path.components().all(is_plain)
}
