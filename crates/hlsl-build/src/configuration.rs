use std::collections::BTreeMap;
use std::env::consts::EXE_SUFFIX;

use camino::{Utf8Path, Utf8PathBuf};

use crate::template::check_shape;
use crate::{Arguments, Error, Placeholder, Placeholders, Result, Template, TemplateName};

pub(crate) const OFFLOAD_SOURCE_VARIABLE: &str = "LLVM_EXTERNAL_OFFLOADTEST_SOURCE_DIR";

/// The variables that say what is built against what. Only resolution sets
/// them, or a tree could test something other than what it is said to.
pub(crate) const RESOLVED_VARIABLES: [&str; 8] = [
    "CMAKE_BUILD_TYPE",
    "DXC_DIR",
    "DXC_EXECUTABLE",
    "DXV_EXECUTABLE",
    "GOLDENIMAGE_DIR",
    OFFLOAD_SOURCE_VARIABLE,
    "LLVM_DIR",
    "LLVM_MAIN_SRC_DIR",
];

/// What CMake takes for a list separator, a quote or a reference, and what
/// Ninja cannot escape.
const UNUSABLE_IN_PATHS: [&str; 10] = ["#", ";", "\"", "\\", "|", "\n", "${", "$(", "<", ">"];

/// All that a tree is to be configured with.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Configuration {
    pub(crate) source_dir: Utf8PathBuf,
    pub(crate) arguments: Arguments,
    /// The user's own arguments for this tree, which are among `arguments` too.
    pub(crate) remembered: Vec<String>,
    pub(crate) tools: BTreeMap<String, Utf8PathBuf>,
}

impl Configuration {
    /// Expands a template, and adds to it what a right result needs: Ninja,
    /// the build type, and the variables that CMake would otherwise answer
    /// from its cache or from `PATH`.
    pub fn new(
        source_dir: impl Into<Utf8PathBuf>,
        template: &Template,
        values: &Placeholders,
    ) -> Result<Self> {
        values.0.values().try_for_each(|path| check_path(path))?;
        let mut arguments = template.expand(values);
        if !arguments
            .0
            .iter()
            .any(|argument| argument.value_of("-G").is_some())
        {
            arguments.0.splice(..0, Arguments::from_iter(["-GNinja"]).0);
        }
        let mut define = |variable, placeholder, suffix| match values.get(placeholder) {
            Some(value) => arguments.define(variable, &format!("{value}{suffix}")),
            None => arguments.undefine(variable),
        };
        define("CMAKE_BUILD_TYPE", Placeholder::BuildType, "");
        match template.name() {
            TemplateName::Llvm => {
                define(OFFLOAD_SOURCE_VARIABLE, Placeholder::OffloadSrc, "");
                match values.get(Placeholder::OffloadSrc) {
                    Some(_) => define_suite_inputs(&mut arguments, values),
                    None => leave_out_offload_project(&mut arguments),
                }
            }
            TemplateName::Offload => {
                define("LLVM_DIR", Placeholder::LlvmCmakeDir, "");
                define("LLVM_MAIN_SRC_DIR", Placeholder::LlvmSrc, "/llvm");
                define_suite_inputs(&mut arguments, values);
            }
            TemplateName::LlvmDist => {
                define("CMAKE_INSTALL_PREFIX", Placeholder::InstallPrefix, "")
            }
            TemplateName::Dxc => {}
        }
        Ok(Self {
            source_dir: source_dir.into(),
            arguments,
            remembered: Vec::new(),
            tools: BTreeMap::new(),
        })
    }

    /// Adds the user's own arguments for this tree: those it had `before` (see
    /// [`Tree::remembered`](crate::Tree::remembered)) and the `new` ones. A new
    /// `-D` replaces an old one of that variable, and a `-U` forgets it.
    pub fn remember(&mut self, before: &[String], new: &[String]) -> Result<()> {
        const ORIGIN: &str = "the extra CMake arguments";
        let mut kept = Arguments::from_iter(before);
        let new = Arguments::from_iter(new);
        check_shape(&new, ORIGIN)?;
        for argument in new.0 {
            let touches = |name: &str| argument.variable() == Some(name) || argument.unsets(name);
            if let Some(variable) = RESOLVED_VARIABLES.into_iter().find(|name| touches(name)) {
                return Err(Error::ReservedArgument {
                    argument: argument.0.join(" "),
                    variable: Some(variable.into()),
                    origin: ORIGIN.into(),
                });
            }
            let count = kept.0.len();
            kept.0.retain(|old| !old.variable().is_some_and(touches));
            let only_forgets = kept.0.len() < count && argument.variable().is_none();
            if !only_forgets {
                kept.0.retain(|old| *old != argument);
                kept.0.push(argument);
            }
        }
        self.remembered = kept.words();
        self.arguments.add(kept);
        Ok(())
    }

    /// Adds arguments after all others but the `-C` scripts, as they are.
    pub fn add<S: Into<String>>(&mut self, words: impl IntoIterator<Item = S>) {
        self.arguments.add(words.into_iter().collect());
    }

    /// Declares a tool that CMake is to find through its environment, and where that is.
    /// CMake keeps what it has found, so the tree is stale once one comes, goes or moves.
    pub fn finds_tool(&mut self, name: &str, place: &Utf8Path) {
        self.tools.insert(name.into(), place.into());
    }

    /// Whether the user gave this variable for this very tree.
    pub(crate) fn is_remembered(&self, variable: &str) -> bool {
        let remembered = Arguments::from_iter(&self.remembered);
        remembered.value(variable).is_some()
    }

    pub(crate) fn is_on(&self, variable: &str) -> bool {
        (self.arguments.value(variable)).is_some_and(crate::cmake_cache::is_on)
    }

    /// The directory of the top `CMakeLists.txt`.
    pub fn source_dir(&self) -> &Utf8Path {
        &self.source_dir
    }

    /// The arguments so far.
    pub fn arguments(&self) -> &Arguments {
        &self.arguments
    }
}

fn define_suite_inputs(arguments: &mut Arguments, values: &Placeholders) {
    match values.get(Placeholder::GoldenDir) {
        Some(golden) => arguments.define("GOLDENIMAGE_DIR", golden),
        None => arguments.undefine("GOLDENIMAGE_DIR"),
    }
    // Empty values count as answers, and so keep CMake from searching PATH.
    let dir = values.get(Placeholder::DxcBinDir);
    let tool = |name| {
        dir.map(|dir| format!("{dir}/{name}{EXE_SUFFIX}"))
            .unwrap_or_default()
    };
    match dir {
        Some(dir) => arguments.define("DXC_DIR", dir),
        None => arguments.undefine("DXC_DIR"),
    }
    arguments.define("DXC_EXECUTABLE", &tool("dxc"));
    // A worktree's dxv is built with its dxc; a prebuilt directory may have none.
    let has_dxv = values.get(Placeholder::DxcSrc).is_some() || Utf8Path::new(&tool("dxv")).exists();
    arguments.define(
        "DXV_EXECUTABLE",
        &if has_dxv { tool("dxv") } else { String::new() },
    );
    // The suite's own probe fails with no DXC, or a space in a path, and then
    // takes clang-vk away too. The value is pasted into Python.
    if arguments.value("SUPPORTS_SPIRV").is_none() {
        arguments.define("SUPPORTS_SPIRV", "True");
    }
}

fn leave_out_offload_project(arguments: &mut Arguments) {
    // HLSL.cmake stops if this is on and the suite is not there.
    arguments.undefine("HLSL_ENABLE_OFFLOAD_DISTRIBUTION");
    if let Some(projects) = arguments.value("LLVM_EXTERNAL_PROJECTS") {
        let others: Vec<_> = projects
            .split(';')
            .filter(|name| *name != "OffloadTest")
            .collect();
        arguments.define("LLVM_EXTERNAL_PROJECTS", &others.join(";"));
    }
}

fn check_path(path: &str) -> Result<()> {
    let unbalanced = (path.matches('[').count() != path.matches(']').count()).then_some("[ or ]");
    match UNUSABLE_IN_PATHS
        .into_iter()
        .find(|text| path.contains(text))
        .or(unbalanced)
    {
        Some(text) => Err(Error::UnusablePath {
            path: path.into(),
            text: text.into(),
        }),
        None => Ok(()),
    }
}
