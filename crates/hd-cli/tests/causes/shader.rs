//! `hd shader`.

use hd_testkit::{Outcome, Repo, Sample, hd, read, write};

use crate::with_spirv_tools;

/// The lines of a diff that differ.
fn changed(diff: &str) -> Vec<&str> {
    Vec::from_iter(diff.lines().skip(2).filter(|it| it.starts_with(['+', '-'])))
}

#[test]
fn a_diff_shows_what_another_worktree_or_compiler_makes_of_the_test_now() {
    let (sample, offload) = with_spirv_tools();
    let [llvm, dxc, suite] =
        [Repo::Llvm, Repo::Dxc, Repo::Offload].map(|it| sample.add_worktree(it, "fix"));
    let diff = |other: &str| {
        hd!(
            sample, offload, "shader", "clang-vk", "multiply", "--diff", other
        )
    };
    let same = diff("fix").ok().says("the two are the same");
    assert_eq!(same.stdout, "");

    let regression = [
        "-%7 = OpIMul %int %int_100 %int_100",
        "+%7 = OpIAdd %int %int_100 %int_100",
    ];
    sample.plant_regression(&llvm);
    assert_eq!(changed(&diff("fix").ok().stdout), regression);
    assert_eq!(changed(&diff(suite.as_str()).ok().stdout), regression);
    sample.plant_regression(&dxc);
    let regression = regression.map(|it| it.replace("IAdd", "ISub"));
    assert_eq!(changed(&diff(dxc.as_str()).ok().stdout), regression);
    let prebuilt = diff(dxc.join("build/bin").as_str()).ok();
    assert_eq!(changed(&prebuilt.stdout), regression);
    let document = diff("dxc").args(["--dxc", "fix"]).json();
    assert_eq!(changed(document["diff"].as_str().unwrap()), regression);
    assert_eq!(
        document["others"][0]["program"],
        dxc.join("build/bin/dxc").as_str()
    );

    diff("clang").exits(2).says("both sides would be clang");
    diff("fxi").exits(2).says("did you mean");
    assert_eq!(
        hd!(sample, offload, "info").json()["worktree"]["pins"],
        serde_json::json!({})
    );
}

#[test]
fn a_dxc_is_known_by_the_versioned_name_that_the_real_suite_calls_it() {
    let (sample, offload) = with_spirv_tools();
    let (dxc, versioned) = (sample.checkout(Repo::Dxc), sample.bin().join("dxc-3.7"));
    hd!(sample, dxc, "build", "dxc").ok();
    fs_err::copy(dxc.join("build/bin/dxc"), &versioned).unwrap();
    let file = offload.join("test/Basic/add.test");
    let text = read(&file).replace("%dxc_target", &format!("{versioned} -spirv"));
    write(&file, text.replace("+ 3", "+ 4"));
    hd!(sample, offload, "shader", "add.test")
        .ok()
        .says("OpIAdd");
    let archive = sample.dir().join("a.zip");
    let made = hd!(sample, offload, "repro", "add.test", "-o", archive).ok();
    made.says("dxc -spirv").never_says("dxc-3.7");
}

#[test]
fn it_uses_the_tests_own_flags_and_source_whatever_becomes_of_the_test() {
    let (sample, offload) = with_spirv_tools();
    let shader = |name: &str| hd!(sample, offload, "shader", name);
    sample.add_test(&offload, "Bugs/two.test", Outcome::MakesInvalidModule);
    let file = offload.join("test/Bugs/two.test");
    let second =
        "# RUN: %dxc_target -T cs_6_5 %if Clang %{ -DONE='a b' %} -Fo %t.2.o %t/source.hlsl\n";
    write(
        &file,
        (read(&file) + second + "# REQUIRES: absent\n").replace('\n', "\r\n"),
    );
    let shaders = &shader("two").json()["shaders"];
    assert!(shaders[0]["text"].as_str().unwrap().contains("OpFAdd"));
    assert!(
        shaders[1]["command"]
            .as_str()
            .unwrap()
            .contains("-T cs_6_5 '-DONE=a b'"),
        "{shaders}"
    );

    let joined = read(&file)
        .replace("\r\n# RUN: %dxc", " && %dxc")
        .replace("& 3", "- 8");
    write(&file, joined);
    shader("two").ok().says("OpISub %int %int_8");
    shader("two")
        .args(["--", "-Fo", "a.spv"])
        .exits(2)
        .says("hd exec");

    sample.add_test(&offload, "Bugs/two.test", Outcome::FailsToCompile);
    let failed = shader("two")
        .exits(1)
        .says("undeclared identifier 'Missing'");
    assert_eq!(failed.stdout, "");
    fs_err::remove_file(sample.bin().join("spirv-dis")).unwrap();
    if sample.env().which("spirv-dis").is_none() {
        shader("add")
            .exits(2)
            .says("spirv-dis is not installed")
            .says("install spirv-tools");
    }
}

#[test]
fn it_takes_a_plain_file_or_a_compilers_own_test_and_builds_no_suite() {
    let (sample, offload) = with_spirv_tools();
    let [llvm, dxc] = [Repo::Llvm, Repo::Dxc].map(|it| sample.checkout(it));
    let file = sample.dir().join("my shader.hlsl");
    write(
        &file,
        "[numthreads(1, 1, 1)] void main() { Buf[GI] = Buf[GI] * 9; }",
    );
    hd!(sample, offload, "shader", file)
        .ok()
        .says("OpIMul %int %int_9")
        .says("-T cs_6_6");
    let document = hd!(
        sample, dxc, "shader", file, "--json", "--emit", "dxil", "--", "-T", "cs_6_2"
    )
    .ok()
    .json();
    let command = format!("{dxc}/build/bin/dxc '{file}' -Vd -T cs_6_2");
    assert_eq!(document["shaders"][0]["command"], command);
    assert!(!offload.join("build").exists());
    hd!(sample, llvm, "shader", "clang/test/CodeGenHLSL/add.hlsl")
        .ok()
        .says("OpIAdd");
}

#[test]
fn the_real_clang_prints_each_form() {
    let sample = Sample::builder().full().build();
    sample.add_spirv_tools();
    let (offload, file) = (sample.checkout(Repo::Offload), sample.dir().join("a.hlsl"));
    write(
        &file,
        "[numthreads(1, 1, 1)] void main() { int Seven = 7; }",
    );
    for (form, text) in [
        ("ast", "Seven 'int'"),
        ("ir", "store i32 7"),
        ("spirv", "OpEntryPoint GLCompute"),
    ] {
        let shader = hd!(
            sample,
            offload,
            "shader",
            file,
            "--llvm=system",
            "--emit",
            form
        );
        shader
            .args(["--", "-hlsl-no-stdinc"])
            .ok()
            .says(text)
            .never_says("warning");
        // Two starts of Clang give a tree's nodes other addresses.
        let shader = hd!(
            sample,
            offload,
            "shader",
            file,
            "--llvm=system",
            "--emit",
            form
        );
        let diff = shader.args(["--diff=system", "--", "-hlsl-no-stdinc"]).ok();
        assert_eq!(diff.stdout, "");
    }
}
