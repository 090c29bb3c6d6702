//! A team cache and distributed compiles, on servers that each test starts.

use std::net::TcpStream;

use hd_testkit::{Running, read};
use hlsl_build::cache::{Choice, Distributor};

use crate::project::{CLANG, COMPILES, GCC, Machine, free_port};

/// Starts a server on a free loopback port, and waits until it listens.
fn serve(machine: &Machine, program: &str, arguments: &[&str]) -> (Running, u16) {
    let port = free_port();
    let server = machine.run(program, machine.sample.dir()).args(arguments);
    // distccd gives up root, and with it the sample's own temporary directory.
    let server = server.env_remove("TMPDIR");
    let mut server = server.args(["--port", &port.to_string()]).spawn();
    server.wait_until("it listens", |_| {
        TcpStream::connect(("127.0.0.1", port)).is_ok()
    });
    (server, port)
}

#[test]
fn a_team_cache_serves_another_machine_and_may_go_down() {
    for choice in [Choice::Ccache, Choice::Sccache] {
        let [mut ours, mut theirs] = [(); 2].map(|()| Machine::new(choice, CLANG));
        let options = ["--bind", "127.0.0.1", "--save", "", "--requirepass", "word"];
        let (redis, port) = serve(&ours, "redis-server", &options);
        let user = if choice == Choice::Sccache { ":" } else { "" };
        let mut url = format!("redis://{user}word@127.0.0.1:{port}");
        if choice == Choice::Ccache {
            // Its own limit of 100 ms is too short for a busy machine.
            url += "|connect-timeout=60000";
        }
        ours.settings.team_cache = Some(url);
        theirs.settings = ours.settings.clone();

        let first = ours.build(&ours.tree("first", "build"));
        assert_eq!((first.hits, first.team_cache_failed), (Some(0), false));
        // sccache stores after it has answered, and finishes before it stops.
        ours.stop_sccache();
        let tree = theirs.tree("second", "build");
        assert_eq!(theirs.hits(&tree), COMPILES, "{choice}");

        drop(redis);
        hd_testkit::write(tree.other.join("include/other.h"), "#define OTHER 3\n");
        assert!(theirs.build(&tree).team_cache_failed, "{choice}");
        assert!(theirs.says(&tree).starts_with("1 3 "));
    }
}

#[test]
fn distcc_compiles_elsewhere_and_here_when_that_is_down() {
    let cases = [
        (Choice::Ccache, CLANG),
        (Choice::Ccache, GCC),
        (Choice::None, CLANG),
    ];
    for (choice, compilers) in cases {
        let mut machine = Machine::new(choice, compilers);
        let options = "--daemon --no-detach --log-stderr --log-level info --jobs 2 \
            --listen 127.0.0.1 --allow 127.0.0.1 --enable-tcp-insecure";
        let options: Vec<_> = options.split(' ').collect();
        let (mut distccd, port) = serve(&machine, "distccd", &options);
        machine.settings.distributor = Distributor::Distcc;
        machine.settings.distcc_hosts = Some(format!("127.0.0.1:{port}"));

        let tree = machine.tree("first", "build");
        machine.build(&tree);
        distccd.wait_until("it has logged each compile", |server| {
            server.stderr().matches("COMPILE_OK").count() == COMPILES
        });
        let main = tree.worktree.join("src/main.cpp");
        assert_eq!(machine.debugger_opens(&tree, "main"), main);

        drop(distccd);
        hd_testkit::write(&main, read(&main).replace("VALUE", "7"));
        machine.ninja(&tree).ok().says("locally");
        assert!(machine.says(&tree).starts_with("7 1 "));
    }
}
