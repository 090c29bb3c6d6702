//! What judging by content costs in a worktree of LLVM's size. The release does
//! not do it, so the cost is the difference between the two programs.

use camino::Utf8Path;
use hd_testkit::{Repo, Run, Sample, read, write};

use crate::timing::{Work, medians, programs, report};

const FILES: usize = 180_000;
/// About as many as a build of Clang reads. The rest stand for its tests.
const HEADERS: usize = 12_000;
const SOURCES: usize = 600;
const INCLUDES_PER_SOURCE: usize = 400;
const FILES_PER_DIRECTORY: usize = 12;

const TREES: [&str; 2] = ["build-ours", "build-released"];

pub fn measure() {
    let sample = Sample::new();
    let llvm = sample.checkout(Repo::Llvm);
    fill(&llvm);
    // Packing the objects would go on in the background, under the timings.
    sample.git(&llvm, ["config", "gc.auto", "0"]);
    sample.commit_all(&llvm, "Grow to LLVM's size");
    let [ours, released] = programs();
    let build = |program: &str, tree: &str| -> Run {
        let run = sample.run(program, &llvm).args(["build", "bulk"]);
        run.env("HLSL_BUILD_DIR", llvm.join(tree))
    };

    println!("The content check, {FILES} files (target: at most 1.2 times `git status`)");
    for tree in TREES {
        build(&released, tree).ok();
    }
    let commands_run = || read(llvm.join(TREES[0]).join(".ninja_log")).lines().count();
    let before = commands_run();
    let first = Work::of([build(&ours, TREES[0])]).milliseconds();
    let repeated = commands_run().abs_diff(before);
    let figure = format!("{repeated} commands run again; {first:.0} ms, once, to read the sources");
    report("the release's tree", &figure, repeated == 0);

    let append = ["-c", "echo >>llvm/bulk/lib/0/0.c"];
    for (what, edits) in [("no change", false), ("one edit", true)] {
        let works = [(&ours, TREES[0]), (&released, TREES[1])].map(|(program, tree)| {
            let edit = edits.then(|| sample.run("sh", &llvm).args(append));
            Work::of(edit.into_iter().chain([build(program, tree)]))
        });
        let [ours, released] = works;
        let status = Work::of([sample.run("git", &llvm).arg("status")]);
        let [status, ours, released] = medians(15, [status, ours, released]);
        let (check, times) = (ours - released, (ours - released) / status);
        let figure = format!(
            "{check:.0} ms ({ours:.0} less the release's {released:.0}); git {status:.0} ms; {times:.2} times"
        );
        report(what, &figure, times <= 1.2);
    }
}

fn fill(checkout: &Utf8Path) {
    let name =
        |number: usize, ending| format!("{}/{number}.{ending}", number / FILES_PER_DIRECTORY);
    let (bulk, mut sources) = (checkout.join("llvm/bulk"), Vec::new());
    for number in 0..HEADERS {
        let text = format!("int f{number}(void);\n");
        write(bulk.join("include").join(name(number, "h")), text);
    }
    for number in 0..SOURCES {
        let first = number * HEADERS / SOURCES;
        let headers = (first..first + INCLUDES_PER_SOURCE).map(|it| name(it % HEADERS, "h"));
        let text = String::from_iter(headers.map(|header| format!("#include \"{header}\"\n")));
        sources.push(format!("bulk/lib/{}", name(number, "c")));
        write(checkout.join("llvm").join(&sources[number]), text);
    }
    for number in 0..FILES - HEADERS - SOURCES {
        write(bulk.join("test").join(name(number, "ll")), "; RUN: true\n");
    }
    let lists = checkout.join("llvm/CMakeLists.txt");
    let library = format!(
        "add_library(bulk STATIC {})\ntarget_include_directories(bulk PRIVATE bulk/include)\n",
        sources.join(" ")
    );
    write(&lists, read(&lists) + &library);
}
