use hlsl_engine::{Blame, describe_source};
use hlsl_vk::{Culprit, Error, ProbeStatus, Source};

use crate::Failure;
use crate::output::Shell;

impl From<&Error> for Failure {
    fn from(error: &Error) -> Self {
        let chosen_by = match error {
            Error::NoSuchDriver { chosen_by, .. } | Error::Unusable { chosen_by, .. } => chosen_by,
            Error::Unrecordable { .. } => {
                return Self::refused("driver", error).hint("move the manifest to a plainer path");
            }
            Error::ExpandsTooFar { .. } => return Self::refused("file", error),
            Error::Fs(error) => return error.into(),
            _ => return Self::failed("vulkan", error),
        };
        let mut failure = match chosen_by {
            Source::Flag => Self::refused("driver", error),
            other => Self::refused("driver", format!("{}: {error}", describe_source(other))),
        };
        if let Error::NoSuchDriver {
            near, available, ..
        } = error
        {
            failure =
                (failure.near(near)).hint(format!("the choices are {}", available.join(", ")));
        }
        match chosen_by {
            Source::Env(name) => failure.suggest("forget that choice", Shell::USERS.unset([name])),
            Source::File(_) => failure.suggest("choose another", "hd vk-use NAME"),
            _ => failure.suggest("list the drivers", "hd vk-list"),
        }
    }
}

/// Gives the command that avoids each culprit.
pub(super) fn culprits(blame: &Blame) -> Failure {
    let (mut failure, mut any_driver, mut any_hung) =
        (Failure::failed("vulkan", blame), false, false);
    for culprit in &blame.culprits {
        if let Culprit::Driver(_, probe) | Culprit::Layer(_, probe) = culprit {
            any_hung |= probe.status() == ProbeStatus::Hung;
        }
        let Culprit::Layer(layer, _) = culprit else {
            any_driver = true;
            continue;
        };
        let (manifest, variable) = (layer.manifest(), layer.disable_variable());
        failure = failure.suggest(
            format!("lit hides {variable} from the tests, so set the layer aside (as root, if it is the system's)"),
            Shell::USERS.rename(manifest.as_str(), &format!("{manifest}.off")),
        );
    }
    let choose = match blame.in_workspace {
        true => "hd vk-use lavapipe".into(),
        false => Shell::USERS.export("HLSL_VK_DRIVER", "lavapipe"),
    };
    let choose = match blame.overriding.as_slice() {
        [] => choose,
        variables => format!("{}; {choose}", Shell::USERS.unset(variables)),
    };
    failure = match blame.chosen_by {
        _ if !any_driver => failure,
        _ if !blame.lavapipe_works => failure.suggest(
            "find a driver that works, for `hd vk-use`",
            "hd vk-list --probe",
        ),
        Source::Flag => failure.suggest("leave out --vk-driver, and load lavapipe alone", choose),
        _ => failure.suggest("load lavapipe alone", choose),
    };
    match any_hung {
        true => failure.hint("if it is only slow, raise HLSL_VK_PROBE_SECONDS"),
        false => failure,
    }
}
