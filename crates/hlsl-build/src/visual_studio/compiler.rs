//! Which compiler a tree has on Windows, and what MSVC and clang-cl add to its options.

use hlsl_fs::Environment;

use super::VisualStudio;
use crate::cmake_cache::CmakeCache;
use crate::staleness::COMPILERS;
use crate::template::{msvc_compilers, msvc_flags};
use crate::{Arguments, Configuration, Result, TemplateName, Tree};

/// Whether a compiler needs Visual Studio. Of several trees, the greatest decides.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum CompilerChoice {
    /// Nobody has chosen one.
    Open,
    /// One that does not, such as MinGW's GCC.
    Other,
    /// MSVC or clang-cl.
    Msvc,
}

impl CompilerChoice {
    /// What the `arguments` name, else what the `tree` has, else what `CXX` or `CC` does.
    pub fn of(arguments: &Arguments, tree: Option<&Tree>, env: &Environment) -> Self {
        let cached = tree.and_then(cached_compiler);
        let named = named_in(arguments).or(cached.as_deref());
        match named.or(named_by(env)).map(msvc_name) {
            None => Self::Open,
            Some(None) => Self::Other,
            Some(Some(_)) => Self::Msvc,
        }
    }
}

impl Configuration {
    /// In Visual Studio's environment, names the compilers unless the user has, and
    /// keeps debug information in the objects. Elsewhere it changes nothing.
    ///
    /// `tree` is `None` for one that starts afresh. Any other keeps its kind of compiler.
    pub fn fit_to_msvc(
        &mut self,
        template: TemplateName,
        tree: Option<&Tree>,
        env: &Environment,
    ) -> Result<()> {
        if !VisualStudio::is_entered(env)
            || CompilerChoice::of(&self.arguments, tree, env) == CompilerChoice::Other
        {
            return Ok(());
        }
        let given = tree.map(Tree::configured_arguments).transpose()?;
        let given = Arguments::from_iter(given.unwrap_or_default());
        let cached = tree.and_then(cached_compiler);
        let own = cached.as_deref().and_then(msvc_name);
        // To add them to a tree that was built without would compile everything again.
        let is_settled = own.is_some() && !given.0.is_empty();
        for (variable, value) in msvc_flags().definitions() {
            let is_wanted = !is_settled || given.value(variable).is_some();
            if is_wanted && self.arguments.value(variable).is_none() {
                self.arguments.define(variable, value);
            }
        }
        let is_ours_to_name = match own {
            Some(_) => named_in(&given).is_some(),
            None => named_by(env).is_none(),
        };
        let mut names = own.into_iter().chain(msvc_compilers(template));
        // By its path, so that a new toolset makes the tree stale.
        if is_ours_to_name
            && !self.may_name_compiler(env)
            && let Some(path) = names.find_map(|it| env.which(it))
        {
            let path = path.as_str().replace('\\', "/");
            (COMPILERS.iter()).for_each(|it| self.arguments.define(it, &path));
        }
        Ok(())
    }

    fn may_name_compiler(&self, env: &Environment) -> bool {
        let sets_one = |script: &str| {
            let text = hlsl_fs::read_text(script.into()).ok().flatten();
            text.is_some_and(|text| COMPILERS.iter().any(|it| text.contains(&format!("({it} "))))
        };
        let words = self.arguments.words();
        named_in(&self.arguments).is_some()
            || self.arguments.scripts().any(sets_one)
            || words.iter().any(|it| it.starts_with("--toolchain"))
            || (self
                .arguments
                .value(TOOLCHAIN_FILE)
                .or(env.get(TOOLCHAIN_FILE)))
            .is_some()
    }
}

const TOOLCHAIN_FILE: &str = "CMAKE_TOOLCHAIN_FILE";

fn named_in(arguments: &Arguments) -> Option<&str> {
    COMPILERS.iter().rev().find_map(|it| arguments.value(it))
}

fn named_by(env: &Environment) -> Option<&str> {
    env.get("CXX").or(env.get("CC"))
}

fn cached_compiler(tree: &Tree) -> Option<String> {
    let cache = CmakeCache::read(tree.dir()).ok()??;
    let mut values = COMPILERS.iter().rev().filter_map(|it| cache.get(it));
    (values.find(|it| !it.is_empty() && !it.ends_with("NOTFOUND"))).map(Into::into)
}

/// `cl` or `clang-cl`, if that is what `command` runs. `CC` may hold a launcher and options.
fn msvc_name(command: &str) -> Option<&'static str> {
    let command = command.to_lowercase();
    command.split([' ', ';', '"']).find_map(|word| {
        let file = word.rsplit(['/', '\\']).next()?.trim_end_matches(".exe");
        let unversioned = file.trim_end_matches(|c: char| c.is_ascii_digit() || c == '-');
        ["cl", "clang-cl"].into_iter().find(|it| *it == unversioned)
    })
}
