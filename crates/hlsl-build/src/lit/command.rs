use camino::{Utf8Path, Utf8PathBuf};
use hlsl_fs::Environment;

use crate::cmake_cache::CmakeCache;
use crate::lit::{Selection, Suite};
use crate::plan::Action;
use crate::{Error, Planner, Result, Step, Tree};

/// Options with which a report would not say what happened, each with the
/// shortest abbreviation that lit accepts.
const UNUSABLE: [(&str, usize, &str); 3] = [
    (
        "--no-execute",
        6,
        "it reports tests as passed without running them",
    ),
    (
        "--report-failures-only",
        5,
        "the report must list every test",
    ),
    (
        "--use-unique-output-file-name",
        5,
        "the report must be where it is expected",
    ),
];

/// Options by which lit leaves out tests that a selector names.
const NARROWING: [&str; 6] = [
    "--max-",
    "--num-shards",
    "--run-shard",
    "--filter-",
    "--exclude-xfail",
    "--filter=",
];

/// The user's own arguments for lit.
#[derive(Clone, Debug)]
pub struct Options {
    words: Vec<String>,
    report_copy: Option<Utf8PathBuf>,
    cwd: Utf8PathBuf,
    is_sharded: bool,
}

impl Options {
    /// Splits each of `lines`, then `LIT_OPTS`, as a shell would, though none
    /// is involved. Paths among them start at `cwd`.
    pub fn new(lines: &[String], env: &Environment, cwd: &Utf8Path) -> Result<Self> {
        let mut words = Vec::new();
        for line in lines.iter().map(String::as_str).chain(env.get("LIT_OPTS")) {
            words
                .extend(shlex::split(line).ok_or_else(|| unusable(line, "a quote is not closed"))?);
        }
        let mut options = Self {
            words: Vec::new(),
            report_copy: None,
            cwd: cwd.into(),
            is_sharded: env.get("LIT_NUM_SHARDS").is_some(),
        };
        let mut words = words.into_iter();
        while let Some(word) = words.next() {
            let abbreviates = |&&(option, shortest, _): &&(&str, usize, &str)| {
                word.len() >= shortest && option.starts_with(&word)
            };
            if let Some((.., why)) = UNUSABLE.iter().find(abbreviates) {
                return Err(unusable(&word, why));
            }
            // lit writes one JSON report, and that one is ours.
            let report = match word.as_str() {
                "-o" | "--output" => Some(
                    words
                        .next()
                        .ok_or_else(|| unusable(&word, "it lacks its file"))?,
                ),
                _ => word
                    .strip_prefix("--output=")
                    .or(word.strip_prefix("-o"))
                    .map(str::to_owned),
            };
            match report {
                Some(path) => options.report_copy = Some(cwd.join(path)),
                None if word == "--filter" => options
                    .words
                    .push(format!("--filter={}", words.next().unwrap_or_default())),
                None => options.words.push(word),
            }
        }
        Ok(options)
    }

    /// The arguments that are passed on.
    pub fn words(&self) -> &[String] {
        &self.words
    }

    /// Where the user asked for lit's JSON report. The caller copies it there.
    pub fn report_copy(&self) -> Option<&Utf8Path> {
        self.report_copy.as_deref()
    }

    /// Whether they make lit run only part of what is selected. An inherited
    /// `LIT_FILTER` does not count, since it may have been forgotten.
    pub fn narrows(&self) -> bool {
        self.is_sharded
            || self
                .words
                .iter()
                .any(|word| NARROWING.iter().any(|option| word.starts_with(option)))
    }
}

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
        if let (Some(_), Some(theirs)) = (
            &filter,
            options
                .words
                .iter()
                .find(|word| word.starts_with("--filter=")),
        ) {
            return Err(unusable(
                theirs,
                "it would replace the selectors; give the pattern as a selector",
            ));
        }
        let names: Vec<_> = suites.iter().map(Suite::name).collect();
        let gpu = suites.iter().find_map(Suite::gpu_name);
        self.lit_step(
            format!("test {}", names.join(", ")),
            &inputs,
            filter,
            gpu,
            options,
        )
    }

    /// Runs tests of LLVM or DXC, by their source paths.
    pub fn lit(&self, paths: &[Utf8PathBuf], options: &Options) -> Result<Step> {
        let mut paths = paths.to_vec();
        paths.sort();
        paths.dedup_by(|later, earlier| later.starts_with(earlier));
        self.lit_step("run lit".into(), &paths, None, None, options)
    }

    fn lit_step(
        &self,
        reason: String,
        inputs: &[Utf8PathBuf],
        filter: Option<String>,
        gpu: Option<&'static str>,
        options: &Options,
    ) -> Result<Step> {
        let tree = self.tree;
        let cache = CmakeCache::read(tree.dir())?.unwrap_or_default();
        let python = cache.program(&[
            "Python3_EXECUTABLE",
            "_Python3_EXECUTABLE",
            "PYTHON_EXECUTABLE",
        ]);
        let own = tree.dir().join(if cfg!(windows) {
            "bin/llvm-lit.py"
        } else {
            "bin/llvm-lit"
        });
        let external = cache
            .program(&["LLVM_EXTERNAL_LIT", "LLVM_LIT"])
            .filter(|_| !own.exists());
        let mut argv = vec![
            python.unwrap_or("python3").to_owned(),
            external.unwrap_or(own.as_str()).into(),
        ];
        // CMake splits this at spaces and at semicolons.
        let configured = cache
            .get("LLVM_LIT_ARGS")
            .unwrap_or("-sv")
            .split([' ', ';'])
            .filter(|word| !word.is_empty());
        let configured = shlex::try_join(configured).unwrap_or_default();
        argv.extend(Options::new(&[configured], &Environment::default(), tree.dir())?.words);
        argv.extend(self.jobs.map(|jobs| format!("-j{jobs}")));
        argv.extend_from_slice(&options.words);
        argv.extend(filter.map(|pattern| format!("--filter={pattern}")));
        let report = tree.lit_report();
        argv.extend(["-o".into(), report.to_string()]);
        argv.extend(inputs.iter().map(Utf8PathBuf::to_string));
        let mut variables = vec![("LIT_OPTS", None), ("PYTHONUNBUFFERED", Some("1"))];
        variables.extend(gpu.map(|name| ("OFFLOADTEST_GPU_NAME", Some(name))));
        let reason = format!("{reason} in {}", tree.dir());
        let tree = tree.clone();
        Ok(Step::new(
            reason,
            Action::Test {
                tree,
                variables,
                report,
            },
        )
        .running(argv, &options.cwd))
    }
}

fn unusable(argument: &str, why: &'static str) -> Error {
    Error::UnusableLitArgument {
        argument: argument.into(),
        why,
    }
}
