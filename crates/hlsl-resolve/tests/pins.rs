//! What pins mean: their stored form, and a prefix against an LLVM.

use camino::Utf8Path;
use hd_testkit::{Repo, Sample, write, write_program};
use hlsl_resolve::{Choices, Distribution, Error, Key, Mode, Pins, Provider, Resolver, Source};
use hlsl_worktree::{Kind, Workspace, Worktree};

fn open(sample: &Sample) -> (Workspace, Worktree) {
    let workspace = Workspace::open(sample.root(), sample.env()).unwrap();
    let offload = workspace.root_checkout(Kind::Offload).unwrap().clone();
    (workspace, offload)
}

fn resolver<'a>(
    sample: &'a Sample,
    workspace: &'a Workspace,
    flags: &[(Key, &str)],
) -> Resolver<'a> {
    let flags = flags.iter().map(|&(key, value)| (key, value.to_owned()));
    Resolver::new(workspace, sample.env(), sample.root()).with_flags(Choices::from_iter(flags))
}

fn link(sample: &Sample, flags: &[(Key, &str)]) {
    let (workspace, offload) = open(sample);
    let changes = resolver(sample, &workspace, flags)
        .pin_flags(&offload)
        .unwrap();
    Pins::update(&workspace, &offload, &changes).unwrap();
}

fn distribution(sample: &Sample, flags: &[(Key, &str)]) -> Distribution {
    let (workspace, offload) = open(sample);
    resolver(sample, &workspace, flags)
        .distribution(&offload)
        .unwrap()
        .unwrap()
        .value
}

fn is_own_of(distribution: &Distribution, worktree: &Utf8Path) -> bool {
    matches!(distribution, Distribution::Own { llvm, prefix } if llvm.path() == worktree && *prefix == worktree.join("build-dist/install"))
}

#[test]
fn format_1_is_read_whole_and_written_the_same() {
    let sample = Sample::new();
    let llvm = sample.add_worktree(Repo::Llvm, "fix");
    write_program(sample.bin().join("dxc"), "");
    let (workspace, offload) = open(&sample);
    let stored = include_str!("fixtures/pins-1.json")
        .replace("OWNER", &offload.ensure_identity().unwrap())
        .replace(
            "LLVM",
            &workspace.at(&llvm).unwrap().ensure_identity().unwrap(),
        );
    let file = workspace.state_dir().join("pins/offload-test-suite.json");
    write(&file, &stored);

    let resolver = resolver(&sample, &workspace, &[]);
    let dependency = |kind| resolver.dependency(&offload, kind).unwrap().unwrap();
    assert_eq!(dependency(Kind::Llvm).value.to_string(), llvm);
    assert_eq!(
        dependency(Kind::Dxc).value,
        Provider::Directory(sample.bin().to_owned())
    );
    assert_eq!(dependency(Kind::Dxc).source, Source::Pin);
    assert_eq!(resolver.mode(&offload).unwrap().value, Mode::Standalone);
    assert_eq!(
        resolver.build_type(&offload).unwrap().unwrap().value,
        "Debug"
    );
    assert_eq!(
        resolver.build_dir(&offload).unwrap().value,
        offload.path().join("out/debug")
    );
    assert_eq!(
        distribution(&sample, &[]),
        Distribution::Outside(sample.root().join("prefixes/22"))
    );

    Pins::update(&workspace, &offload, &[]).unwrap();
    assert_eq!(hd_testkit::read(&file), stored);
}

#[test]
fn the_higher_step_decides_between_a_prefix_and_an_llvm() {
    let sample = Sample::new();
    let llvm = sample.add_worktree(Repo::Llvm, "fix");
    let outside = Distribution::Outside(sample.root().join("prefix"));
    let (by_llvm, by_prefix) = ((Key::Llvm, "fix"), (Key::DistPrefix, "prefix"));

    assert_eq!(distribution(&sample, &[by_llvm, by_prefix]), outside);
    link(&sample, &[by_prefix]);
    assert_eq!(distribution(&sample, &[]), outside);
    assert!(is_own_of(&distribution(&sample, &[by_llvm]), &llvm));
    link(&sample, &[by_llvm]);
    assert!(is_own_of(&distribution(&sample, &[]), &llvm));
    link(&sample, &[by_prefix]);
    assert_eq!(distribution(&sample, &[]), outside);
    // The LLVM pin is unchanged here, and must still replace the prefix.
    link(&sample, &[by_llvm]);
    assert!(is_own_of(&distribution(&sample, &[]), &llvm));
}

#[test]
fn a_pin_does_not_follow_a_name_to_a_new_worktree() {
    let sample = Sample::new();
    let llvm = sample.add_worktree(Repo::Llvm, "fix");
    link(&sample, &[(Key::Llvm, "fix")]);
    let main = sample.checkout(Repo::Llvm);
    sample.git(&main, ["worktree", "remove", llvm.as_str()]);
    sample.git(&main, ["worktree", "add", llvm.as_str(), "fix"]);

    let (workspace, offload) = open(&sample);
    let error = resolver(&sample, &workspace, &[])
        .dependency(&offload, Kind::Llvm)
        .unwrap_err();
    assert!(
        matches!(error, Error::Unresolved { cause, .. } if matches!(*cause, Error::Replaced { .. }))
    );

    link(&sample, &[(Key::Llvm, "fix")]);
    assert!(is_own_of(&distribution(&sample, &[]), &llvm));
}

#[test]
fn a_prerequisite_is_built_its_own_way_whoever_asks() {
    let mut sample = Sample::new();
    sample.env_mut().set("HLSL_BUILD_TYPE", "debug");
    let (workspace, offload) = open(&sample);
    let dxc = workspace.root_checkout(Kind::Dxc).unwrap();
    let asker = resolver(&sample, &workspace, &[(Key::BuildDir, "out")]);
    assert_eq!(asker.build_type(&offload).unwrap().unwrap().value, "Debug");
    assert_eq!(asker.for_prerequisite().build_type(dxc).unwrap(), None);
    assert_eq!(
        asker.for_prerequisite().build_dir(dxc).unwrap().value,
        dxc.path().join("build")
    );
}
