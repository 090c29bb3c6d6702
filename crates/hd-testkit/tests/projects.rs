//! The miniature projects, driven by plain CMake and lit, have the habits of
//! the real ones that `hd` must cope with.

use camino::{Utf8Path, Utf8PathBuf};
use hd_testkit::{Outcome, Repo, Sample};

fn build(sample: &Sample, source: &Utf8Path, tree: &str, options: &[String], target: &str) {
    let cmake = sample.run("cmake", sample.dir());
    let cmake = cmake.args(["-GNinja", "-S", source.as_str(), "-B", tree]);
    cmake.args(options).ok();
    let ninja = sample.run("ninja", sample.dir());
    ninja.args(["-C", tree, target]).ok();
}

fn build_dxc(sample: &Sample, tree: &str) -> Utf8PathBuf {
    let dxc = sample.checkout(Repo::Dxc);
    let script = format!("-C{dxc}/cmake/caches/PredefinedParams.cmake");
    build(sample, &dxc, tree, &[script], "check-clang");
    sample.dir().join(tree).join("bin")
}

fn build_standalone(sample: &Sample, dxc_dir: &Utf8Path) {
    let [llvm, _, offload, golden] = Repo::ALL.map(|repo| sample.checkout(repo));
    let prefix = sample.dir().join("prefix");
    let options = [
        format!("-DCMAKE_INSTALL_PREFIX={prefix}"),
        format!("-C{offload}/cmake/caches/StandaloneDistribution.cmake"),
    ];
    let llvm = llvm.join("llvm");
    build(sample, &llvm, "dist", &options, "install-distribution");
    let options = [
        format!("-DCMAKE_PREFIX_PATH={prefix}"),
        format!("-DLLVM_MAIN_SRC_DIR={llvm}"),
        format!("-DDXC_DIR={dxc_dir}"),
        format!("-DGOLDENIMAGE_DIR={golden}"),
        "-DOFFLOADTEST_TEST_CLANG=ON".into(),
    ];
    build(sample, &offload, "suite", &options, "check-hlsl");
}

#[test]
fn the_cache_keeps_the_first_dxc() {
    let sample = Sample::new();
    let first = build_dxc(&sample, "first");
    build_standalone(&sample, &first);
    let second = build_dxc(&sample, "second");
    sample.take_journal();
    build_standalone(&sample, &second);
    let dxc = sample
        .take_journal()
        .into_iter()
        .find(|it| it.tool == "dxc");
    assert_eq!(dxc.unwrap().program, first.join("dxc"));
}

#[test]
fn llvm_holds_the_suite_and_its_lit_maps_source_paths() {
    let sample = Sample::builder().named("my wörk").build();
    let [llvm, _, offload, _] = Repo::ALL.map(|repo| sample.checkout(repo));
    let options = [
        "-DLLVM_EXTERNAL_PROJECTS=OffloadTest".into(),
        format!("-DLLVM_EXTERNAL_OFFLOADTEST_SOURCE_DIR={offload}"),
        "-DOFFLOADTEST_TEST_CLANG=ON".into(),
        "-DSUPPORTS_SPIRV=True".into(),
        format!("-C{llvm}/clang/cmake/caches/HLSL.cmake"),
    ];
    let source = llvm.join("llvm");
    build(&sample, &source, "tree", &options, "check-hlsl-clang-vk");
    let lit = || sample.run(sample.dir().join("tree/bin/llvm-lit"), sample.root());
    let suites = ["llvm-project/clang/test", "llvm-project/llvm/test"];
    lit().args(suites).ok().says("Passed: 3");
    lit().arg(offload.join("test")).exits(2).says("Traceback");
}

#[test]
fn the_full_form_runs_shaders_and_fails_at_each_stage() {
    let mut sample = Sample::builder().full().build();
    let names = [
        format!("lvp_icd.{}.json", std::env::consts::ARCH),
        "lvp_icd.json".into(),
    ];
    let manifests = names.map(|name| format!("/usr/share/vulkan/icd.d/{name}"));
    let lavapipe = manifests
        .iter()
        .find(|it| std::fs::exists(it).unwrap())
        .unwrap();
    sample.env_mut().set("VK_DRIVER_FILES", lavapipe);
    build_standalone(&sample, &build_dxc(&sample, "dxc"));
    let lit = || {
        let lit = sample.run(sample.dir().join("suite/bin/llvm-lit"), sample.dir());
        lit.args(["-v", "suite/test/clang-vk/New.test"])
    };
    for (outcome, text) in [
        (Outcome::FailsToCompile, "error: use of undeclared"),
        (Outcome::FailsToValidate, "spirv-val command failed"),
        (Outcome::FailsToRun, "gpu-exec: error: Failed to create"),
        (Outcome::FailsToCompare, "Data: [ 5, 6, 7, 8 ]"),
        (Outcome::PassesUnexpectedly, "XPASS"),
    ] {
        sample.add_test(sample.checkout(Repo::Offload), "New.test", outcome);
        lit().exits(1).says(text);
    }
    let no_driver = lit().env("VK_DRIVER_FILES", sample.dir().join("absent.json"));
    no_driver.exits(2).says("Traceback").says("api-query");
}
