//! A store as format 1 has it. Installing is tested through `hd bootstrap`.
#![cfg(target_os = "linux")]

use camino::Utf8PathBuf;
use hd_testkit::{read, write, write_program};
use hlsl_bootstrap::{Error, Store, Tool};
use hlsl_fs::Environment;
use hlsl_process::CancelToken;

struct Stored {
    store: Store,
    dir: Utf8PathBuf,
    _temporary: tempfile::TempDir,
}

fn stored() -> Stored {
    let temporary = tempfile::tempdir().unwrap();
    let dir = hlsl_fs::canonicalize(&temporary).unwrap();
    let store = Store::new(&dir.join("tools"));
    write(
        store.dir().join("tools.json"),
        include_str!("fixtures/tools-1.json"),
    );
    for installed in store.installed().unwrap() {
        write_program(installed.file(), "");
    }
    write(store.prefixes().join("later-a1b2c3/bin/later"), "");
    Stored {
        store,
        dir,
        _temporary: temporary,
    }
}

fn offered(store: &Store, env: &mut Environment) -> Vec<Tool> {
    // Else this machine's lavapipe would be a rival.
    env.set("XDG_DATA_DIRS", "/none");
    let offer = store.offer(env).unwrap();
    offer.tools().iter().map(|it| it.tool()).collect()
}

#[test]
fn format_1_is_read_and_other_versions_of_a_tool_are_not_current() {
    let Stored { store, .. } = &stored();
    let installed = store.installed().unwrap();
    assert_eq!(
        Vec::from_iter(installed.iter().map(|it| (it.tool(), it.is_current()))),
        [
            (Tool::Compiler, true),
            (Tool::Lld, false),
            (Tool::Vulkan, true),
            (Tool::Lavapipe, true)
        ]
    );
    assert_eq!(
        installed[0].file(),
        store.prefixes().join("compiler-kNGugA/bin/clang++")
    );
}

#[test]
fn an_offer_adds_to_the_users_variables_once_and_can_be_taken_back() {
    let Stored { store, .. } = &stored();
    let own = [
        ("PATH", "/none"),
        ("LDFLAGS", "-L'a  b'"),
        ("CMAKE_PREFIX_PATH", "/mine"),
    ];
    let names = [
        "PATH",
        "LDFLAGS",
        "CMAKE_PREFIX_PATH",
        "LD_LIBRARY_PATH",
        "CC",
        "VK_ADD_DRIVER_FILES",
    ];
    let values = |env: &Environment| names.map(|it| env.get(it).map(String::from));
    let mut env = Environment::from_iter(own);
    let (tools, ours) = (offered(store, &mut env), store.prefixes());
    let (lld, vulkan) = (
        ours.join("lld-Kn6CYr/offered"),
        ours.join("vulkan-smBShA/offered"),
    );
    let expected = [
        format!("{lld}/bin:/none"),
        format!("-L'a  b' -B{lld}/bin -Wl,-rpath,{vulkan}/lib"),
        format!("/mine:{vulkan}"),
        format!("{vulkan}/lib"),
        format!("{ours}/compiler-kNGugA/bin/clang"),
        format!("{ours}/lavapipe-KWKAO1/share/vulkan/icd.d/lvp_icd.x86_64.json"),
    ]
    .map(Some);
    assert_eq!(values(&env), expected);
    assert_eq!(offered(store, &mut env), tools);
    assert_eq!(values(&env), expected);
    store.withdraw(&mut env);
    assert_eq!(values(&env), values(&Environment::from_iter(own)));
}

#[test]
fn a_tool_gives_way_to_the_users_and_one_that_is_gone_is_not_offered() {
    let Stored { store, dir, .. } = &stored();
    write_program(dir.join("bin/ld.lld"), "");
    let mut env = Environment::from_iter([("PATH", dir.join("bin").as_str()), ("CXX", "mine")]);
    assert_eq!(offered(store, &mut env), [Tool::Vulkan, Tool::Lavapipe]);
    assert_eq!((env.get("CC"), env.get("CXX")), (None, Some("mine")));

    fs_err::remove_dir_all(store.prefixes().join("lavapipe-KWKAO1")).unwrap();
    write_program(dir.join("bin/g++"), "");
    env.remove("CXX");
    assert_eq!(offered(store, &mut env), [Tool::Vulkan]);
}

#[test]
fn a_removal_keeps_the_other_tools_and_fails_a_command_that_had_just_begun() {
    let (Stored { store, .. }, cancel) = (&stored(), &CancelToken::default());
    let offer = store.offer(&mut Environment::default()).unwrap();
    let editor = store.edit("test", |_| (), cancel).unwrap();
    editor.remove(&[Tool::Lld], |_| ()).unwrap();
    assert!(matches!(
        offer.hold("test", |_| (), cancel),
        Err(Error::Removed(Tool::Lld))
    ));
    assert!(store.prefixes().join("later-a1b2c3").exists());
    assert_eq!(store.prefixes().read_dir().unwrap().count(), 4);
    editor.remove(&[], |_| ()).unwrap();
    assert_eq!(store.prefixes().read_dir().unwrap().count(), 0);
}

#[test]
fn leftovers_stay_while_a_tool_is_in_use() {
    let (Stored { store, .. }, cancel) = (&stored(), &CancelToken::default());
    let old = store.prefixes().join("lld-hd-Old123");
    write(old.join("bin/lld"), "");
    let offer = store.offer(&mut Environment::default()).unwrap();
    let held = offer.hold("build", |_| (), cancel).unwrap();
    let editor = store.edit("test", |_| (), cancel).unwrap();
    editor.tidy().unwrap();
    assert!(old.exists());
    drop(held);
    editor.tidy().unwrap();
    assert!(!old.exists());
}

#[test]
fn a_list_that_points_outside_is_damaged_and_a_newer_one_is_left_alone() {
    let Stored { store, .. } = &stored();
    let (file, cancel) = (store.dir().join("tools.json"), CancelToken::default());
    write(&file, read(&file).replace("lld-Kn6CYr", "../.."));
    assert!(matches!(store.installed(), Err(Error::Damaged(..))));

    write(&file, r#"{"version": 2}"#);
    let refusal = store.edit("test", |_| (), &cancel).unwrap_err();
    assert!(matches!(
        refusal,
        Error::Fs(hlsl_fs::Error::NewerFormat { .. })
    ));
    assert_eq!(read(&file), r#"{"version": 2}"#);
}

#[test]
fn only_prefixes_of_its_own_are_ever_deleted() {
    let (Stored { store, .. }, cancel) = (&stored(), &CancelToken::default());
    let theirs = [
        "project/notes",
        "cmake-master/notes",
        ".DS_Store",
        "lld-hd-a_file",
    ];
    let theirs = theirs.map(|it| store.prefixes().join(it));
    theirs.iter().for_each(|it| write(it, "work"));
    let editor = store.edit("test", |_| (), cancel).unwrap();
    editor.tidy().unwrap();
    editor.remove(&[], |_| ()).unwrap();
    assert_eq!(theirs.map(read), ["work"; 4]);
    assert_eq!(store.prefixes().read_dir().unwrap().count(), 4);
}

#[test]
fn the_users_own_sdk_headers_and_lavapipe_win() {
    let Stored { store, dir, .. } = &stored();
    write(dir.join("sdk/include/vulkan/vulkan.h"), "");
    write(dir.join("mesa/libvulkan_lvp.so"), "");
    let manifest = r#"{"file_format_version": "1.0.0",
        "ICD": {"library_path": "../../libvulkan_lvp.so", "api_version": "1.3.0"}}"#;
    write(dir.join("mesa/vulkan/icd.d/lvp_icd.json"), manifest);
    for (variable, value, tool) in [
        ("VULKAN_SDK", "sdk", Tool::Vulkan),
        ("CMAKE_PREFIX_PATH", "sdk", Tool::Vulkan),
        ("XDG_DATA_HOME", "mesa", Tool::Lavapipe),
        ("CMAKE_TOOLCHAIN_FILE", "tools.cmake", Tool::Compiler),
    ] {
        let mut rest = offered(store, &mut Environment::from_iter([("PATH", "/none")]));
        assert_eq!(rest.extract_if(.., |it| *it == tool).count(), 1);
        let mut env =
            Environment::from_iter([("PATH", "/none"), (variable, dir.join(value).as_str())]);
        assert_eq!(offered(store, &mut env), rest, "{variable}");
    }
}

#[test]
fn a_directory_that_cannot_be_seen_offers_nothing() {
    let Stored { store, .. } = &stored();
    let hidden = Store::new(&store.dir().join("tools.json/hd/tools"));
    assert_eq!(offered(&hidden, &mut Environment::default()), []);
}
