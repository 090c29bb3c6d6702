//! Which embedded file goes where in which miniature repository.

use std::collections::BTreeMap;

const EMBEDDED: &[(&str, &str)] = include!(concat!(env!("OUT_DIR"), "/projects.rs"));

/// One of the four miniature repositories.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Repo {
    /// `llvm-project`
    Llvm,
    /// `DirectXShaderCompiler`, with the submodule `external/SPIRV-Headers`
    Dxc,
    /// `offload-test-suite`
    Offload,
    /// `offload-golden-images`
    Golden,
}

impl Repo {
    /// All four.
    pub const ALL: [Self; 4] = [Self::Llvm, Self::Dxc, Self::Offload, Self::Golden];

    /// What `hd` calls it: `llvm`, `dxc`, `offload` or `golden`.
    pub fn name(self) -> &'static str {
        match self {
            Self::Llvm => "llvm",
            Self::Dxc => "dxc",
            Self::Offload => "offload",
            Self::Golden => "golden",
        }
    }

    /// Its directory in a workspace.
    pub fn directory(self) -> &'static str {
        match self {
            Self::Llvm => "llvm-project",
            Self::Dxc => "DirectXShaderCompiler",
            Self::Offload => "offload-test-suite",
            Self::Golden => "offload-golden-images",
        }
    }
}

/// The repository that DXC has as a submodule.
pub(crate) const NESTED: &str = "SPIRV-Headers";

/// The contents of the repository with this directory name, by path.
pub(crate) fn files(repository: &str, full: bool) -> BTreeMap<String, &'static str> {
    let mut layers = match repository {
        "llvm-project" => vec![
            ("lit/utils/", "llvm/utils/"),
            ("lit/test/", "llvm/test/"),
            ("lit/test/", "clang/test/"),
            ("lit/unit/", "llvm/test/Unit/"),
        ],
        "DirectXShaderCompiler" => vec![
            ("lit/utils/", "utils/"),
            ("lit/test/lit.cfg.py", "tools/clang/test/lit.cfg"),
            ("lit/unit/lit.cfg.py", "tools/clang/test/Unit/lit.cfg"),
        ],
        _ => vec![],
    };
    if !matches!(repository, NESTED | "offload-golden-images") {
        let form = if full { "full/" } else { "light/" };
        layers.extend([("support/", "support/"), (form, "support/")]);
    }
    let own = format!("{repository}/");
    layers.push((&own, ""));

    let mut files = BTreeMap::new();
    for (from, to) in layers {
        files.extend(
            EMBEDDED.iter().filter_map(|(path, text)| {
                Some((format!("{to}{}", path.strip_prefix(from)?), *text))
            }),
        );
    }
    files
}

/// Changes whenever an embedded file, or the way they are committed, does.
pub(crate) fn fingerprint() -> String {
    let mut hash = sha1_smol::Sha1::new();
    let code = [(include_str!("projects.rs"), include_str!("template.rs"))];
    for (path, text) in EMBEDDED.iter().chain(&code) {
        hash.update(path.as_bytes());
        hash.update(text.as_bytes());
    }
    hash.digest().to_string()
}
