//! From a red test to its cause: its shader, a debugger, its tools, a bug report.

mod compile;
mod compiler;
mod compiles;
mod debug;
mod debugger;
mod exec;
mod guess;
mod repro;
mod search;
mod shader;
mod side;
mod step;
mod subject;

pub use compile::Emit;
pub use compiler::ShaderCompiler;
pub use debug::{DebugOutcome, DebugRequest};
pub use debugger::Debugger;
pub use exec::{ExecRequest, Launch};
pub use repro::{ReproOutcome, ReproRequest};
pub use shader::{ShaderListing, ShaderOutcome, ShaderRequest};
