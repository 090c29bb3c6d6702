//! Both ends of a probe, whose child is this same program.

use std::io;
use std::num::NonZeroU16;
use std::time::Duration;

use hlsl_vk::Prober;

use crate::{Context, Failure, Outcome};

pub const CHILD_COMMAND: &str = "vk-probe";
pub const TIME_LIMIT: &str = "HLSL_VK_PROBE_SECONDS";

pub fn prober(ctx: &Context) -> Result<Prober, Failure> {
    // Linux's link still leads to this program after an upgrade has replaced it.
    let program = match std::env::current_exe()? {
        replaced if cfg!(target_os = "linux") && !replaced.exists() => "/proc/self/exe".into(),
        program => program,
    };
    let prober = Prober::new(program, [CHILD_COMMAND]);
    let Some(seconds) = ctx.env.get(TIME_LIMIT) else {
        return Ok(prober);
    };
    let seconds: NonZeroU16 = seconds.parse().map_err(|_| {
        let message = format!("{TIME_LIMIT} is `{seconds}`, not a whole number from 1 to 65535");
        Failure::refused("setting", message)
    })?;
    Ok(prober.with_time_limit(Duration::from_secs(seconds.get().into())))
}

pub fn answer() -> Outcome {
    // Stdin closes when the parent dies, and a hung driver must not outlive it.
    // An ordinary exit would wait for any lock that the driver holds.
    std::thread::spawn(|| {
        let _ = io::copy(&mut io::stdin(), &mut io::sink());
        signal_hook::low_level::exit(1)
    });
    Ok(hlsl_vk::answer_probe(io::stdout())?)
}
