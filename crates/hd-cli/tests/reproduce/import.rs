//! `hd import`, from the paste to CMake's cache.

use hd_testkit::{Repo, Sample, Snapshot, hd, read, write};

const REPORT: &str = "It fails for us:
```
$ cmake -C /pkg/work/site.cmake -GNinja -DCMAKE_INSTALL_PREFIX=/usr -DCMAKE_BUILD_TYPE=MinSizeRel \\
    -DLLVM_ENABLE_PROJECTS=clang; -DLLVM_LIT_ARGS=-v;-j;8 -DEMPTY= -D TWICE=1 -DTWICE=2 \\
    -DRUN=$(touch ran) -DTEXT=$HD_BUILD_DIR -DDOCS=/pkg/work/clang/docs /pkg/work/llvm
```
";

#[test]
fn a_pasted_line_reaches_cmake_as_it_was_meant() {
    let sample = Sample::new();
    let (llvm, settings) = (sample.checkout(Repo::Llvm), sample.root().join("hd.toml"));
    write(&settings, "jobs = 2 # mine\n");
    let import = || hd!(sample, llvm, "import", "-", "--name", "report").stdin(REPORT);

    let before = Snapshot::of(sample.root());
    assert_eq!(
        import().arg("--dry-run").json()["steps"]
            .as_array()
            .unwrap()
            .len(),
        1
    );
    before.assert_unchanged();
    let output = import().ok().says("not here: -C/pkg/work/site.cmake");
    output
        .says("- -DLLVM_ENABLE_ASSERTIONS=ON")
        .says("+ -DTWICE=2")
        .says("hd build --profile report");
    assert!(read(&settings).starts_with("jobs = 2 # mine\n\n[profiles.report]\n"));
    assert!(!llvm.join("build-report").exists());

    hd!(sample, llvm, "build", "clang", "--profile", "report").ok();
    let cache = read(llvm.join("build-report/CMakeCache.txt"));
    let value = |name: &str| {
        let entry = cache
            .lines()
            .find(|line| line.starts_with(&format!("{name}:")));
        entry.unwrap().split_once('=').unwrap().1
    };
    for (name, expected) in [
        ("CMAKE_BUILD_TYPE", "MinSizeRel"),
        (
            "CMAKE_INSTALL_PREFIX",
            hlsl_fs::with_slashes(&llvm.join("build-report/install")).as_str(),
        ),
        ("LLVM_ENABLE_ASSERTIONS", "OFF"),
        ("LLVM_ENABLE_PROJECTS", "clang;"),
        ("LLVM_LIT_ARGS", "-v;-j;8"),
        ("EMPTY", ""),
        ("TWICE", "2"),
        ("RUN", "$(touch ran)"),
        ("TEXT", "$HD_BUILD_DIR"),
        (
            "DOCS",
            hlsl_fs::with_slashes(&llvm.join("clang/docs")).as_str(),
        ),
    ] {
        assert_eq!(value(name), expected, "{name}");
    }
    assert_eq!(sample.git_status(&llvm), "");
}

#[test]
fn one_of_several_commands_is_picked_and_keeps_its_project() {
    let sample = Sample::new();
    let (llvm, file) = (sample.checkout(Repo::Llvm), sample.dir().join("build.log"));
    write(
        &file,
        "cmake -DA=1 /w/DXC\ncmake --build .\ncmake -DB=2 /w/clang\ncmake -DC=3 ..\n",
    );
    let import = |pick| {
        hd!(
            sample,
            sample.root(),
            "import",
            file,
            "--name",
            "p",
            "--pick",
            pick
        )
    };
    hd!(sample, llvm, "import", file, "--name", "p")
        .exits(2)
        .says("2 line 3 2 arguments /w/clang");
    import("4").exits(2).says("no command 4");
    import("3").exits(2).says("cannot tell which project");
    assert_eq!(
        import("3").args(["--in", "offload-test-suite"]).json()["template"],
        "offload"
    );
    import("1").exits(2).says("--force");
    import("1")
        .arg("--force")
        .ok()
        .says("--profile p --in DirectXShaderCompiler");
    hd!(sample, llvm, "configure", "--profile", "p")
        .exits(2)
        .says("is for dxc");

    assert_eq!(import("2").arg("--force").json()["source"], "clang");
    let steps = hd!(sample, llvm, "configure", "--profile", "p", "--dry-run").json();
    assert_eq!(steps["steps"][0]["argv"][2], llvm.join("clang").as_str());
}

#[test]
fn what_cannot_be_imported_writes_nothing() {
    let sample = Sample::new();
    let llvm = sample.checkout(Repo::Llvm);
    let before = Snapshot::of(sample.root());
    let large = format!("cmake -DX={}", "x".repeat(1 << 20));
    let accented = format!("cmake -DX=.{}", "é".repeat(1 << 19));
    for (text, name, message) in [
        ("ninja failed", "p", "no cmake command"),
        (
            "\ncmake -DX=\"a ../llvm",
            "p",
            "line 2: the \" before `a ../llvm` is never closed",
        ),
        (&large, "p", "limit of 1 MiB"),
        (&accented, "p", "limit of 1 MiB"),
        (REPORT, "dist", "cannot name a profile"),
        (REPORT, "../up", "cannot name a profile"),
    ] {
        hd!(sample, llvm, "import", "-", "--name", name)
            .stdin(text)
            .exits(2)
            .says(message);
    }
    hd!(sample, llvm, "import", "absent.txt", "--name", "p")
        .exits(2)
        .says("no file absent.txt");
    before.assert_unchanged();
}
