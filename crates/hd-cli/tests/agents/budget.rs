//! One budget for the machine.

use camino::Utf8PathBuf;
use hd_testkit::{Point, Repo, Sample, hd, read, wait_until, write, write_program};

/// A sample whose compiler notes each start and end, and takes a while between.
struct Machine {
    sample: Sample,
    /// Worktrees of DXC, each with eight more sources.
    trees: Vec<Utf8PathBuf>,
}

impl Machine {
    fn new(cache: &str, budget: &str, trees: usize) -> Self {
        let mut sample = Sample::new();
        sample.env_mut().set("HLSL_CACHE", cache);
        sample.env_mut().set("HLSL_JOB_BUDGET", budget);
        let log = sample.dir().join("log");
        let compiler = format!(
            "case \"$*\" in *' -E '*) ;; *slow*)\n\
             echo \"+ $PWD\" >>{log}; sleep 0.25; echo \"- $PWD\" >>{log}\nesac\nexec /usr/bin/cc \"$@\""
        );
        write_program(sample.bin().join("cc"), &compiler);
        let tree = |index| {
            let dir = sample.add_worktree(Repo::Dxc, &format!("t{index}"));
            (0..8).for_each(|it| {
                write(
                    dir.join(format!("slow{it}.c")),
                    format!("int v{index}_{it};"),
                )
            });
            let more = "file(GLOB all slow*.c)\nadd_library(slow SHARED ${all})\n";
            write(
                dir.join("CMakeLists.txt"),
                read(dir.join("CMakeLists.txt")) + more,
            );
            hd!(sample, dir, "configure").ok();
            dir
        };
        let trees = (0..trees).map(tree).collect();
        write(log, "");
        Self { sample, trees }
    }

    fn log(&self) -> String {
        read(self.sample.dir().join("log"))
    }

    fn peak(&self) -> i32 {
        let log = self.log();
        let steps = log
            .lines()
            .map(|it| if it.starts_with('+') { 1 } else { -1 });
        let counts = steps.scan(0, |now, step| {
            *now += step;
            Some(*now)
        });
        counts.max().unwrap()
    }
}

#[test]
fn three_builds_at_once_have_a_peak_of_two_compilers() {
    for cache in ["none", "ccache"] {
        let machine = Machine::new(cache, "2", 3);
        let (sample, trees) = (&machine.sample, &machine.trees);
        let bare = sample
            .run("ninja", trees[2].join("build"))
            .env_remove("HLSL_JOB_BUDGET");
        let builds = [
            hd!(sample, trees[0], "build"),
            hd!(sample, trees[1], "build"),
            bare,
        ];
        let running = builds.map(|it| it.arg("slow").spawn());
        let outputs = running.map(|it| it.wait().ok());
        assert_eq!(machine.peak(), 2, "{cache}");
        // Eight compiles and a link in each.
        assert_eq!(machine.log().lines().count(), 2 * 9 * 3);
        assert!(
            outputs
                .iter()
                .any(|it| it.mentions("a share of the machine's job-budget of 2"))
        );
    }
}

#[test]
fn a_lone_build_gets_all_of_it() {
    let cores = std::thread::available_parallelism().unwrap().get();
    let machine = Machine::new("none", &(cores + 2).to_string(), 1);
    let steps = hd!(
        machine.sample,
        machine.trees[0],
        "build",
        "slow",
        "--dry-run"
    )
    .ok();
    steps.says(format!("-j{}", cores + 2));
    let build = hd!(machine.sample, machine.trees[0], "build", "slow");
    build.env("HLSL_JOB_BUDGET", "2").ok().never_says("waiting");
    assert_eq!(machine.peak(), 2);
}

#[test]
fn a_short_build_does_not_wait_for_a_long_ones_queue() {
    let machine = Machine::new("none", "1", 2);
    let (sample, trees) = (&machine.sample, &machine.trees);
    let ninja = |tree: usize| sample.run("ninja", trees[tree].join("build"));
    let mut long = ninja(0).args(["-j8", "slow"]).spawn();
    long.wait_until("it compiles", |_| !machine.log().is_empty());
    ninja(1).arg("CMakeFiles/slow.dir/slow0.c.o").ok();
    long.wait().ok();
    let log = machine.log();
    let place = log.lines().position(|it| it.contains(".t1")).unwrap() / 2;
    assert!(place < 7 && machine.peak() == 1, "{log}");
}

#[test]
fn a_test_holds_a_slot_until_it_is_killed() {
    let machine = Machine::new("none", "1", 1);
    let (sample, offload) = (&machine.sample, machine.sample.checkout(Repo::Offload));
    let gate = sample.gate(Point::Test);
    let mut tests = hd!(sample, offload, "test", "clang-vk", "Basic", "-j2").spawn();
    gate.wait_under(&mut tests);
    let mut build = hd!(sample, machine.trees[0], "build", "slow").spawn();
    build.wait_for_stderr("held by offload-test-suite/build");
    assert!(machine.log().is_empty() && gate.arrivals().len() == 1);
    // One with a larger budget does not queue behind those.
    let other = hd!(sample, sample.checkout(Repo::Dxc), "build", "dxc");
    other.env("HLSL_JOB_BUDGET", "2").ok();
    let script = offload.join("build/hd-lit.py");
    sample
        .run("pkill", &offload)
        .args(["-KILL", "-f", script.as_str()])
        .ok();
    wait_until("the build goes on", || !machine.log().is_empty());
    build.wait().ok();
    gate.open();
    tests.wait().exits(1);
}

#[test]
fn a_link_waits_for_memory_too() {
    let machine = Machine::new("none", "2", 1);
    let (sample, tree) = (&machine.sample, &machine.trees[0]);
    let settings = read(tree.join("build/hd-cache/via-link-slot.settings"));
    let value = |key| {
        settings
            .split('\0')
            .skip_while(|it| *it != key)
            .nth(1)
            .unwrap()
    };
    let take = |index: usize| {
        let path = format!("{}/memory-{index}", value("slots"));
        write(format!("{path}.holder"), "/other/build\n");
        write(&path, "");
        let file = std::fs::File::open(path).unwrap();
        file.lock().map(|()| file).unwrap()
    };
    let memory = Vec::from_iter((0..value("memory").parse().unwrap()).map(take));
    let mut build = hd!(sample, tree, "build", "slow").spawn();
    build.wait_for_stderr("held by /other/build");
    assert_eq!(machine.log().lines().count(), 2 * 8);
    drop(memory);
    build.wait().ok();
}

#[test]
fn a_tree_that_was_built_without_it_is_not_compiled_again() {
    let sample = Sample::new();
    let dxc = sample.checkout(Repo::Dxc);
    hd!(sample, dxc, "configure").ok();
    // As an earlier release left it.
    let undo = ["-U", "*_LAUNCHER", "."];
    sample.run("cmake", dxc.join("build")).args(undo).ok();
    let file = dxc.join("build/hd-tree.json");
    let mut stamp: serde_json::Value = read(&file).parse().unwrap();
    stamp["arguments"]
        .as_array_mut()
        .unwrap()
        .retain(|it| !it.to_string().contains("_LAUNCHER"));
    stamp["cached"]
        .as_object_mut()
        .unwrap()
        .retain(|name, _| !name.contains("_LAUNCHER"));
    write(file, stamp.to_string());
    sample.run("ninja", dxc.join("build")).ok();
    hd!(sample, dxc, "build")
        .ok()
        .never_says("configure")
        .never_says("compiles");
    hd!(sample, dxc, "build", "--fresh").ok();
    assert!(read(dxc.join("build/CMakeCache.txt")).contains("via-slot"));
}

#[test]
fn a_launcher_of_the_users_stays_and_the_other_jobs_still_count() {
    let sample = Sample::new();
    let configure = hd!(sample, sample.checkout(Repo::Dxc), "configure", "--dry-run");
    let steps = configure.env("CMAKE_C_LINKER_LAUNCHER", "env").ok();
    steps.says("via-slot").never_says("via-link-slot");

    let dxc = sample.checkout(Repo::Dxc);
    let script = dxc.join("cmake/caches/PredefinedParams.cmake");
    write(
        &script,
        read(&script) + "set(CMAKE_C_COMPILER_LAUNCHER env CACHE STRING \"\")\n",
    );
    let steps = hd!(sample, dxc, "configure", "--dry-run").ok();
    steps.says("via-link-slot").never_says("via-slot");
}
