//! The machines of the suite's CI.

use super::Machine;
use crate::features::{self, APIS, COMPILERS, MAC_DRIVERS};
use crate::{Error, Result};

/// A device's feature, what people call it, and its APIs.
const DEVICES: [(&str, &str, &[&str]); 7] = [
    ("AMD", "AMD", &["DirectX", "Vulkan"]),
    ("Intel", "Intel", &["DirectX", "Vulkan"]),
    ("NV", "NVIDIA", &["DirectX", "Vulkan"]),
    ("QC", "Qualcomm", &["DirectX", "Vulkan"]),
    ("WARP", "WARP", &["DirectX"]),
    ("Lavapipe", "lavapipe", &["Vulkan"]),
    ("AppleM4", "Apple M4", &["Metal"]),
];

impl Machine {
    /// The machine of a job of the suite's CI, from as much as its log has.
    ///
    /// Prefer this where the job's name is known. CI's lavapipe jobs run the
    /// suites `vk` and `clang-vk`, and print their dump before they select
    /// lavapipe, so only the name tells them from the jobs for the host's GPU.
    pub fn from_job(suite: &str, job: &str, dump: Option<&str>) -> Result<Self> {
        let lower = job.to_lowercase();
        let words: Vec<&str> = lower.split(|c: char| !c.is_alphanumeric()).collect();
        let says = |any: &[&str]| any.iter().any(|word| words.contains(word));
        let named = [
            ("AMD", says(&["amd"])),
            ("Intel", says(&["intel"])),
            ("NV", says(&["nvidia"])),
            ("QC", says(&["qc", "qualcomm"])),
        ];
        let vendors: Vec<&str> = named.iter().filter(|n| n.1).map(|n| n.0).collect();

        let mut machine = Self::from_suite(suite)?;
        let label = format!("{} in {job}", machine.label);
        let is_lavapipe = says(&["lavapipe"]) && machine.has("Vulkan") == Some(true);
        if is_lavapipe {
            machine.set_device("Lavapipe");
        } else if let [vendor] = vendors[..]
            && !machine.features().any(features::is_device)
        {
            machine.set_device(vendor);
        }
        if let Some(dump) = dump {
            match Self::from_api_query(suite, dump, is_lavapipe.then_some("llvmpipe")) {
                Ok(described) => machine = described,
                // The dump may be cut short, or older than lavapipe's set-up.
                Err(Error::NoDevice { .. }) => {}
                Err(error) => return Err(error),
            }
        }
        match (says(&["windows"]), says(&["macos"])) {
            (true, false) => machine.set("Windows", true),
            (false, true) => machine.set("Darwin", true),
            _ => {}
        }
        if says(&["arm64"]) || vendors == ["QC"] {
            machine.set("host-arm64", true);
        } else if says(&["x64", "x86"]) || vendors == ["AMD"] || vendors == ["Intel"] {
            machine.set("host-arm64", false);
        }
        Ok(machine.with_label(label))
    }
}

/// All machines with one kind of device, one API and one compiler. A run on
/// one of them is evidence for the class.
#[derive(Clone, Debug)]
pub(crate) struct Class {
    /// What is known of every member; of CI's classes, of CI's member.
    pub(crate) machine: Machine,
    pub(crate) is_in_ci: bool,
    identity: Vec<String>,
}

impl Class {
    /// CI's classes, then those of any other of `machines`, with each compiler.
    pub(crate) fn all(machines: &[&Machine]) -> Vec<Self> {
        let mut classes = Vec::new();
        for (device, label, apis) in DEVICES {
            for (api, compiler) in apis.iter().flat_map(|api| COMPILERS.map(|c| (*api, c))) {
                let mut class = Self::new(label, compiler, api, &[device]);
                let system = if api == "Metal" { "Darwin" } else { "Windows" };
                class.machine.set(system, true);
                class.is_in_ci = true;
                classes.push(class);
            }
        }
        for machine in machines {
            let is_kind = |name: &&str| features::is_device(name) || MAC_DRIVERS.contains(name);
            let kind: Vec<&str> = machine.features().filter(is_kind).collect();
            let api = APIS.into_iter().find(|api| machine.has(api) == Some(true));
            if let Some(api) = api
                && !kind.is_empty()
                && machine.class_in(&classes).is_none()
            {
                classes.extend(COMPILERS.map(|c| Self::new(&kind.join(" "), c, api, &kind)));
            }
        }
        classes
    }

    fn new(label: &str, compiler: &str, api: &str, kind: &[&str]) -> Self {
        let label = format!("{label} {api} {compiler}");
        let mut machine = Machine::with_compiler_and_api(&label, compiler, api);
        machine.set_device(kind[0]);
        for name in MAC_DRIVERS.iter().chain(kind) {
            machine.set(name, kind.contains(name));
        }
        Self {
            identity: machine.features().map(String::from).collect(),
            is_in_ci: false,
            machine,
        }
    }
}

impl Machine {
    /// The one class that it can be in. With only a suite's name there are
    /// mostly several, and then it is evidence for none.
    pub(crate) fn class_in(&self, classes: &[Class]) -> Option<usize> {
        let drivers = MAC_DRIVERS.map(|name| (name, self.has(name) == Some(true)));
        let mut possible = classes.iter().enumerate().filter(|(_, class)| {
            let same_driver =
                |&(name, has): &(&str, bool)| !has || class.machine.has(name) == Some(true);
            (class.identity.iter()).all(|name| self.has(name) != Some(false))
                && drivers.iter().all(same_driver)
        });
        let (first, _) = possible.next()?;
        possible.next().is_none().then_some(first)
    }
}
