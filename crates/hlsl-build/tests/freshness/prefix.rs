use hd_testkit::{read, write};

use crate::project::Project;

fn installed() -> Project {
    let project = Project::new();
    write(project.top.join("headers/topic/only.h"), "");
    project.install().unwrap();
    assert!(project.prefix.join("include/topic/only.h").exists());
    assert!(project.install_plan().is_empty());
    project
}

fn drop_topic(project: &Project) {
    fs_err::remove_dir_all(project.top.join("headers/topic")).unwrap();
}

#[test]
fn a_change_is_installed_whatever_its_time() {
    let project = installed();
    for (from, to) in [("1", "2"), ("2", "3")] {
        project.edit_unseen("headers/public.h", from, to);
        project.edit_unseen("second/value.h", from, to);
        project.install().unwrap();
        assert!(project.reasons().ends_with("public.h changed"));
        assert!(read(project.prefix.join("include/public.h")).contains(to));
        let said = project.output_of(project.prefix.join("bin/program").as_str(), &[]);
        assert!(said.contains(&format!("value={to}")), "{said}");
    }
    assert!(project.install_plan().is_empty());
}

#[test]
fn what_is_no_longer_installed_goes_and_the_users_files_stay() {
    let project = installed();
    write(project.top.join("headers/adopted.h"), "");
    project.install().unwrap();
    let mine =
        ["bin/mine", "include/mine.h", "include/adopted.h"].map(|it| project.prefix.join(it));
    mine.iter().for_each(|file| write(file, "mine"));
    hlsl_fs::symlink("program".into(), &project.prefix.join("bin/alias")).unwrap();
    drop_topic(&project);
    fs_err::remove_file(project.top.join("headers/adopted.h")).unwrap();

    project.install().unwrap();
    assert!(!project.prefix.join("include/topic").exists());
    assert!(project.install_plan().is_empty());
    project.edit_unseen("headers/public.h", "1", "2");
    project.install().unwrap();
    assert_eq!(mine.map(read), ["mine"; 3]);
    assert!(project.prefix.join("bin/alias").exists());
}

#[test]
fn a_link_that_no_manifest_lists_goes_with_its_rule() {
    let project = installed();
    let link = project.prefix.join("bin/program-dxc");
    project.hook_once("after-install", &format!("ln -s program {link}"));
    for (from, to, is_there) in [("1", "2", true), ("2", "3", false)] {
        project.edit_unseen("headers/public.h", from, to);
        project.install().unwrap();
        assert_eq!(link.exists(), is_there);
    }
}

#[test]
fn a_link_that_is_still_installed_stays() {
    let project = Project::new();
    let (lists, link) = (
        project.top.join("CMakeLists.txt"),
        project.top.join("shell"),
    );
    hlsl_fs::symlink("/bin/sh".into(), &link).unwrap();
    write(
        &lists,
        read(&lists) + "install(FILES shell DESTINATION bin)\n",
    );
    for _ in 0..3 {
        project.install().unwrap();
        assert!(project.prefix.join("bin/shell").exists());
        fs_err::remove_file(project.prefix.join("bin/program")).unwrap();
    }
}

#[test]
fn what_a_failed_install_copied_goes_too() {
    let project = Project::new();
    write(project.top.join("headers/topic/only.h"), "");
    project.hook_once("after-install", "false");
    project.install().unwrap_err();
    assert!(project.prefix.join("include/topic/only.h").exists());
    drop_topic(&project);
    project.install().unwrap();
    assert!(!project.prefix.join("include/topic").exists());
}

#[test]
fn with_no_list_of_its_own_it_goes_by_cmakes_manifest() {
    let project = installed();
    fs_err::remove_file(project.prefix.join("hd-install-files.json")).unwrap();
    drop_topic(&project);
    project.install().unwrap();
    assert!(!project.prefix.join("include/topic").exists());
}

#[test]
fn format_1_of_the_list_is_read() {
    let project = installed();
    let stored = include_str!("../fixtures/hd-install-files-1.json");
    write(project.prefix.join("hd-install-files.json"), stored);
    let plan = project.install_plan();
    assert!(plan[0].reason().ends_with(": lost.h changed"), "{plan:?}");
}

#[test]
fn an_installed_file_that_was_altered_or_deleted_comes_back() {
    let project = installed();
    let [header, other] =
        ["public.h", "topic/only.h"].map(|it| project.prefix.join("include").join(it));
    project.edit_unseen(&header, "1", "2");
    fs_err::remove_file(&other).unwrap();
    project.install().unwrap();
    assert_eq!([header, other].map(read), ["// 1\n", ""]);
}

#[test]
fn an_edit_during_the_install_is_installed() {
    let project = Project::new();
    project.hook_once("after-install", "sed -i s/1/2/ headers/public.h");
    project.install().unwrap();
    assert_eq!(read(project.prefix.join("include/public.h")), "// 2\n");
}

#[test]
fn inherited_variables_do_not_redirect_it() {
    let mut project = Project::new();
    let stage = project.top.join("../stage");
    project.env.set("DESTDIR", &stage);
    project.env.set("CMAKE_INSTALL_MODE", "ABS_SYMLINK");
    project.install().unwrap();
    let header = project.prefix.join("include/public.h");
    assert!(header.is_file() && !header.is_symlink() && !stage.exists());

    project
        .run(vec![project.planner().build(&["install".into()])])
        .unwrap();
    assert!(
        stage.exists(),
        "whoever names the target means their DESTDIR"
    );
}
