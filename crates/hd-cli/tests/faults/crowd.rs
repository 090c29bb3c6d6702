//! 32 commands at once, on worktrees that depend on each other.

use std::collections::HashMap;

use hd_testkit::{Point, Repo, Sample, hd, read};

use crate::{ONE_TEST, chance};

/// Logs which command is at work where, and stays long enough to be overlapped.
const VISIT: &str = r#"log() { echo "$1 $COMMAND_NUMBER $PWD" >>"$HD_SAMPLE_DIR/visits"; }
log enter; sleep 0.05; log leave"#;

const ANYWHERE: [&[&str]; 7] = [
    &["ls"],
    &["info"],
    &["configure"],
    &["build"],
    &["build", "gate"],
    &["build", "--fresh"],
    &["clean"],
];

fn own_commands(repo: Repo) -> [&'static [&'static str]; 4] {
    match repo {
        Repo::Llvm => [
            &["dist"],
            &["clean", "--dist"],
            &["lit", "clang/test"],
            &ONE_TEST,
        ],
        Repo::Dxc => [
            &["lit", "tools/clang/test"],
            &["test", "vk", "Basic/add.test"],
            &["vk-use", "system"],
            &["runs"],
        ],
        _ => [
            &ONE_TEST,
            &["test", "unit"],
            &["test", "vk", "Basic/add.test", "--dxc", "a"],
            &["test", "clang-vk", "--mode", "integrated"],
        ],
    }
}

#[test]
fn no_deadlock_no_lost_pin_and_no_two_writers_in_one_tree() {
    let mut random = chance::generator();
    for _ in 0..chance::rounds(1) {
        let sample = Sample::new();
        for point in [Point::Configure, Point::Build, Point::Install] {
            sample.hook(point, VISIT);
        }
        let worktrees = [
            (Repo::Llvm, "a"),
            (Repo::Dxc, "a"),
            (Repo::Offload, "a"),
            (Repo::Offload, "b"),
        ]
        .map(|(repo, branch)| (repo, sample.add_worktree(repo, branch)));
        sample.add_worktree(Repo::Golden, "pinned");
        let pins = [
            (0, "golden", "pinned"),
            (0, "dxc", "a"),
            (1, "offload", "b"),
            (2, "golden", "pinned"),
            (3, "golden", "pinned"),
            (3, "llvm", "a"),
        ];

        let link = |(index, kind, spec): (usize, _, _)| {
            hd!(
                sample,
                worktrees[index].1,
                "link",
                format!("--{kind}"),
                spec
            )
        };
        let mut commands = Vec::from(pins.map(link));
        for number in 0..2 {
            let (old, new) = (format!("old-{number}"), format!("new-{number}"));
            hd!(sample, sample.root(), "new", old).ok();
            commands.push(hd!(sample, sample.root(), "rm", old));
            commands.push(hd!(sample, sample.root(), "new", new));
        }
        while commands.len() < 32 {
            let (repo, worktree) = random.choice(&worktrees).unwrap();
            let arguments = if random.bool() {
                random.choice(ANYWHERE)
            } else {
                random.choice(own_commands(*repo))
            };
            commands.push(hd!(sample, worktree).args(arguments.unwrap()));
        }
        random.shuffle(&mut commands);
        let numbered = commands.into_iter().enumerate();
        let running: Vec<_> = numbered
            .map(|(number, command)| command.env("COMMAND_NUMBER", number.to_string()).spawn())
            .collect();
        for command in running {
            command.wait().ok();
        }

        for (index, kind, _) in pins {
            let info = hd!(sample, worktrees[index].1, "info").json();
            assert_eq!(info["dependencies"][kind]["source"], "pin", "{info:#}");
        }
        assert_one_writer_at_a_time(&read(sample.dir().join("visits")));
    }
}

/// One command may be in a tree several times over, since Ninja links in parallel.
fn assert_one_writer_at_a_time(visits: &str) {
    let mut inside: HashMap<&str, Vec<&str>> = HashMap::new();
    for line in visits.lines() {
        let (event, rest) = line.split_once(' ').unwrap();
        let (command, directory) = rest.split_once(' ').unwrap();
        let tree = directory.split("/tools/").next().unwrap();
        let writers = inside.entry(tree).or_default();
        assert!(
            writers.iter().all(|it| *it == command),
            "two writers in {tree}:\n{visits}"
        );
        if event == "enter" {
            writers.push(command);
        } else {
            writers.pop();
        }
    }
}
