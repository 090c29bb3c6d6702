//! The command that runs lit.

use camino::Utf8PathBuf;
use hlsl_fs::Environment;

use super::options::unusable;
use super::requested::Request;
use crate::cmake_cache::CmakeCache;
use crate::lit::{GPU_NAME, Options, Selection, Suite};
use crate::plan::Action;
use crate::{Planner, Result, Step, Tree};

impl Tree {
    /// Where a lit step leaves its JSON report. Read it before unlocking.
    pub fn lit_report(&self) -> Utf8PathBuf {
        self.dir().join("hd-lit-report.json")
    }
}

impl Planner<'_> {
    /// Runs what `selection` names in offload `suites`.
    pub fn test(&self, suites: &[Suite], selection: &Selection, options: &Options) -> Result<Step> {
        let (inputs, filter) = selection.inputs(suites);
        let theirs = options.words.iter().find(|it| it.starts_with("--filter="));
        if let (Some(_), Some(theirs)) = (&filter, theirs) {
            return Err(unusable(
                theirs,
                "it would replace the selectors; give the pattern as a selector",
            ));
        }
        let names: Vec<_> = suites.iter().map(Suite::name).collect();
        // The user's own name is inherited, so only a suite's own is set.
        let gpu = match Suite::gpu_name_for(suites, self.env)? {
            None => Some(None),
            Some(_) => suites.iter().find_map(Suite::gpu_name).map(Some),
        };
        let request = Request::new(inputs, selection.names_only_files(), filter, options);
        self.lit_step(format!("test {}", names.join(", ")), request, gpu)
    }

    /// Runs tests of LLVM or DXC, by their source paths.
    pub fn lit(&self, paths: &[Utf8PathBuf], options: &Options) -> Result<Step> {
        let input = |path: &Utf8PathBuf| {
            Ok(self
                .tree
                .unit_tests(path)?
                .map_or(path.clone(), |it| it.input))
        };
        let mut paths = paths.iter().map(input).collect::<Result<Vec<_>>>()?;
        paths.sort();
        paths.dedup_by(|later, earlier| later.starts_with(earlier));
        let are_files = paths.iter().all(|path| path.is_file());
        let request = Request::new(paths, are_files, None, options);
        self.lit_step("run lit".into(), request, None)
    }

    /// `gpu` sets or removes the device's name.
    fn lit_step(
        &self,
        reason: String,
        mut request: Request,
        gpu: Option<Option<&'static str>>,
    ) -> Result<Step> {
        let (tree, options) = (self.tree.clone(), &request.options);
        let cache = CmakeCache::read(tree.dir())?.unwrap_or_default();
        let own = tree.dir().join(match cfg!(windows) {
            true => r"bin\llvm-lit.py",
            false => "bin/llvm-lit",
        });
        let external = external_lit(&cache).filter(|_| !own.exists());
        let lit = external.unwrap_or(own.as_str());
        let mut argv = vec![python(&cache).to_owned(), lit.into()];
        let configured = configured_options(&cache, &tree)?;
        request.is_narrowed_by_tree = configured.narrows();
        match options.lists_each_result {
            true => argv.extend(configured.words.into_iter().filter_map(without_succinct)),
            false => argv.extend(configured.words),
        }
        argv.extend(tree.unit_parameter());
        argv.extend(self.jobs.map(|jobs| format!("-j{jobs}")));
        argv.extend_from_slice(&options.words);
        argv.extend(request.filter.iter().map(|it| format!("--filter={it}")));
        let report = tree.lit_report();
        argv.extend(["-o".into(), report.to_string()]);
        argv.extend(request.inputs.iter().map(Utf8PathBuf::to_string));
        let mut variables = vec![("LIT_OPTS", None), ("PYTHONUNBUFFERED", Some("1"))];
        variables.extend(gpu.map(|name| (GPU_NAME, name)));
        let (reason, cwd) = (format!("{reason} in {}", tree.dir()), options.cwd.clone());
        let action = Action::Test {
            tree,
            variables,
            report,
            request: request.into(),
        };
        Ok(Step::new(reason, action).running(argv, &cwd))
    }
}

fn without_succinct(word: String) -> Option<String> {
    match word.as_str() {
        "-s" | "--succinct" => None,
        "-sv" | "-vs" => Some("-v".into()),
        _ => Some(word),
    }
}

pub(super) fn external_lit(cache: &CmakeCache) -> Option<&str> {
    cache.program(&["LLVM_EXTERNAL_LIT", "LLVM_LIT"])
}

pub(super) fn python(cache: &CmakeCache) -> &str {
    let names = [
        "Python3_EXECUTABLE",
        "_Python3_EXECUTABLE",
        "PYTHON_EXECUTABLE",
    ];
    cache.program(&names).unwrap_or("python3")
}

/// `LLVM_LIT_ARGS`, which CMake splits at spaces and at semicolons.
pub(super) fn configured_options(cache: &CmakeCache, tree: &Tree) -> Result<Options> {
    let words = cache
        .get("LLVM_LIT_ARGS")
        .unwrap_or("-sv")
        .split([' ', ';']);
    let words = words.filter(|word| !word.is_empty()).map(String::from);
    Options::of_words(words.collect(), &Environment::default(), tree.dir())
}

/// `env`, with a test step's `variables` set or removed.
pub(crate) fn with_variables(env: &Environment, variables: &[(&str, Option<&str>)]) -> Environment {
    let mut env = env.clone();
    if cfg!(windows) {
        // Else Python reads lit's configuration, and writes to a pipe, in a code page.
        env.set("PYTHONUTF8", "1");
    }
    for &(name, value) in variables {
        match value {
            Some(value) => env.set(name, value),
            None => env.remove(name),
        }
    }
    env
}
