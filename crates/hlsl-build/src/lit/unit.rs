//! The GoogleTest programs of LLVM, Clang and DXC, by the paths of their sources.

use camino::{Utf8Path, Utf8PathBuf};

use crate::{Error, Result, Tree};

pub(super) struct UnitTests {
    /// What to give lit: a path in the suite's directory, which need not exist.
    pub input: Utf8PathBuf,
    pub targets: Vec<String>,
    /// Says so when more tests run than the path holds.
    pub note: Option<String>,
}

impl Tree {
    /// `None` unless `path` is in a project's `unittests` or `test/Unit`.
    pub(super) fn unit_tests(&self, path: &Utf8Path) -> Result<Option<UnitTests>> {
        let is_top = |dir: &&Utf8Path| dir.ends_with("unittests") || dir.ends_with("test/Unit");
        let mut inside = path.ancestors().take_while(|it| *it != self.checkout());
        let Some(top) = inside.find(is_top) else {
            return Ok(None);
        };
        let project = top
            .ancestors()
            .nth(if top.ends_with("Unit") { 2 } else { 1 });
        let (project, asked) = (
            project.unwrap_or(top),
            path.strip_prefix(top).unwrap_or(path),
        );
        let (sources, whole) = (
            project.join("unittests"),
            self.tools_target(&project.join("test"))?,
        );
        let targets = match self.targets() {
            Err(Error::NotConfigured { .. }) => {
                let (input, targets, note) = (path.into(), vec![whole], None);
                return Ok(Some(UnitTests {
                    input,
                    targets,
                    note,
                }));
            }
            targets => targets?,
        };
        let outside = || Error::NotInLitSuite { path: path.into() };
        let suite = &targets
            .iter()
            .find(|it| it.0 == whole)
            .ok_or_else(outside)?
            .1;
        let built = suite.with_file_name("unittests");
        let programs = Vec::from_iter(targets.iter().filter(|it| it.0.ends_with("Tests")));
        for dir in asked.ancestors() {
            let (source_dir, build_dir) = (sources.join(dir), built.join(dir));
            if !source_dir.join("CMakeLists.txt").exists() {
                continue;
            } else if !targets.iter().any(|it| it.1 == build_dir) {
                // Such as the tests of a back end that is turned off.
                break;
            }
            // Most of Clang's directories give their files to one program at the top.
            if programs.iter().any(|it| it.1 == build_dir) || !has_sources(&source_dir) {
                let below = programs.iter().filter(|it| it.1.starts_with(&build_dir));
                let targets = Vec::from_iter(below.map(|it| it.0.clone()));
                let shown = source_dir
                    .strip_prefix(self.checkout())
                    .unwrap_or(&source_dir);
                let note = format!("unit tests run by program, so all of {shown} runs");
                return match targets.is_empty() {
                    true => Err(outside()),
                    false => Ok(Some(UnitTests {
                        input: suite.join("Unit").join(dir).components().collect(),
                        targets,
                        note: (dir != asked).then_some(note),
                    })),
                };
            }
        }
        Err(outside())
    }

    /// DXC's lit finds Clang's unit tests from a source path only when told where they are.
    pub(super) fn unit_parameter(&self) -> Option<String> {
        let config = self.dir().join("tools/clang/test/Unit/lit.site.cfg");
        (config.exists()).then(|| format!("--param=clang_unit_site_config={config}"))
    }
}

fn has_sources(dir: &Utf8Path) -> bool {
    let mut entries = dir.read_dir_utf8().into_iter().flatten().flatten();
    entries.any(|it| matches!(it.path().extension(), Some("cpp" | "c")))
}
