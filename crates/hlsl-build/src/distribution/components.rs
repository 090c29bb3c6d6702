//! The parts of LLVM that the offload suite asks a distribution for.

use camino::Utf8Path;
use fancy_regex::Regex;

/// Only the suite's own lint runs it, and it is a sixth of the build.
const CLANG_TIDY: &str = "clang-tidy";

const LIST: &str = "LLVM_DISTRIBUTION_COMPONENTS";

/// What the suite's script sets besides, all of which `HLSL.cmake` gives a tree too.
const USUAL_SETTINGS: [(&str, &str); 7] = [
    ("LLVM_TARGETS_TO_BUILD", "Native;SPIRV"),
    ("LLVM_EXPERIMENTAL_TARGETS_TO_BUILD", "DirectX"),
    ("LLVM_ENABLE_PROJECTS", "clang;clang-tools-extra"),
    ("LLVM_ENABLE_PROJECTS", "clang"),
    ("CLANG_ENABLE_HLSL", "ON"),
    ("LLVM_INSTALL_UTILS", "ON"),
    ("LLVM_INSTALL_TOOLCHAIN_ONLY", "OFF"),
];

/// LLVM's install components, each of which is also a target.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Components(Vec<String>);

impl Components {
    /// Where the suite keeps its distribution's `-C` script.
    pub const SCRIPT: &str = "cmake/caches/StandaloneDistribution.cmake";

    /// Whatever the tree itself was told to distribute.
    pub fn whole() -> Self {
        Self(vec!["distribution".into()])
    }

    /// Those that the `offload` checkout lists. `None` if its script does anything
    /// but list them beside the usual settings, since only a tree that is
    /// configured with such a script is what it asks for.
    pub fn asked_by(offload: &Utf8Path) -> Option<Self> {
        Self::in_script(&hlsl_fs::read_text(&offload.join(Self::SCRIPT)).ok()??)
    }

    fn in_script(script: &str) -> Option<Self> {
        let code = script.lines().filter_map(|line| line.split('#').next());
        let (code, mut listed) = (Vec::from_iter(code).join(" "), None);
        let call = Regex::new(r#"^\s*set\((\w+) ([-\w\s;"]*) CACHE \w+ "[^"]*"$"#).ok()?;
        for statement in code.trim_end().split_terminator(')') {
            let found = call.captures(statement).ok()??;
            let is_usual = |(name, value): &(&str, &str)| {
                *name == &found[1] && value.eq_ignore_ascii_case(found[2].trim_matches([' ', '"']))
            };
            match &found[1] {
                LIST if listed.is_none() => listed = Some(found.get(2)?.as_str()),
                _ if USUAL_SETTINGS.iter().any(is_usual) => {}
                _ => return None,
            }
        }
        let names = listed?.split(|it: char| it.is_whitespace() || ";\"".contains(it));
        let names = Vec::from_iter(names.filter(|it| !it.is_empty()).map(String::from));
        (!names.is_empty() && !script.contains("#[")).then_some(Self(names))
    }

    /// Whether these arguments list components of their own.
    pub fn are_set_by(arguments: &crate::Arguments) -> bool {
        arguments.value(LIST).is_some()
    }

    /// The same less clang-tidy, if they have it.
    pub fn without_clang_tidy(&self) -> Option<Self> {
        let others = Vec::from_iter(self.0.iter().filter(|it| *it != CLANG_TIDY).cloned());
        (others.len() < self.0.len()).then_some(Self(others))
    }

    /// The targets that build them.
    pub fn targets(&self) -> &[String] {
        &self.0
    }
}

#[test]
fn only_a_script_of_plain_and_usual_settings_is_recognised() {
    let script = "# Include it (all).\r\nset(LLVM_INSTALL_UTILS ON CACHE BOOL \"\")\r\n\
        set(LLVM_DISTRIBUTION_COMPONENTS\n\tclang # why\n  \"not;count\"\n  CACHE STRING \"\")\n";
    let found = Components::in_script(script).unwrap();
    assert_eq!(found.targets(), ["clang", "not", "count"]);
    for more in [
        "include(More.cmake)",
        "set(LLVM_TARGETS_TO_BUILD Native CACHE STRING \"\")",
        "set(LLVM_ENABLE_ASSERTIONS OFF CACHE BOOL \"\")",
        "set(LLVM_ENABLE_PROJECTS ${MINE} CACHE STRING \"\")",
        "set(LLVM_DISTRIBUTION_COMPONENTS lld CACHE STRING \"\" FORCE)",
    ] {
        assert_eq!(Components::in_script(&format!("{script}{more}")), None);
    }
}
