//! What the machine's budget costs, on builds of real C++ with no cache.

use hd_testkit::{Repo, Sample, hd, read, write};

use crate::timing::{Work, medians, report};

const SOURCES: usize = 8;
const SOURCE: &str = "#include <map>\n#include <sstream>\n\
    std::string f(std::map<int, std::string> m) { std::stringstream s; s << m[1]; return s.str(); }";

pub fn measure() {
    let sample = Sample::new();
    let trees = ["a", "b", "c"].map(|name| {
        let dir = sample.add_worktree(Repo::Dxc, name);
        (0..SOURCES).for_each(|it| write(dir.join(format!("work{it}.cpp")), SOURCE));
        let more =
            "enable_language(CXX)\nfile(GLOB all work*.cpp)\nadd_library(work OBJECT ${all})\n";
        write(
            dir.join("CMakeLists.txt"),
            read(dir.join("CMakeLists.txt")) + more,
        );
        hd!(sample, dir, "configure").ok();
        dir
    });
    let builds = |count: usize, join: &str, budget: &str| {
        let build = |dir| format!("(cd {dir}/build && ninja -t clean work && ninja work){join}");
        let script = String::from_iter(trees[..count].iter().map(build)) + "wait";
        let shell = sample.run("sh", sample.root()).args(["-ec", &script]);
        Work::of([shell.env("HLSL_JOB_BUDGET", budget)])
    };
    let cores = &std::thread::available_parallelism().unwrap().to_string();
    println!("the budget (targets: a lone build 2% more; three at once 1.1 times three in turn)");
    let [free, held] = medians(9, [builds(1, ";", "0"), builds(1, ";", cores)]);
    let more = (held / free - 1.0) * 100.0;
    report(
        "a lone build",
        &format!("{held:.0} ms; with no budget {free:.0} ms; {more:+.1}%"),
        more <= 2.0,
    );
    let [in_turn, at_once] = medians(3, [builds(3, ";", cores), builds(3, "&", cores)]);
    let times = at_once / in_turn;
    report(
        "three at once",
        &format!("{at_once:.0} ms; in turn {in_turn:.0} ms; {times:.2} times"),
        times <= 1.1,
    );
}
