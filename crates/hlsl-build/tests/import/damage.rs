//! Whatever has happened to a paste, no option goes missing in silence.

use hlsl_build::TemplateName;
use hlsl_build::import::commands;
use proptest::prelude::*;
use proptest::sample::select;

/// What may stand between two options of a command that still goes on. `§` is the
/// shell's continuation mark.
const HARMLESS: &[&str] = &[
    " ",
    " §\n  ",
    " §\n",
    "§\n  ",
    "§\n",
    " § \n  ",
    "§ \t\n  ",
    " §\u{a0}\n  ",
    " § # it's needed\n  ",
    " §# why\n  ",
    "§ # why\n  ",
    " § :: why\n  ",
    " # why §\n  ",
    " §\n  # a line of \"comment\n  ",
    " §\n\n  ",
    " §\n  §\n  ",
    "\n  ",
    " `# why` §\n  ",
    " <# why #> §\n  ",
    " § ",
    " <your options here> ",
    " §\n  < other options > §\n  ",
    "\n  [more options]\n  ",
    " ... ",
    " $EXTRA_ARGS ",
    " \"${more[@]}\" ",
    " $(cat ../flags.txt) ",
    " %MORE% ",
    " $env:MORE ",
    " @more ",
    " ${{ matrix.lto && 'a b' || '' }} ",
    "\n  ${{ inputs.more }}\n  ",
    " $[[ inputs.more ]] ",
];

/// What may end a command, or take the next option for something else.
const HARMFUL: &[&str] = &[
    " && ",
    " | ",
    "; ",
    " ; ",
    " > log ",
    " 2>&1 ",
    " < in ",
    " <cut short ",
    " # ",
    "\n# ",
    "\n\n",
    "\n\n\n  ",
    "\nand if you like\n",
    "\n  or ",
    " §\n  # ",
    " § # ",
    " -B ",
    " -DDXC_DIR=\"a ",
    " -S ",
    " -C ",
    " -G ",
    " -D ",
    " ) ",
    " ` ",
    " ' ",
    " \" ",
    " stray ",
    " ${{ cut || ",
    " $( ",
    " -B §\n  ",
    " [ ",
    " ] ",
];

/// What stands before the first option, and after the source directory.
const SURROUNDINGS: &[(&str, &str)] = &[
    ("cmake -GNinja", ""),
    ("```\n$ cmake -GNinja", "\n```\n"),
    (
        "RUN mkdir b && cd b && cmake -GNinja",
        " && ninja\nCMD [\"sh\"]",
    ),
    (
        "  - script: >\n      cmake -GNinja",
        "\n    displayName: 'Configure'",
    ),
    ("C:\\b> cmake.exe -GNinja", "\r\n-- Configuring done"),
    ("PS C:\\b> & 'cmake' -GNinja", ""),
    ("(cd b; ${CMAKE} -GNinja", ")"),
];

/// Each option has a name that no other text has.
fn paste(around: (&str, &str), mark: &str, gaps: &[(&str, &str)]) -> (String, Vec<String>) {
    let (mut text, mut options) = (around.0.to_owned(), Vec::new());
    for (number, (gap, form)) in gaps.iter().enumerate() {
        let option = form.replace('§', &format!("NAME{number}_"));
        text += &(gap.replace('§', mark) + &option);
        options.push(option);
    }
    (format!("{text} ../llvm{}", around.1), options)
}

fn gaps(kinds: Vec<&'static str>) -> impl Strategy<Value = Vec<(&'static str, &'static str)>> {
    let forms = &["-D§=ON", "-D§:STRING=a", "-U§"][..];
    prop::collection::vec((select(kinds), select(forms)), 1..8)
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 2000, failure_persistence: None, ..<_>::default() })]

    #[test]
    fn harmless_damage_changes_no_option(
        around in select(SURROUNDINGS),
        mark in select(&["\\", "^", "`"][..]),
        gaps in gaps(HARMLESS.to_vec()),
    ) {
        // The first line's mark tells the shell.
        let around = (&*format!("{} {mark}\n   -Wno-dev", around.0), around.1);
        let (text, options) = paste(around, mark, &gaps);
        let found = commands(&text).map_err(|error| TestCaseError::fail(format!("{error}: {text}")))?;
        prop_assert_eq!(found.len(), 1, "{}", text);
        prop_assert_eq!(found[0].source(), Some("../llvm".into()), "{}", text);
        let imported = found[0].import(TemplateName::Llvm, &Default::default()).unwrap();
        prop_assert_eq!(&imported.flags()[3..], options, "{}", text);
    }

    #[test]
    fn every_option_is_kept_or_noted(
        around in select(SURROUNDINGS),
        mark in select(&["\\", "^", "`"][..]),
        gaps in gaps([HARMLESS, HARMFUL, HARMFUL].concat()),
        template in select(&[TemplateName::Llvm, TemplateName::Dxc][..]),
    ) {
        let (text, options) = paste(around, mark, &gaps);
        // A refusal loses nothing.
        let imported = commands(&text).and_then(|found| found[0].import(template, &Default::default()));
        for imported in imported.iter() {
            let noted = |option: &str| imported.notes().iter().any(|it| it.argument.contains(option));
            for option in &options {
                // Between quotes it is part of a value, as it would be for the shell.
                let is_quoted = text.contains(" ' ") || text.contains('"');
                let kept = |flag: &String| flag.trim_end_matches([';', '\\', '^', '`']) == option || (is_quoted && flag.contains(option));
                prop_assert!(
                    imported.flags().iter().any(kept) || noted(option),
                    "{} is lost from:\n{}\n{:#?}", option, text, imported
                );
            }
        }
    }
}
