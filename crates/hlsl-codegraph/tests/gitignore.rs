//! The block and its skip-worktree bit, against the real git.

use camino::Utf8PathBuf;
use hd_testkit::{Repo, Sample, read, write};
use hlsl_codegraph::{Error, gitignore};
use hlsl_worktree::{Workspace, Worktree};

struct Checkout {
    sample: Sample,
    worktree: Worktree,
    file: Utf8PathBuf,
}

impl Checkout {
    fn of(repo: Repo) -> Self {
        let sample = Sample::new();
        let workspace = Workspace::open(sample.root(), sample.env()).unwrap();
        let worktree = workspace.at(&sample.checkout(repo)).unwrap().clone();
        Self {
            file: worktree.path().join(".gitignore"),
            sample,
            worktree,
        }
    }

    /// Whether the block is then hidden, and whether the user has an edit.
    fn hide(&self) -> (bool, bool) {
        let status = gitignore::hide(&self.worktree, self.sample.env(), &()).unwrap();
        (status.hidden, status.edited)
    }

    fn restore(&self) -> bool {
        gitignore::restore(&self.worktree, self.sample.env(), &()).unwrap()
    }

    fn git(&self, args: &[&str]) -> String {
        self.sample.git(self.worktree.path(), args)
    }

    fn changes(&self) -> String {
        self.sample.git_status(self.worktree.path()).trim().into()
    }

    fn is_skipped(&self) -> bool {
        self.git(&["ls-files", "-t", ".gitignore"]).starts_with('S')
    }

    fn has_block(&self) -> bool {
        read(&self.file).contains("!Target/")
    }
}

#[test]
fn any_committed_file_is_hidden_and_restored_byte_for_byte() {
    let llvm = Checkout::of(Repo::Llvm);
    let files: [&[u8]; 5] = [b"a\n", b"a\r\nb\r\n", b"a", b"", b"\xef\xbb\xbfcaf\xe9\n\n"];
    for contents in files {
        llvm.sample
            .commit(llvm.worktree.path(), ".gitignore", contents);
        assert_eq!([llvm.hide(), llvm.hide()], [(true, false); 2]);
        assert_ne!(std::fs::read(&llvm.file).unwrap(), contents);
        assert_eq!(llvm.changes(), "");

        assert_eq!([llvm.restore(), llvm.restore()], [true, false]);
        assert_eq!(std::fs::read(&llvm.file).unwrap(), contents);
        assert!(!llvm.is_skipped());
        assert_eq!(llvm.changes(), "");
    }
}

#[test]
fn line_ends_that_git_converted_are_no_edit() {
    let llvm = Checkout::of(Repo::Llvm);
    llvm.git(&["config", "core.autocrlf", "true"]);
    std::fs::remove_file(&llvm.file).unwrap();
    llvm.git(&["checkout", ".gitignore"]);
    assert!(read(&llvm.file).contains("\r\n"));
    assert_eq!(llvm.hide(), (true, false));
}

#[test]
fn an_edit_is_never_hidden_whenever_it_was_made() {
    for hidden_first in [false, true] {
        let llvm = Checkout::of(Repo::Llvm);
        let original = read(&llvm.file);
        if hidden_first {
            llvm.hide();
        }
        write(&llvm.file, read(&llvm.file) + "mine\n");

        assert_eq!(llvm.hide(), (false, true));
        assert!(llvm.has_block());
        assert_eq!(llvm.changes(), "M .gitignore");
        llvm.restore();
        assert_eq!(read(&llvm.file), original + "mine\n");
    }
}

#[test]
fn either_half_alone_is_mended_in_either_direction() {
    let llvm = Checkout::of(Repo::Llvm);
    let original = read(&llvm.file);
    let only_the_block = || drop(llvm.git(&["update-index", "--no-skip-worktree", ".gitignore"]));
    let only_the_bit = || write(&llvm.file, &original);
    for interrupt in [&only_the_block as &dyn Fn(), &only_the_bit] {
        llvm.hide();
        let whole = read(&llvm.file);
        interrupt();
        assert_eq!(llvm.hide(), (true, false));
        assert_eq!(read(&llvm.file), whole);

        interrupt();
        assert!(llvm.restore());
        assert_eq!(read(&llvm.file), original);
        assert!(!llvm.is_skipped());
    }
}

#[test]
fn a_file_made_for_the_block_goes_with_it() {
    let llvm = Checkout::of(Repo::Llvm);
    llvm.git(&["rm", ".gitignore"]);
    llvm.git(&["commit", "-m", "Drop .gitignore"]);
    assert_eq!([llvm.hide(), llvm.hide()], [(true, false); 2]);
    assert_eq!(llvm.changes(), "");
    llvm.restore();
    assert!(!llvm.file.exists());

    llvm.hide();
    write(&llvm.file, read(&llvm.file) + "mine\n");
    assert_eq!(llvm.hide(), (false, true));
    assert_eq!(llvm.changes(), "?? .gitignore");
    llvm.restore();
    assert_eq!(read(&llvm.file), "mine\n");
}

#[test]
fn the_offload_suites_file_is_never_touched() {
    let offload = Checkout::of(Repo::Offload);
    offload.hide();
    assert!(!offload.has_block() && !offload.is_skipped());
}

#[test]
fn the_block_is_lifted_around_a_pull_that_it_would_stop() {
    let llvm = Checkout::of(Repo::Llvm);
    llvm.hide();
    llvm.sample
        .commit_upstream(Repo::Llvm, ".gitignore", "new\n");
    let pull = || {
        let git = llvm.sample.run("git", llvm.worktree.path());
        git.args(["pull", "--rebase"]).output()
    };
    assert!(!pull().status.success());

    gitignore::lifted(&llvm.worktree, llvm.sample.env(), &(), pull)
        .unwrap()
        .ok();
    assert!(read(&llvm.file).starts_with("new\n\n# >>> codegraph"));
    assert_eq!(llvm.changes(), "");
}

#[test]
fn lifting_adds_no_block_where_there_was_none() {
    let llvm = Checkout::of(Repo::Llvm);
    gitignore::lifted(&llvm.worktree, llvm.sample.env(), &(), || ()).unwrap();
    assert!(!llvm.has_block());
}

#[test]
fn a_block_with_no_end_is_refused_and_left() {
    let llvm = Checkout::of(Repo::Llvm);
    llvm.hide();
    let damaged = read(&llvm.file).replace("# <<< codegraph <<<", "mine");
    write(&llvm.file, &damaged);
    let refusal = gitignore::restore(&llvm.worktree, llvm.sample.env(), &());
    assert!(matches!(refusal, Err(Error::UnterminatedBlock { .. })));
    assert_eq!(read(&llvm.file), damaged);
}
