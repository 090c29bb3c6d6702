//! The release's exit codes and JSON, for every command.

use hd_testkit::{Outcome, Point, Repo, Sample, codegraph, write, write_program};

use crate::faulty::install_driver;
use crate::recording::{DXC, GOLDEN, LLVM, OFFLOAD, ROOT};
use crate::transcript::Transcript;

/// Runs each line with `--dry-run`, then without.
fn rehearse_and_run(hd: &mut Transcript, dir: &str, lines: &[&str]) {
    for line in lines {
        let (command, rest) = line.split_once(' ').unwrap_or((line, ""));
        hd.run(dir, &[format!("{command} --dry-run {rest}").trim(), line]);
    }
}

fn add_broken_driver(sample: &Sample) {
    let manifest = r#"{"file_format_version": "1.0.0",
        "ICD": {"library_path": "libc.so.6", "api_version": "1.3.0"}}"#;
    write(sample.root().join("broken_icd.json"), manifest);
}

#[test]
fn building_and_cleaning() {
    let sample = Sample::new();
    sample.add_worktree(Repo::Llvm, "b");
    Transcript::check(&sample, "building", |hd| {
        hd.run(LLVM, &["ls", "info"]);
        hd.run(
            OFFLOAD,
            &["info", "info --mode integrated", "build --no-auto"],
        );
        hd.run(GOLDEN, &["info"]);
        hd.run(
            DXC,
            &[
                "info --build-type Debug",
                "info --build-type Release",
                "info --build-type RelWithDebInfo",
                "info --build-type MinSizeRel",
            ],
        );
        hd.run(ROOT, &["HLSL_WT=offload-test-suite HLSL_LLVM=b HLSL_DXC=DirectXShaderCompiler HLSL_GOLDEN=offload-golden-images HLSL_MODE=standalone HLSL_BUILD_TYPE=Debug HLSL_BUILD_DIR=out info", "HLSL_OFFLOAD=offload-test-suite info --in b"]);
        rehearse_and_run(hd, OFFLOAD, &["link --llvm b --build-type Debug"]);
        hd.run(OFFLOAD, &["ls", "info"]);
        rehearse_and_run(hd, OFFLOAD, &["unlink build-type", "unlink"]);
        rehearse_and_run(hd, DXC, &["configure -- -DMINE=1", "build dxc"]);
        rehearse_and_run(hd, LLVM, &["dist"]);
        hd.run(
            DXC,
            &[
                "info",
                "info --build-type Debug",
                "ls --sizes",
                "build no-such-target",
            ],
        );
        sample.set_buildable(sample.checkout(Repo::Dxc), false);
        hd.run(DXC, &["build dxc"]);
        sample.hook(Point::Configure, "exit 1");
        hd.run(DXC, &["configure", "clean --all"]);
        rehearse_and_run(hd, DXC, &["clean", "clean --all --yes"]);
    });
}

#[test]
fn testing_and_recorded_runs() {
    let sample = Sample::new();
    Transcript::check(&sample, "testing", |hd| {
        rehearse_and_run(
            hd,
            OFFLOAD,
            &[
                "test clang-vk --save before",
                "compare --suites vk,clang-vk --dxc DirectXShaderCompiler",
            ],
        );
        hd.run(
            OFFLOAD,
            &[
                "test clang-vk wave",
                "test clang-kv",
                "test clang-vk nowhere",
            ],
        );
        sample.plant_regression(sample.checkout(Repo::Llvm));
        sample.add_test(
            sample.checkout(Repo::Offload),
            "new.test",
            Outcome::FailsToCompile,
        );
        hd.run(
            OFFLOAD,
            &[
                "test clang-vk --baseline before --save after",
                "test --failed --baseline after",
            ],
        );
        rehearse_and_run(
            hd,
            OFFLOAD,
            &[
                "lit test/Basic/add.test",
                "runs --save kept",
                "runs --forget kept",
            ],
        );
        hd.run(
            OFFLOAD,
            &[
                "runs",
                "show after",
                "show after multiply",
                "diff before after",
                "diff after before",
                "compare --runs before,after --all",
                "compare --suites vk,clang-vk --dxc DirectXShaderCompiler multiply --format markdown",
            ],
        );
        for signal in ["INT", "TERM"] {
            let gate = sample.gate(Point::Test);
            hd.run_with(OFFLOAD, "test clang-vk add", |run| {
                let mut running = run.spawn();
                gate.wait_under(&mut running);
                running.signal(signal);
                running.wait()
            });
        }
        hd.run(OFFLOAD, &["test clang-vk --lit-args=--no-such-option"]);
        install_driver(&sample, "crash");
        hd.run(OFFLOAD, &["test clang-vk --vk-driver crash"]);
    });
}

#[test]
fn importing_and_bisecting() {
    let sample = Sample::new();
    let (dxc, root) = (sample.checkout(Repo::Dxc), sample.root());
    write(
        root.join("paste"),
        "cmake -C /gone/site.cmake -GNinja -DCMAKE_INSTALL_PREFIX=/usr -DMINE=1 /gone/llvm\n",
    );
    sample.plant_regression(&dxc);
    sample.commit_all(&dxc, "Break multiplication");
    Transcript::check(&sample, "reproducing", |hd| {
        rehearse_and_run(hd, LLVM, &["import ../paste --name theirs"]);
        hd.run(
            LLVM,
            &["import ../paste --name theirs", "info --profile theirs"],
        );
        rehearse_and_run(
            hd,
            DXC,
            &[
                "bisect dxc --good HEAD~1 -- lit tools/clang/test/CodeGenSPIRV",
                "bisect --reset",
            ],
        );
        hd.run(DXC, &["bisect dxc --good HEAD~1 -- build dxc"]);
    });
}

#[test]
fn changing_a_workspace() {
    let sample = Sample::builder().upstreams_only().build();
    sample.configure_urls();
    Transcript::check(&sample, "workspace", |hd| {
        hd.run(ROOT, &["ls"]);
        rehearse_and_run(hd, ROOT, &["setup --only offload,golden"]);
        hd.run(
            ROOT,
            &[
                "setup --only offload,golden",
                "build --in offload-test-suite",
            ],
        );
        rehearse_and_run(
            hd,
            ROOT,
            &[
                "new b --repos offload",
                "fetch-history golden",
                "truncate-history golden",
            ],
        );
        sample.commit_upstream(Repo::Golden, "NEWS", "more");
        rehearse_and_run(hd, ROOT, &["update-submodules"]);
        let linked = sample.root().join("offload-test-suite.b");
        write(
            linked.join(".git"),
            "gitdir: /gone/.git/worktrees/offload-test-suite.b\n",
        );
        hd.run(ROOT, &["ls"]);
        rehearse_and_run(hd, ROOT, &["repair"]);
        write(linked.join("notes"), "unsaved");
        hd.run(ROOT, &["rm b"]);
        rehearse_and_run(hd, ROOT, &["rm b --force"]);
        hlsl_fs::remove_tree(&sample.upstream(Repo::Llvm)).unwrap();
        hd.run(ROOT, &["setup --only llvm"]);
    });
}

#[test]
fn the_machine_and_its_tools() {
    let sample = Sample::new();
    hlsl_fs::symlink(&codegraph("1.6.1"), &sample.bin().join("codegraph")).unwrap();
    add_broken_driver(&sample);
    Transcript::check(&sample, "machine", |hd| {
        hd.run(
            ROOT,
            &[
                "vk-list",
                "vk-list --probe",
                "vk-info",
                "vk-info --export",
                "HLSL_VK_DRIVER=lavapipe vk-info",
                "vk-info --vk-driver ./broken_icd.json",
                "cache",
                "HLSL_CACHE=ccache cache",
                "completions bash",
            ],
        );
        rehearse_and_run(hd, ROOT, &["vk-use lavapipe", "manual-pages man"]);
        hd.run(
            OFFLOAD,
            &["doctor", "doctor --vk-driver ../broken_icd.json"],
        );
        rehearse_and_run(hd, OFFLOAD, &["codegraph", "codegraph --restore-gitignore"]);
        hd.run_with(ROOT, "vk-info", |run| {
            run.env("OFFLOADTEST_GPU_NAME", "no such device").output()
        });
        let only_version = format!(
            r#"[ "$1" = --version ] && exec '{}' "$1""#,
            codegraph("1.6.1")
        );
        write_program(sample.bin().join("codegraph"), &only_version);
        hd.run(ROOT, &["codegraph --all"]);
    });
}

#[test]
fn refusals() {
    let sample = Sample::new();
    let (root, linked) = (sample.root(), sample.add_worktree(Repo::Llvm, "b"));
    write(root.join(DXC).join("mine/notes"), "not a build tree");
    Transcript::check(&sample, "refusals", |hd| {
        hd.run(
            ROOT,
            &[
                "build",
                "no-such-command",
                "ls --no-such-flag",
                "vk-use lavapip",
            ],
        );
        hd.run(
            OFFLOAD,
            &[
                "info --llvm nowhere",
                "build --llvm nowhere",
                "HLSL_MODE=sideways info",
                "HLSL_JOBS=many build",
                "build --profile nowhere",
                "show nowhere",
                "test --vk-driver lavapip",
                "test clang-kv",
            ],
        );
        // The release configured this tree on its way to refusing `test clang-kv`.
        hd_testkit::hd!(sample, root.join(OFFLOAD), "configure").ok();
        hd.run(OFFLOAD, &["link --llvm b"]);
        hd.run(
            DXC,
            &[
                "HLSL_CMAKE_FLAGS_DXC=-DA=$HD_NOTHING configure",
                "clean --build-dir mine",
                "configure --build-dir mine",
            ],
        );
        sample.git(root.join(LLVM), ["worktree", "remove", linked.as_str()]);
        hd.run(OFFLOAD, &["build", "info", "ls"]);
        let pins = root.join(".hlsl-dev/pins/offload-test-suite.json");
        write(&pins, r#"{"version": 999}"#);
        hd.run(OFFLOAD, &["build"]);
        write(root.join("file"), "");
        hd.run(ROOT, &["manual-pages file/man"]);
    });
}
