//! What reaches the screen, and what only the log.

use hd_testkit::{Outcome, Output, Repo, Sample, hd, read, write};

fn log_of(output: &Output) -> String {
    let path = output
        .stderr
        .lines()
        .find_map(|it| it.strip_prefix("log: "));
    read(path.unwrap_or_else(|| panic!("no log: {output}")))
}

#[test]
fn the_programs_output_is_in_the_log_and_on_the_screen_only_if_asked_for() {
    let sample = Sample::new();
    let offload = sample.checkout(Repo::Offload);
    let chatter = [
        "Configuring done",
        "Building C object",
        "PASS: OffloadTest-clang-vk",
    ];
    let quiet = hd!(sample, offload, "test", "clang-vk").ok();
    for text in chatter {
        assert!(
            !quiet.mentions(text) && log_of(&quiet).contains(text),
            "{text}: {quiet}"
        );
    }
    assert!(quiet.stdout.ends_with("\nPassed\n"), "{quiet}");
    hd!(sample, offload, "clean").ok();
    let verbose = hd!(sample, offload, "test", "clang-vk", "-v").ok();
    chatter.iter().fold(verbose, Output::says);
    let document = hd!(sample, offload, "test", "clang-vk", "-v").json();
    assert!(read(document["log"].as_str().unwrap()).contains(chatter[2]));
}

#[test]
fn warnings_and_errors_still_show() {
    let sample = Sample::new();
    let llvm = sample.checkout(Repo::Llvm);
    let source = sample.main_source(&llvm);
    write(&source, read(&source) + "#warning mind this\n");
    let built = hd!(sample, llvm, "build", "clang")
        .env("NINJA_STATUS", "%p ")
        .ok();
    built
        .says("warning: #warning mind this")
        .never_says("Linking");
    write(&source, read(&source) + "int broken = ;\n");
    let failed = hd!(sample, llvm, "build", "clang").exits(1);
    failed
        .says("error: expected expression")
        .says("int broken = ;")
        .never_says("-DBUILD_TYPE");

    hd!(sample, llvm, "configure", "--", "-DMISTYPED=1")
        .ok()
        .says("MISTYPED");
    let lists = llvm.join("llvm/CMakeLists.txt");
    write(
        &lists,
        read(&lists) + "message(FATAL_ERROR \"out of order\")\n",
    );
    hd!(sample, llvm, "configure").exits(1).says("out of order");
}

#[test]
fn a_lone_failure_shows_its_output_and_lit_prints_what_was_asked_of_it() {
    let sample = Sample::new();
    let offload = sample.checkout(Repo::Offload);
    let test = || hd!(sample, offload, "test", "clang-vk");
    test()
        .args(["--lit-args", "--time-tests"])
        .ok()
        .says("Slowest Tests");
    test()
        .args(["--lit-args", "-a"])
        .ok()
        .says("# executed command");
    test()
        .args(["--lit-args", "--timeout 99 -j1"])
        .ok()
        .never_says("Testing Time");
    sample.add_test(&offload, "Bugs/one.test", Outcome::FailsToCompile);
    test().exits(1).says("1 error generated");
    sample.add_test(&offload, "Bugs/two.test", Outcome::FailsToRun);
    test().exits(1).never_says("1 error generated");
}

#[test]
fn a_terminal_gets_a_bar_with_the_failures_so_far() {
    let sample = Sample::new();
    let offload = sample.checkout(Repo::Offload);
    sample.add_test(&offload, "Basic/a.test", Outcome::FailsToCompile);
    // The bar is drawn a few times a second.
    sample.hook(hd_testkit::Point::Test, "sleep 0.3");
    let in_terminal = ["python3", "-c", "import pty, sys; pty.spawn(sys.argv[1:])"];
    let test = hd!(
        sample,
        offload,
        "test",
        "clang-vk",
        "-j1",
        "--lit-args",
        "--order=lexical"
    );
    let shown = test
        .env("TERM", "xterm")
        .env("NO_COLOR", "1")
        .under(in_terminal)
        .ok();
    shown.says("/7, 1 failed, about").says("Failed: 1 red test");
}

#[test]
fn old_logs_age_out() {
    let sample = Sample::new();
    let logs = sample.root().join(".hlsl-dev/logs");
    (0..60).for_each(|number| write(logs.join(format!("{number}.log")), ""));
    let configured = hd!(sample, sample.checkout(Repo::Dxc), "configure").ok();
    assert!(log_of(&configured).contains("Configuring done"));
    assert_eq!(logs.read_dir().unwrap().count(), 50);
}
