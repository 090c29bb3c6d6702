//! Eight agents, each in its own worktrees, edit, detach, wait, stop and kill at random.
//! `HD_AGENT_SECONDS` says for how long, and `HD_FAULT_SEED` chooses their moves.

use std::time::{Duration, Instant};

use fastrand::Rng;
use hd_testkit::{Repo, Sample, hd, read, write};

const AGENTS: u64 = 8;

fn setting(name: &str, default: u64) -> u64 {
    std::env::var(name).map_or(default, |it| it.parse().expect(name))
}

/// Gives how many verdicts it has checked.
fn work(sample: &Sample, name: &str, mut random: Rng, until: Instant) -> usize {
    hd!(sample, sample.root(), "new", name).ok();
    let [llvm, offload] =
        [Repo::Llvm, Repo::Offload].map(|it| sample.checkout(it).with_extension(name));
    let (source, mut verdicts) = (sample.main_source(&llvm), 0);
    let sound = read(&source);
    for round in 0.. {
        let (is_last, is_broken) = (Instant::now() > until, random.bool());
        let label = format!("{name} {round}");
        write(&source, &sound);
        sample.set_label(&llvm, &label);
        if is_broken {
            sample.plant_regression(&llvm);
        }
        let test = hd!(sample, offload, "test", "clang-vk", "Basic", "--detach");
        let id = test.json()["job"].to_string();
        let wait =
            |seconds: f32| hd!(sample, offload, "wait", "--timeout", seconds.to_string()).output();
        let upset = random.u32(..4) + if is_last { 2 } else { 0 };
        if upset < 2 && wait(random.f32() * 6.0).shell_status() == 124 {
            if upset == 0 {
                let pid = read(sample.home().join(format!(".local/state/hd/jobs/{id}/pid")));
                sample
                    .run("sh", &offload)
                    .args(["-c", &format!("kill -9 {pid}")])
                    .output();
            }
            // What a killed job has left is otherwise the next one's to wait for.
            if upset == 1 || random.bool() {
                hd!(sample, offload, "stop", id).ok();
            }
        }
        let ended = wait(600.0);
        assert_ne!(ended.shell_status(), 124, "{label} hangs: {}", ended.stderr);
        if ended.shell_status() > 128 || ended.mentions("is lost") {
            assert!(upset < 2, "{label}: {}", ended.stderr);
            continue;
        }
        let result = ended.exits(is_broken.into()).json();
        assert_eq!(
            result["counts"]["PASS"],
            2 - u32::from(is_broken),
            "{label}: {result}"
        );
        let journal = read(sample.dir().join("journal"));
        let mut own = journal
            .lines()
            .filter(|it| it.contains(&format!("{llvm}/")));
        assert!(
            own.next_back().unwrap().contains(&format!("\t{label}\t")),
            "{label}"
        );
        verdicts += 1;
        if is_last {
            break;
        }
    }
    verdicts
}

#[test]
#[allow(clippy::print_stderr, reason = "a long run says what it has seen")]
fn every_verdict_is_right_and_nothing_is_left() {
    let mut sample = Sample::new();
    sample.env_mut().set("HLSL_JOB_BUDGET", "2");
    let (sample, seed) = (&sample, setting("HD_FAULT_SEED", 1));
    let until = Instant::now() + Duration::from_secs(setting("HD_AGENT_SECONDS", 5));
    let verdicts: usize = std::thread::scope(|scope| {
        let start = |it: u64| {
            let random = Rng::with_seed(seed * AGENTS + it);
            scope.spawn(move || work(sample, &format!("agent{it}"), random, until))
        };
        let agents = Vec::from_iter((0..AGENTS).map(start));
        agents.into_iter().map(|it| it.join().unwrap()).sum()
    });
    eprintln!("{verdicts} verdicts");

    let left = sample
        .run("pgrep", sample.root())
        .args(["-af", sample.dir().as_str()]);
    assert_eq!(left.output().stdout, "");
    let locks = walkdir::WalkDir::new(sample.home().join(".local/state/hd"));
    for file in locks
        .into_iter()
        .flatten()
        .filter(|it| it.file_type().is_file())
    {
        assert!(
            std::fs::File::open(file.path()).unwrap().try_lock().is_ok(),
            "{file:?}"
        );
    }
}
