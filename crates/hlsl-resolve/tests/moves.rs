//! Pins follow their worktree, and the worktree that they name; where they
//! cannot, they are refused.

use std::fs::{self, File};
use std::time::{Duration, SystemTime};

use camino::{Utf8Path, Utf8PathBuf};
use hd_testkit::{Repo, Sample, Snapshot, copy_tree, write, write_program};
use hlsl_resolve::{Choices, Distribution, Error, Key, Pins, Resolver};
use hlsl_worktree::{Kind, Workspace};

struct Scene(Sample);

impl Scene {
    /// Worktrees with these suffixes, of LLVM and of the offload suite.
    fn linked(suffixes: &[&str]) -> Self {
        let sample = Sample::new();
        for suffix in suffixes {
            sample.add_worktree(Repo::Llvm, suffix);
            sample.add_worktree(Repo::Offload, &format!("of-{suffix}"));
        }
        Self(sample)
    }

    /// The same directories, as plain clones.
    fn cloned(suffixes: &[&str]) -> Self {
        let sample = Sample::new();
        for suffix in suffixes {
            let clone = |repo, name: String| {
                sample.git(sample.root(), ["clone", &sample.url(repo), &name]);
                sample.git(sample.root().join(name), ["switch", "--detach"]);
            };
            clone(Repo::Llvm, llvm(suffix));
            clone(Repo::Offload, offload(suffix));
        }
        Self(sample)
    }

    fn path(&self, name: &str) -> Utf8PathBuf {
        self.0.root().join(name)
    }

    fn open(&self) -> Workspace {
        Workspace::open(self.0.root(), self.0.env()).unwrap()
    }

    fn resolver<'a>(&'a self, workspace: &'a Workspace) -> Resolver<'a> {
        Resolver::new(workspace, self.0.env(), self.0.root())
    }

    fn link(&self, owner: &str, key: Key, value: &str) {
        let workspace = self.open();
        let owner = workspace.checkout_holding(&self.path(owner)).unwrap();
        let flags = Choices::from([(key, value.into())]);
        let changes = self
            .resolver(&workspace)
            .with_flags(flags)
            .pin_flags(&owner);
        Pins::update(&workspace, &owner, &changes.unwrap()).unwrap();
    }

    fn mv(&self, from: &str, to: &str) {
        let (from, to) = (self.path(from), self.path(to));
        match from.join(".git").is_dir() {
            true => fs::rename(from, to).unwrap(),
            false => {
                // Windows does not move a directory that git stands in.
                let git_dir = self.0.git(
                    &from,
                    ["rev-parse", "--path-format=absolute", "--git-common-dir"],
                );
                self.0
                    .git(git_dir, ["worktree", "move", from.as_str(), to.as_str()]);
            }
        }
    }

    fn swap(&self, one: &str, other: &str) {
        for (from, to) in [(one, "aside"), (other, one), ("aside", other)] {
            self.mv(from, to);
        }
    }

    fn remove(&self, repo: Repo, name: &str) {
        let path = self.path(name);
        let remove = ["worktree", "remove", "--force", path.as_str()];
        self.0.git(self.0.checkout(repo), remove);
    }

    /// The LLVM that a worktree builds against, from the workspace root.
    fn llvm_of(&self, owner: &str) -> Result<String, Error> {
        let workspace = self.open();
        let owner = workspace.checkout_holding(&self.path(owner)).unwrap();
        let found = self.resolver(&workspace).distribution(&owner)?.unwrap();
        let path = match found.value {
            Distribution::Own { llvm, .. } => llvm.path().to_owned(),
            Distribution::Outside(prefix) => prefix,
            other => panic!("{other:?}"),
        };
        Ok(path.strip_prefix(self.0.root()).unwrap().to_string())
    }

    #[track_caller]
    fn assert_llvm(&self, owner: &str, expected: &str) {
        assert_eq!(Utf8Path::new(&self.llvm_of(owner).unwrap()), expected);
    }

    /// As if every worktree had been made two hours ago, and `mask` had pinned an hour later.
    fn mask_pins(&self, owner: &str, text: &str) {
        self.old_pins(&format!("{owner}.env"), text);
    }

    fn old_pins(&self, file: &str, text: &str) {
        let age = |file: &Utf8Path, hours: u64| {
            let then = SystemTime::now() - Duration::from_secs(hours * 3600);
            (File::options().write(cfg!(windows)).read(true).open(file))
                .and_then(|file| file.set_modified(then))
                .ok()
        };
        for worktree in self.open().worktrees() {
            age(&worktree.git_dir().join("commondir"), 2);
            age(&worktree.git_dir().join("gitdir"), 2);
        }
        let file = self.path(&format!(".hlsl-dev/pins/{file}"));
        write(&file, text);
        age(&file, 1).unwrap();
    }

    fn pin_files(&self) -> Vec<String> {
        let entries = self.path(".hlsl-dev/pins").read_dir_utf8().unwrap();
        let mut names: Vec<_> = entries.map(|it| it.unwrap().file_name().into()).collect();
        names.sort();
        names
    }
}

const ROOT_LLVM: &str = "llvm-project";

fn llvm(suffix: &str) -> String {
    format!("llvm-project.{suffix}")
}

fn offload(suffix: &str) -> String {
    format!("offload-test-suite.of-{suffix}")
}

#[track_caller]
fn assert_broken(found: Result<String, Error>) {
    let is_lost = |cause: &Error| matches!(cause, Error::Replaced { .. } | Error::Gone { .. });
    assert!(
        matches!(&found, Err(Error::Unresolved { cause, .. }) if is_lost(cause)),
        "{found:?}"
    );
}

#[track_caller]
fn assert_unclear(found: Result<String, Error>) {
    assert!(matches!(found, Err(Error::UnclearPins { .. })), "{found:?}");
}

#[test]
fn both_ends_of_a_pin_may_move_or_swap_and_reading_writes_nothing() {
    for scene in [Scene::linked(&["a", "b"]), Scene::cloned(&["a", "b"])] {
        for suffix in ["a", "b"] {
            scene.link(&offload(suffix), Key::Llvm, &llvm(suffix));
        }
        let state = Snapshot::of(scene.path(".hlsl-dev"));
        scene.swap(&offload("a"), &offload("b"));
        scene.assert_llvm(&offload("a"), &llvm("b"));
        scene.swap(&llvm("a"), &llvm("b"));
        scene.assert_llvm(&offload("a"), &llvm("a"));
        scene.mv(&llvm("b"), &llvm("c"));
        scene.mv(&offload("b"), "any % name");
        scene.assert_llvm("any % name", &llvm("c"));
        state.assert_unchanged();

        scene.link(&offload("a"), Key::BuildType, "Debug");
        scene.assert_llvm("any % name", &llvm("c"));
        scene.link("any % name", Key::BuildType, "Debug");
        scene.assert_llvm("any % name", &llvm("c"));
        scene.assert_llvm(&offload("a"), &llvm("a"));
        assert_eq!(
            scene.pin_files(),
            ["any % name.json".into(), offload("a") + ".json"]
        );
    }
}

#[test]
fn whoever_takes_the_old_path_neither_gets_nor_destroys_the_pins() {
    let scene = Scene::linked(&["a"]);
    scene.link(&offload("a"), Key::Llvm, "a");
    scene.mv(&offload("a"), &offload("z"));
    let path = scene.path(&offload("a"));
    let add = ["worktree", "add", "--detach", path.as_str()];
    scene.0.git(scene.0.checkout(Repo::Offload), add);
    scene.assert_llvm(&offload("a"), ROOT_LLVM);

    let workspace = scene.open();
    let [moved, newcomer] = ["z", "a"].map(|it| workspace.at(&scene.path(&offload(it))).unwrap());
    let pins = Pins::load(&workspace, moved).unwrap();
    assert!(pins.get(Key::Llvm).is_some());
    Pins::delete(&workspace, newcomer).unwrap();
    Pins::clear(&scene.open(), newcomer).unwrap();
    // This listing has looked already, and the file has been set aside since.
    assert_eq!(Pins::load(&workspace, moved).unwrap(), pins);

    Pins::clear(&workspace, moved).unwrap();
    scene.mv(&offload("z"), &offload("y"));
    scene.assert_llvm(&offload("y"), ROOT_LLVM);
}

#[test]
fn a_copy_of_a_clone_is_not_the_clone() {
    let scene = Scene::cloned(&["a"]);
    scene.link(&offload("a"), Key::Llvm, &llvm("a"));
    copy_tree(scene.path(&offload("a")), scene.path(&offload("copy")));
    copy_tree(scene.path(&llvm("a")), scene.path(&llvm("copy")));
    scene.mv(&offload("a"), &offload("b"));
    scene.mv(&llvm("a"), &llvm("b"));
    scene.assert_llvm(&offload("copy"), ROOT_LLVM);
    scene.link(&offload("copy"), Key::Llvm, &llvm("copy"));
    scene.swap(&llvm("b"), &llvm("copy"));
    scene.assert_llvm(&offload("b"), &llvm("copy"));
    scene.assert_llvm(&offload("copy"), &llvm("b"));

    hlsl_fs::remove_tree(&scene.path(&llvm("copy"))).unwrap();
    assert_broken(scene.llvm_of(&offload("b")));
}

#[test]
fn a_pinned_directory_goes_with_the_worktree_that_it_is_in() {
    let scene = Scene::linked(&["a", "b"]);
    scene.link(
        &offload("a"),
        Key::DistPrefix,
        &format!("{}/prefix", llvm("a")),
    );
    scene.swap(&llvm("a"), &llvm("b"));
    scene.assert_llvm(&offload("a"), &format!("{}/prefix", llvm("b")));
    scene.remove(Repo::Llvm, &llvm("b"));
    assert_broken(scene.llvm_of(&offload("a")));

    let dxc = scene.0.add_worktree(Repo::Dxc, "a");
    write_program(dxc.join("old/bin/dxc"), "");
    scene.link(&offload("b"), Key::Dxc, dxc.join("old/bin").as_str());
    scene.mv(dxc.as_str(), "DirectXShaderCompiler.z");
    let workspace = scene.open();
    let owner = workspace.at(&scene.path(&offload("b"))).unwrap();
    let found = scene.resolver(&workspace).dependency(owner, Kind::Dxc);
    let expected = scene.path("DirectXShaderCompiler.z/old/bin");
    assert_eq!(found.unwrap().unwrap().value.to_string(), expected);
}

#[test]
fn a_directory_that_the_first_release_pinned_by_its_path_alone_follows_too() {
    let scene = Scene::linked(&["a", "b"]);
    let workspace = scene.open();
    let owner = workspace.at(&scene.path(&offload("a"))).unwrap();
    let identity = owner.ensure_identity().unwrap();
    let pins = r#"{"dist-prefix": {"path": "llvm-project.a/prefix"}}"#;
    let stored = format!(r#"{{"version": 1, "identity": "{identity}", "pins": {pins}}}"#);
    scene.old_pins(&format!("{}.json", offload("a")), &stored);
    scene.assert_llvm(&offload("a"), "llvm-project.a/prefix");
    scene.mv(&offload("a"), &offload("z"));
    scene.swap(&llvm("a"), &llvm("b"));
    scene.assert_llvm(&offload("z"), "llvm-project.b/prefix");
    scene.link(&offload("z"), Key::BuildType, "Debug");
    scene.swap(&llvm("a"), &llvm("b"));
    scene.assert_llvm(&offload("z"), "llvm-project.a/prefix");
}

#[test]
fn a_damaged_file_that_a_move_left_behind_is_refused() {
    let scene = Scene::linked(&["a"]);
    scene.link(&offload("a"), Key::Llvm, "a");
    write(
        scene.path(&format!(".hlsl-dev/pins/{}.json", offload("a"))),
        "{",
    );
    scene.mv(&offload("a"), &offload("z"));
    assert_unclear(scene.llvm_of(&offload("z")));
    let workspace = scene.open();
    Pins::clear(
        &workspace,
        workspace.at(&scene.path(&offload("z"))).unwrap(),
    )
    .unwrap();
    scene.assert_llvm(&offload("z"), ROOT_LLVM);
}

#[test]
fn the_pins_of_mask_follow_both_ends_too() {
    let scene = Scene::linked(&["a", "b"]);
    scene.mask_pins(&offload("a"), "MODE=\r LLVM = ./llvm-project.a \r");
    scene.mask_pins(&offload("b"), "DIST_PREFIX=./llvm-project.b/prefix\n");
    scene.swap(&offload("a"), &offload("b"));
    scene.assert_llvm(&offload("b"), &llvm("a"));
    scene.swap(&llvm("a"), &llvm("b"));
    scene.assert_llvm(&offload("b"), &llvm("b"));
    scene.assert_llvm(&offload("a"), "llvm-project.a/prefix");

    // Once they are hd's own, they go by identity.
    scene.link(&offload("b"), Key::BuildType, "Debug");
    scene.swap(&llvm("a"), &llvm("b"));
    scene.assert_llvm(&offload("b"), &llvm("a"));

    scene.remove(Repo::Llvm, &llvm("b"));
    scene.0.add_worktree(Repo::Llvm, "new");
    scene.mv(&llvm("new"), &llvm("b"));
    assert_broken(scene.llvm_of(&offload("a")));
}

#[test]
fn pins_of_mask_that_git_cannot_trace_are_refused() {
    let scene = Scene::linked(&["a", "b"]);
    scene.mv(&offload("a"), &offload("second"));
    scene.mask_pins(&offload("second"), "LLVM=./llvm-project.a\n");
    scene.assert_llvm(&offload("second"), &llvm("a"));
    scene.mv(&offload("second"), &offload("third"));
    assert_unclear(scene.llvm_of(&offload("third")));
    scene.assert_llvm(&offload("b"), ROOT_LLVM);
    scene.mv(&offload("b"), &offload("second"));
    assert_unclear(scene.llvm_of(&offload("second")));

    let scene = Scene::cloned(&["a"]);
    let file = scene.path(&format!(".hlsl-dev/pins/{}.env", offload("a")));
    write(file, "LLVM=./llvm-project.a\n");
    scene.assert_llvm(&offload("a"), &llvm("a"));
    scene.mv(&offload("a"), &offload("z"));
    assert_unclear(scene.llvm_of(&offload("z")));
}
