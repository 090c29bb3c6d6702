use camino::{Utf8Path, Utf8PathBuf};
use hd_testkit::{Repo, Sample, hd, read, write};

use crate::cached::{Cached, tallies};

/// Builds all four templates in a new set of worktrees, from a shell that came
/// through a symlink.
fn build_all(sample: &Sample, branch: &str) -> ([Utf8PathBuf; 3], Vec<(usize, usize)>) {
    let worktrees = [Repo::Llvm, Repo::Dxc, Repo::Offload];
    let worktrees = worktrees.map(|repo| sample.add_worktree(repo, branch));
    let mut all = Vec::new();
    for (worktree, dir) in worktrees.iter().zip(["build", "out/debug", "build"]) {
        let linked = sample
            .dir()
            .join("link")
            .join(worktree.file_name().unwrap());
        all.extend(tallies(
            &hd!(sample, linked, "build", "--build-dir", dir).ok(),
        ));
    }
    assert_eq!(all.len(), 3, "llvm, dxc and offload");
    (worktrees, all)
}

fn holds(file: &Utf8Path, text: &str) -> bool {
    String::from_utf8_lossy(&fs_err::read(file).unwrap()).contains(text)
}

fn a_second_set_of_worktrees_compiles_nothing(cache: &str) {
    let Cached(sample) = &Cached::new(cache);
    hlsl_fs::symlink(sample.root(), &sample.dir().join("link")).unwrap();
    write(sample.root().join("hd.toml"), "build-type = 'Debug'");
    let (first, cold) = build_all(sample, "first");
    assert!(cold.iter().all(|&(compiles, hits)| hits < compiles));
    let ([llvm, dxc, offload], warm) = build_all(sample, "second");
    assert_eq!(
        warm,
        Vec::from_iter(cold.iter().map(|&(all, _)| (all, all)))
    );

    let status = hd!(sample, llvm, "cache").json();
    assert_eq!(status["tool"], cache);
    assert!(
        status["location"]
            .as_str()
            .unwrap()
            .starts_with(sample.home().as_str())
    );
    assert!(status["size"].as_u64() > Some(0) && status["hit_rate"].as_f64() >= Some(0.5));
    hd!(sample, llvm, "cache").ok().says("hit rate").says("GB");

    for worktree in first {
        fs_err::remove_dir_all(worktree).unwrap();
    }
    for (worktree, program) in [
        (&llvm, "build/bin/clang"),
        (&llvm, "build-dist/install/bin/clang"),
        (&dxc, "out/debug/bin/dxc"),
        (&offload, "build/bin/offloader"),
    ] {
        assert!(!holds(&worktree.join(program), ".first"), "{program}");
        let gdb = sample
            .run("gdb", sample.dir())
            .args(["-nx", "-batch", "-d"]);
        let gdb = gdb
            .arg(worktree)
            .args(["-ex", "list main", "-ex", "info source"]);
        let shown = gdb.arg(worktree.join(program)).ok();
        shown.says(format!("Located in {worktree}/"));
        hd!(sample, worktree, "build").ok().never_says("built in");
        assert_eq!(sample.git_status(worktree), "");
    }
    let source = sample.main_source(&llvm);
    let asserted = format!("\0{}\0", source.strip_prefix(&llvm).unwrap());
    assert!(holds(&llvm.join("build/bin/clang"), &asserted));
    assert!(read(llvm.join("compile_commands.json")).contains(&format!("\"{source}\"")));

    let misses = || hd!(sample, llvm, "cache").json()["misses"].clone();
    let before = misses();
    sample.run("ninja", llvm.join("build")).arg("clean").ok();
    sample
        .run("ninja", llvm.join("build"))
        .ok()
        .says("Building C");
    assert_eq!(misses(), before);

    let header = llvm.join("support/knobs.h");
    write(
        &header,
        read(&header).replace("return LABEL", "return \"mine\""),
    );
    hd!(sample, offload, "test", "clang-vk", "Basic/add.test").ok();
    assert_eq!(sample.last_compiler().label, "mine");
    sample.set_buildable(&llvm, false);
    let failed = hd!(sample, llvm, "build").exits(1);
    failed.says(format!("{header}:2:")).never_says("memory");
}

#[test]
fn with_ccache() {
    a_second_set_of_worktrees_compiles_nothing("ccache");
}

#[test]
fn with_sccache() {
    a_second_set_of_worktrees_compiles_nothing("sccache");
}

#[test]
fn an_upgrade_compiles_nothing_and_a_bare_ninja_needs_no_hd() {
    const OFF: &str = "CMAKE_DISABLE_PRECOMPILE_HEADERS";
    let Cached(sample) = &Cached::new("ccache");
    let llvm = sample.checkout(Repo::Llvm);
    let (stamp, launcher) = (
        llvm.join("build/hd-tree.json"),
        llvm.join("build/hd-cache/via-ccache"),
    );
    let copy = sample.dir().join("hd");
    fs_err::copy(env!("CARGO_BIN_EXE_hd"), &copy).unwrap();
    sample.run(&copy, &llvm).args(["build", "clang"]).ok();
    fs_err::remove_file(copy).unwrap();
    sample.set_label(&llvm, "bare");
    sample
        .run("ninja", llvm.join("build"))
        .arg("clang")
        .ok()
        .says("Building C");
    hd!(sample, llvm, "build", "clang").ok();
    assert!(!read(&stamp).contains(OFF));

    // As the release left a tree: a script at that path, and the headers off.
    write(&launcher, "#!/bin/sh\nexit 1\n");
    let last = format!("-DCMAKE_CXX_COMPILER_LAUNCHER={launcher}\"");
    write(
        &stamp,
        read(&stamp).replace(&last, &format!("{last}, \"-D{OFF}=ON\"")),
    );
    hd!(sample, llvm, "build", "clang")
        .ok()
        .never_says("==> configure")
        .never_says("built in");
    sample.set_label(&llvm, "upgraded");
    hd!(sample, llvm, "build", "clang").ok().says("1 compile");
    hd!(sample, llvm, "build", "--fresh", "clang").ok();
    assert!(!read(&stamp).contains(OFF));
}
