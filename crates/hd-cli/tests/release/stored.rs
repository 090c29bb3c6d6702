//! Moves the release's stored files between the fixtures and a sample.

use camino::{Utf8Path, Utf8PathBuf};
use hd_testkit::{Sample, read, write};
use walkdir::WalkDir;

use crate::recording::{self, ROOT, fixture, hd};

/// Writes an `hd.toml` whose lists keep every stamp and bisection the same
/// on each machine, and whatever becomes of the built-in lists.
pub fn use_fixed_templates(sample: &Sample) {
    write(
        sample.root().join("hd.toml"),
        read(fixture("templates.toml")),
    );
}

/// A directory of fixtures. What differs from one sample to the next, such as
/// a path or a commit's id, is a `{{name}}` in them.
pub struct Stored<'a> {
    sample: &'a Sample,
    dir: Utf8PathBuf,
    values: Vec<(String, String)>,
}

impl<'a> Stored<'a> {
    pub fn new(sample: &'a Sample, name: &str) -> Self {
        let drivers = hd(sample, ROOT, "vk-list").json();
        let stored = Self {
            sample,
            dir: fixture("stored").join(name),
            values: Vec::new(),
        };
        stored
            .with("sample", sample.dir().as_str())
            .with("driver", drivers["selected"]["manifest"].as_str().unwrap())
    }

    pub fn with(mut self, name: &str, value: &str) -> Self {
        let quoted = serde_json::to_string(value).unwrap();
        let escaped = quoted[1..quoted.len() - 1].to_owned();
        // Later values may contain earlier ones.
        self.values.insert(0, (format!("{{{{{name}}}}}"), escaped));
        self
    }

    /// Puts its name in the place of each value.
    pub fn with_names(&self, text: String) -> String {
        let values = self.values.iter();
        values.fold(text, |text, (name, value)| text.replace(value, name))
    }

    /// Makes the fixtures from `paths`, files or directories of the workspace.
    pub fn record(&self, paths: &[&str]) {
        assert!(recording::is_on());
        hlsl_fs::remove_tree(&self.dir).unwrap();
        let root = self.sample.root();
        for file in paths.iter().flat_map(|path| files(&root.join(path))) {
            let text = self.with_names(read(&file));
            // Git would not take a `.git`, and ignores some of the other names.
            let name = format!("/{}", file.strip_prefix(root).unwrap()).replace("/.", "/dot-");
            write(self.dir.join(&name[1..]), text);
        }
    }

    /// Puts the files in the workspace.
    pub fn restore(&self) {
        for file in files(&self.dir) {
            let mut text = read(&file);
            for (name, value) in &self.values {
                text = text.replace(name, value);
            }
            let name = format!("/{}", file.strip_prefix(&self.dir).unwrap()).replace("/dot-", "/.");
            write(self.sample.root().join(&name[1..]), text);
        }
    }
}

pub fn files(path: &Utf8Path) -> Vec<Utf8PathBuf> {
    let entries = WalkDir::new(path).sort_by_file_name().into_iter();
    let paths = entries.map(|entry| Utf8PathBuf::try_from(entry.unwrap().into_path()).unwrap());
    paths.filter(|path| path.is_file()).collect()
}

pub fn digest(text: &str) -> String {
    sha1_smol::Sha1::from(text).hexdigest()
}
