//! Templates, profiles and the arguments that are added to them.

use hlsl_build::{
    Configuration, Error, Placeholder, Placeholders, Profile, Template, TemplateName,
};
use hlsl_fs::Environment;
use proptest::prelude::*;

const NAMED: [(&str, Placeholder); 3] = [
    ("HD_LLVM_SRC", Placeholder::LlvmSrc),
    ("HD_DXC_BIN_DIR", Placeholder::DxcBinDir),
    ("HD_GOLDEN_DIR", Placeholder::GoldenDir),
];

fn template(words: &[&str]) -> Result<Template, Error> {
    Template::new(TemplateName::Dxc, words.iter().copied(), "a test")
}

fn words(text: &str) -> Vec<String> {
    text.split_whitespace().map(String::from).collect()
}

fn configuration(words: &[&str]) -> Configuration {
    Configuration::new("/src", &template(words).unwrap(), &Placeholders::default()).unwrap()
}

#[derive(Clone, Debug)]
enum Piece {
    Text(String),
    Placeholder(usize, bool),
}

proptest! {
    #[test]
    fn expansion_fills_each_placeholder_once_and_keeps_all_else(
        arguments in prop::collection::vec(prop::collection::vec(prop_oneof![
            "[ ;\"'é=}/-][a-z $;\"'{]{0,5}".prop_map(Piece::Text),
            (0..3usize, any::<bool>()).prop_map(|(which, braced)| Piece::Placeholder(which, braced)),
        ], 0..4), 0..6),
        values in prop::collection::vec(prop::option::of("([a-z ;\"'$]|\\$HD_LLVM_SRC){0,4}"), 3),
    ) {
        let written = arguments.iter().map(|pieces| {
            let spell = |piece: &Piece| match piece {
                Piece::Text(text) => text.clone(),
                Piece::Placeholder(which, true) => format!("${{{}}}", NAMED[*which].0),
                Piece::Placeholder(which, false) => format!("${}", NAMED[*which].0),
            };
            format!("-DX={}", pieces.iter().map(spell).collect::<String>())
        });
        let expected: Vec<_> = arguments.iter().filter_map(|pieces| {
            let fill = |piece: &Piece| match piece {
                Piece::Text(text) => Some(text.clone()),
                Piece::Placeholder(which, _) => values[*which].clone(),
            };
            Some(format!("-DX={}", pieces.iter().map(fill).collect::<Option<String>>()?))
        }).collect();
        let mut given = Placeholders::default();
        for ((_, placeholder), value) in NAMED.iter().zip(&values) {
            if let Some(value) = value {
                given = given.with(*placeholder, value);
            }
        }
        let template = Template::new(TemplateName::Dxc, written, "a test").unwrap();
        prop_assert_eq!(template.expand(&given).words(), expected);
    }
}

#[test]
fn a_script_with_no_value_goes_with_its_option() {
    let template = template(&[
        "-DA=1${HD_SEMI}2",
        "-C",
        "$HD_DXC_SRC/x.cmake",
        "-DB=${HD_DOLLAR}HD_X",
    ])
    .unwrap();
    assert_eq!(
        template.expand(&Placeholders::default()).words(),
        ["-DA=1;2", "-DB=$HD_X"]
    );
}

#[test]
fn mistakes_are_named() {
    let error = template(&["-DA=$HD_LVM_SRC"]).unwrap_err();
    assert!(
        matches!(error, Error::UnknownPlaceholder { name, origin, near } if name == "HD_LVM_SRC" && origin == "a test" && near[0] == "HD_LLVM_SRC")
    );
    assert!(matches!(
        template(&["-DA=${HD_SEMI"]),
        Err(Error::UnclosedPlaceholder { .. })
    ));
    for incomplete in ["-C", "-DA"] {
        assert!(matches!(
            template(&[incomplete]),
            Err(Error::IncompleteArgument { .. })
        ));
    }
    for reserved in ["-GUnix Makefiles", "-B/elsewhere"] {
        assert!(matches!(
            template(&[reserved]),
            Err(Error::ReservedArgument { .. })
        ));
    }
}

#[test]
fn additions_come_before_the_script_and_nothing_later_undoes_them() {
    let mut template = template(&["-DA=1", "-C", "x.cmake", "-D", "B:BOOL=ON"]).unwrap();
    template.add(["-DB=OFF"], "a test").unwrap();
    assert_eq!(
        template.arguments().words(),
        words("-DA=1 -DB=OFF -C x.cmake")
    );
}

#[test]
fn every_built_in_list_and_profile_is_valid_and_asks_only_for_tools_that_are_there() {
    for name in TemplateName::ALL {
        let built_in = Template::built_in(name, &Environment::default());
        assert_eq!(
            Template::new(name, built_in.arguments().words(), "built in").unwrap(),
            built_in
        );
        assert_eq!(built_in.arguments().value("LLVM_ENABLE_LLD"), None);
        assert_eq!(
            built_in.arguments().value("CMAKE_EXPORT_COMPILE_COMMANDS"),
            Some("ON")
        );
    }
    let profiles = Profile::built_in();
    assert_eq!(
        Vec::from_iter(profiles.keys()),
        ["asan", "no-asserts", "shared-libs"]
    );
    let llvm = Template::built_in(TemplateName::Llvm, &Environment::default());
    let changed = profiles["no-asserts"].apply(llvm, "built in").unwrap();
    assert_eq!(
        changed.arguments().value("LLVM_ENABLE_ASSERTIONS"),
        Some("OFF")
    );
}

#[test]
fn a_list_that_lacks_what_correctness_needs_gets_it() {
    let bare = Template::new(
        TemplateName::Offload,
        ["-DDXC_DIR=/old", "-DGOLDENIMAGE_DIR=/old"],
        "a test",
    )
    .unwrap();
    let values = Placeholders::default()
        .with(Placeholder::LlvmCmakeDir, "/p/lib/cmake/llvm")
        .with(Placeholder::DxcBinDir, "/new");
    let configuration = Configuration::new("/src", &bare, &values).unwrap();
    let value = |name| configuration.arguments().value(name);
    assert_eq!(value("LLVM_DIR"), Some("/p/lib/cmake/llvm"));
    assert_eq!(value("DXC_DIR"), Some("/new"));
    assert!(value("DXC_EXECUTABLE").unwrap().starts_with("/new/dxc"));
    assert_eq!(value("DXV_EXECUTABLE"), Some(""));
    assert_eq!(value("SUPPORTS_SPIRV"), Some("True"));
    assert_eq!(value("GOLDENIMAGE_DIR"), None);
}

#[test]
fn remembered_arguments_are_replaced_forgotten_or_refused() {
    let mut remembering = configuration(&[]);
    remembering
        .remember(
            &words("-DA=1 -DB_X=1 -DC=1 -Wno-dev"),
            &words("-D A=2 -UB_* -Wno-dev -UD"),
        )
        .unwrap();
    assert_eq!(
        remembering.arguments().words(),
        words("-GNinja -DC=1 -D A=2 -Wno-dev -UD")
    );
    for resolved in ["-DDXC_DIR:PATH=/x", "-DCMAKE_BUILD_TYPE=Debug", "-ULLVM_*"] {
        let refusal = configuration(&[]).remember(&[], &words(resolved));
        assert!(
            matches!(refusal, Err(Error::ReservedArgument { .. })),
            "{resolved}"
        );
    }
}

#[test]
fn a_path_that_cmake_cannot_take_is_refused() {
    let with = |path| {
        Configuration::new(
            "/src",
            &template(&[]).unwrap(),
            &Placeholders::default().with(Placeholder::DxcSrc, path),
        )
    };
    for path in ["/a;b", "/a\"b", "/a${b}", "/a[b"] {
        assert!(
            matches!(with(path), Err(Error::UnusablePath { .. })),
            "{path}"
        );
    }
    assert!(with("/a b/é/it's/$5/[x]").is_ok());
}
