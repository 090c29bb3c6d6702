use camino::Utf8PathBuf;
use hd_testkit::{Repo, Running, Sample, codegraph, hd, read, write, write_program};

use crate::{NEW, OLD, probes, sample_with};

/// Holds the real program back whenever it is given some argument.
struct Hold {
    arrivals: Utf8PathBuf,
    release: Utf8PathBuf,
}

impl Hold {
    fn new(sample: &Sample, name: &str, real: &str, argument: &str) -> Self {
        let [arrivals, release] = ["arrivals", "release"].map(|file| sample.dir().join(file));
        write(&arrivals, "");
        let script = format!(
            r#"case " $* " in *" {argument} "*)
                echo $$ >> '{arrivals}'
                while [ -e '{arrivals}' ] && [ ! -e '{release}' ]; do sleep 0.05; done
            esac
            exec '{real}' "$@""#
        );
        let program = sample.bin().join(name);
        let _ = std::fs::remove_file(&program);
        write_program(program, &script);
        Self { arrivals, release }
    }

    fn arrivals(&self) -> Vec<String> {
        read(&self.arrivals).lines().map(Into::into).collect()
    }

    fn wait_under(&self, hd: &mut Running) {
        hd.wait_until("the program started", |_| !self.arrivals().is_empty());
    }

    fn release(&self) {
        write(&self.release, "");
    }
}

#[test]
fn a_second_run_waits_for_the_first_and_then_for_its_orphan() {
    let sample = sample_with(NEW);
    let llvm = sample.checkout(Repo::Llvm);
    let hold = Hold::new(&sample, "codegraph", codegraph(NEW).as_str(), "init");
    let mut first = hd!(sample, llvm, "codegraph", "--fresh").spawn();
    hold.wait_under(&mut first);

    let mut second = hd!(sample, llvm, "codegraph").spawn();
    second.wait_for_stderr("held by `hd codegraph --fresh`");
    first.signal("KILL");
    second.wait_for_stderr("left running");
    hold.release();

    second.wait().ok().says("refreshed");
    assert_eq!(hold.arrivals().len(), 1);
    assert_eq!(probes(&sample, NEW, &llvm), ["probeInTarget"]);
}

#[test]
fn sigterm_stops_codegraph_and_the_remaining_worktrees() {
    let sample = sample_with(NEW);
    let hold = Hold::new(&sample, "codegraph", codegraph(NEW).as_str(), "init");
    let mut all = hd!(sample, sample.root(), "codegraph", "--all").spawn();
    hold.wait_under(&mut all);
    all.signal("TERM");
    all.wait().exits(143);

    let [pid] = hold.arrivals().try_into().unwrap();
    let status = std::fs::read_to_string(format!("/proc/{pid}/stat"));
    assert!(status.ok().is_none_or(|status| status.contains(") Z ")));
}

#[test]
fn a_kill_between_the_edit_and_the_bit_is_mended() {
    let sample = sample_with(OLD);
    let llvm = sample.checkout(Repo::Llvm);
    let git = sample.env().which("git").unwrap();
    let hold = Hold::new(&sample, "git", git.as_str(), "--skip-worktree");
    let mut killed = hd!(sample, llvm, "codegraph").spawn();
    hold.wait_under(&mut killed);
    killed.signal_group("KILL");
    killed.wait();
    let kill_git = format!("kill -s KILL {}", hold.arrivals()[0]);
    sample.run("sh", &llvm).args(["-c", &kill_git]).ok();
    assert_eq!(sample.git_status(&llvm).trim(), "M .gitignore");

    hold.release();
    hd!(sample, llvm, "codegraph")
        .ok()
        .never_says("edit of yours");
    assert_eq!(sample.git_status(&llvm), "");
}
