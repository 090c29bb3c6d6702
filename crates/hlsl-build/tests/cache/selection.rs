use hd_testkit::write;
use hlsl_build::cache::{Choice, CompilerCache, Distributor, Error, Tool};

use crate::project::{GCC, Machine};

fn select(machine: &Machine, arguments: &[&str]) -> Result<CompilerCache, Error> {
    let arguments = arguments.iter().copied().collect();
    CompilerCache::select(&machine.settings, &arguments, machine.sample.env())
}

#[test]
fn auto_takes_ccache_then_sccache_then_nothing() {
    let mut machine = Machine::new(Choice::Auto, GCC);
    assert_eq!(machine.cache().tool(), Some(Tool::Ccache));
    let bin = machine.sample.bin();
    machine.sample.env_mut().set("PATH", &bin);
    assert_eq!(machine.cache().tool(), Some(Tool::Sccache));
    fs_err::remove_file(bin.join("sccache")).unwrap();
    let launcher = machine.cache().launcher(&bin, &bin.join("build"));
    assert!(launcher.cmake_arguments().is_empty());
}

#[test]
fn the_users_launcher_wins_unless_it_only_names_a_cache() {
    let mut machine = Machine::new(Choice::Auto, GCC);
    let own: [&[&str]; 4] = [
        &["-DCMAKE_CXX_COMPILER_LAUNCHER=mine"],
        &["-D", "CMAKE_C_COMPILER_LAUNCHER:STRING=env;A=1;ccache"],
        &[
            "-DCMAKE_C_COMPILER_LAUNCHER=ccache",
            "-DCMAKE_CXX_COMPILER_LAUNCHER=mine",
        ],
        &["-DLLVM_CCACHE_BUILD=On"],
    ];
    for arguments in own {
        let cache = select(&machine, arguments).unwrap();
        assert!(cache.tool().is_none() && cache.own_launcher().is_some());
    }
    let sccache = machine.sample.bin().join("sccache");
    let named = select(
        &machine,
        &[&format!("-DCMAKE_C_COMPILER_LAUNCHER={sccache}")],
    );
    assert_eq!(named.unwrap().program(), Some(sccache.as_path()));
    let off = select(&machine, &["-DLLVM_CCACHE_BUILD=off"]);
    assert_eq!(off.unwrap().tool(), Some(Tool::Ccache));

    let env = machine.sample.env_mut();
    env.set("CMAKE_CXX_COMPILER_LAUNCHER", "mine");
    assert_eq!(machine.cache().own_launcher(), Some("mine"));
}

#[test]
fn what_cannot_be_done_is_refused() {
    let refusal = |machine: &Machine| select(machine, &[]).unwrap_err().to_string();
    let mut machine = Machine::new(Choice::Sccache, GCC);
    machine.settings.distributor = Distributor::Distcc;
    assert_eq!(refusal(&machine), "sccache cannot compile through distcc");
    machine.settings.distributor = Distributor::None;
    machine.settings.team_cache = Some("cache.example.invalid".into());
    assert!(refusal(&machine).contains("redis://"));
    machine.sample.env_mut().set("PATH", "");
    assert!(refusal(&machine).contains("not on PATH"));
    machine.settings.choice = Choice::Auto;
    assert!(refusal(&machine).contains("needs ccache or sccache"));
    let misspelt = "cache".parse::<Choice>().unwrap_err().to_string();
    assert!(misspelt.ends_with("auto, ccache, sccache, none"));
}

#[test]
fn the_cache_is_sized_for_llvm_unless_the_user_sized_it() {
    let cases = [
        (
            Choice::Ccache,
            "ccache/ccache.conf",
            "max_size = 2G\r\n",
            "CCACHE_MAXSIZE",
        ),
        (
            Choice::Sccache,
            "sccache/config",
            "[cache.disk]\nsize = 2_000_000_000",
            "SCCACHE_CACHE_SIZE",
        ),
    ];
    for (choice, file, two_gigabytes, variable) in cases {
        let gigabytes = |machine: &Machine| {
            let statistics = machine.cache().statistics(machine.sample.env());
            statistics.unwrap().unwrap().max_size.unwrap() / 1_000_000_000
        };
        let mut machine = Machine::new(choice, GCC);
        assert!(gigabytes(&machine) >= 50);
        write(
            machine.sample.home().join(".config").join(file),
            two_gigabytes,
        );
        assert_eq!(gigabytes(&machine), 2);
        machine.sample.env_mut().set(variable, "3G");
        assert_eq!(gigabytes(&machine), 3);
    }
}
