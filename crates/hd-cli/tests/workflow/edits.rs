//! What is tested, and recorded, is what is on disk, whenever it was edited.

use camino::Utf8Path;
use hd_testkit::{Point, Repo, Run, Sample, Snapshot, hd, read, write};
use serde_json::Value;

use crate::reading::compiled_since;

fn multiply(sample: &Sample, suite: &str) -> Run {
    let offload = sample.checkout(Repo::Offload);
    hd!(sample, offload, "test", suite, "Basic/multiply.test")
}

fn recorded(sample: &Sample, kind: &str) -> Value {
    let run = hd!(sample, sample.checkout(Repo::Offload), "show").json();
    run["setup"]["checkouts"][kind].clone()
}

/// A hook that commits a regression, the first time that it runs.
fn regress_once(sample: &Sample, checkout: &Utf8Path) -> String {
    let source = sample.main_source(checkout);
    format!(
        "rm \"$0\"; sed -i 's/REGRESSED 0/REGRESSED 1/' '{source}'; git -C '{checkout}' commit -qam regression"
    )
}

#[test]
fn a_source_that_comes_back_with_an_old_time_is_built_in_every_project() {
    let sample = Sample::new();
    hd!(sample, sample.checkout(Repo::Dxc), "build").ok();
    for (repo, suite) in [
        (Repo::Llvm, "clang-vk"),
        (Repo::Dxc, "vk"),
        (Repo::Offload, "vk"),
    ] {
        let checkout = sample.checkout(repo);
        let (source, backup) = (sample.main_source(&checkout), sample.dir().join("backup"));
        let good = read(&source);
        sample.plant_regression(&checkout);
        fs_err::rename(&source, &backup).unwrap();
        write(&source, &good);
        multiply(&sample, suite).ok();

        fs_err::rename(&backup, &source).unwrap();
        let reason = format!("{} changed", source.file_name().unwrap());
        multiply(&sample, suite).exits(1).says(&reason);
        write(&source, &good);
    }
    multiply(&sample, "vk").ok();
    let before = Snapshot::of(sample.root());
    multiply(&sample, "vk").ok();
    assert_eq!(compiled_since(&before), [""; 0]);
}

#[test]
fn a_prerequisite_that_is_edited_while_the_suite_builds_is_built_again() {
    for (repo, suite, kind) in [(Repo::Llvm, "clang-vk", "llvm"), (Repo::Dxc, "vk", "dxc")] {
        let sample = Sample::new();
        let checkout = sample.checkout(repo);
        hd!(sample, sample.checkout(Repo::Dxc), "build").ok();
        hd!(sample, sample.checkout(Repo::Llvm), "dist").ok();
        sample.hook(Point::Build, &regress_once(&sample, &checkout));
        multiply(&sample, suite)
            .exits(1)
            .says("the build goes again")
            .says("1 failed");
        assert_eq!(
            recorded(&sample, kind)["commit"],
            sample.git(&checkout, ["rev-parse", "HEAD"])
        );
    }
}

#[test]
fn a_cache_script_that_is_edited_during_the_build_is_taken_in() {
    for (command, tree, owner, script) in [
        (
            "build",
            "build",
            Repo::Llvm,
            "clang/cmake/caches/HLSL.cmake",
        ),
        (
            "dist",
            "build-dist",
            Repo::Offload,
            "cmake/caches/StandaloneDistribution.cmake",
        ),
    ] {
        let sample = Sample::new();
        let llvm = sample.checkout(Repo::Llvm);
        let script = sample.checkout(owner).join(script);
        let edit = format!("rm \"$0\"; echo 'set(LATE yes CACHE STRING \"\")' >>'{script}'");
        sample.hook(Point::Build, &edit);
        hd!(sample, llvm, command)
            .ok()
            .says(format!("{} changed meanwhile", script.file_name().unwrap()));
        assert!(read(llvm.join(tree).join("CMakeCache.txt")).contains("LATE:STRING=yes"));
    }
}

#[test]
fn a_moved_prefix_keeps_the_users_files_and_no_former_ones() {
    // The release kept no list of the files that it installed.
    for (tree, has_list) in [("auto", true), ("separate", true), ("separate", false)] {
        let mut sample = Sample::new();
        sample.env_mut().set("HLSL_DIST_TREE", tree);
        let (old, new) = (
            sample.add_worktree(Repo::Llvm, "a"),
            sample.root().join("llvm-project.b"),
        );
        let (header, lists) = ("clang/former.h", "clang/CMakeLists.txt");
        write(old.join(header), "");
        let installs = "install(FILES former.h DESTINATION include)\n";
        write(old.join(lists), read(old.join(lists)) + installs);
        hd!(sample, old, "dist").ok();
        let has = |checkout: &Utf8Path, name: &str| {
            let prefix = walkdir::WalkDir::new(checkout.join("build-dist/install"));
            prefix
                .into_iter()
                .flatten()
                .any(|it| it.file_name() == name)
        };
        assert!(has(&old, "former.h"));
        write(old.join("build-dist/install/bin/my-tool"), "mine");
        if !has_list {
            fs_err::remove_file(old.join("build-dist/install/hd-install-files.json")).unwrap();
        }
        let main = sample.checkout(Repo::Llvm);
        sample.git(main, ["worktree", "move", old.as_str(), new.as_str()]);
        sample.git(&new, ["restore", lists]);
        sample.set_label(&new, "moved");
        multiply(&sample, "clang-vk").args(["--llvm", "b"]).ok();
        assert_eq!(sample.last_compiler().label, "moved");
        assert!(has(&new, "my-tool") && !has(&new, "former.h") && !old.exists());
    }
}

#[test]
fn the_inputs_of_a_compilers_test_are_watched_too() {
    let sample = Sample::new();
    let llvm = sample.checkout(Repo::Llvm);
    let dir = llvm.join("clang/test/CodeGenHLSL");
    write(dir.join("Inputs/shared.h"), "");
    sample.hook(Point::Test, &format!("echo >>'{dir}/Inputs/shared.h'"));
    let lit = hd!(sample, llvm, "lit", dir.join("add.hlsl"));
    lit.exits(1)
        .says("shared.h changed under the running tests");
}

#[test]
fn an_edit_while_the_tests_run_is_pointed_out_and_its_commit_is_not_recorded() {
    let sample = Sample::new();
    let llvm = sample.checkout(Repo::Llvm);
    sample.hook(Point::Test, &regress_once(&sample, &llvm));
    let saving = multiply(&sample, "clang-vk").args(["--save", "before"]);
    saving
        .ok()
        .says("warning: SPIRVSelector.c changed while the tests ran");
    assert_ne!(
        recorded(&sample, "llvm")["commit"],
        sample.git(&llvm, ["rev-parse", "HEAD"])
    );
    // Its results are those of the compiler from before the edit.
    let judged = multiply(&sample, "clang-vk").args(["--baseline", "before"]);
    judged.exits(1).says("1 regressed");
}

#[test]
fn a_test_that_is_edited_as_it_runs_is_no_pass_but_its_neighbour_may_be() {
    let sample = Sample::new();
    let tests = sample.checkout(Repo::Offload).join("test");
    let edit = |file| sample.hook(Point::Test, &format!("echo >>'{tests}/{file}'"));
    edit("Basic/add.test");
    multiply(&sample, "clang-vk").ok();
    for file in ["Basic/multiply.test", "lit.cfg.py"] {
        edit(file);
        multiply(&sample, "clang-vk")
            .exits(1)
            .says("changed under the running tests");
    }
}

#[test]
fn tools_that_were_not_built_are_recorded_under_no_commit() {
    let sample = Sample::new();
    let llvm = sample.checkout(Repo::Llvm);
    let commit_after = |flags: &[&str]| {
        hd!(sample, llvm, "lit", "clang/test").args(flags).ok();
        hd!(sample, llvm, "show").json()["setup"]["checkouts"]["llvm"]["commit"].clone()
    };
    assert_eq!(commit_after(&[]), sample.git(&llvm, ["rev-parse", "HEAD"]));
    sample.plant_regression(&llvm);
    sample.git(&llvm, ["commit", "-qam", "Regress"]);
    assert_eq!(commit_after(&["--no-build"]), Value::Null);
}

#[test]
fn an_untracked_file_is_recorded_if_it_was_compiled() {
    let sample = Sample::new();
    let llvm = sample.checkout(Repo::Llvm);
    let source = sample.main_source(&llvm);
    write(source.with_file_name("new.h"), "");
    write(llvm.join("notes.txt"), "");
    write(&source, read(&source) + "#include \"new.h\"\n");
    sample.git(&llvm, ["commit", "-qam", "Forget to add a header"]);
    multiply(&sample, "clang-vk").ok();
    let changes = recorded(&sample, "llvm")["changes"].clone();
    let names = Vec::from_iter(changes.as_object().unwrap().keys());
    assert_eq!(names, ["llvm/lib/Target/SPIRV/new.h"]);
}
