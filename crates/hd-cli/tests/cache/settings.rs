use hd_testkit::{Repo, Sample, Snapshot, hd, read, write, write_program};

use crate::cached::{Cached, tallies};

#[test]
fn the_users_flags_and_launcher_are_kept() {
    let Cached(sample) = &Cached::new("auto");
    let llvm = sample.checkout(Repo::Llvm);
    hd!(sample, llvm, "configure").env("CFLAGS", "-DMINE").ok();
    let built = hd!(sample, llvm, "build", "FileCheck").ok();
    assert_eq!(tallies(&built), [(1, 0)]);
    assert!(read(llvm.join("compile_commands.json")).contains("-DMINE"));

    let launcher = sample.bin().join("mine");
    write_program(&launcher, "echo launched; exec \"$@\"");
    let argument = format!("-DCMAKE_C_COMPILER_LAUNCHER={launcher}");
    let configured = hd!(sample, llvm, "configure", "--", argument).ok();
    configured.says("your launcher");
    let built = hd!(sample, llvm, "build", "FileCheck", "-v").ok();
    built.says("launched").says("1 compile").never_says("hit");
}

#[test]
fn a_template_that_names_plain_sccache_shares_too() {
    let Cached(sample) = &Cached::new("sccache");
    let flags = r#"["-C", "/dev/null", "-DCMAKE_C_COMPILER_LAUNCHER=sccache"]"#;
    let settings = format!("[cmake.llvm]\nflags = {flags}\n");
    write(sample.root().join("hd.toml"), settings);
    for (branch, hits) in [("first", 0), ("second", 1)] {
        let llvm = sample.add_worktree(Repo::Llvm, branch);
        let build = hd!(sample, llvm, "build", "FileCheck");
        assert_eq!(tallies(&build.env("HLSL_CACHE", "auto").ok()), [(1, hits)]);
    }
    let status = hd!(sample, sample.root(), "cache").json();
    assert_eq!((&status["hits"], &status["misses"]), (&1.into(), &1.into()));
}

#[test]
fn turning_the_cache_off_takes_effect_and_a_dry_run_writes_nothing() {
    let Cached(sample) = &Cached::new("ccache");
    let llvm = sample.checkout(Repo::Llvm);
    let before = Snapshot::of(sample.root());
    hd!(sample, llvm, "build", "--dry-run")
        .ok()
        .says("via-ccache");
    before.assert_unchanged();
    hd!(sample, llvm, "configure").ok();
    let off = hd!(sample, llvm, "build", "FileCheck").env("HLSL_CACHE", "none");
    off.ok().says("1 compile").never_says("hit");
    assert!(!read(llvm.join("build/build.ninja")).contains("via-ccache"));
}

#[test]
fn a_setting_that_cannot_hold_is_refused_with_its_origin() {
    let sample = Sample::new();
    let llvm = sample.checkout(Repo::Llvm);
    let build = |cache| hd!(sample, llvm, "build").env("HLSL_CACHE", cache).exits(2);
    build("cache").says("HLSL_CACHE").says("auto, ccache");
    build("sccache").says("HLSL_CACHE").says("not on PATH");
    write(sample.root().join("hd.toml"), "team-cache = \"nowhere\"\n");
    build("ccache").says("hd.toml").says("redis://");
    hd!(sample, llvm, "cache")
        .ok()
        .says("turned off by HLSL_CACHE");
}

#[test]
fn the_team_cache_and_distcc_settings_reach_the_compile() {
    let Cached(sample) = &Cached::new("ccache");
    let llvm = sample.checkout(Repo::Llvm);
    let (socket, hosts) = (sample.dir().join("no-redis"), sample.dir().join("hosts"));
    let script = format!("echo \"$DISTCC_HOSTS\" >{hosts}; exec \"$@\"");
    write_program(sample.bin().join("distcc"), &script);
    let settings = format!(
        "team-cache = 'redis+unix://secret@localhost{socket}'\n\
         distribute = 'distcc'\n\
         distcc-hosts = 'one/2 $two'\n"
    );
    write(sample.root().join("hd.toml"), settings);
    let built = hd!(sample, llvm, "build", "FileCheck").ok();
    built.says("the team cache was not reached");
    assert_eq!(read(hosts), "one/2 $two\n");
    let shown = hd!(sample, llvm, "cache").ok();
    shown.says("no-redis").says("distcc").never_says("secret");
}
