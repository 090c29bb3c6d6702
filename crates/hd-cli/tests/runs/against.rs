//! `hd test --against`, and the same for `hd lit`.

use camino::Utf8PathBuf;
use hd_testkit::{Layout, Outcome, Point, Repo, Run, Sample, hd, read, write};
use serde_json::json;

use crate::names;

const MULTIPLY: &str = "clang-vk Basic/multiply.test";

/// Worktrees of LLVM and the suite, on one branch that is at main.
fn pair() -> (Sample, Utf8PathBuf, Utf8PathBuf) {
    let sample = Sample::new();
    let [llvm, offload] = [Repo::Llvm, Repo::Offload].map(|it| sample.add_worktree(it, "work"));
    (sample, llvm, offload)
}

fn against(sample: &Sample, offload: &Utf8PathBuf) -> Run {
    hd!(
        sample,
        offload,
        "test",
        "clang-vk",
        "--against",
        "origin/main"
    )
}

/// How many shaders the base's side and the user's have compiled since the last call.
fn compiles(sample: &Sample) -> (usize, usize) {
    let mut journal = sample.take_journal();
    journal.retain(|it| it.tool != "offloader");
    let is_of_base = |it: &&hd_testkit::Ran| it.suite_source.as_str().contains("/against/");
    let of_base = journal.iter().filter(is_of_base).count();
    (of_base, journal.len() - of_base)
}

#[test]
fn a_pair_of_pull_requests_is_held_against_where_it_started() {
    for layout in [Layout::Full, Layout::Shallow, Layout::Fork] {
        let sample = Sample::in_layout(layout);
        let broken = |dir: &_| sample.plant_regression(dir);
        sample.pull_request(Repo::Llvm, 123, "main~2", broken);
        let add_test = |dir: &_| sample.add_test(dir, "Basic/new.test", Outcome::Passes);
        sample.pull_request(Repo::Offload, 456, "main~2", add_test);
        // Against main itself, this test would be listed as removed.
        let passing = read(sample.checkout(Repo::Offload).join("test/Basic/add.test"));
        sample.commit_upstream(Repo::Offload, "test/Basic/later.test", passing);
        hd!(
            sample,
            sample.root(),
            "new",
            "pr",
            "--pr",
            "llvm:123,offload:456"
        )
        .ok();
        let review = [Repo::Llvm, Repo::Offload].map(|it| sample.checkout(it).with_extension("pr"));
        let state = |dir| (sample.git(dir, ["reflog", "HEAD"]), sample.git_status(dir));
        let before = review.each_ref().map(state);

        let document = against(&sample, &review[1]).arg("--json").exits(1).json();
        let changes = &document["changes"];
        assert_eq!(names(&changes["regressed"]), [MULTIPLY], "{layout:?}");
        assert_eq!(names(&changes["added"]), ["clang-vk Basic/new.test"]);
        for key in ["fixed", "removed", "changed", "newly_skipped"] {
            assert_eq!(changes[key], json!([]), "{key} in {layout:?}");
        }
        assert_eq!(review.each_ref().map(state), before);
    }
}

#[test]
fn the_bases_run_is_kept_until_something_could_change_it() {
    let (sample, llvm, offload) = pair();
    sample.set_label(&llvm, "mine");
    let test = |name: &str| against(&sample, &offload).arg(name);
    test("Basic/add.test")
        .arg("--dry-run")
        .ok()
        .says("merge base");
    assert!(!sample.root().join(".hlsl-dev/against").exists());
    test("Basic/add.test").ok();
    let labels = Vec::from_iter(sample.take_journal().into_iter().map(|it| it.label));
    assert!(
        labels[0] != "mine" && labels.contains(&"mine".into()),
        "{labels:?}"
    );

    sample.set_label(&llvm, "mine again");
    test("Basic/add.test").ok().says("as in run 1");
    assert_eq!(compiles(&sample), (0, 1));
    // The base's runs are not this worktree's.
    assert_eq!(hd!(sample, offload, "show").json()["id"], 3);

    let tests_base = |run: Run| {
        run.ok();
        compiles(&sample).0 > 0
    };
    assert!(tests_base(test("Basic/multiply.test")));
    assert!(tests_base(
        test("Basic/add.test").env("FILECHECK_OPTS", "-v")
    ));
    assert!(tests_base(
        test("Basic/add.test").args(["--build-type", "Debug"])
    ));
    assert!(!tests_base(test("Basic/add.test")));
    assert!(tests_base(test("Basic/add.test").env("CFLAGS", "-DX")));
    let report = sample.dir().join("x.xml");
    let reporting = test("Basic/add.test").arg(format!("--lit-args=--xunit-xml-output {report}"));
    assert!(!tests_base(reporting) && report.exists());
    let listed = hd!(sample, offload, "runs")
        .ok()
        .says("base of offload-test-suite.work");
    let names = listed.stdout.split_whitespace();
    for name in names.filter(|it| it.starts_with("against-")) {
        hd!(sample, offload, "runs", "--forget", name).ok();
    }
    assert!(tests_base(test("Basic/add.test")));
    let commit = sample.commit_all(&llvm, "Land it");
    sample.git(&llvm, ["update-ref", "refs/remotes/origin/main", &commit]);
    assert!(tests_base(test("Basic/add.test")));
}

#[test]
fn only_a_failure_that_the_base_has_too_is_excused_as_flaky() {
    let (sample, _, offload) = pair();
    let test = || against(&sample, &offload).args(["Basic/add.test", "--json"]);
    test().ok();

    let once = sample.dir().join("once");
    write(&once, "");
    sample.hook(Point::Test, &format!("! rm {once} 2>/dev/null"));
    let unsteady = test().exits(1).json();
    assert_eq!(names(&unsteady["unsteady"]), ["clang-vk Basic/add.test"]);
    assert_eq!(unsteady["flaky"], json!([]));

    sample.hook(Point::Test, "exit 1");
    let flaky = test().ok().json();
    assert_eq!(names(&flaky["flaky"]), ["clang-vk Basic/add.test"]);
    assert_eq!(flaky["changes"]["regressed"], json!([]));
    hd!(sample, offload, "ls", "--status")
        .ok()
        .says("origin/main, run 1");

    // That excuse is not kept, nor is it one for a failure at another stage.
    sample.add_test(&offload, "Basic/add.test", Outcome::FailsToCompile);
    assert_eq!(test().exits(1).json()["flaky"], json!([]));
    sample.hook(Point::Test, "true");
    sample.add_test(&offload, "Bugs/new.test", Outcome::FailsToCompare);
    test().exits(1);
    against(&sample, &offload)
        .args(["Bugs/new.test", "--format=markdown"])
        .exits(1)
        .says(format!(
            "| offload | `{}` | `",
            sample.git(&offload, ["rev-parse", "HEAD"])
        ))
        .says("the base has none of these tests");
}

#[test]
fn markdown_has_the_changes_the_commits_and_nothing_private() {
    let (sample, llvm, offload) = pair();
    sample.plant_regression(&llvm);
    sample.add_test(&offload, "Basic/new|.test", Outcome::Passes);
    let commits = [
        sample.git(&llvm, ["rev-parse", "HEAD"]),
        sample.commit_all(&llvm, "Break it"),
    ];
    let test = against(&sample, &offload).args(["--format", "markdown"]);
    let comment = test.exits(1).stdout;
    let (changes, setups) = comment.split_once("Tests on both sides").unwrap();
    insta::assert_snapshot!("comment", changes);
    assert!(commits.iter().all(|it| setups.contains(it)), "{setups}");
    assert!(
        setups.contains("llvmpipe") && !comment.contains(sample.dir().as_str()),
        "{setups}"
    );
}

#[test]
fn a_compilers_own_tests_are_held_against_its_base() {
    let (sample, llvm, _) = pair();
    sample.plant_regression(&llvm);
    let lit = || hd!(sample, llvm, "lit", "clang/test/CodeGenHLSL", "--against");
    let document = lit().args(["main", "--json"]).exits(1).json();
    assert_eq!(
        names(&document["changes"]["regressed"]),
        ["Clang CodeGenHLSL/multiply.hlsl"]
    );
    lit().arg("mian").exits(2).says("`mian`");
    lit().args(["origin/mian", "--dry-run"]).exits(2);
    lit().args(["main", "--baseline", "1"]).exits(2);
    lit().args(["main", "--no-build"]).exits(2);
}

#[test]
fn a_base_that_does_not_build_gives_no_verdict() {
    let (sample, llvm, offload) = pair();
    sample.set_buildable(&llvm, false);
    sample.commit_all(&llvm, "Break the build");
    sample.set_buildable(&llvm, true);
    hd!(sample, offload, "test", "clang-vk", "--against", "HEAD")
        .exits(1)
        .says("that is the base, and not your work");
}

#[test]
fn scratch_trees_are_listed_and_go_with_clean_or_their_worktree() {
    let (sample, _, offload) = pair();
    let scratches = || {
        let sizes = hd!(sample, offload, "ls", "--sizes").json();
        let all = sizes["scratch"].as_array().unwrap().iter();
        Vec::from_iter(all.map(|it| Utf8PathBuf::from(it["path"].as_str().unwrap())))
    };
    let registered = || sample.git(sample.checkout(Repo::Offload), ["worktree", "list"]);
    let at_first = registered();
    against(&sample, &offload).arg("Basic/add.test").ok();
    let made = scratches();
    assert!(matches!(&made[..], [only] if only.is_dir()), "{made:?}");
    hd!(sample, offload, "clean").ok();
    assert!(scratches().is_empty() && !made[0].exists());
    assert_eq!(registered(), at_first);

    against(&sample, &offload).arg("Basic/multiply.test").ok();
    let remove = || hd!(sample, sample.root(), "rm", "work");
    remove().arg("--dry-run").ok().says(".hlsl-dev/against");
    remove().ok();
    assert!(!made[0].exists() && !registered().contains("against"));
}

#[test]
fn a_scratch_tree_at_an_old_commit_survives_the_truncation_of_history() {
    let sample = Sample::in_layout(Layout::Full);
    let offload = sample.checkout(Repo::Offload);
    let test = |base| hd!(sample, offload, "test", "clang-vk", "--against", base);
    test("main~2").ok();
    hd!(sample, offload, "truncate-history", "offload").ok();
    sample.git(&offload, ["fsck"]);
    test("main~").ok();
}

#[test]
fn a_compiler_serves_both_sides_only_while_nothing_of_the_work_can_reach_it() {
    let (sample, llvm, offload) = pair();
    let is_shared = |test: &str| {
        against(&sample, &offload).arg(test).ok();
        sample.take_journal()[0].program.starts_with(&llvm)
    };
    assert!(is_shared("Basic/add.test"));
    let header = sample.main_source(&llvm).with_file_name("notes.h");
    write(&header, "");
    assert!(!is_shared("Basic/multiply.test"));
    fs_err::remove_file(header).unwrap();
    let script = offload.join("cmake/caches/StandaloneDistribution.cmake");
    write(&script, read(&script) + "# other\n");
    assert!(!is_shared("Basic"));
}

#[test]
fn a_clone_that_lacks_the_ref_is_held_against_its_default_branch() {
    let sample = Sample::in_layout(Layout::BareBeside);
    let [llvm, offload] =
        [Repo::Llvm, Repo::Offload].map(|it| Layout::BareBeside.checkout(&sample, it));
    sample.plant_regression(&llvm);
    let suites_commit = sample.git(&offload, ["rev-parse", "HEAD"]);
    for base in ["origin/main", &suites_commit] {
        hd!(
            sample,
            offload,
            "test",
            "clang-vk",
            "multiply",
            "--against",
            base
        )
        .exits(1)
        .says("its base is that with refs/heads/main")
        .says("1 regressed");
    }
}

#[test]
fn nothing_of_the_work_gets_into_the_base() {
    let (sample, llvm, offload) = pair();
    sample.plant_regression(&llvm);
    let test = || against(&sample, &offload).arg("multiply");
    hd!(
        sample,
        offload,
        "configure",
        "--",
        format!("-DTOP={offload}")
    )
    .ok();
    test().exits(1);
    let sizes = hd!(sample, offload, "ls", "--sizes").json();
    let scratch = Utf8PathBuf::from(sizes["scratch"][0]["path"].as_str().unwrap());
    let cache = read(scratch.join("offload-test-suite/build/CMakeCache.txt"));
    assert!(!cache.contains(offload.as_str()), "{cache}");

    sample.plant_regression(scratch.join("llvm-project"));
    let refusal = test().arg("--json").exits(2).json();
    let fix = refusal["error"]["hints"][0]["command"].as_str().unwrap();
    sample.run("sh", &offload).args(["-c", fix]).ok();
    test()
        .exits(1)
        .says("1 regressed")
        .never_says("set-ups differ");
    write(
        scratch.join("offload-test-suite/test/Basic/lit.local.cfg"),
        "",
    );
    test().exits(2).says("has been edited");

    let profile = format!("[profiles.p]\nextra = ['-DTOP={offload}']");
    write(sample.root().join("hd.toml"), profile);
    test()
        .args(["--profile", "p"])
        .exits(2)
        .says("built from your work");
}

#[test]
fn an_edit_during_the_reruns_leaves_no_pass() {
    let (sample, llvm, offload) = pair();
    let test = || against(&sample, &offload).arg("Basic/add.test");
    sample.set_label(&llvm, "mine");
    test().ok();
    let edit = format!("case $PWD in */against/*) echo >>{llvm}/notes ;; esac");
    sample.hook(Point::Test, &format!("{edit}; exit 1"));
    test().exits(1).says("has changed");
}

#[test]
fn an_accident_on_the_base_excuses_no_other_failure() {
    let (sample, llvm, offload) = pair();
    let test = || against(&sample, &offload).arg("multiply");
    sample.hook(Point::Test, "case $PWD in */against/*) kill -9 $$ ;; esac");
    test().ok().says("1 fixed");
    sample.hook(Point::Test, "true");
    sample.plant_regression(&llvm);
    test().exits(1).says("1 regressed");
}

#[test]
fn a_pass_says_what_has_gone_or_stopped_passing() {
    let (sample, _, offload) = pair();
    fs_err::remove_file(offload.join("test/Basic/multiply.test")).unwrap();
    sample.add_test(&offload, "Basic/add.test", Outcome::FailsToCompare);
    let file = offload.join("test/Basic/add.test");
    write(&file, read(&file) + "# XFAIL: *\n");
    against(&sample, &offload)
        .arg("Basic")
        .ok()
        .says("Basic/multiply.test")
        .says("1 otherwise changed")
        .says("but no test passes");
}
