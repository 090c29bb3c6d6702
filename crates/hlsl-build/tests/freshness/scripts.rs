use hd_testkit::{read, write};
use hlsl_build::Staleness;

use crate::project::Project;

const SCRIPT: &str = r#"
set(here ${CMAKE_CURRENT_LIST_DIR})
include(${here}/outer.cmake)
include(${here}/optional.cmake OPTIONAL)
if(EXISTS ${here}/local.cmake)
  include(${here}/local.cmake)
endif()
file(READ ${here}/text text)
set(CHOICE "${inner}${optional}${local}${text}" CACHE STRING "")
"#;

fn with_includes() -> Project {
    let project = Project::new();
    for (name, text) in [
        ("script.cmake", SCRIPT),
        (
            "outer.cmake",
            "set(CMAKE_MODULE_PATH ${here})\ninclude(Inner)\n",
        ),
        ("Inner.cmake", "set(inner a)\n"),
        ("text", "d"),
    ] {
        write(project.top.join(name), text);
    }
    project
}

fn choice(project: &Project) -> String {
    project.build().unwrap();
    let cache = read(project.tree.dir().join("CMakeCache.txt"));
    let mut values = cache
        .lines()
        .filter_map(|line| line.strip_prefix("CHOICE:STRING="));
    values.next().unwrap().into()
}

#[test]
fn every_file_that_a_script_reads_or_looks_for_takes_effect() {
    let project = with_includes();
    assert_eq!(choice(&project), "ad");
    project.take_compiled();
    for (name, text, expected) in [
        ("Inner.cmake", "set(inner A)\n", "Ad"),
        ("optional.cmake", "set(optional b)\n", "Abd"),
        ("local.cmake", "set(local c)\n", "Abcd"),
        ("text", "D", "AbcD"),
    ] {
        project.add_old(name, text);
        let staleness = project.tree.staleness(&project.configuration()).unwrap();
        assert_eq!(staleness, Some(Staleness::Script(project.top.join(name))));
        assert_eq!(choice(&project), expected);
        assert!(project.build_plan().is_empty());
    }
    assert!(project.take_compiled().is_empty());
}

#[test]
fn finding_the_includes_does_not_configure_the_project_twice() {
    let project = with_includes();
    let count = "file(APPEND ${CMAKE_SOURCE_DIR}/../configures x)\nset(OPTION 1)\n";
    write(project.top.join("options.cmake"), count);
    project.build().unwrap();
    assert_eq!(read(project.top.join("../configures")), "x");
}

#[test]
fn an_include_that_is_edited_while_cmake_runs_counts_as_not_built() {
    let project = with_includes();
    let edit = "file(WRITE ${CMAKE_SOURCE_DIR}/text D)";
    let once =
        format!("file(READ text old)\nif(old STREQUAL \"d\")\n{edit}\nendif()\nset(OPTION 1)\n");
    write(project.top.join("options.cmake"), once);
    let unbuilt = || project.tree.built_from().unwrap().changes().unwrap();
    assert_eq!(choice(&project), "ad");
    assert_eq!(unbuilt().files(), [project.top.join("text")]);
    assert_eq!(choice(&project), "aD");
    assert!(unbuilt().is_empty());
}

#[test]
fn a_stamp_that_lists_no_includes_holds_until_one_is_edited() {
    let project = with_includes();
    project.build().unwrap();
    let file = project.tree.dir().join("hd-tree.json");
    let mut stamp: serde_json::Value = serde_json::from_str(&read(&file)).unwrap();
    stamp.as_object_mut().unwrap().remove("included").unwrap();
    write(&file, stamp.to_string());
    assert!(project.build_plan().is_empty());
    project.edit_unseen("Inner.cmake", "inner a", "inner A");
    assert_eq!(choice(&project), "Ad");
}
