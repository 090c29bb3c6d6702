use std::collections::BTreeMap;
use std::fmt;
use std::sync::LazyLock;

use hlsl_fs::Environment;
use serde::{Deserialize, Serialize};

use crate::arguments::Argument;
use crate::visual_studio::VisualStudio;
use crate::{Arguments, Error, Placeholders, Result, placeholder};

/// Which of the four templates.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum TemplateName {
    /// LLVM and Clang, with the offload suite as an external project.
    Llvm,
    /// The LLVM distribution that a standalone offload build links against.
    LlvmDist,
    /// DirectXShaderCompiler.
    Dxc,
    /// The offload suite, standalone.
    Offload,
}

impl TemplateName {
    /// Every template.
    pub const ALL: [Self; 4] = [Self::Llvm, Self::LlvmDist, Self::Dxc, Self::Offload];

    /// The name in settings files, such as `llvm-dist`.
    pub fn name(self) -> &'static str {
        ["llvm", "llvm-dist", "dxc", "offload"][self as usize]
    }

    /// The variable that replaces this template with a space-separated list.
    pub fn variable(self) -> String {
        format!(
            "HLSL_CMAKE_FLAGS_{}",
            self.name().to_uppercase().replace('-', "_")
        )
    }

    /// Where the top `CMakeLists.txt` is, relative to the checkout.
    pub fn source_dir(self) -> &'static str {
        match self {
            Self::Llvm | Self::LlvmDist => "llvm",
            Self::Dxc | Self::Offload => "",
        }
    }

    /// The build type of a new tree when nobody chose one.
    pub fn default_build_type(self) -> &'static str {
        match self {
            Self::LlvmDist => "Release",
            _ => "RelWithDebInfo",
        }
    }
}

impl fmt::Display for TemplateName {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(self.name())
    }
}

#[derive(Deserialize)]
struct BuiltIn {
    needs: BTreeMap<String, String>,
    msvc: Msvc,
    #[serde(flatten)]
    templates: BTreeMap<String, BTreeMap<String, Vec<String>>>,
}

#[derive(Deserialize)]
struct Msvc {
    flags: Vec<String>,
    compilers: BTreeMap<String, Vec<String>>,
    programs: BTreeMap<String, String>,
}

static BUILT_IN: LazyLock<BuiltIn> = LazyLock::new(|| {
    toml_edit::de::from_str(include_str!("templates.toml")).expect("a test reads this file")
});

pub(crate) fn msvc_flags() -> Arguments {
    BUILT_IN.msvc.flags.iter().collect()
}

pub(crate) fn msvc_compilers(name: TemplateName) -> impl Iterator<Item = &'static str> {
    BUILT_IN.msvc.compilers[name.name()]
        .iter()
        .map(String::as_str)
}

/// A list of CMake arguments whose placeholders are all known ones.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Template {
    name: TemplateName,
    arguments: Arguments,
}

impl Template {
    /// The default list. It asks for LLD or clang-tidy only when `env` has it.
    pub fn built_in(name: TemplateName, env: &Environment) -> Self {
        let can_have = |word: &&String| {
            let program = BUILT_IN.needs.get(*word);
            let for_msvc = program.and_then(|it| BUILT_IN.msvc.programs.get(it));
            let program = for_msvc
                .filter(|_| VisualStudio::is_entered(env))
                .or(program);
            program.is_none_or(|program| env.which(program).is_some())
        };
        Self {
            name,
            arguments: BUILT_IN.templates[name.name()]["flags"]
                .iter()
                .filter(can_have)
                .collect(),
        }
    }

    /// A list that stands in for the default one. `origin` names where it was
    /// written, for errors.
    pub fn new<S: Into<String>>(
        name: TemplateName,
        words: impl IntoIterator<Item = S>,
        origin: &str,
    ) -> Result<Self> {
        Ok(Self {
            name,
            arguments: checked(words.into_iter().collect(), origin)?,
        })
    }

    /// Adds arguments, ahead of the template's `-C`.
    pub fn add<S: Into<String>>(
        &mut self,
        words: impl IntoIterator<Item = S>,
        origin: &str,
    ) -> Result<()> {
        self.arguments
            .add(checked(words.into_iter().collect(), origin)?);
        Ok(())
    }

    /// Whether this is the default list, with or without what needs a program.
    pub fn is_default(&self) -> bool {
        let always = |word: &&String| !BUILT_IN.needs.contains_key(*word);
        let default = BUILT_IN.templates[self.name.name()]["flags"].iter();
        default
            .filter(always)
            .eq(self.arguments.words().iter().filter(always))
    }

    /// Which template this is.
    pub fn name(&self) -> TemplateName {
        self.name
    }

    /// The arguments as they were written.
    pub fn arguments(&self) -> &Arguments {
        &self.arguments
    }

    /// The build type that the list spells out, rather than asks for.
    pub fn fixed_build_type(&self) -> Option<String> {
        Placeholders::default().fill(self.arguments.value("CMAKE_BUILD_TYPE")?)
    }

    /// Fills the placeholders. An argument with one that has no value is
    /// dropped, and a value is never split or expanded again.
    pub fn expand(&self, values: &Placeholders) -> Arguments {
        let fill = |argument: &Argument| {
            let words = argument.0.iter().map(|word| values.fill(word));
            words.collect::<Option<_>>().map(Argument)
        };
        Arguments(self.arguments.0.iter().filter_map(fill).collect())
    }
}

fn checked(arguments: Arguments, origin: &str) -> Result<Arguments> {
    for word in arguments.words() {
        placeholder::parse(&word, origin)?;
    }
    check_shape(&arguments, origin)?;
    Ok(arguments)
}

/// Refuses an option with no value, and any that would move the build.
pub(crate) fn check_shape(arguments: &Arguments, origin: &str) -> Result<()> {
    for argument in &arguments.0 {
        let (text, origin) = (argument.0.join(" "), origin.to_owned());
        if argument.is_incomplete()
            || (argument.value_of("-D").is_some() && argument.variable().is_none())
        {
            return Err(Error::IncompleteArgument {
                argument: text,
                origin,
            });
        }
        let other_generator = argument.value_of("-G").is_some_and(|name| name != "Ninja");
        let directory = ["-S", "-B"]
            .iter()
            .any(|option| argument.value_of(option).is_some());
        if other_generator || directory {
            return Err(Error::ReservedArgument {
                argument: text,
                variable: None,
                origin,
            });
        }
    }
    Ok(())
}
