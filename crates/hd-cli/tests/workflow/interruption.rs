//! Signals, and what the next command makes of them.

use hd_testkit::{Point, Repo, Sample, hd};

use crate::reading::{ONE_TEST, append, compiler_of};

#[test]
fn a_signal_stops_the_children_too_and_the_next_command_recovers() {
    let sample = Sample::new();
    let [llvm, _, offload, _] = Repo::ALL.map(|repo| sample.checkout(repo));
    let points = [Point::Configure, Point::Build, Point::Install, Point::Test];
    for (round, point) in points.into_iter().flat_map(|point| [point; 2]).enumerate() {
        let label = format!("round {round}");
        sample.set_label(&llvm, &label);
        if matches!(point, Point::Install) {
            // The install scripts run only when they may have changed.
            append(llvm.join("llvm/CMakeLists.txt"), "install(CODE \"# more\")");
        }
        let gate = sample.gate(point);
        let build_type = ["Debug", "Release"][round % 2];
        let test = || {
            hd!(sample, offload)
                .args(ONE_TEST)
                .args(["--build-type", build_type])
        };
        let mut running = test().spawn();
        gate.wait_under(&mut running);
        if round % 2 == 0 {
            running.signal("TERM");
            running.wait().exits(143);
        } else {
            running.signal_group("INT");
            running.wait().exits(130);
        }
        hd_testkit::wait_until("the children end", || {
            gate.arrivals().iter().all(|it| it.has_ended())
        });
        gate.open();
        assert_eq!(compiler_of(&sample, test()).label, label, "at {point:?}");
    }
}

#[test]
fn a_hang_up_stops_the_children_too_but_not_under_nohup() {
    let sample = Sample::new();
    let (dxc, gate) = (sample.checkout(Repo::Dxc), sample.gate(Point::Configure));
    let hd = env!("CARGO_BIN_EXE_hd");
    // The tests themselves may run under `nohup`.
    let heed = "import os, signal, sys; signal.signal(1, signal.SIG_DFL); \
                os.execv(sys.argv[1], sys.argv[1:])";
    let python = sample.run("python3", &dxc);
    let mut heeding = python.args(["-c", heed, hd, "build"]).spawn();
    gate.wait_under(&mut heeding);
    heeding.signal("HUP");
    heeding.wait().exits(129);
    hd_testkit::wait_until("the children end", || {
        gate.arrivals().iter().all(|it| it.has_ended())
    });

    let mut ignoring = sample.run("nohup", &dxc).args([hd, "build"]).spawn();
    ignoring.wait_until("it configures", |_| gate.arrivals().len() > 1);
    ignoring.signal("HUP");
    gate.open();
    ignoring.wait().ok();
}

#[test]
fn a_waiting_command_can_be_interrupted() {
    let sample = Sample::new();
    let build = || hd!(sample, sample.checkout(Repo::Dxc), "build").spawn();
    let gate = sample.gate(Point::Configure);
    let mut holder = build();
    gate.wait_under(&mut holder);
    let mut waiter = build();
    waiter.wait_for_stderr("aiting");
    waiter.signal_group("INT");
    waiter.wait().exits(130);
    gate.open();
    holder.wait().ok();
}

#[test]
fn after_a_kill_the_next_command_waits_for_what_was_left_running() {
    let sample = Sample::new();
    let llvm = sample.checkout(Repo::Llvm);
    for point in [Point::Configure, Point::Build, Point::Test] {
        sample.set_label(&llvm, &format!("{point:?}"));
        let gate = sample.gate(point);
        let mut killed = hd!(sample, llvm).args(ONE_TEST).spawn();
        gate.wait_under(&mut killed);
        killed.signal("KILL");
        killed.wait();
        let mut next = hd!(sample, llvm).args(ONE_TEST).spawn();
        next.wait_until("it waits or goes on", |next| {
            next.stderr().contains("aiting") || gate.arrivals().len() > 1
        });
        assert_eq!(gate.arrivals().len(), 1, "two writers at {point:?}");
        gate.open();
        next.wait().ok();
    }
}
