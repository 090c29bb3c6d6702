//! Commands that run at the same time.

use hd_testkit::{Point, Repo, Sample, hd, read};

use crate::reading::{ONE_TEST, assert_resolves, installed_clang};

#[test]
fn eight_builds_of_one_tree_take_turns_and_configure_once() {
    let sample = Sample::new();
    let dxc = sample.checkout(Repo::Dxc);
    sample.hook(
        Point::Configure,
        r#"echo once >>"$HD_SAMPLE_DIR/configures""#,
    );
    let gate = sample.gate(Point::Build);
    let mut builds = [(); 8].map(|()| hd!(sample, dxc, "build", "gate").spawn());
    gate.wait_for(1);
    hd_testkit::wait_until("seven wait", || {
        for build in &mut builds {
            assert!(build.is_running(), "one ended: {}", build.stderr());
        }
        builds
            .iter()
            .filter(|build| build.stderr().contains("aiting"))
            .count()
            >= 7
    });
    assert_eq!(gate.arrivals().len(), 1);
    gate.open();
    for build in builds {
        build.wait().ok();
    }
    assert_eq!(read(sample.dir().join("configures")), "once\n");
}

#[test]
fn builds_of_two_trees_overlap_and_a_waiter_names_the_holder() {
    let sample = Sample::new();
    let [a, b] = ["a", "b"].map(|name| sample.add_worktree(Repo::Llvm, name));
    let gate = sample.gate(Point::Build);
    let builds = [&a, &b].map(|llvm| hd!(sample, llvm, "build", "gate").spawn());
    gate.wait_for(2);
    let mut waiter = hd!(sample, a, "configure").spawn();
    waiter.wait_for_stderr(&builds[0].id().to_string());
    for command in ["ls", "info"] {
        hd!(sample, a, command).ok();
    }
    gate.open();
    for command in builds.into_iter().chain([waiter]) {
        command.wait().ok();
    }
}

#[test]
fn concurrent_links_lose_nothing() {
    let sample = Sample::new();
    let repos = [Repo::Llvm, Repo::Dxc, Repo::Golden];
    let pinned = repos.map(|repo| sample.add_worktree(repo, "pinned"));
    let targets = ["a", "b", "c", "d"].map(|name| sample.add_worktree(Repo::Offload, name));
    let flags = [
        "--llvm=pinned",
        "--dxc=pinned",
        "--golden=pinned",
        "--build-type=Debug",
    ];
    let links = targets
        .each_ref()
        .map(|target| flags.map(|flag| hd!(sample, target, "link", flag).spawn()));
    for link in links.into_iter().flatten() {
        link.wait().ok();
    }
    for target in &targets {
        for (repo, path) in repos.iter().zip(&pinned) {
            assert_resolves(hd!(sample, target, "info"), repo.name(), path, "pin");
        }
        assert_eq!(hd!(sample, target, "info").json()["build_type"], "Debug");
    }
}

#[test]
fn a_link_made_during_a_configure_is_kept() {
    let sample = Sample::new();
    let llvm = sample.checkout(Repo::Llvm);
    let [offload, golden] =
        [Repo::Offload, Repo::Golden].map(|repo| sample.add_worktree(repo, "b"));
    let gate = sample.gate(Point::Configure);
    let mut configure = hd!(sample, llvm, "configure", "--offload", "b").spawn();
    gate.wait_under(&mut configure);
    hd!(sample, llvm, "link", "--golden", "b").ok();
    gate.open();
    configure.wait().ok();
    assert_resolves(hd!(sample, llvm, "info"), "offload", &offload, "pin");
    assert_resolves(hd!(sample, llvm, "info"), "golden", &golden, "pin");
}

#[test]
fn suites_share_a_distribution_which_is_not_replaced_or_removed_under_them() {
    let sample = Sample::new();
    let llvm = sample.checkout(Repo::Llvm);
    let suites = ["a", "b"].map(|name| sample.add_worktree(Repo::Offload, name));
    for writer in [&["dist"][..], &["clean", "--dist"]] {
        let gate = sample.gate(Point::Test);
        let tests = suites
            .each_ref()
            .map(|suite| hd!(sample, suite).args(ONE_TEST).spawn());
        gate.wait_for(2);
        let program = installed_clang(&llvm).with_extension(std::env::consts::EXE_EXTENSION);
        let clang = || fs_err::read(&program).unwrap();
        let before = clang();
        sample.set_label(&llvm, writer[0]);
        let mut writer = hd!(sample, llvm).args(writer).spawn();
        writer.wait_for_stderr("aiting");
        assert!(clang() == before);
        gate.open();
        for command in tests.into_iter().chain([writer]) {
            command.wait().ok();
        }
    }
    assert!(!llvm.join("build-dist").exists());
}
