//! Freshness and the guards of a tree, with the real CMake.

use camino::Utf8PathBuf;
use hd_testkit::{read, write};
use hlsl_build::{
    Configuration, Error, Placeholders, Plan, Planner, Refresh, Runner, Staleness, State, Template,
    TemplateName, Tree,
};
use hlsl_fs::Environment;

/// Keeps an answer that it derived, as LLVM's projects do.
const PROJECT: &str = r#"
cmake_minimum_required(VERSION 3.20)
project(Small NONE)
set(DERIVED "${ANSWER}${SCRIPTED}" CACHE STRING "")
if(BREAK)
  message(FATAL_ERROR "broken")
endif()
file(WRITE ${CMAKE_BINARY_DIR}/seen "${DERIVED}|${GOLDENIMAGE_DIR}")
add_custom_command(OUTPUT object COMMAND ${CMAKE_COMMAND} -E touch object)
add_custom_target(small ALL DEPENDS object)
add_custom_target(failing COMMAND ${CMAKE_COMMAND} -E false)
"#;

struct Project {
    top: Utf8PathBuf,
    tree: Tree,
    env: Environment,
    _dir: tempfile::TempDir,
}

impl Project {
    fn new() -> Self {
        let dir = tempfile::tempdir().unwrap();
        let around = hlsl_fs::canonicalize(dir.path()).unwrap();
        let top = around.join("src");
        write(top.join("CMakeLists.txt"), PROJECT);
        write(top.join("script.cmake"), "");
        Self {
            tree: Tree::new(top.join("build"), &top, around.join("build.lock")),
            top,
            env: Environment::from_env(),
            _dir: dir,
        }
    }

    fn configuration(&self, options: &[&str]) -> Configuration {
        let script = self.top.join("script.cmake");
        let template = Template::new(
            TemplateName::Dxc,
            options.iter().copied().chain(["-C", script.as_str()]),
            "a test",
        );
        Configuration::new(&self.top, &template.unwrap(), &Placeholders::default()).unwrap()
    }

    fn planner(&self) -> Planner<'_> {
        Planner::new(&self.tree, &self.env, &|_| Ok(false))
    }

    fn run(&self, plan: Plan) -> Result<(), Error> {
        Runner::new("a test", |_| ()).run_all(plan, &self.env)
    }

    /// What the project saw.
    fn configure(&self, options: &[&str]) -> Result<String, Error> {
        self.run(
            self.planner()
                .configure(&self.configuration(options), Refresh::IfStale)?,
        )?;
        Ok(read(self.tree.dir().join("seen")))
    }

    fn staleness(&self, options: &[&str]) -> Option<Staleness> {
        self.tree.staleness(&self.configuration(options)).unwrap()
    }
}

#[test]
fn every_change_takes_effect_and_objects_stay() {
    let project = Project::new();
    assert_eq!(
        project
            .configure(&["-DANSWER=1", "-DGOLDENIMAGE_DIR=g"])
            .unwrap(),
        "1|g"
    );
    project.run(vec![project.planner().build(&[])]).unwrap();
    assert_eq!(
        project.staleness(&["-DANSWER=1", "-DGOLDENIMAGE_DIR=g"]),
        None
    );

    assert_eq!(project.configure(&["-DANSWER=1"]).unwrap(), "1|");
    assert_eq!(project.configure(&["-DANSWER=2"]).unwrap(), "2|");
    assert_eq!(project.configure(&[]).unwrap(), "|");
    write(
        project.top.join("script.cmake"),
        "set(SCRIPTED s CACHE STRING \"\")",
    );
    assert_eq!(
        project.staleness(&[]),
        Some(Staleness::Script(project.top.join("script.cmake")))
    );
    assert_eq!(project.configure(&[]).unwrap(), "s|");

    let rebuild = project
        .planner()
        .update(&project.configuration(&[]), Refresh::IfStale, &[]);
    assert!(rebuild.unwrap().is_empty());
}

#[test]
fn a_failed_configure_leaves_nothing_in_the_cache() {
    let project = Project::new();
    project.configure(&["-DANSWER=1"]).unwrap();
    assert!(matches!(
        project.configure(&["-DANSWER=2", "-DBREAK=ON"]),
        Err(Error::Failed { .. })
    ));
    assert_eq!(
        project.staleness(&["-DANSWER=1"]),
        Some(Staleness::Unfinished)
    );
    assert_eq!(project.configure(&["-DANSWER=1"]).unwrap(), "1|");
}

#[test]
fn an_edit_of_the_cache_is_noticed() {
    let project = Project::new();
    project.configure(&["-DANSWER=1"]).unwrap();
    let edit = project
        .env
        .command("cmake")
        .args(["-DANSWER=9", project.tree.dir().as_str()])
        .output();
    assert!(edit.unwrap().status.success());
    assert_eq!(
        project.staleness(&["-DANSWER=1"]),
        Some(Staleness::Cache(vec!["ANSWER".into()]))
    );
}

#[test]
fn the_state_follows_the_last_build() {
    let project = Project::new();
    let state = || State::of(project.tree.dir());
    assert_eq!(state(), State::Unconfigured);
    project.configure(&[]).unwrap();
    assert_eq!(state(), State::Configured);
    assert!(
        project
            .env
            .command("ninja")
            .current_dir(project.tree.dir())
            .output()
            .unwrap()
            .status
            .success()
    );
    assert_eq!(state(), State::Built);
    assert!(
        project
            .run(vec![project.planner().build(&["failing".into()])])
            .is_err()
    );
    assert_eq!(state(), State::Configured);
}

#[test]
fn a_tree_that_another_command_is_starting_is_not_taken_for_foreign_files() {
    for _ in 0..40 {
        let project = Project::new();
        let configuration = project.configuration(&[]);
        std::thread::scope(|scope| {
            let writer = scope.spawn(|| project.configure(&[]).unwrap());
            while !writer.is_finished() {
                project.tree.staleness(&configuration).unwrap();
            }
        });
    }
}

#[test]
fn only_this_checkouts_build_tree_is_removed() {
    let (project, other) = (Project::new(), Project::new());
    other.configure(&[]).unwrap();
    write(project.top.join("notes/mine.txt"), "mine");
    let removal = |dir: Utf8PathBuf| {
        Planner::new(&Tree::new(dir, &project.top, ""), &project.env, &|_| {
            Ok(false)
        })
        .remove()
    };
    assert!(matches!(
        removal(project.top.clone()),
        Err(Error::HoldsSources { .. })
    ));
    assert!(matches!(
        removal(project.top.join("notes")),
        Err(Error::NotABuildTree { .. })
    ));
    assert!(matches!(
        removal(other.tree.dir().into()),
        Err(Error::ForeignTree { .. })
    ));
    let tracked = Planner::new(&other.tree, &other.env, &|_| Ok(true)).remove();
    assert!(matches!(tracked, Err(Error::HoldsSources { .. })));

    other.run(other.planner().remove().unwrap()).unwrap();
    assert!(!other.tree.dir().exists());
}

#[cfg(unix)]
#[test]
fn format_1_of_the_stamp_is_read_whole() {
    let project = Project::new();
    project.configure(&["-DANSWER=42"]).unwrap();
    let stored = include_str!("fixtures/hd-tree-1.json").replace("TOP", project.top.as_str());
    write(project.tree.dir().join("hd-tree.json"), stored);
    assert_eq!(project.staleness(&["-DANSWER=42"]), None);
    assert_eq!(project.tree.remembered().unwrap(), ["-DANSWER=42"]);
}
