//! Finding manifests, and choosing among them.
#![cfg(unix)]

use camino::{Utf8Path, Utf8PathBuf};
use hlsl_fs::Environment;
use hlsl_vk::{Drivers, EnvFile, Error, Problem, Selection, Source};

/// A directory that stands for the whole of the loader's search.
struct Machine {
    root: Utf8PathBuf,
    env: Environment,
    _temp: tempfile::TempDir,
}

impl Machine {
    fn new() -> Self {
        let temp = tempfile::tempdir().unwrap();
        let root = hlsl_fs::canonicalize(temp.path()).unwrap();
        let env = Environment::from_iter([
            ("HOME", root.join("home")),
            ("XDG_CONFIG_DIRS", root.join("xdg")),
            ("XDG_DATA_DIRS", root.join("share")),
        ]);
        Self {
            root,
            env,
            _temp: temp,
        }
    }

    fn write(&self, path: &str, text: impl AsRef<[u8]>) -> Utf8PathBuf {
        let path = self.root.join(path);
        hlsl_fs::replace(&path, text).unwrap();
        path
    }

    fn manifest(&self, path: &str) -> Utf8PathBuf {
        self.write(path, r#"{"ICD": {"library_path": "libdriver.so"}}"#)
    }

    fn install(&self, file: &str) -> Utf8PathBuf {
        self.manifest(&format!("share/vulkan/icd.d/{file}"))
    }

    /// Those under the root: nothing hides the real `/etc/vulkan`.
    fn found(&self) -> Vec<hlsl_vk::Driver> {
        let mut drivers = Drivers::discover(&self.env).all().to_vec();
        drivers.retain(|driver| driver.manifest().starts_with(&self.root));
        drivers
    }

    fn names(&self) -> Vec<String> {
        self.found().iter().map(|it| it.name().into()).collect()
    }

    fn resolve(&self, requested: Option<&str>) -> hlsl_vk::Result<Selection> {
        let file = EnvFile::new(self.root.join(".env"));
        Selection::resolve(requested, Some(&file), &self.root.join("cwd"), &self.env)
    }

    fn chosen(&self) -> (String, Source) {
        let selection = self.resolve(None).unwrap();
        (selection.name().into(), selection.source().clone())
    }
}

const FOREIGN: &str = if cfg!(target_arch = "x86") {
    "aarch64"
} else {
    "i686"
};

#[test]
fn searches_in_the_loaders_order_after_the_dev_shells_directory() {
    let mut machine = Machine::new();
    machine.manifest("mesa/g_icd.json");
    machine.manifest("added/f_icd.json");
    machine.manifest("added/not_added.json");
    machine.manifest("home/.config/vulkan/icd.d/e_icd.json");
    machine.manifest("xdg/vulkan/icd.d/d_icd.json");
    machine.manifest("home/.local/share/vulkan/icd.d/c_icd.json");
    machine.install("b_icd.json");
    machine.install("b_icd.json.off");
    machine.manifest("other/vulkan/icd.d/a_icd.json");
    let root = machine.root.clone();
    machine.env.set("HLSL_VK_ICD_DIR", root.join("mesa"));
    machine
        .env
        .set("VK_ADD_DRIVER_FILES", root.join("added/f_icd.json"));
    machine.env.set(
        "XDG_DATA_DIRS",
        format!("{root}/share::{root}/other:{root}/share/"),
    );
    assert_eq!(machine.names(), ["g", "f", "e", "d", "c", "b", "a"]);

    // A set variable replaces its default, and an empty one does not.
    machine.env.set("XDG_CONFIG_HOME", root.join("nothing"));
    machine.env.set("XDG_DATA_HOME", "");
    assert_eq!(machine.names(), ["g", "f", "d", "c", "b", "a"]);
}

#[test]
fn short_names_come_from_the_file_names_that_vendors_use() {
    for (file, name) in [
        ("lvp_icd.x86_64.json", "lavapipe"),
        ("lvp_icd.json", "lavapipe"),
        ("intel_icd.x86_64.json", "intel"),
        ("intel_hasvk_icd.x86_64.json", "intel_hasvk"),
        ("nvidia_icd.json", "nvidia"),
        ("nv-vk64.json", "nvidia"),
        ("dzn_icd.x64.json", "dzn"),
        ("amd_icd64.json", "amd"),
        ("MoltenVK_icd.json", "moltenvk"),
        ("crash.json", "crash"),
    ] {
        let machine = Machine::new();
        machine.install(file);
        assert_eq!(machine.names(), [name], "{file}");
    }
}

#[test]
fn a_faulty_manifest_is_listed_with_its_problem_and_hides_no_other() {
    let machine = Machine::new();
    let early = "home/.config/vulkan/icd.d";
    let write = |file: &str, text: &str| machine.write(&format!("{early}/{file}"), text);
    write("lvp_icd.a.json", "{ nope");
    write("lvp_icd.b.json", r#"{"ICD": {}}"#);
    write(
        "lvp_icd.c.json",
        r#"{"ICD": {"library_path": "../gone.so"}}"#,
    );
    std::fs::create_dir(machine.root.join(early).join("lvp_icd.d.json")).unwrap();
    write("lvp_icd.e.json", &" ".repeat(2 << 20));
    let sound = machine.install("lvp_icd.json");

    let found = machine.found();
    let problems = Vec::from_iter(found.iter().map(|driver| driver.problem()));
    let gone = machine.root.join(early).join("../gone.so");
    assert!(
        matches!(
            problems[..],
            [
                Some(Problem::Malformed(_)),
                Some(Problem::Malformed(_)),
                Some(Problem::MissingLibrary(library)),
                Some(Problem::Unreadable(_)),
                Some(Problem::Unreadable(_)),
                None
            ] if *library == gone
        ),
        "{problems:#?}"
    );
    for name in [None, Some("lvp"), Some("Lavapipe")] {
        let selection = machine.resolve(name).unwrap();
        assert_eq!(selection.driver().unwrap().manifest(), sound);
    }
}

#[test]
fn a_manifest_for_another_architecture_is_never_chosen() {
    let machine = Machine::new();
    let other_bits = 96 - usize::BITS;
    let mut elf = *b"\x7fELF\x02\x01\x01\0\0\0\0\0\0\0\0\0\x03\0\0\0";
    elf[18] = if cfg!(target_arch = "aarch64") {
        62
    } else {
        183
    };
    machine.write("share/vulkan/foreign.so", elf);
    let foreign = [
        machine.install(&format!("lvp_icd.{FOREIGN}.json")),
        machine.write(
            "share/vulkan/icd.d/lvp_icd.bits.json",
            format!(r#"{{"ICD": {{"library_path": "x.so", "library_arch": "{other_bits}"}}}}"#),
        ),
        machine.write(
            "share/vulkan/icd.d/lvp_icd.elf.json",
            r#"{"ICD": {"library_path": "../foreign.so"}}"#,
        ),
    ];
    for name in foreign.iter().map(|path| path.as_str()).chain(["lavapipe"]) {
        let error = machine.resolve(Some(name)).unwrap_err();
        assert!(
            error.to_string().contains("another architecture"),
            "{error}"
        );
    }
    assert_eq!(machine.chosen(), ("system".into(), Source::DefaultMissing));

    let native = machine.install(&format!("lvp_icd.{}.json", std::env::consts::ARCH));
    assert_eq!(
        machine.resolve(None).unwrap().driver().unwrap().manifest(),
        native
    );
}

#[test]
fn a_relative_library_starts_from_where_a_symlinked_manifest_stands() {
    let machine = Machine::new();
    let real = machine.write("store/x_icd.json", r#"{"ICD": {"library_path": "./x.so"}}"#);
    let library = machine.write("cwd/x.so", "");
    hlsl_fs::symlink(&real, &machine.root.join("cwd/x_icd.json")).unwrap();
    let selection = machine.resolve(Some("x_icd.json")).unwrap();
    assert_eq!(selection.driver().unwrap().library(), Some(&*library));
}

#[test]
fn each_source_of_a_choice_beats_the_one_before() {
    let mut machine = Machine::new();
    assert_eq!(machine.chosen(), ("system".into(), Source::DefaultMissing));
    machine.install("lvp_icd.json");
    assert_eq!(machine.chosen(), ("lavapipe".into(), Source::Default));

    machine
        .env
        .set("VK_ICD_FILENAMES", machine.install("old_icd.json"));
    assert_eq!(
        machine.chosen(),
        ("old".into(), Source::Env("VK_ICD_FILENAMES"))
    );

    machine.install("intel_icd.json");
    let file = machine.write(".env", "HLSL_VK_DRIVER=intel\n");
    assert_eq!(machine.chosen(), ("intel".into(), Source::File(file)));
    assert!(Selection::overriding_variables(&machine.env).is_empty());

    machine.env.set("HLSL_VK_DRIVER", "system");
    assert_eq!(
        machine.chosen(),
        ("system".into(), Source::Env("HLSL_VK_DRIVER"))
    );

    machine
        .env
        .set("VK_DRIVER_FILES", machine.install("mine_icd.json"));
    assert_eq!(
        machine.chosen(),
        ("mine".into(), Source::Env("VK_DRIVER_FILES"))
    );
    assert_eq!(
        Selection::overriding_variables(&machine.env),
        ["VK_DRIVER_FILES", "HLSL_VK_DRIVER"]
    );

    let requested = machine.resolve(Some("lvp")).unwrap();
    assert_eq!(
        (requested.name(), requested.source()),
        ("lavapipe", &Source::Flag)
    );
}

#[test]
fn what_a_shell_exported_on_entry_gives_way_to_a_later_choice() {
    let mut machine = Machine::new();
    let lavapipe = machine.install("lvp_icd.json");
    machine.install("radeon_icd.json");
    let on_entry = machine.resolve(None).unwrap();
    machine.write(".env", "HLSL_VK_DRIVER=radeon");

    // Both loader variables alike are the user's own, outside a dev shell.
    machine.env.set("VK_DRIVER_FILES", &lavapipe);
    machine.env.set("VK_ICD_FILENAMES", &lavapipe);
    assert_eq!(machine.chosen().0, "lavapipe");
    machine
        .env
        .set("HLSL_VK_ICD_DIR", lavapipe.parent().unwrap());
    assert_eq!(machine.chosen().0, "radeon");

    machine.env.remove("HLSL_VK_ICD_DIR");
    for (variable, value) in on_entry.exports() {
        machine.env.set(variable, value.unwrap_or_default());
    }
    assert_eq!(machine.chosen().0, "radeon");
    machine
        .env
        .set("VK_DRIVER_FILES", machine.install("mine_icd.json"));
    assert_eq!(machine.chosen().0, "mine");
}

#[test]
fn applying_pins_one_driver_or_unsets_the_pins_or_leaves_the_users_list() {
    let mut machine = Machine::new();
    let radeon = machine.install("radeon_icd.json");
    machine.env.set("VK_DRIVER_FILES", "/a.json:/b.json");
    machine.env.set("VK_LOADER_DRIVERS_SELECT", "*intel*");
    let applied = |requested| {
        let mut env = machine.env.clone();
        machine.resolve(requested).unwrap().apply(&mut env);
        // A program that it starts comes to the same choice.
        let nested = Selection::resolve(None, None, Utf8Path::new("/"), &env).unwrap();
        assert_eq!(nested.name(), requested.unwrap_or("/a.json:/b.json"));
        [
            "VK_DRIVER_FILES",
            "VK_ICD_FILENAMES",
            "VK_LOADER_DRIVERS_SELECT",
        ]
        .map(|name| {
            env.get_os(name)
                .map_or("unset".into(), |it| it.display().to_string())
        })
    };
    assert_eq!(
        applied(Some("radeon")),
        [radeon.as_str(), radeon.as_str(), "unset"]
    );
    assert_eq!(applied(Some("system")), ["unset", "unset", "*intel*"]);
    assert_eq!(applied(None), ["/a.json:/b.json", "unset", "*intel*"]);
}

#[test]
fn a_path_in_the_env_file_starts_from_the_file_even_when_direnv_exports_it() {
    let mut machine = Machine::new();
    let manifest = machine.manifest("mesa/dev_icd.json");
    machine.write(".env", "HLSL_VK_DRIVER=mesa/dev_icd.json");
    assert_eq!(
        machine.resolve(None).unwrap().driver().unwrap().manifest(),
        manifest
    );
    machine.env.set("HLSL_VK_DRIVER", "mesa/dev_icd.json");
    assert_eq!(
        machine.resolve(None).unwrap().driver().unwrap().manifest(),
        manifest
    );
}

#[test]
fn a_choice_that_cannot_hold_is_an_error_that_says_why() {
    let machine = Machine::new();
    machine.install("radeon_icd.json");
    let file = machine.write(".env", "HLSL_VK_DRIVER=radoen");
    let Err(Error::NoSuchDriver {
        chosen_by, near, ..
    }) = machine.resolve(None)
    else {
        panic!("a misspelt name was accepted");
    };
    assert_eq!(
        (chosen_by, near),
        (Source::File(file), vec!["radeon".into()])
    );

    for (path, expected) in [
        (machine.root.join("gone.json"), Problem::Missing),
        (machine.manifest("a:b/x.json"), Problem::SeparatorInPath),
        (machine.manifest("x.txt"), Problem::NotJson),
    ] {
        let error = machine.resolve(Some(path.as_str())).unwrap_err();
        assert!(
            matches!(&error, Error::Unusable { problem, .. } if *problem == expected),
            "{error}"
        );
    }
}

#[test]
fn a_manifest_that_is_nested_too_deeply_has_that_as_its_problem() {
    let machine = Machine::new();
    let lists = "[".repeat(64) + &"]".repeat(64);
    let text = format!(r#"{{"more": {lists}, "ICD": {{"library_path": "a.so"}}}}"#);
    machine.write("home/.config/vulkan/icd.d/lvp_icd.json", &text);
    let problem = machine.found()[0].problem().unwrap().to_string();
    assert!(problem.contains("the limit of 64 levels"), "{problem}");
}
