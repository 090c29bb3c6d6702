//! What a log says of its machine, between lit's runs.

use std::collections::{BTreeMap, BTreeSet};

use super::limit::{Budget, Limit, Stop};
use crate::Checkout;
use crate::test_result::typed_suite;

/// The operating system of a job.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
#[allow(missing_docs, reason = "the names say it")]
pub enum Os {
    Linux,
    MacOs,
    Windows,
}

#[derive(Default)]
pub(super) struct Machine {
    pub os: Option<Os>,
    pub api_query: Option<String>,
    pub gpu_name: Option<String>,
    pub features: BTreeMap<String, BTreeSet<String>>,
    pub checkouts: BTreeMap<String, Checkout>,
    /// The kind and name of the repository that is being checked out.
    repository: Option<(&'static str, String)>,
    /// The suite that `--show-suites` is describing.
    suite: Option<String>,
    expected: Expected,
}

/// What the line before has announced.
#[derive(Clone, Copy, Default)]
enum Expected {
    #[default]
    Nothing,
    Commit,
    Os,
    FirstDevice,
    MoreOfDevices,
}

/// About what a string in a set takes beyond its text.
const FEATURE_OVERHEAD: usize = 64;

impl Machine {
    pub(super) fn read(&mut self, line: &str, budget: &Budget) -> Result<(), Stop> {
        let text = line.trim_ascii();
        match std::mem::take(&mut self.expected) {
            Expected::Commit => self.read_commit(text),
            Expected::Os => self.os = os_named(text).or(self.os),
            Expected::FirstDevice if line.starts_with("- API: ") => {
                self.api_query = Some("Devices:\n".into());
                return self.add_to_dump(line, budget);
            }
            Expected::MoreOfDevices if line.starts_with("  ") || line.starts_with("- API: ") => {
                return self.add_to_dump(line, budget);
            }
            // A driver's description can end in a line break, and drivers warn
            // on stderr in the middle of the dump.
            waiting @ (Expected::FirstDevice | Expected::MoreOfDevices)
                if text.is_empty() || text.starts_with("WARNING: ") =>
            {
                self.expected = waiting;
            }
            _ => {}
        }
        if text == "Devices:" {
            self.expected = Expected::FirstDevice;
        } else if text == "Operating System" {
            self.expected = Expected::Os;
        } else if let Some(command) = text.strip_prefix("[command]") {
            if command.contains(" log -1 --format=") {
                self.expected = Expected::Commit;
            }
            self.read_path(command);
        } else if let Some(name) =
            (text.strip_prefix("Syncing repository: ")).or(text.strip_prefix("repository: "))
        {
            self.repository = kind_of(name).map(|kind| (kind, name.into()));
        } else if let Some(path) =
            (text.strip_prefix("Working directory is ")).or(text.strip_prefix("shell: "))
        {
            self.read_path(path);
        } else if let Some(name) = text.strip_prefix("OFFLOADTEST_GPU_NAME: ") {
            self.gpu_name = Some(name[..name.floor_char_boundary(256)].into());
        } else if let Some(features) = text.strip_prefix("Available Features:") {
            self.read_features(features, budget)?;
        } else if let Some((suite, count)) =
            (text.strip_suffix(" tests")).and_then(|it| it.rsplit_once(" - "))
            && count.parse::<usize>().is_ok()
        {
            self.suite = Some(typed_suite(suite).into());
        }
        Ok(())
    }

    /// A new step's lines do not go on with the last one's.
    pub(super) fn end_step(&mut self) {
        self.expected = Expected::Nothing;
    }

    fn add_to_dump(&mut self, line: &str, budget: &Budget) -> Result<(), Stop> {
        self.expected = Expected::MoreOfDevices;
        if line.trim_end() == "- API: Metal" {
            self.os = Some(Os::MacOs);
        }
        self.api_query.get_or_insert_default().extend([line, "\n"]);
        budget.spend(Limit::Kept, line.len() + 1)
    }

    fn read_commit(&mut self, text: &str) {
        // Older releases of actions/checkout quote it.
        let commit = text.trim_matches('\'');
        if matches!(commit.len(), 40 | 64)
            && commit.bytes().all(|byte| byte.is_ascii_hexdigit())
            && let Some((kind, repository)) = self.repository.take()
        {
            let checkout = Checkout {
                path: repository.into(),
                commit: Some(commit.into()),
                ..Checkout::default()
            };
            self.checkouts.insert(kind.into(), checkout);
        }
    }

    /// A self-hosted runner does not name its system, but its paths show it.
    fn read_path(&mut self, path: &str) {
        self.os = self.os.or(match path.trim_start_matches(['"', '\'']) {
            path if path.get(1..3) == Some(":\\") => Some(Os::Windows),
            path if path.starts_with("/Users/") || path.starts_with("/opt/homebrew/") => {
                Some(Os::MacOs)
            }
            path if path.starts_with("/home/") => Some(Os::Linux),
            _ => None,
        });
    }

    fn read_features(&mut self, list: &str, budget: &Budget) -> Result<(), Stop> {
        let Some(suite) = self.suite.take() else {
            return Ok(());
        };
        let features: BTreeSet<_> = list.split_whitespace().map(String::from).collect();
        let size = suite.len() + list.len() + (features.len() + 8) * FEATURE_OVERHEAD;
        self.os = self.os.or(features.iter().find_map(|it| os_named(it)));
        self.features.insert(suite, features);
        budget.spend(Limit::Kept, size)
    }
}

/// By a hosted runner's name for it, or by a feature of lit's.
fn os_named(name: &str) -> Option<Os> {
    match name {
        "Ubuntu" | "Linux" | "system-linux" => Some(Os::Linux),
        "macOS" | "Darwin" | "system-darwin" => Some(Os::MacOs),
        "Windows" | "system-windows" => Some(Os::Windows),
        _ => name.starts_with("Microsoft Windows").then_some(Os::Windows),
    }
}

/// The owner is not looked at, since a pull request may come from a fork.
fn kind_of(repository: &str) -> Option<&'static str> {
    let (_, name) = repository
        .split_once('/')
        .filter(|_| repository.len() < 256)?;
    match name.to_ascii_lowercase().as_str() {
        "llvm-project" => Some("llvm"),
        "directxshadercompiler" => Some("dxc"),
        "offload-test-suite" => Some("offload"),
        "offload-golden-images" => Some("golden"),
        _ => None,
    }
}
