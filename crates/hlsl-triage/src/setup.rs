use std::collections::{BTreeMap, BTreeSet};
use std::io::BufRead;
use std::time::Duration;

use camino::{Utf8Path, Utf8PathBuf};
use hlsl_fs::Environment;
use hlsl_process::{Group, Process};
use serde::{Deserialize, Serialize};

/// The only variables that are recorded: those that change what a test does.
/// Any other may hold a secret.
const RECORDED_VARIABLES: [&str; 20] = [
    "FILECHECK_OPTS",
    "GTEST_FILTER",
    "LIT_FILTER",
    "LIT_FILTER_OUT",
    "LIT_NUM_SHARDS",
    "LIT_OPTS",
    "LIT_RUN_SHARD",
    "LIT_UNSUPPORTED",
    "LIT_UNSUPPORTED_NOT",
    "LIT_XFAIL",
    "LIT_XFAIL_NOT",
    "OFFLOADTEST_GPU_NAME",
    "VK_ADD_DRIVER_FILES",
    "VK_ADD_LAYER_PATH",
    "VK_DRIVER_FILES",
    "VK_ICD_FILENAMES",
    "VK_INSTANCE_LAYERS",
    "VK_LAYER_PATH",
    "VK_LOADER_DEBUG",
    "VK_LOADER_DRIVERS_SELECT",
];

/// How a run was made. Start from the default and fill in what is known.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default)]
#[non_exhaustive]
pub struct Setup {
    /// The command line that asked for the run.
    pub command: Vec<String>,
    /// Each checkout used, by kind: `llvm`, `dxc`, `offload`, `golden`.
    pub checkouts: BTreeMap<String, Checkout>,
    /// The compilers under test: `clang`, `dxc`.
    pub compilers: BTreeMap<String, Compiler>,
    /// The version of the `spirv-val` that Clang could validate with, or `none`.
    /// Older runs do not say.
    pub validator: Option<String>,
    /// The arguments that the build tree was configured with.
    pub cmake_args: Vec<String>,
    /// The arguments that lit was given.
    pub lit_args: Vec<String>,
    /// The Vulkan driver's name, such as `lavapipe`.
    pub driver: Option<String>,
    /// The device, with its driver's version. Those of several APIs are joined by `; `.
    pub device: Option<String>,
    /// For each offload suite, the features that lit gave it, where they are known.
    #[serde(skip_serializing_if = "BTreeMap::is_empty")]
    pub features: BTreeMap<String, BTreeSet<String>>,
    /// See [`Setup::record_environment`].
    pub environment: BTreeMap<String, String>,
}

/// The state of one checkout.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default)]
#[non_exhaustive]
pub struct Checkout {
    /// Where it is.
    pub path: Utf8PathBuf,
    /// Its branch, unless detached.
    pub branch: Option<String>,
    /// The full id of its `HEAD`.
    pub commit: Option<String>,
    /// Each file with uncommitted changes and a digest of its contents, so
    /// that two edits of one file differ. `None` when git could not tell.
    pub changes: Option<BTreeMap<Utf8PathBuf, String>>,
}

/// A compiler under test.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default)]
#[non_exhaustive]
pub struct Compiler {
    /// The program.
    pub path: Utf8PathBuf,
    /// The first line that its `--version` prints.
    pub version: Option<String>,
}

/// One respect in which two [`Setup`]s differ.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct SetupDifference {
    /// What differs, such as `llvm commit`.
    pub what: String,
    /// The first side's value, if it has one.
    pub before: Option<String>,
    /// The second side's value, if it has one.
    pub after: Option<String>,
}

impl Checkout {
    /// Notes `files`, relative to the checkout, as its uncommitted changes.
    pub fn record_changes(&mut self, files: impl IntoIterator<Item = Utf8PathBuf>) {
        let digests = files.into_iter().map(|file| {
            let digest = digest(&self.path.join(&file));
            (file, digest)
        });
        self.changes = Some(digests.collect());
    }
}

fn digest(path: &Utf8Path) -> String {
    /// Past this a file is a dump or a trace, and too slow to read.
    const MOST_BYTES: u64 = 8 << 20;
    match path.symlink_metadata() {
        Err(_) => "deleted".into(),
        Ok(file) if !file.is_file() => "present".into(),
        Ok(file) if file.len() > MOST_BYTES => format!("{} bytes", file.len()),
        Ok(_) => std::fs::read(path).map_or_else(
            |_| "unreadable".into(),
            |bytes| sha1_smol::Sha1::from(bytes).hexdigest()[..12].into(),
        ),
    }
}

impl Compiler {
    /// Asks a compiler for its version, and waits up to 30 s for the answer.
    pub fn probe(path: &Utf8Path, env: &Environment) -> Self {
        Self {
            path: path.into(),
            version: first_line_of_version(path, env),
        }
    }
}

fn first_line_of_version(path: &Utf8Path, env: &Environment) -> Option<String> {
    let mut command = env.command(path);
    let process = Process::new(command.arg("--version")).group(Group::Callers);
    let output = process.time_limit(Duration::from_secs(30)).output().ok()?;
    let line = output.stdout.lines().next()?.ok()?;
    output.status.success().then(|| line.trim().into())
}

impl Setup {
    /// Notes the variables that steer lit, FileCheck, the offload suite and
    /// the Vulkan loader. They are a fixed list; no other is ever read.
    pub fn record_environment(&mut self, env: &Environment) {
        let values = RECORDED_VARIABLES
            .iter()
            .filter_map(|&name| Some((name.into(), env.get_os(name)?.to_string_lossy().into())));
        self.environment = values.collect();
    }

    /// Notes the validator, or that there was none.
    pub fn record_validator(&mut self, found: Option<Compiler>) {
        let describe = |it: Compiler| {
            it.version
                .unwrap_or(format!("{}, of unknown version", it.path))
        };
        self.validator = Some(found.map_or("none".into(), describe));
    }

    /// Whether the offload suite gives both the same features: they have one device,
    /// and one configuration of the suite.
    pub fn has_features_of(&self, other: &Self) -> bool {
        let key = |setup: &Self| {
            let suite = setup.checkouts.get("offload")?;
            let config = suite
                .changes
                .as_ref()?
                .get(Utf8Path::new("test/lit.cfg.py"));
            let has_images = setup.checkouts.contains_key("golden");
            Some((
                setup.device.clone()?,
                suite.commit.clone()?,
                config.cloned(),
                has_images,
            ))
        };
        key(self).is_some_and(|own| Some(own) == key(other))
    }

    /// Whether lit was told, for this run alone, to excuse or pass over tests.
    pub(crate) fn relabels_results(&self) -> bool {
        let has_option = |word: &String| word.starts_with("--xf") || word.starts_with("--uns");
        let has_variable = |name| self.environment.contains_key(name);
        self.lit_args.iter().any(has_option)
            || ["LIT_XFAIL", "LIT_UNSUPPORTED"]
                .into_iter()
                .any(has_variable)
    }

    /// What differs from `self` to `later`. The command line is left out.
    pub fn differences(&self, later: &Self) -> Vec<SetupDifference> {
        let (mut before, mut after) = (self.facts(), later.facts());
        let topics: BTreeSet<_> = before.keys().chain(after.keys()).cloned().collect();
        let differences = topics.into_iter().map(|topic| SetupDifference {
            before: before.remove(&topic),
            after: after.remove(&topic),
            what: topic.1,
        });
        differences
            .filter(|difference| difference.before != difference.after)
            .collect()
    }

    /// Every fact by its name, ranked by how likely it is to explain a change.
    fn facts(&self) -> BTreeMap<(u8, String), String> {
        let mut facts = BTreeMap::new();
        let mut note = |rank, what: String, value: Option<&str>| {
            facts.extend(value.map(|value| ((rank, what), value.to_string())));
        };
        for (kind, checkout) in &self.checkouts {
            note(0, format!("{kind} checkout"), Some(checkout.path.as_str()));
            note(0, format!("{kind} commit"), checkout.commit.as_deref());
            for (file, digest) in checkout.changes.iter().flatten() {
                note(0, format!("{kind} uncommitted {file}"), Some(digest));
            }
        }
        for (name, compiler) in &self.compilers {
            note(1, format!("{name} program"), Some(compiler.path.as_str()));
            note(1, format!("{name} version"), compiler.version.as_deref());
        }
        note(2, "SPIR-V validator".into(), self.validator.as_deref());
        note(2, "Vulkan driver".into(), self.driver.as_deref());
        let device = self.driver.as_ref().map_or("device", |_| "Vulkan device");
        note(2, device.into(), self.device.as_deref());
        for (name, value) in &self.environment {
            note(3, format!("${name}"), Some(value));
        }
        for argument in &self.cmake_args {
            let (name, value) = argument.split_once('=').unwrap_or((argument, "given"));
            note(4, format!("cmake {name}"), Some(value));
        }
        let lit_args = self.lit_args.join(" ");
        note(
            5,
            "lit arguments".into(),
            Some(lit_args.as_str()).filter(|args| !args.is_empty()),
        );
        facts
    }
}
