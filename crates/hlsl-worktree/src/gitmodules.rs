//! What a checkout's `.gitmodules` declares.

use camino::{Utf8Component, Utf8Path, Utf8PathBuf};

use crate::links;

#[derive(Clone, Debug)]
pub(crate) struct Module {
    pub name: String,
    /// Relative to the checkout.
    pub path: Utf8PathBuf,
    pub url: Option<String>,
}

impl Module {
    /// The full name of one of its settings.
    pub(crate) fn key(&self, setting: &str) -> String {
        format!("submodule.{}.{setting}", self.name)
    }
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
            let url = section.value("url").map(|url| url.to_string());
            let is_safe = stays_inside(name.as_ref()) && stays_inside(&path);
            is_safe.then_some(Module { name, path, url })
        })
        .collect()
}

/// Git ignores a name or path that could lead out of the repository too.
fn stays_inside(path: &Utf8Path) -> bool {
    let is_plain = |part| matches!(part, Utf8Component::Normal(_));
    path != "" && path.components().all(is_plain)
}
