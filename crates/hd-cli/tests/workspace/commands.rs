use hd_testkit::{Point, Repo, Sample, Snapshot, hd, read, write};
use hlsl_worktree::Workspace;

use crate::{NESTED, field, listed, unborn};

#[test]
fn setup_takes_a_directory_its_settings_and_a_part() {
    let sample = unborn();
    let (dir, other) = (sample.dir().join("a new/place"), sample.dir().join("other"));
    sample.git(sample.dir(), ["clone", "upstream/SPIRV-Headers", "other"]);
    let before = Snapshot::of(sample.dir());
    let plan = hd!(sample, sample.root(), "setup", dir, "--dry-run").json();
    assert!(plan["steps"].to_string().contains("--depth=2"));
    hd!(sample, sample.root(), "setup", "--only", "lvm")
        .exits(2)
        .says("llvm");
    hd!(sample, sample.home(), "setup")
        .exits(2)
        .says("home directory");
    hd!(sample, sample.upstream(Repo::Llvm), "setup", ".").exits(2);
    hd!(sample, other, "setup")
        .exits(2)
        .says("another git repository");
    before.assert_unchanged();

    write(
        dir.join("hd.toml"),
        "[repos.golden]\nurl = 'file:///no/such/place'",
    );
    hd!(sample, dir, "setup", "--only", "golden")
        .exits(1)
        .says("file:///no/such/place")
        .says("resumes");
    fs_err::remove_file(dir.join("hd.toml")).unwrap();
    let made = hd!(
        sample,
        sample.root(),
        "setup",
        dir,
        "--only",
        "offload,llvm-project"
    )
    .json();
    assert_eq!(
        field(&made["checkouts"], "url"),
        [Repo::Llvm, Repo::Offload].map(|it| sample.url(it))
    );
    hd!(sample, dir, "new", "x", "--repos", "dxc")
        .exits(2)
        .says("hd setup --only dxc");

    let rest = hd!(
        sample,
        dir.join("llvm-project/clang"),
        "setup",
        "--history",
        "full"
    )
    .json();
    assert_eq!(
        field(&rest["checkouts"], "effect"),
        ["deepened", "cloned", "deepened", "cloned"]
    );
    assert_eq!(sample.git_status(&dir), "");
}

#[test]
fn dry_runs_list_steps_and_write_nothing() {
    let sample = Sample::new();
    sample.add_worktree(Repo::Llvm, "fix");
    fs_err::remove_dir_all(sample.add_worktree(Repo::Dxc, "gone")).unwrap();
    let before = Snapshot::of(sample.root());
    for command in [
        "new x",
        "rm fix",
        "repair",
        "update-submodules",
        "fetch-history dxc",
        "truncate-history llvm-project/",
    ] {
        let run = || {
            hd!(sample, sample.root())
                .args(command.split(' '))
                .arg("--dry-run")
        };
        assert!(
            !field(&run().json()["steps"], "reason").is_empty(),
            "{command}"
        );
        run().ok().says("would");
    }
    before.assert_unchanged();
}

#[test]
fn a_new_pair_resolves_to_itself_and_goes_with_its_builds_and_pins() {
    let sample = Sample::new();
    let made = hd!(sample, sample.root(), "new", "me/fix")
        .env("GIT_DIR", "/nowhere")
        .json();
    let [llvm, offload] =
        [Repo::Llvm, Repo::Offload].map(|repo| sample.checkout(repo).with_extension("me-fix"));
    assert_eq!(field(&made["checkouts"], "path"), [&llvm, &offload]);
    assert_eq!(
        hd!(sample, offload, "info").json()["dependencies"]["llvm"]["path"],
        llvm.as_str()
    );

    let outside = sample.dir().join("outside");
    hd!(sample, llvm, "configure", "--build-dir", "out/x").ok();
    hd!(sample, llvm, "configure", "--build-dir", outside).ok();
    write(offload.join("notes"), "");
    let refusal = hd!(sample, llvm, "rm", "me/fix", "--json")
        .exits(2)
        .says("untracked notes");
    assert_eq!(refusal.json()["error"]["kind"], "unsaved");
    assert!(outside.exists());

    fs_err::remove_file(offload.join("notes")).unwrap();
    hd!(sample, llvm, "rm", "me/fix")
        .ok()
        .says("current directory is gone");
    assert!(!llvm.exists() && !offload.exists() && !outside.exists());
    assert_eq!(
        sample
            .root()
            .join(".hlsl-dev/pins")
            .read_dir()
            .unwrap()
            .count(),
        0
    );
    hd!(sample, sample.root(), "rm", "me/fix").exits(2);
}

#[test]
fn rm_refuses_a_running_build_and_force_waits_for_it() {
    let sample = Sample::new();
    let offload = sample.add_worktree(Repo::Offload, "fix");
    // The build is then in LLVM's tree, outside the worktree.
    hd!(sample, offload, "configure", "--mode", "integrated").ok();
    let gate = sample.gate(Point::Build);
    let mut build = hd!(sample, offload, "build", "gate").spawn();
    gate.wait_under(&mut build);

    hd!(sample, sample.root(), "rm", "fix")
        .exits(2)
        .says("a running build: `hd build gate`");
    let mut forced = hd!(sample, sample.root(), "rm", "fix", "--force").spawn();
    forced.wait_for_stderr("waiting for `hd build gate`");
    assert!(offload.exists());
    gate.open();
    build.wait().ok();
    forced.wait().ok();
    assert!(!offload.exists());
}

#[test]
fn a_plain_git_worktree_gets_its_submodules_before_a_configure() {
    let sample = Sample::new();
    let dxc = sample.add_worktree(Repo::Dxc, "fix");
    hd!(sample, dxc, "configure").ok();
    assert!(dxc.join(NESTED).join("NEWS").exists());
    hd!(sample, sample.root(), "rm", "fix").ok();
}

#[test]
fn codegraphs_block_survives_an_update_and_hides_no_edit_from_rm() {
    let sample = Sample::new();
    let (llvm, linked) = (
        sample.checkout(Repo::Llvm),
        sample.add_worktree(Repo::Llvm, "fix"),
    );
    let workspace = Workspace::open(sample.root(), sample.env()).unwrap();
    for path in [&llvm, &linked] {
        hlsl_codegraph::gitignore::hide(workspace.at(path).unwrap(), sample.env(), &()).unwrap();
    }
    sample.commit_upstream(Repo::Llvm, ".gitignore", "/newer\n");
    sample.git(sample.checkout(Repo::Dxc), ["switch", "-c", "mine"]);
    hd!(sample, llvm, "update-submodules")
        .ok()
        .says("DirectXShaderCompiler is left alone: it is on your branch mine");
    let updated = read(llvm.join(".gitignore"));
    assert!(updated.starts_with("/newer\n") && updated.contains(">>> codegraph"));
    assert_eq!(sample.git_status(&llvm), "");

    let with_block = read(linked.join(".gitignore"));
    write(linked.join(".gitignore"), format!("/mine\n{with_block}"));
    hd!(sample, llvm, "rm", "fix")
        .exits(2)
        .says("edits to .gitignore");
    write(linked.join(".gitignore"), with_block);
    hd!(sample, llvm, "rm", "fix").ok();
}

#[test]
fn history_commands_report_and_refuse() {
    let sample = Sample::new();
    let llvm = sample.checkout(Repo::Llvm);
    hd!(sample, llvm, "fetch-history", "llvm-project")
        .ok()
        .says("4 commits");
    sample.git(&llvm, ["branch", "old", "HEAD~3"]);
    hd!(sample, llvm, "truncate-history", "llvm")
        .exits(2)
        .says("from their base: old");
    sample.git(&llvm, ["branch", "-D", "old"]);
    let cut = hd!(sample, llvm, "truncate-history", "llvm").json();
    assert!(cut["checkouts"][0]["freed_bytes"].as_u64() > Some(0));
}

#[test]
fn the_same_new_from_several_processes_makes_one_pair() {
    let sample = Sample::new();
    let commands = [(); 4].map(|()| hd!(sample, sample.root(), "new", "x").spawn());
    for command in commands {
        command.wait().ok();
    }
    assert_eq!(listed(&sample).len(), 6);
}
