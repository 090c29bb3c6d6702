//! `hd debug`, with the real gdb.

use camino::Utf8Path;
use hd_testkit::{LLVM_PREFIX, Outcome, Output, Repo, Sample, hd, read, write, write_program};

fn stop_in(
    sample: &Sample,
    dir: &Utf8Path,
    words: &[&str],
    function: &str,
    then: &[&str],
) -> Output {
    let commands = [&format!("break {function}"), "run", "info source", "list"];
    let commands = commands.iter().chain(then).flat_map(|it| ["-ex", it]);
    let debug = hd!(sample, dir, "debug").args(words).env("PRIVATE", "1");
    debug
        .args(["--", "-nx", "-batch"])
        .args(commands)
        .ok()
        .says("Breakpoint 1, ")
}

#[test]
fn a_breakpoint_shows_the_source_of_the_right_worktree_though_the_object_is_anothers() {
    let mut sample = Sample::builder().named("my work").build();
    sample.env_mut().set("HLSL_CACHE", "ccache");
    let [first, second] = ["first", "second"]
        .map(|name| [Repo::Llvm, Repo::Offload].map(|it| sample.add_worktree(it, name)));
    for llvm in [&first[0], &second[0]] {
        hd!(sample, llvm, "link", "--build-type", "RelWithDebInfo").ok();
    }
    hd!(sample, first[1], "test", "clang-vk", "Basic").ok();
    let cached = hd!(sample, second[1], "test", "clang-vk", "Basic").ok();
    cached.says("cache hits (100%)").never_says("(0%)");

    // Each from the top of the first worktree, where a relative path would lead astray.
    for (index, step, function) in [
        (0, "compile", "selectInstruction"),
        (1, "run", "executeProgram"),
    ] {
        let words = ["multiply", "--in", second[1].as_str(), "--step", step];
        let stopped = stop_in(&sample, &first[index], &words, function, &[]);
        stopped.says(format!("Located in {}", sample.main_source(&second[index])));
    }
}

#[test]
fn it_starts_on_the_program_to_blame_with_the_tests_arguments_and_variables() {
    let (sample, offload) = crate::with_spirv_tools();
    for (name, outcome, program) in [
        ("compile", Outcome::FailsToCompile, "clang-dxc"),
        ("invalid", Outcome::MakesInvalidModule, "clang-dxc"),
        ("compare", Outcome::FailsToCompare, "offloader"),
    ] {
        sample.add_test(&offload, &format!("Bugs/{name}.test"), outcome);
        let document = hd!(sample, offload, "debug", name).json();
        assert!(
            document["program"].as_str().unwrap().ends_with(program),
            "{document:#}"
        );
    }
    hd!(sample, offload, "debug", "compile", "--json")
        .ok()
        .says("a Release build, with no debug info");
    // FileCheck only reports what came before it.
    let file = offload.join("test/Basic/add.test");
    write(
        &file,
        read(&file)
            .replace(
                "# RUN: %offloader",
                "# CHECK: absent\n# RUN: env 'MINE=a $b' %offloader",
            )
            .trim_end()
            .to_owned()
            + " | FileCheck %s\n",
    );
    let show =
        ["MINE", "PRIVATE", "VK_DRIVER_FILES"].map(|it| format!("print (char *) getenv(\"{it}\")"));
    let stopped = stop_in(
        &sample,
        &offload,
        &["add.test"],
        "executeProgram",
        &show.each_ref().map(String::as_str),
    );
    stopped
        .says("add.test.tmp.o\"")
        .says("\"a $b\"")
        .says("$2 = 0x0")
        .says("lvp_icd");

    let entry = hd!(sample, offload, "debug", "add.test", "--vscode")
        .ok()
        .json();
    assert_eq!(entry["type"], "cppdbg");
    assert!(
        entry["args"][0]
            .as_str()
            .unwrap()
            .ends_with("add.test.tmp/pipeline.yaml")
    );
    assert_eq!(
        entry["setupCommands"][0]["text"],
        format!("set substitute-path . \"{offload}\"")
    );
    let entry = hd!(
        sample,
        offload,
        "debug",
        "add.test",
        "--vscode",
        "--debugger=lldb"
    )
    .ok()
    .json();
    assert_eq!(
        (&entry["env"]["MINE"], &entry["sourceMap"][0][1]),
        (&"a $b".into(), &offload.as_str().into())
    );

    let checker = hd!(sample, offload, "debug", "add.test", "--step", "FileCheck").json();
    assert_eq!(
        read(checker["stdin"].as_str().unwrap()),
        "Data: [ 4, 5, 6, 7 ]\n"
    );
    hd!(sample, offload, "debug", "add.test", "--step", "9")
        .exits(2)
        .says("4  FileCheck … add.test");
    let no_debugger = hd!(sample, offload, "debug", "add.test").env("PATH", sample.bin());
    no_debugger
        .exits(2)
        .says("gdb is not installed")
        .says("install");
}

#[test]
fn where_the_real_clang_would_compile_in_a_child_it_starts_on_that() {
    let sample = Sample::new();
    let offload = sample.checkout(Repo::Offload);
    write_program(sample.bin().join("dxv"), "");
    let clang = format!(
        "{LLVM_PREFIX}/bin/clang --driver-mode=dxc --no-default-config --dxv-path={}",
        sample.bin()
    );
    for (options, first) in [("-Fo %t.o", "-cc1"), ("-spirv", "--driver-mode=dxc")] {
        write(
            offload.join("test/real.test"),
            format!("// RUN: {clang} -T cs_6_0 {options} %s"),
        );
        let document = hd!(sample, offload, "debug", "real.test", "--step=compile").json();
        assert_eq!(document["arguments"][0], first);
    }
}
