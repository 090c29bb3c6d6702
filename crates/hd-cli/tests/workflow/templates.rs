//! From a flag template to CMake's arguments.

use hd_testkit::{Repo, Run, Sample, hd, write, write_program};

use crate::reading::{cached, compiler_of};

/// The arguments of the last CMake run that a command plans.
fn cmake_arguments(command: Run) -> Vec<String> {
    let plan = command.arg("--dry-run").json();
    let steps = plan["steps"].as_array().unwrap().iter();
    let mut commands =
        steps.filter_map(|step| serde_json::from_value::<Vec<String>>(step["argv"].clone()).ok());
    commands.rfind(|argv| argv[0].ends_with("cmake")).unwrap()
}

#[test]
fn values_stay_text_and_extras_go_ahead_of_the_cache_script() {
    let sample = Sample::builder().named("two words").build();
    let [llvm, _, _, golden] = Repo::ALL.map(|repo| sample.checkout(repo));
    let settings = r#"[cmake.llvm]
extra = ["-DLIST=a;b${HD_SEMI}c", "-DIMAGES=$HD_GOLDEN_DIR/hlsl", '-DTEXT=$HOME "x" `y`', "-DNONE=$HD_DXC_BIN_DIR"]"#;
    write(sample.root().join("hd.toml"), settings);
    let arguments = cmake_arguments(hd!(sample, llvm, "configure"));
    let position = |start| {
        arguments
            .iter()
            .position(|it| it.starts_with(start))
            .unwrap()
    };
    assert!(
        ["-DLIST", "-DIMAGES", "-DTEXT", "-C"]
            .map(position)
            .is_sorted(),
        "{arguments:#?}"
    );

    hd!(sample, llvm, "configure").ok();
    let value = |name| cached(llvm.join("build"), name);
    assert_eq!(value("LIST").unwrap(), "a;b;c");
    assert_eq!(value("IMAGES").unwrap(), golden.join("hlsl"));
    assert_eq!(value("TEXT").unwrap(), r#"$HOME "x" `y`"#);
    assert_eq!(value("NONE"), None);
}

#[test]
fn a_shells_list_replaces_the_template_and_hd_adds_what_it_lacks() {
    let mut sample = Sample::builder().named("two words").build();
    let list = "-G Ninja -DCMAKE_BUILD_TYPE=$HD_BUILD_TYPE -DCMAKE_PREFIX_PATH=$HD_LLVM_CMAKE_DIR \
        -DLLVM_MAIN_SRC_DIR=$HD_LLVM_SRC/llvm -DDXC_DIR=$HD_DXC_BIN_DIR -DOFFLOADTEST_TEST_CLANG=On";
    sample.env_mut().set("HLSL_CMAKE_FLAGS_OFFLOAD", list);
    let offload = sample.checkout(Repo::Offload);
    for name in ["a", "b"] {
        let worktrees = [Repo::Llvm, Repo::Dxc].map(|repo| sample.add_worktree(repo, name));
        for (suite, worktree) in ["clang-vk", "vk"].into_iter().zip(worktrees) {
            let test = hd!(
                sample,
                offload,
                "test",
                suite,
                "Basic/add.test",
                "--llvm",
                name,
                "--dxc",
                name
            );
            assert!(compiler_of(&sample, test).program.starts_with(worktree));
        }
    }
    let golden = cached(offload.join("build"), "GOLDENIMAGE_DIR").unwrap();
    assert_eq!(golden, sample.checkout(Repo::Golden));
}

#[test]
fn lld_and_clang_tidy_are_asked_for_only_when_they_are_there() {
    let mut sample = Sample::new();
    for program in ["cmake", "ninja", "git", "python3", "cc"] {
        let real = sample.env().which(program).unwrap();
        hlsl_fs::symlink(&real, &sample.bin().join(program)).unwrap();
    }
    let bin = sample.bin();
    sample.env_mut().set("PATH", &bin);
    let asked = || {
        let arguments = cmake_arguments(hd!(sample, sample.checkout(Repo::Llvm), "configure"));
        ["-DLLVM_ENABLE_LLD=ON", "-DOFFLOADTEST_USE_CLANG_TIDY=ON"]
            .map(|option| arguments.iter().any(|it| it.eq_ignore_ascii_case(option)))
    };
    assert_eq!(asked(), [false, false]);
    write_program(bin.join("ld.lld"), "");
    assert_eq!(asked(), [true, false]);
    write_program(bin.join("clang-tidy"), "");
    assert_eq!(asked(), [true, true]);
}
