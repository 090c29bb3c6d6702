use hlsl_xfail::{Error, Expectation, FindingKind, Severity, Suite};

use crate::scene::{RUN, Scene, exact, xfail};

fn names(suite: &Suite) -> Vec<&str> {
    suite.tests().iter().map(|test| test.name()).collect()
}

#[test]
fn tests_are_those_that_lit_finds() {
    let scene = Scene::new();
    let files = "a.test b.yaml c.txt .d.test skipped.test Inputs/e.test Output/f.test \
        g/h.test g/i.hlsl g/j/k.hlsl g/Old/l.hlsl";
    files.split(' ').for_each(|name| scene.write(name, RUN));
    let local = "config.suffixes = [\n  '.hlsl',  # only\n]\nconfig.excludes.add('Old')";
    scene.write("g/lit.local.cfg", local);
    scene.write("../docs/m.yaml", "");
    assert_eq!(
        names(&scene.suite()),
        ["a.test", "b.yaml", "g/i.hlsl", "g/j/k.hlsl"]
    );

    let some = ["g/j/k.hlsl", "g", "g/i.hlsl"].map(|name| scene.path(name));
    assert_eq!(
        names(&Suite::read(some).unwrap()),
        ["g/j/k.hlsl", "g/i.hlsl"]
    );
}

#[test]
fn a_path_without_a_test_is_an_error() {
    let scene = Scene::with(RUN);
    scene.write("notes/c.txt", RUN);
    let read = |name| Suite::read([scene.path("a.test"), scene.path(name)]).unwrap_err();
    assert!(matches!(read("notes/c.txt"), Error::NotATest { .. }));
    assert!(matches!(read("notes"), Error::NoTests { .. }));
    assert!(read("typo.test").to_string().contains("typo.test"));
}

#[test]
fn a_local_configuration_turns_its_directories_off() {
    let scene = Scene::new();
    scene.write("d/e/a.test", xfail(1, "Metal") + RUN);
    let local = "if 'Clang-Vulkan' in config.available_features:\r\n  config.unsupported = True\r\n\
        if 'DirectX' not in config.available_features and not (\r\n\
        'AMD' in config.available_features and 'Vulkan' in config.available_features): config.unsupported = True\r\n";
    scene.write("d/lit.local.cfg", local);
    let suite = Suite::read([scene.path("d/e/a.test")]).unwrap();
    let on = |features| suite.tests()[0].expectation(&exact(features)).unwrap();
    assert_eq!(on("Metal"), Expectation::Unsupported);
    assert_eq!([on("DirectX"), on("Vulkan AMD")], [Expectation::Pass; 2]);
    let found: Vec<_> = suite.check().iter().map(|f| (f.kind, f.severity)).collect();
    let kinds = [FindingKind::Hidden, FindingKind::JoinedNames];
    assert_eq!(found, kinds.map(|kind| (kind, Severity::Warning)));
}

#[test]
fn a_file_that_lit_may_never_read_is_no_error() {
    for (local, severity) in [
        ("", Severity::Error),
        ("config.unsupported = True", Severity::Warning),
        ("config.suffixes = choose()", Severity::Warning),
        (
            "if os.name:\n  config.unsupported = True",
            Severity::Warning,
        ),
    ] {
        let scene = Scene::with("no commands");
        scene.write("lit.local.cfg", local);
        assert_eq!(scene.suite().check()[0].severity, severity, "{local}");
    }
}

#[cfg(unix)]
#[test]
fn links_lead_neither_in_circles_nor_to_a_test_twice() {
    let scene = Scene::with(RUN);
    for (target, link) in [(".", "loop"), ("a.test", "b.test"), ("gone", "c.test")] {
        std::os::unix::fs::symlink(target, scene.path(link)).unwrap();
    }
    assert_eq!(names(&scene.suite()), ["a.test"]);
}
