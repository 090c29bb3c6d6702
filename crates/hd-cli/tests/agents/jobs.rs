//! `--detach`, `hd jobs`, `hd wait` and `hd stop`.

use camino::Utf8PathBuf;
use hd_testkit::{Gate, Point, Repo, Run, Sample, hd, read, wait_until, write};
use serde_json::Value;

fn detach(command: Run) -> String {
    command.arg("--detach").ok().stdout.trim().into()
}

fn job(sample: &Sample, id: &str) -> Value {
    let listed = hd!(sample, sample.root(), "jobs").json();
    let mut jobs = listed["jobs"].as_array().unwrap().iter();
    jobs.find(|it| it["id"].as_u64() == id.parse().ok())
        .cloned()
        .unwrap_or_default()
}

fn file_of(sample: &Sample, id: &str, name: &str) -> Utf8PathBuf {
    sample
        .home()
        .join(".local/state/hd/jobs")
        .join(id)
        .join(name)
}

fn signal(sample: &Sample, id: &str, name: &str) {
    let kill = format!("kill -{name} {}", read(file_of(sample, id, "pid")));
    sample.run("sh", sample.root()).args(["-c", &kill]).ok();
}

/// A job that is held at its one test.
fn held_job(sample: &Sample) -> (String, Gate) {
    let (offload, gate) = (sample.checkout(Repo::Offload), sample.gate(Point::Test));
    let id = detach(hd!(sample, offload, "test", "clang-vk", "Basic/add.test"));
    gate.wait_for(1);
    (id, gate)
}

#[test]
fn wait_gives_the_output_and_status_that_the_command_would_have() {
    let sample = Sample::new();
    let (llvm, offload) = (sample.checkout(Repo::Llvm), sample.checkout(Repo::Offload));
    let test = || hd!(sample, offload, "test", "clang-vk", "Basic/multiply.test");
    let id = test().arg("--detach").json()["job"].to_string();
    let passed = hd!(sample, sample.home(), "wait", id).ok();
    assert_eq!(passed.json()["counts"]["PASS"], 1);
    assert_eq!(job(&sample, &id)["state"], "succeeded");

    sample.plant_regression(&llvm);
    (0..2).for_each(|_| _ = test().exits(1));
    let direct = test().exits(1);
    let id = detach(test());
    let plain = |text: &str| {
        let lines = text.lines().filter(|it| !it.starts_with("log: "));
        String::from_iter(lines).replace(char::is_numeric, "")
    };
    for _ in 0..2 {
        let waited = hd!(sample, offload, "wait", id).exits(1);
        assert_eq!(plain(&waited.stdout), plain(&direct.stdout));
        assert_eq!(plain(&waited.stderr), plain(&direct.stderr));
    }
    let listed = job(&sample, &id);
    assert_eq!(
        [&listed["state"], &listed["worktree"]],
        ["failed", offload.as_str()]
    );
    let wrapped = hd!(sample, offload, "wait", "--json").exits(1).json();
    assert!(wrapped["stdout"].as_str().unwrap().contains("1 red test"));
    // Another worktree's job is not this one's.
    hd!(sample, llvm, "wait")
        .exits(2)
        .says("no job has been started");
    hd!(sample, llvm, "wait", "--in", offload)
        .exits(1)
        .says("this is job 2, `hd test");
    let converted = hd!(sample, llvm, "wait", "1", "--events").ok().json();
    assert_eq!(converted["result"]["counts"]["PASS"], 1);
}

#[test]
fn a_wrong_request_is_refused_at_once_and_makes_no_job() {
    let sample = Sample::new();
    let offload = sample.checkout(Repo::Offload);
    for (words, why) in [
        ("test clang-vk mutliply.test", "did you mean"),
        ("test clang-vk --llvm absent", "absent"),
        ("test clang-vk --against origin/mian", "origin/mian"),
        ("test clang-vk --baseline -", "no input"),
        ("build --dry-run", "--dry-run"),
        ("clean --all", "--yes"),
        ("ls", "commands that build"),
        ("exec true", "commands that build"),
    ] {
        let refused = hd!(sample, offload, "--detach", "--json").args(words.split(' '));
        assert!(refused.exits(2).says(why).json()["error"].is_object());
    }
    hd!(sample, offload, "jobs").ok().says("there is no job");
    hd!(sample, offload, "stop", "1").exits(2).says("no job 1");
}

#[test]
fn a_job_outlives_its_shell_and_a_timeout_and_says_what_it_waits_for() {
    let sample = Sample::new();
    let (offload, gate) = (sample.checkout(Repo::Offload), sample.gate(Point::Test));
    let line = "\"$0\" test clang-vk Basic/add.test --detach; kill -9 0";
    let shell = sample
        .run("setsid", &offload)
        .args(["-w", "sh", "-c", line]);
    assert_eq!(shell.arg(env!("CARGO_BIN_EXE_hd")).output().stdout, "1\n");
    gate.wait_for(1);
    let step = || job(&sample, "1")["progress"]["step"].to_string();
    wait_until("the step is known", || step().contains("test clang-vk"));
    let wait = || hd!(sample, offload, "wait", "1", "--timeout", "0.1");
    wait()
        .exits(124)
        .says("still running: test clang-vk")
        .never_says("==>");
    assert_eq!(
        wait().arg("--json").exits(124).json()["jobs"][0]["state"],
        "running"
    );
    wait().arg("--follow").exits(124).says("==> test clang-vk");

    let second = detach(hd!(sample, offload, "build"));
    wait_until("it waits", || job(&sample, &second)["state"] == "waiting");
    hd!(sample, offload, "jobs")
        .ok()
        .says("held by `hd test clang-vk");
    gate.open();
    hd!(sample, offload, "wait", "1").ok().says("Passed");
    hd!(sample, offload, "wait", second).ok();
}

#[test]
fn stop_ends_the_job_and_its_children() {
    let sample = Sample::new();
    let (id, gate) = held_job(&sample);
    hd!(sample, sample.root(), "stop", id).ok().says("stopped");
    assert!(gate.arrivals().iter().all(|it| it.has_ended()));
    hd!(sample, sample.root(), "wait", id).exits(143);
    hd!(sample, sample.root(), "stop", id).ok().says("stopped");
}

#[test]
fn a_killed_job_is_lost_and_stop_ends_only_what_it_left() {
    let sample = Sample::new();
    let (id, gate) = held_job(&sample);
    signal(&sample, &id, "KILL");
    hd!(sample, sample.root(), "wait", id)
        .exits(1)
        .says("is lost");
    assert_eq!(job(&sample, &id)["state"], "lost");
    assert!(!gate.arrivals()[0].has_ended());
    hd!(sample, sample.root(), "stop", id).ok().says("lost");
    assert!(gate.arrivals()[0].has_ended());

    // As after a restart, when another session's leader has the id.
    let note = sample.dir().join("stranger");
    let line = format!("echo $$ >{note}.new; mv {note}.new {note}; exec sleep 600");
    let mut stranger = sample
        .run("setsid", sample.root())
        .args(["-w", "sh", "-c", &line])
        .spawn();
    stranger.wait_until("it has started", |_| note.exists());
    write(file_of(&sample, &id, "pid"), read(&note).trim());
    hd!(sample, sample.root(), "stop", id).ok().says("lost");
    assert!(stranger.is_running());
    signal(&sample, &id, "TERM");
}

#[test]
fn an_hd_that_a_job_runs_is_not_that_job() {
    let sample = Sample::new();
    let dxc = sample.checkout(Repo::Dxc);
    let script = format!("{} ls && exit 1", env!("CARGO_BIN_EXE_hd"));
    sample.hook(Point::Configure, &script);
    detach(hd!(sample, dxc, "configure"));
    hd!(sample, dxc, "wait").exits(1).says("cmake failed");
}

#[test]
fn old_jobs_age_out_and_their_ids_are_not_used_again() {
    let sample = Sample::new();
    let run = || {
        let id = detach(hd!(sample, sample.root(), "repair"));
        hd!(sample, sample.root(), "wait").ok();
        id
    };
    for id in [run(), run()] {
        let file = file_of(&sample, &id, "job.json");
        let mut request: Value = serde_json::from_str(&read(&file)).unwrap();
        request["started"] = "2020-01-01T00:00:00Z".into();
        write(file, request.to_string());
    }
    assert_eq!(run(), "3");
    assert!(job(&sample, "1").is_null() && job(&sample, "3").is_object());
}

#[test]
fn a_bare_wait_follows_a_job_that_was_sent_to_another_worktree() {
    let sample = Sample::new();
    let (own, other) = (
        sample.checkout(Repo::Dxc),
        sample.add_worktree(Repo::Dxc, "red"),
    );
    sample.set_buildable(&other, false);
    hd!(sample, own, "wait", detach(hd!(sample, own, "configure"))).ok();
    detach(hd!(sample, own, "build", "--in", other));
    hd!(sample, own, "wait").exits(1);
    hd!(sample, own, "wait", "--in", own).ok();
}
