//! Lists the Vulkan drivers of this machine and tries each one. It needs no
//! workspace.

use std::error::Error;
use std::io::{Write, stdout};

use hlsl_fs::Environment;
use hlsl_vk::{Drivers, Prober, Selection};

fn main() -> Result<(), Box<dyn Error>> {
    // A prober runs this same program again, once for each driver.
    if std::env::args().any(|argument| argument == "--probe-child") {
        return Ok(hlsl_vk::answer_probe(stdout())?);
    }
    let prober = Prober::new(std::env::current_exe()?, ["--probe-child"]);

    let env = Environment::from_env();
    let drivers = Drivers::discover(&env);
    let probes = prober.probe_each(drivers.all(), &env)?;
    for (driver, probe) in drivers.all().iter().zip(probes) {
        let (name, status) = (driver.name(), probe.status());
        writeln!(stdout(), "{name:12} {status:9} {}", driver.manifest())?;
    }

    let chosen = Selection::resolve(None, None, &hlsl_fs::canonicalize(".")?, &env)?;
    writeln!(
        stdout(),
        "chosen: {} ({:?})",
        chosen.name(),
        chosen.source()
    )?;
    Ok(())
}
