//! Changes to files.

use hd_testkit::Repo;

use crate::fault::Checked;
use crate::game::Game;
use crate::model::Place;
use crate::sources::{DXC_CACHE_SCRIPT, Part};

#[derive(Clone, Copy, Debug)]
pub struct Edit {
    pub at: Place,
    pub part: Part,
    pub health: Health,
    pub time: Time,
    /// Makes the new text unlike any other.
    pub number: u32,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Health {
    Good,
    /// A program regresses, a test fails, or LLVM installs one file fewer.
    Bad,
    Unbuildable,
}

/// The time that a changed file gets.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Time {
    Now,
    /// As after `mv`, `cp -p` or `rsync -a`.
    Old,
}

impl Edit {
    pub fn file(&self) -> String {
        file(self.at, self.part)
    }

    pub fn command(&self) -> String {
        let (at, path, number) = (self.at, self.file(), self.number);
        let good = self.health == Health::Good;
        let label = format!(r#"#define LABEL "edit{number}""#);
        let shader = format!(
            "s/= [A-z]* /= {} /",
            if good { "Buf[GI]" } else { "Missing" }
        );
        let change = match self.part {
            Part::Source => {
                let regressed = u8::from(self.health == Health::Bad);
                let builds = u8::from(self.health != Health::Unbuildable);
                let knobs = format!("2s/.$/{regressed}/; 3s/.$/{builds}/");
                format!("sed -i '1s/.*/{label}/; {knobs}' {path}")
            }
            Part::Header => {
                let source = file(at, Part::Source);
                format!(
                    "echo '{label}' >{path}; grep -q label.h {source} || \
                     sed -i '1s/.*/#include \"label.h\"/' {source}"
                )
            }
            Part::Test => format!("sed -i '{shader}' {path}"),
            Part::NewTest => format!("sed '{shader}' {} >{path}", file(at, Part::Test)),
            Part::CMake if at.repo == Repo::Llvm && good => format!(
                "echo 'install(FILES lib/Headers/hlsl.h DESTINATION include RENAME topic.h)' >>{path}"
            ),
            Part::CMake if at.repo == Repo::Llvm => format!("sed -i /topic.h/d {path}"),
            Part::CMake => format!(
                "echo 'set(CHOICE \"edit{number}\" CACHE STRING \"\")' >{path}; \
                 grep -q Choice {at}/{DXC_CACHE_SCRIPT} || \
                 echo 'include(${{CMAKE_CURRENT_LIST_DIR}}/Choice.cmake)' >>{at}/{DXC_CACHE_SCRIPT}"
            ),
        };
        match self.time {
            Time::Now => change,
            // Each has its own time, or git itself might not see the edit.
            Time::Old => format!("{change}; touch -d @{} {path}", 1_000_000_000 + number),
        }
    }
}

fn file(at: Place, part: Part) -> String {
    format!("{at}/{}", part.path(at.repo))
}

pub fn copy(at: Place, part: Part) -> String {
    format!("cp -p {0} {0}.orig", file(at, part))
}

pub fn restore(at: Place, part: Part, time: Time) -> String {
    match time {
        Time::Now => format!("cp {0}.orig {0}; rm {0}.orig", file(at, part)),
        Time::Old => format!("mv {0}.orig {0}", file(at, part)),
    }
}

/// As after running CMake in the wrong place, or saving its logs for a bug report.
pub fn stray(at: Place, dir: &str) -> String {
    let dir = format!("{at}/{dir}");
    let litter = format!("mkdir -p {dir}/CMakeFiles; echo log >{dir}/CMakeFiles/CMakeError.log");
    let cache = format!("cp {at}/build/CMakeCache.txt {dir} 2>/dev/null");
    let cache = if dir.ends_with("report") { &cache } else { ":" };
    format!("{litter}; {cache}; echo precious >{dir}/notes")
}

pub fn run(game: &mut Game, command: &str) -> Checked {
    game.shell.run(command).ok();
    Ok(())
}
