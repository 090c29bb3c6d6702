use hd_testkit::{Snapshot, read, write};
use hlsl_build::Error;

use crate::project::Project;

const RECORD: &str = "hd-inputs.json";

#[test]
fn each_kind_of_input_is_built_whatever_its_time_and_nothing_else_is() {
    let project = Project::built();
    for (file, from, to, said, compiled) in [
        ("main.c", "main=1", "main=2", "main=2", &["main.c"][..]),
        ("second/value.h", "1", "2", "value=2", &["main.c"]),
        ("table.txt", "1", "2", "table=2", &["main.c"]),
        ("options.cmake", "1", "2", "option=2", &["main.c", "part.c"]),
    ] {
        project.edit_unseen(file, from, to);
        let before = Snapshot::of(&project.top);
        let changed = project.tree.changed_sources().unwrap();
        assert_eq!(changed.files(), [project.top.join(file)]);
        assert_eq!(project.build_plan().len(), 1);
        before.assert_unchanged();

        assert!(project.build().unwrap().contains(said), "{file}");
        assert!(project.reasons().ends_with(&format!("{changed} changed")));
        assert_eq!(project.take_compiled(), compiled);
        assert!(project.build_plan().is_empty(), "{file}");
    }
}

#[test]
fn a_file_that_was_written_with_the_same_content_is_no_change() {
    let project = Project::built();
    project.edit_unseen("second/value.h", "1", "2");
    project.edit_unseen("second/value.h", "2", "1");
    write(project.top.join("parts/.part.c.swp"), "");
    write(project.top.join("parts/notes.txt"), "");
    assert!(project.build_plan().is_empty());
}

#[test]
fn a_directory_that_takes_the_place_of_another_is_built() {
    let project = Project::new();
    project.add_old("other/value.h", "#define VALUE 2\n");
    project.build().unwrap();
    fs_err::remove_dir_all(project.top.join("second")).unwrap();
    fs_err::rename(project.top.join("other"), project.top.join("second")).unwrap();
    assert!(project.build().unwrap().contains("value=2"));
}

#[test]
fn a_new_file_that_ninja_has_not_heard_of_is_built() {
    let project = Project::built();
    project.add_old("first/value.h", "#define VALUE 2\n");
    assert!(project.build().unwrap().contains("value=2"));
    assert_eq!(project.take_compiled(), ["main.c"]);

    project.add_old("parts/new.c", "int added;\n");
    project.build().unwrap();
    assert_eq!(project.take_compiled(), ["new.c"]);

    for name in ["first/value.h", "parts/new.c"] {
        fs_err::remove_file(project.top.join(name)).unwrap();
    }
    assert!(project.build().unwrap().contains("value=1"));
    assert!(project.build_plan().is_empty());
}

#[test]
fn a_change_outlasts_a_build_of_other_targets() {
    let project = Project::built();
    project.edit_unseen("main.c", "main=1", "main=2");
    project
        .run(vec![project.planner().build(&["table.h".into()])])
        .unwrap();
    assert!(project.take_compiled().is_empty());
    assert!(project.build().unwrap().contains("main=2"));
}

#[test]
fn what_a_bare_ninja_built_from_an_undone_edit_is_built_again() {
    let project = Project::built();
    let [source, backup] = ["main.c", "main.bak"].map(|name| project.top.join(name));
    fs_err::rename(&source, &backup).unwrap();
    write(&source, read(&backup).replace("main=1", "main=2"));
    project.output_of("ninja", &[]);
    assert_eq!(project.take_compiled(), ["main.c"]);
    fs_err::rename(&backup, &source).unwrap();
    assert!(project.build().unwrap().contains("main=1"));
}

#[test]
fn an_edit_during_a_compile_is_built_before_the_step_ends() {
    // The header is in no record yet, since this is the first build.
    let project = Project::new();
    project.hook_once("after-compile", "sed -i s/1/2/ second/value.h");
    assert!(project.build().unwrap().contains("value=2"));
    assert!(
        project
            .reasons()
            .ends_with("again: value.h changed meanwhile")
    );
}

#[test]
fn an_edit_that_lasts_only_for_a_compile_leaves_no_trace() {
    for ending in ["true", "false"] {
        let project = Project::built();
        project.edit_unseen("main.c", "main=1", "main=2");
        project.hook_once("before-compile", "sed -i.bak s/1/3/ second/value.h");
        project.hook_once("after-compile", "mv second/value.h.bak second/value.h");
        // A build that fails has no second look; the next one makes up for it.
        let launcher = project.top.join("../launcher");
        let script = read(&launcher);
        write(&launcher, format!("{script}\n{ending}"));
        assert_eq!(project.build().is_ok(), ending == "true");
        write(&launcher, script);
        assert!(project.build().unwrap().starts_with("main=2 value=1"));
    }
}

#[test]
fn sources_that_never_hold_still_fail_the_build() {
    let project = Project::new();
    project.hook("after-compile", "echo >>second/value.h");
    match project.build() {
        Err(Error::KeepsChanging { changes, .. }) => assert_eq!(changes.to_string(), "value.h"),
        other => panic!("{other:?}"),
    }
    project.hook("after-compile", ":");
    project.take_compiled();
    project.build().unwrap();
    assert_eq!(project.take_compiled(), ["main.c"]);
}

#[test]
fn with_no_record_or_a_damaged_one_only_what_changed_is_compiled() {
    let project = Project::built();
    let record = project.tree.dir().join(RECORD);
    let build = || project.run(vec![project.planner().build(&[])]).unwrap();
    write(&record, "{");
    build();
    fs_err::remove_file(&record).unwrap();
    build();
    assert!(project.take_compiled().is_empty());

    fs_err::remove_file(&record).unwrap();
    project.edit_unseen("second/value.h", "1", "2");
    assert!(project.build().unwrap().contains("value=2"));
    assert_eq!(project.take_compiled(), ["main.c"]);
}

#[test]
fn format_1_of_the_record_is_read() {
    let project = Project::built();
    let stored = include_str!("../fixtures/hd-inputs-1.json").replace("TOP", project.top.as_str());
    write(project.tree.dir().join(RECORD), stored);
    // It has other content for the header, and is newer than every object.
    let changed = project.tree.changed_sources().unwrap();
    assert_eq!(changed.files(), [project.top.join("second/value.h")]);
}

#[test]
fn llvms_nested_tree_goes_by_content_too() {
    let project = Project::built();
    project.output_of("cmake", &["-GNinja", "-S..", "-BNATIVE"]);
    project.output_of("ninja", &["-CNATIVE"]);
    project.edit_unseen("main.c", "main=1", "main=2");
    project.build().unwrap();
    project.output_of("ninja", &["-CNATIVE"]);
    let nested = project.tree.dir().join("NATIVE/program");
    assert!(project.output_of(nested.as_str(), &[]).contains("main=2"));
}

#[test]
fn what_was_built_from_stays_known_after_a_later_build() {
    let project = Project::built();
    let first = project.tree.built_from().unwrap();
    assert!(first.changes().unwrap().is_empty());
    project.edit_unseen("main.c", "main=1", "main=2");
    project.build().unwrap();
    assert_eq!(
        first.changes().unwrap().files(),
        [project.top.join("main.c")]
    );
}

#[test]
fn an_overwritten_program_is_linked_again_even_past_a_configure() {
    for configures in [false, true] {
        let project = Project::built();
        let (right, program) = (project.build().unwrap(), project.tree.dir().join("program"));
        hd_testkit::write_program(&program, "echo another");
        assert_eq!(project.tree.changed_sources().unwrap().files(), [program]);
        if configures {
            write(project.top.join("script.cmake"), "# edited\n");
        }
        assert_eq!(project.build().unwrap(), right);
        assert!(project.take_compiled().is_empty() && project.build_plan().is_empty());
    }
}

#[test]
fn among_thousands_of_headers_the_edited_one_is_named() {
    let project = Project::new();
    let names = Vec::from_iter((0..2_500).map(|number| format!("first/h{number}.h")));
    for (number, name) in names.iter().enumerate() {
        write(project.top.join(name), format!("extern int a{number};\n"));
    }
    let includes = names.iter().map(|name| format!("#include \"../{name}\"\n"));
    write(
        project.top.join("parts/part.c"),
        String::from_iter(includes),
    );
    project.build().unwrap();
    for name in [&names[0], &names[999], &names[2_499]] {
        project.edit_unseen(name, "int a", "int b");
        let changed = project.tree.changed_sources().unwrap();
        assert_eq!(changed.files(), [project.top.join(name)]);
        project.build().unwrap();
    }
}
