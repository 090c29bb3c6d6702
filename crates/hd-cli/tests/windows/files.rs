//! Drive letters, backslashes, letter case, open files, and no symbolic links.

use std::fs::File;

use hd_testkit::{Repo, Sample, hd, read, write};

#[test]
fn every_spelling_of_a_path_means_the_same_worktree() {
    let sample = Sample::builder().named("my é").build();
    let llvm = sample.add_worktree(Repo::Llvm, "Fix");
    let spellings = [
        llvm.to_string(),
        hlsl_fs::with_slashes(&llvm),
        llvm.as_str().to_lowercase(),
        llvm.as_str().to_uppercase(),
        format!(r"\\?\{llvm}"),
        r".\llvm-project.Fix\".into(),
    ];
    for spelling in &spellings {
        let info = hd!(sample, sample.root(), "info", "--in", spelling).json();
        assert_eq!(info["worktree"]["path"], llvm.as_str(), "{spelling}");
    }
    let info = hd!(sample, spellings[2], "info").json();
    assert_eq!(info["worktree"]["path"], llvm.as_str());
    // It would be the same directory, and the same file of git's.
    hd!(sample, sample.root(), "new", "fix").exits(2);
    assert_eq!(sample.git(&llvm, ["branch", "--show-current"]), "Fix");
}

#[test]
fn a_test_is_found_however_its_path_is_spelt_and_runs_on_what_is_on_disk() {
    let sample = Sample::new();
    let (llvm, offload) = (sample.checkout(Repo::Llvm), sample.checkout(Repo::Offload));
    let whole = offload.join(r"test\Basic\add.test");
    for spelling in [r".\test\Basic\add.test", r"basic\ADD.test", whole.as_str()] {
        let run = hd!(sample, offload, "test", "clang-vk", spelling).json();
        assert_eq!(run["tests"][0]["name"], "Basic/add.test", "{spelling}");
        assert_eq!(run["counts"]["PASS"], 1);
    }
    let again = || hd!(sample, offload, "test", "clang-vk", "add.test").ok();
    again().never_says("==> build").never_says("==> configure");
    assert!(!llvm.join("compile_commands.json").exists());

    // An edit that keeps both the size and the time of the file.
    let source = sample.main_source(&llvm);
    let time = source.metadata().unwrap().modified().unwrap();
    sample.set_label(&llvm, "restored");
    let file = File::options().write(true).open(&source);
    file.unwrap().set_modified(time).unwrap();
    again();
    assert_eq!(sample.last_compiler().label, "restored");
}

#[test]
fn a_worktree_with_an_open_file_is_removed_whole_or_not_at_all() {
    use std::os::windows::fs::OpenOptionsExt;
    const ONLY_READERS: u32 = 1;

    let sample = Sample::new();
    let llvm = sample.add_worktree(Repo::Llvm, "open");
    let editor = (File::options().read(true).share_mode(ONLY_READERS)).open(llvm.join("README.md"));
    let remove = || hd!(sample, sample.root(), "rm", "open");
    remove().exits(1).says("is in use").says("close the");
    drop(editor.unwrap());
    if llvm.exists() {
        assert_eq!(sample.git_status(&llvm), "");
    }
    remove().ok();
    assert!(!hlsl_fs::is_removable(&llvm));
}

#[test]
fn a_file_is_replaced_once_its_reader_lets_go() {
    let sample = Sample::new();
    let path = sample.dir().join("state");
    write(&path, "old");
    let reader = File::open(&path).unwrap();
    let error = hlsl_fs::replace(&path, "new").unwrap_err();
    assert!(error.to_string().contains("is in use"), "{error}");
    assert_eq!(read(&path), "old");
    std::thread::scope(|scope| {
        scope.spawn(|| hlsl_fs::replace(&path, "new").unwrap());
        drop(reader);
    });
    assert_eq!(read(&path), "new");
}

#[test]
fn commits_and_clones_stop_a_removal() {
    let sample = Sample::new();
    hd!(sample, sample.root(), "new", "fix", "--repos", "dxc").ok();
    let dxc = sample.checkout(Repo::Dxc).with_extension("fix");
    let remove = || hd!(sample, sample.root(), "rm", "fix");

    let clone = dxc.join("build/mine");
    hd!(sample, dxc, "configure").ok();
    sample.git(&dxc, ["init", "-q", clone.as_str()]);
    sample.commit(&clone, "notes", "work");
    hd!(sample, dxc, "clean").exits(2).says("a checkout");
    remove().exits(2).says("mine");
    hlsl_fs::remove_tree(&clone).unwrap();

    let nested = dxc.join("external/SPIRV-Headers");
    sample.commit(&nested, "notes", "work");
    sample.git(&nested, ["checkout", "-q", "@~"]);
    remove().exits(2).says("commits in the submodule");
    remove().arg("--force").ok();
    assert!(!hlsl_fs::is_removable(&dxc));
}
