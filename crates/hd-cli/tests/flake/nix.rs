use camino::{Utf8Path, Utf8PathBuf};
use hd_testkit::{Output, Sample, copy_tree, read, write};

/// What the flake reads besides `nix/`. A flake is copied whole into the
/// store, so the checkout, with its `target/`, will not do.
const FILES: [&str; 6] = [
    ".envrc",
    "Cargo.lock",
    "Cargo.toml",
    "crates/hlsl-build/src/templates.toml",
    "flake.lock",
    "flake.nix",
];

/// A copy of the flake, and a Nix with a store of its own and no network.
pub struct Nix {
    pub sample: Sample,
    pub flake: Utf8PathBuf,
    stub: String,
}

impl Nix {
    pub fn new() -> Self {
        let sample = Sample::new();
        let crate_dir = Utf8Path::new(env!("CARGO_MANIFEST_DIR"));
        let top = crate_dir.join("../..");
        let (flake, stub) = (sample.dir().join("hd"), sample.dir().join("nixpkgs"));
        for file in FILES {
            write(flake.join(file), read(top.join(file)));
        }
        copy_tree(top.join("nix"), flake.join("nix"));
        copy_tree(crate_dir.join("tests/flake/nixpkgs"), &stub);
        let registry = sample.dir().join("registry.json");
        write(&registry, r#"{"version": 2, "flakes": []}"#);
        let settings = format!(
            "experimental-features = nix-command flakes\n\
             build-users-group =\nsubstituters =\nflake-registry = {registry}\n"
        );
        write(sample.dir().join("nix/etc/nix.conf"), settings);
        let stub = format!("path:{stub}");
        Self {
            sample,
            flake,
            stub,
        }
    }

    pub fn run<'a>(&self, arguments: impl IntoIterator<Item = &'a str>) -> Output {
        let dir = self.sample.dir().join("nix");
        let mut nix = self.sample.run("nix", &dir).arg("--offline");
        for (name, place) in [
            ("NIX_CONF_DIR", "etc"),
            ("NIX_LOG_DIR", "log"),
            ("NIX_STATE_DIR", "state"),
            ("NIX_STORE_DIR", "store"),
        ] {
            nix = nix.env(name, dir.join(place));
        }
        nix.args(arguments).output()
    }

    /// Evaluates an output of our flake, or of a workspace's that uses it.
    pub fn eval(&self, flake: &Utf8Path, output: &str) -> Output {
        let (output, hd) = (
            format!("path:{flake}#{output}"),
            format!("path:{}", self.flake),
        );
        let mut arguments = vec!["eval", "--json", "--no-write-lock-file", &output];
        if flake == self.flake {
            arguments.extend(["--override-input", "nixpkgs", &self.stub]);
        } else {
            arguments.extend(["--override-input", "hd", &hd]);
            arguments.extend(["--override-input", "hd/nixpkgs", &self.stub]);
        }
        self.run(arguments)
    }

    pub fn workspace_from_template(&self) -> Utf8PathBuf {
        let (workspace, hd) = (
            self.sample.dir().join("new"),
            format!("path:{}", self.flake),
        );
        self.run(["flake", "new", "--template", &hd, workspace.as_str()])
            .ok();
        workspace
    }
}

impl Drop for Nix {
    /// The store is read-only, which would keep the sample from being deleted.
    fn drop(&mut self) {
        let chmod = self.sample.run("chmod", self.sample.dir());
        chmod.args(["-R", "u+w", "nix"]).output();
    }
}
