//! `hd repro`.

use camino::{Utf8Path, Utf8PathBuf};
use hd_testkit::{Outcome, Repo, Sample, hd, read, write};

use crate::with_spirv_tools;

/// Gives the archive's own directory.
fn unpack(sample: &Sample, archive: &Utf8Path) -> Utf8PathBuf {
    let dir = sample.dir().join("else where");
    fs_err::create_dir_all(&dir).unwrap();
    let (program, option) = match archive.extension() {
        Some("zip") => ("unzip", "-q"),
        _ => ("tar", "-xf"),
    };
    sample
        .run(program, &dir)
        .args([option, archive.as_str()])
        .ok();
    dir.join(archive.file_name().unwrap().split('.').next().unwrap())
}

#[test]
fn an_archive_reproduces_the_failure_with_the_workspace_gone_and_gives_nothing_away() {
    let mut sample = Sample::builder().full().named("home/private place").build();
    sample.env_mut().set("TOKEN", "hunter2");
    let (offload, archive) = (
        sample.add_worktree(Repo::Offload, "users/me/fix"),
        sample.dir().join("bug.zip"),
    );
    sample.add_test(&offload, "Bugs/it's.test", Outcome::FailsToCompare);
    let file = offload.join("test/Bugs/it's.test");
    write(
        &file,
        format!(
            "{}# Found in {}/a and {offload}/b\n",
            read(&file),
            sample.home()
        ),
    );
    let made = hd!(
        sample,
        offload,
        "repro",
        "it's",
        "-o",
        archive,
        "--with-tools"
    )
    .json();
    assert_eq!(made["test"]["mismatch"]["elements"][0]["got"], "5");
    let commit = sample.git(&offload, ["rev-parse", "HEAD"]);

    fs_err::rename(sample.root(), sample.dir().join("moved")).unwrap();
    let dir = unpack(&sample, &archive);
    let report = read(dir.join("report.md"));
    assert_eq!(made["markdown"], report);
    for fact in [
        &commit,
        "clang version 22",
        "llvmpipe",
        "Buf[GI] + 4",
        "| `Buf[0]` | `4` | `5` |",
    ] {
        assert!(report.contains(fact), "{fact}: {report}");
    }
    assert!(read(dir.join("expected.yaml")).contains("[ 4, 5, 6, 7 ]"));
    assert!(read(dir.join("actual.yaml")).contains("[ 5, 6, 7, 8 ]"));
    for secret in [
        sample.home().as_str(),
        "hunter2",
        "users/me",
        "users-me",
        "private place",
    ] {
        sample.run("grep", &dir).args(["-rlF", secret]).exits(1);
    }

    let run = || sample.run(dir.join("run.sh"), sample.dir());
    run().exits(1).says("Data: [ 5, 6, 7, 8 ]");
    let source = dir.join("files/test/source.hlsl");
    write(&source, read(&source).replace("+ 4", "+ 3"));
    run().ok().says("not reproduced");
    run()
        .arg("--no-compile")
        .exits(1)
        .says("Data: [ 5, 6, 7, 8 ]");
    let offloader = dir.join("tools/bin/offloader");
    write(
        &offloader,
        "echo 'error: Failed to create Vulkan instance'; exit 1",
    );
    run().exits(2).says("no device was found");
    fs_err::remove_file(offloader).unwrap();
    run().exits(2).says("offloader is not on PATH");
    sample.run("shellcheck", &dir).arg("run.sh").ok();
}

#[test]
fn it_holds_what_this_run_made_and_read_and_its_script_fails_where_the_test_does() {
    let (sample, offload) = with_spirv_tools();
    let repro = |name: &str| {
        let archive = sample.dir().join(format!("{name}.tar.gz"));
        let made = hd!(sample, offload, "repro", name, "-o", archive).json();
        let script = unpack(&sample, &archive).join("run.sh");
        (made, hd!(sample, offload, "exec", "--", script).exits(1))
    };
    let has = |made: &serde_json::Value, name: &str| {
        made["files"].as_array().unwrap().contains(&name.into())
    };
    sample.add_test(&offload, "Bugs/invalid.test", Outcome::MakesInvalidModule);
    let (made, ran) = repro("invalid");
    assert!(
        has(&made, "files/test.o") && !has(&made, "tools/bin/offloader"),
        "{made:#}"
    );
    ran.says("+ spirv-val")
        .says("FAdd")
        .never_says("+ offloader");

    hd!(sample, offload, "test", "clang-vk", "Basic").ok();
    sample.add_test(&offload, "Basic/add.test", Outcome::FailsToCompile);
    let (made, ran) = repro("add");
    assert!(!has(&made, "files/test.o"), "{made:#}");
    ran.says("undeclared identifier");
    let script = sample.run(sample.dir().join("else where/add/run.sh"), &offload);
    script.arg("--no-compile").exits(2).says("no module to run");
    let report = made["markdown"].as_str().unwrap();
    let stable = report.lines().filter(|it| !it.starts_with('|'));
    insta::assert_snapshot!("bug_report", Vec::from_iter(stable).join("\n"));

    write(
        sample.checkout(Repo::Golden).join("hlsl/gradient.txt"),
        "CHECK: other\n",
    );
    let (made, ran) = repro("golden");
    assert!(has(&made, "files/gradient.txt"), "{made:#}");
    ran.says("expected string not found");
}

#[test]
fn its_script_has_the_tests_inputs_and_tells_another_failure_from_the_reported_one() {
    let sample = Sample::new();
    let (offload, archive) = (sample.checkout(Repo::Offload), sample.dir().join("a.zip"));
    write(offload.join("test/Bugs/Inputs/deep/a.h"), "input");
    write(
        offload.join("test/Bugs/a.test"),
        "# RUN: grep -r input %S/Inputs\n# RUN: not true\n",
    );
    hd!(sample, offload, "repro", "a.test", "-o", archive)
        .ok()
        .never_says("warning");
    let dir = unpack(&sample, &archive);
    let run = || sample.run(dir.join("run.sh"), &dir);
    run().exits(1).says("+ not true");
    write(dir.join("files/Inputs/deep/a.h"), "other");
    run().exits(2).says("not the reported failure");

    write(
        offload.join("test/Bugs/a.test"),
        "# RUN: cat %S/Inputs/*/a.h\n# RUN: false\n",
    );
    hd!(sample, offload, "repro", "a.test", "--force", "-o", archive)
        .ok()
        .says("the archive lacks");
}

#[test]
fn it_writes_over_nothing_and_packs_no_pass() {
    let sample = Sample::new();
    let (offload, archive) = (sample.checkout(Repo::Offload), sample.dir().join("a.zip"));
    let repro = |test| hd!(sample, offload, "repro", test, "-o", archive);
    repro("add").exits(1).says("is now PASS");
    repro("wave").exits(1).says("is now UNSUPPORTED");
    assert!(!archive.exists());
    write(&archive, "mine");
    repro("divide").exits(2).says("--force");
    repro("divide").args(["--force", "--dry-run"]).ok();
    assert_eq!(read(&archive), "mine");
    repro("divide").arg("--force").ok();
    assert!(
        unpack(&sample, &archive)
            .join("files/test/source.hlsl")
            .exists()
    );
    hd!(sample, offload, "repro", "divide", "-o", "a.rar")
        .exits(2)
        .says(".zip");
}
