//! Naming a worktree, as a dependency or as the target.

use hd_testkit::{Repo, Sample, hd, write};

use crate::reading::{assert_refused, assert_resolves, listed};

#[test]
fn every_form_of_spec_works_in_a_flag_a_variable_and_a_pin() {
    let sample = Sample::new();
    let offload = sample.checkout(Repo::Offload);
    for branch in ["texture-store", "1234", "007", "true", "users/me/fix"] {
        let llvm = sample.add_worktree(Repo::Llvm, branch);
        let name = llvm.file_name().unwrap();
        let suffix = branch.replace('/', "-");
        for spec in [llvm.as_str(), &format!("../{name}/"), name, &suffix, branch] {
            let info = || hd!(sample, offload, "info");
            assert_resolves(info().args(["--llvm", spec]), "llvm", &llvm, "flag");
            assert_resolves(info().env("HLSL_LLVM", spec), "llvm", &llvm, "env");
            hd!(sample, offload, "link", "--llvm", spec).ok();
            assert_resolves(info(), "llvm", &llvm, "pin");
            for target in [info().args(["--in", spec]), info().env("HLSL_WT", spec)] {
                assert_eq!(target.json()["worktree"]["path"], llvm.as_str());
            }
            hd!(sample, offload, "unlink").ok();
        }
    }
}

#[test]
fn a_suffix_beats_a_branch_and_a_stray_directory_shadows_neither() {
    let sample = Sample::new();
    let offload = sample.checkout(Repo::Offload);
    let by_suffix = sample.add_worktree(Repo::Llvm, "test");
    let by_branch = sample.add_worktree(Repo::Llvm, "other");
    sample.git(&by_suffix, ["switch", "-c", "renamed"]);
    sample.git(&by_branch, ["switch", "test"]);
    assert!(offload.join("test").is_dir());
    let info = hd!(sample, offload, "info", "--llvm", "test");
    assert_resolves(info, "llvm", &by_suffix, "flag");
}

#[test]
fn a_plain_clone_counts_and_two_equal_matches_are_both_named() {
    let sample = Sample::new();
    let offload = sample.checkout(Repo::Offload);
    sample.add_worktree(Repo::Llvm, "topic");
    let clone = sample.root().join("llvm-project.clone");
    sample.git(
        sample.root(),
        ["clone", &sample.url(Repo::Llvm), clone.as_str()],
    );
    assert_resolves(
        hd!(sample, offload, "info", "--llvm", "clone"),
        "llvm",
        &clone,
        "flag",
    );

    sample.git(&clone, ["switch", "-c", "twice"]);
    sample.git(
        sample.root().join("llvm-project.topic"),
        ["switch", "-c", "twice"],
    );
    let build = hd!(sample, offload, "build", "--llvm", "twice");
    assert_refused(
        &sample,
        build,
        &["llvm-project.clone", "llvm-project.topic"],
    );
}

#[test]
fn a_target_in_several_repositories_means_the_one_you_stand_in() {
    let sample = Sample::new();
    let paired = [Repo::Llvm, Repo::Offload].map(|repo| (repo, sample.add_worktree(repo, "topic")));
    for (repo, worktree) in paired {
        let info = hd!(sample, sample.checkout(repo), "info", "--in", "topic").json();
        assert_eq!(info["worktree"]["path"], worktree.as_str());
    }
    let both = ["llvm-project.topic", "offload-test-suite.topic"];
    assert_refused(
        &sample,
        hd!(sample, sample.root(), "build", "--in", "topic"),
        &both,
    );
}

#[test]
fn a_mistyped_spec_gets_a_suggestion_and_changes_nothing() {
    let sample = Sample::new();
    let offload = sample.checkout(Repo::Offload);
    sample.add_worktree(Repo::Llvm, "texture-store");
    let words = ["texture-stroe", "texture-store"];
    for command in ["link", "configure", "build", "test"] {
        assert_refused(
            &sample,
            hd!(sample, offload, command, "--llvm", words[0]),
            &words,
        );
    }
    assert_refused(
        &sample,
        hd!(sample, offload, "clean", "--in", words[0]),
        &words,
    );
    let build = hd!(sample, offload, "build").env("HLSL_LLVM", words[0]);
    assert_refused(&sample, build, &["HLSL_LLVM", "texture-store"]);
    let wrong_kind = hd!(
        sample,
        offload,
        "build",
        "--llvm",
        "../DirectXShaderCompiler"
    );
    assert_refused(&sample, wrong_kind, &["DirectXShaderCompiler"]);
}

#[test]
fn the_workspace_is_found_from_any_depth_and_from_a_worktree_elsewhere() {
    let sample = Sample::new();
    let far = sample.dir().join("far/away");
    let llvm = sample.checkout(Repo::Llvm);
    sample.git(&llvm, ["worktree", "add", "-b", "far", far.as_str()]);
    let nested = sample
        .checkout(Repo::Dxc)
        .join("external/SPIRV-Headers/include");
    write(sample.root().join("notes/today.txt"), "");
    for directory in [far.join("clang/lib"), nested, sample.root().join("notes")] {
        let ls = hd!(sample, directory, "ls").json();
        assert_eq!(ls["workspace"], sample.root().as_str());
        assert_eq!(listed(&ls, &far)["branch"], "far");
    }

    let outside = || hd!(sample, sample.home(), "ls");
    outside().exits(2).says("hd setup");
    let ls = outside().env("HLSL_DEV_ROOT", sample.root()).json();
    assert_eq!(ls["workspace"], sample.root().as_str());
    let other = Sample::new();
    let ls = hd!(sample, llvm, "ls").env("HLSL_DEV_ROOT", other.root());
    assert_eq!(ls.json()["workspace"], sample.root().as_str());
}
