//! SIGKILL at 200 moments. Each time the next command succeeds, and does the
//! right thing.

use camino::Utf8Path;
use hd_testkit::{Repo, Sample, hd, read, write};

use crate::ONE_TEST;
use crate::killer::kill_repeatedly;

const SIDES: [&str; 2] = ["a", "b"];

fn label(round: usize) -> String {
    format!("round-{round}.")
}

/// Every third round starts from nothing.
fn fresh(round: usize) -> Option<&'static str> {
    (round % 3 == 1).then_some("--fresh")
}

#[test]
fn configure() {
    let sample = Sample::new();
    let llvm = sample.checkout(Repo::Llvm);
    for side in SIDES {
        sample.add_worktree(Repo::Offload, side);
    }
    let prepare = |round: usize| {
        hd!(sample, llvm, "configure", "--offload", SIDES[round % 2]).args(fresh(round))
    };
    kill_repeatedly(&sample, 30, prepare, |round| {
        hd!(sample, llvm, "build", "gate").ok();
        let offload = &hd!(sample, llvm, "info").json()["dependencies"]["offload"];
        assert_eq!(offload["source"], "pin");
        let site = read(llvm.join("build/tools/OffloadTest/test/clang-vk/lit.site.cfg.py"));
        assert!(
            site.contains(offload["path"].as_str().unwrap()),
            "{offload} in {site}"
        );
        hd!(sample, llvm, "configure", "--offload", SIDES[round % 2]).ok();
    });
}

#[test]
fn build() {
    let sample = Sample::new();
    let dxc = sample.add_worktree(Repo::Dxc, "topic");
    let prepare = |round| {
        sample.set_label(&dxc, &label(round));
        hd!(sample, dxc, "build").args(fresh(round))
    };
    kill_repeatedly(&sample, 25, prepare, |round| {
        hd!(sample, dxc, "build").ok();
        let program = sample.run(dxc.join("build/bin/dxc"), &dxc);
        program.arg("--version").ok().says(label(round));
    });
}

#[test]
fn dist() {
    let sample = Sample::new();
    let llvm = sample.checkout(Repo::Llvm);
    let prepare = |round| {
        sample.set_label(&llvm, &label(round));
        hd!(sample, llvm, "dist").args(fresh(round))
    };
    kill_repeatedly(&sample, 25, prepare, |round| {
        hd!(sample, llvm, "dist").ok();
        let program = sample.run(llvm.join("build-dist/install/bin/clang-dxc"), &llvm);
        program.arg("--version").ok().says(label(round));
    });
}

#[test]
fn test() {
    let sample = Sample::new();
    let [llvm, _, offload, _] = Repo::ALL.map(|repo| sample.checkout(repo));
    let test = || hd!(sample, offload).args(ONE_TEST);
    let prepare = |round| {
        sample.set_label(&llvm, &label(round));
        test()
    };
    kill_repeatedly(&sample, 25, prepare, |round| {
        test().ok();
        assert_eq!(sample.last_compiler().label, label(round));
        hd!(sample, offload, "runs").ok();
    });
}

#[test]
fn link() {
    let sample = Sample::new();
    let offload = sample.add_worktree(Repo::Offload, "topic");
    let choices = SIDES.map(|side| sample.add_worktree(Repo::Llvm, side));
    hd!(sample, offload, "link", "--build-type", "Debug").ok();
    let link = |round: usize| hd!(sample, offload, "link", "--llvm", SIDES[round % 2]);
    kill_repeatedly(&sample, 25, link, |round| {
        let info = hd!(sample, offload, "info").json();
        let llvm = &info["dependencies"]["llvm"]["path"];
        assert!(
            choices.iter().any(|choice| llvm == choice.as_str()),
            "{info:#}"
        );
        assert_eq!(info["build_type"], "Debug");
        link(round).ok();
    });
}

fn is_listed(sample: &Sample, branch: &str) -> [bool; 2] {
    let ls = hd!(sample, sample.root(), "ls").json();
    ["llvm", "dxc"].map(|kind| {
        let mut worktrees = ls["worktrees"].as_array().unwrap().iter();
        worktrees.any(|it| it["kind"] == kind && it["name"].as_str().unwrap().ends_with(branch))
    })
}

#[test]
fn new() {
    let sample = Sample::new();
    let new = |round| {
        hd!(
            sample,
            sample.root(),
            "new",
            format!("{round}-new"),
            "--repos",
            "llvm,dxc"
        )
    };
    kill_repeatedly(&sample, 20, new, |round| {
        let branch = format!("{round}-new");
        // A kill after the last step leaves nothing to do, which `new` may refuse.
        let again = new(round).output();
        assert!(matches!(again.shell_status(), 0 | 2), "{again}");
        assert_eq!(is_listed(&sample, &branch), [true; 2], "{again}");
        let [llvm, dxc] = [Repo::Llvm, Repo::Dxc]
            .map(|repo| sample.root().join(format!("{}.{branch}", repo.directory())));
        assert!(
            dxc.join("external/SPIRV-Headers/include/spirv.h").exists(),
            "{again}"
        );
        for worktree in [llvm, dxc] {
            assert_eq!(sample.git_status(worktree), "", "{again}");
        }
        hd!(sample, sample.root(), "rm", branch).ok();
    });
}

#[test]
fn rm() {
    let sample = Sample::new();
    let repos = [Repo::Llvm, Repo::Dxc];
    let branch = |round| format!("{round}-old");
    let rm = |round| hd!(sample, sample.root(), "rm", branch(round));
    let prepare = |round| {
        for repo in repos {
            let worktree = sample.add_worktree(repo, &branch(round));
            sample.commit(&worktree, "work", branch(round));
            hd!(sample, worktree, "link", "--build-type", "Debug").ok();
        }
        rm(round)
    };
    kill_repeatedly(&sample, 20, prepare, |round| {
        let branch = branch(round);
        let again = rm(round).output();
        assert!(matches!(again.shell_status(), 0 | 2), "{again}");
        assert_eq!(is_listed(&sample, &branch), [false; 2], "{again}");
        for repo in repos {
            let git = |line: String| sample.git(sample.checkout(repo), line.split(' '));
            assert_eq!(git(format!("show {branch}:work")), branch);
            assert!(!git("worktree list".into()).contains(&branch), "{again}");
        }
        let names = sample.root().read_dir_utf8().unwrap().map(Result::unwrap);
        let left: Vec<_> = names
            .filter(|it| it.file_name().contains(&branch))
            .collect();
        assert!(left.is_empty(), "{left:?} after {again}");
    });
}

#[test]
fn vk_use() {
    let sample = Sample::new();
    let drivers = ["lavapipe", "system"];
    let file = sample.root().join(".env");
    let contents = drivers.map(|name| format!("# Mine\nHLSL_VK_DRIVER={name}\nTOKEN=only-copy\n"));
    write(&file, &contents[1]);
    let select = |round: usize| hd!(sample, sample.root(), "vk-use", drivers[round % 2]);
    kill_repeatedly(&sample, 22, select, |round| {
        assert!(contents.contains(&read(&file)), "{}", read(&file));
        select(round).ok();
        assert_eq!(read(&file), contents[round % 2]);
    });
}

#[test]
fn codegraph() {
    let sample = Sample::new();
    // This version is the one that needs a block in the tracked `.gitignore`.
    let program = hd_testkit::codegraph("1.4.1");
    hlsl_fs::symlink(&program, &sample.bin().join("codegraph")).unwrap();
    let llvm = sample.add_worktree(Repo::Llvm, "topic");
    let gitignore = |worktree: &Utf8Path| read(worktree.join(".gitignore"));
    let original = gitignore(&llvm);
    let index = |round| hd!(sample, llvm, "codegraph").args(fresh(round));
    kill_repeatedly(&sample, 8, index, |_| {
        assert!(gitignore(&llvm).starts_with(&original));
        hd!(sample, llvm, "codegraph").ok();
        assert_eq!(sample.git_status(&llvm), "");
        let query = sample
            .run(&program, &llvm)
            .args(["query", "selectInstruction"]);
        query.ok().says("SPIRVSelector.c");
        hd!(sample, llvm, "codegraph", "--restore-gitignore").ok();
        assert_eq!(gitignore(&llvm), original);
    });
}
