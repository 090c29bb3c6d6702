use hd_testkit::{write, write_program};
use hlsl_build::cache::Choice;
use hlsl_build::memory::{killed_job, limit, link_jobs_argument};

use crate::project::{CLANG, GCC, Machine};

#[test]
fn links_fit_the_memory() {
    let jobs = |mebibytes: u64, argument: &str| {
        let argument = link_jobs_argument(mebibytes << 20, &[argument].into_iter().collect())?;
        argument
            .strip_prefix("-DLLVM_PARALLEL_LINK_JOBS=")?
            .parse()
            .ok()
    };
    assert_eq!(jobs(15_700, "-DCMAKE_BUILD_TYPE=RelWithDebInfo"), Some(2));
    assert_eq!(jobs(16_384, "-DCMAKE_BUILD_TYPE=Release"), Some(8));
    assert_eq!(jobs(512, "-DCMAKE_BUILD_TYPE=Debug"), Some(1));
    assert_eq!(jobs(16_384, "-DLLVM_PARALLEL_LINK_JOBS:STRING=9"), None);
    assert_eq!(jobs(16_384, "-DLLVM_RAM_PER_LINK_JOB=1000"), None);
    assert!(limit() > Some(1 << 28));
}

#[test]
fn a_killed_compiler_is_recognised_through_each_cache() {
    for choice in [Choice::None, Choice::Ccache, Choice::Sccache] {
        let machine = Machine::new(choice, GCC);
        let script =
            "case $* in -E* | *' -E'*) ;; *other.c*) kill -9 $$ ;; esac\nexec /usr/bin/gcc \"$@\"";
        write_program(machine.sample.bin().join("gcc"), script);
        let failed = machine.ninja(&machine.tree("first", "build")).exits(1);
        let job = killed_job(&failed.stdout).unwrap_or_else(|| panic!("{failed}"));
        assert!(job.is_compile && job.output.ends_with("other.c.o"));
    }
}

#[test]
fn a_killed_linker_is_recognised_and_an_error_is_not() {
    for compilers in [GCC, CLANG] {
        let machine = Machine::new(Choice::None, compilers);
        let tree = machine.tree("first", "build");
        let linkers = machine.sample.dir().join("linkers");
        write_program(linkers.join("ld"), "kill -9 $$");
        let flags = format!("-DCMAKE_EXE_LINKER_FLAGS=-B{linkers}");
        machine.run("cmake", &tree.build).args([&flags, "."]).ok();
        let failed = machine.ninja(&tree).exits(1);
        let job = killed_job(&failed.stdout).unwrap_or_else(|| panic!("{failed}"));
        assert_eq!((job.output.as_str(), job.is_compile), ("program", false));

        write(tree.other.join("other.c"), "Killed\n");
        assert_eq!(killed_job(&machine.ninja(&tree).exits(1).stdout), None);
    }
}
