//! With the real `cmd.exe`, and a stand-in for Visual Studio.

use hd_testkit::{VisualStudioStandIn, write};
use hlsl_build::visual_studio::{Error, VisualStudio};
use hlsl_fs::Environment;

struct Machine {
    studio: VisualStudioStandIn,
    state: camino::Utf8PathBuf,
    env: Environment,
    _dir: tempfile::TempDir,
}

impl Machine {
    fn new() -> Self {
        let temporary = tempfile::tempdir().unwrap();
        let dir = hlsl_fs::canonicalize(temporary.path()).unwrap();
        let system = Environment::from_env();
        let mut env = Environment::from_iter([
            ("SystemRoot", system.get("SystemRoot").unwrap()),
            ("PATH", r#"C:\Tools (x86)\a&b;"C:\quoted""#),
            ("TOKEN", "hunter2"),
        ]);
        Self {
            studio: VisualStudioStandIn::install(&dir, &mut env),
            state: dir.join("state.json"),
            env,
            _dir: temporary,
        }
    }

    fn find(&self) -> Result<Option<VisualStudio>, Error> {
        VisualStudio::find(&self.env, Some(&self.state), &|| false)
    }
}

#[test]
fn its_variables_come_back_whole_from_an_awkward_path() {
    let machine = Machine::new();
    let (found, mut env) = (machine.find().unwrap().unwrap(), machine.env.clone());
    assert!(
        found
            .to_string()
            .starts_with("Stand-in Studio 17.1 for amd64")
    );
    assert!(!VisualStudio::is_entered(&env));
    found.enter(&mut env);
    assert!(VisualStudio::is_entered(&env));
    let (dir, own) = (machine.studio.dir(), machine.env.get("PATH").unwrap());
    assert_eq!(env.get("INCLUDE").unwrap(), format!(r"{dir}\include"));
    let path = format!(r"{dir}\bin;{own};{dir}\CMake");
    assert_eq!(env.get("PATH").unwrap(), path);
    let arguments = env.get("STAND_IN_ARGUMENTS").unwrap().trim();
    assert_eq!(arguments, "-no_logo -arch=amd64 -host_arch=amd64");
    assert!(!hd_testkit::read(&machine.state).contains("hunter2"));
}

#[test]
fn the_script_runs_again_only_after_a_change() {
    let machine = Machine::new();
    let runs = || machine.find().map(|_| machine.studio.runs()).unwrap();
    assert_eq!((runs(), runs()), (1, 1));
    machine.studio.set_version("17.2");
    assert_eq!((runs(), runs()), (2, 2));
    write(machine.studio.dir().join("VC/Tools/MSVC/14.50/file"), "");
    assert_eq!(runs(), 3);
    write(machine.studio.dir().join("Kits/Include/10.0.9/file"), "");
    assert_eq!(runs(), 4);
    write(&machine.state, "{ damaged");
    assert_eq!((runs(), runs()), (5, 5));
}

#[test]
fn none_is_no_error_and_a_broken_one_is_quoted() {
    let mut machine = Machine::new();
    let script = machine.studio.dir().join("Common7/Tools/VsDevCmd.bat");
    write(script, "@echo [ERROR] no toolset\r\n@exit /b 1\r\n");
    let error = machine.find().unwrap_err().to_string();
    assert!(
        error.contains("VsDevCmd.bat") && error.contains("no toolset"),
        "{error}"
    );
    assert!(!error.contains("hunter2"), "{error}");
    machine.env.set("PATH", r"C:\nothing");
    assert!(machine.find().unwrap().is_none());
}
