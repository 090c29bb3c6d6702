//! What Linux under Windows needs, as the suite's `FindD3D12_WSL.cmake` looks for it.
//! All are warnings, since the Vulkan suites run without Direct3D.

use camino::Utf8Path;

use super::check::Check;
use super::host::{Host, Work};
use crate::shell_line;

const DRIVE: &str = "wsl-drive";
const D3D12: &str = "d3d12";
const DXV: &str = "dxv";

/// Where Windows puts its libraries.
const LIBRARIES: &str = "/usr/lib/wsl/lib";
/// How a Windows drive is mounted: by WSL 1, and in WSL 2's two ways.
const WINDOWS_FILE_SYSTEMS: [&str; 3] = ["drvfs", "9p", "virtiofs"];

/// The kernel's name would also match a container, which has nothing of Windows.
pub(super) fn is_wsl(host: &Host) -> bool {
    host.env.get("WSL_DISTRO_NAME").is_some() || host.at(LIBRARIES).is_dir()
}

pub(super) fn checks(host: &Host, work: &Work) -> Vec<Check> {
    let mut checks = Vec::from_iter(work.workspace.and_then(|it| drive(host, it)));
    match lacks_runtime(host).or_else(|| lacks_headers(host, work)) {
        Some(lack) => checks.push(lack),
        None => checks.extend([
            Check::ok(
                D3D12,
                format!("{LIBRARIES}, with the libraries of DirectX-Headers"),
            ),
            validator(host, work),
        ]),
    }
    checks
}

fn drive(host: &Host, workspace: &Utf8Path) -> Option<Check> {
    let table = std::fs::read(host.at("/proc/self/mounts")).ok()?;
    let table = String::from_utf8_lossy(&table);
    let mounts = table.lines().filter_map(|line| {
        let mut fields = line.split(' ').skip(1);
        let point = fields.next()?.replace(r"\040", " ").replace(r"\134", r"\");
        Some((point, fields.next()?))
    });
    // Of two at one place, the later hides the earlier.
    let around = mounts.filter(|(point, _)| workspace.starts_with(point));
    let (point, file_system) = around.max_by_key(|(point, _)| point.len())?;
    if !WINDOWS_FILE_SYSTEMS.contains(&file_system) {
        return Some(Check::ok(
            DRIVE,
            format!("the workspace is on Linux's own disk ({file_system})"),
        ));
    }
    let message = format!(
        "the workspace is on a Windows drive ({point}), where git and builds are many times slower; make one on Linux's own disk"
    );
    Some(Check::warning(DRIVE, message).fix("mkdir ~/hlsl && cd ~/hlsl && hd setup"))
}

fn lacks_runtime(host: &Host) -> Option<Check> {
    // CMake does without the core library, which `libd3d12` then fails to load.
    let missing = missing(host, &["d3d12", "d3d12core", "dxcore"]);
    let (cause, fix) = if !host.at("/dev/dxg").exists() {
        let is_wsl_1 = std::fs::read_to_string(host.at("/proc/sys/kernel/osrelease"))
            .is_ok_and(|kernel| kernel.trim().ends_with("-Microsoft"));
        match host.env.get("WSL_DISTRO_NAME").filter(|_| is_wsl_1) {
            Some(name) => (
                "WSL 1 has no GPU".into(),
                shell_line(["wsl.exe", "--set-version", name, "2"]),
            ),
            None => (
                "Windows gives this system no GPU (/dev/dxg)".into(),
                "wsl.exe --update".into(),
            ),
        }
    } else {
        (
            format!("{LIBRARIES} lacks {}", missing?),
            "wsl.exe --update".into(),
        )
    };
    Some(Check::warning(D3D12, format!("{cause}, so no D3D12 test can run")).fix(fix))
}

/// Of the two builds of DirectX-Headers only Meson's makes both libraries, and Debian
/// 12's package is too old to have the second.
fn lacks_headers(host: &Host, work: &Work) -> Option<Check> {
    let missing = missing(host, &["DirectX-Guids", "d3dx12-format-properties"])?;
    let message = format!(
        "there are no D3D12 suites without {missing}; install a recent directx-headers-dev, or the suite's copy"
    );
    Some(Check::warning(D3D12, message).fix(match work.offload {
        Some(offload) => format!(
            r#"dir=$(mktemp -d) && meson setup "$dir" {} -Dbuild-test=false && sudo meson install -C "$dir""#,
            shell_line([offload.join("third-party/DirectX-Headers")])
        ),
        None => "hd setup --only offload && hd doctor".into(),
    }))
}

fn missing(host: &Host, libraries: &[&str]) -> Option<String> {
    let missing = libraries
        .iter()
        .filter(|name| host.find_library(name, LIBRARIES).is_none());
    let names = Vec::from_iter(missing.map(|name| format!("lib{name}")));
    (!names.is_empty()).then(|| names.join(" and "))
}

/// Clang looks for it in DXC's directory, and then on `PATH`.
fn validator(host: &Host, work: &Work) -> Check {
    let beside_dxc = work
        .dxc_dir
        .map(|dir| dir.join(DXV))
        .filter(|it| it.is_file());
    match beside_dxc.or_else(|| host.env.which(DXV)) {
        Some(dxv) => Check::ok(DXV, dxv),
        None => Check::warning(
            DXV,
            "none is beside dxc or on PATH, and D3D12 refuses the shaders that it has not signed",
        )
        .fix("hd setup --only dxc && hd build dxc dxv --in DirectXShaderCompiler"),
    }
}

#[cfg(all(test, unix))]
mod tests {
    use super::super::CheckStatus::{Ok, Warning};
    use super::super::host::imitation::Imitation;
    use super::*;

    const RUNTIME: [&str; 4] = [
        "dev/dxg",
        "usr/lib/wsl/lib/libd3d12.so",
        "usr/lib/wsl/lib/libd3d12core.so",
        "usr/lib/wsl/lib/libdxcore.so",
    ];

    #[test]
    fn another_linux_has_none_of_these_checks() {
        let machine = Imitation::of("linux", &["dev/dxg"]);
        assert_eq!(machine.finding(D3D12, &Work::default()), None);
    }

    #[test]
    fn the_innermost_mount_decides_whether_a_workspace_is_on_a_windows_drive() {
        let machine = Imitation::of("linux", &RUNTIME);
        let mounts = r"/dev/sdc / ext4 rw 0 0
C:\134 /mnt/c 9p rw,aname=drvfs;path=C:\;uid=1000 0 0
/dev/sdd /mnt/c/fast ext4 rw 0 0
D: /d drvfs rw 0 0
tag /home/me/My\040Files virtiofs rw 0 0
";
        hd_testkit::write(machine.root.join("proc/self/mounts"), mounts);
        for (workspace, status, words) in [
            ("/home/me/hlsl", Ok, "ext4"),
            ("/mnt/c/src/hlsl", Warning, "(/mnt/c)"),
            ("/mnt/c/fast/hlsl", Ok, "ext4"),
            ("/mnt/cache/hlsl", Ok, "ext4"),
            ("/d", Warning, "(/d)"),
            ("/home/me/My Files/hlsl", Warning, "(/home/me/My Files)"),
        ] {
            let workspace = Some(workspace.into());
            machine.says(
                DRIVE,
                &Work {
                    workspace,
                    ..Work::default()
                },
                status,
                words,
            );
        }
    }

    #[test]
    fn each_thing_that_direct3d_lacks_is_named_in_turn() {
        let mut machine = Imitation::of("linux", &[]);
        machine.env.set("WSL_DISTRO_NAME", "My Debian");
        let dxc_dir = machine.root.join("dxc");
        let work = &Work {
            offload: Some("/w/my suite".into()),
            dxc_dir: Some(&dxc_dir),
            workspace: None,
        };
        machine.says(D3D12, work, Warning, "no GPU (/dev/dxg)");
        hd_testkit::write(
            machine.root.join("proc/sys/kernel/osrelease"),
            "4.4.0-19041-Microsoft\n",
        );
        machine.says(D3D12, work, Warning, "--set-version 'My Debian' 2");
        RUNTIME[..2].iter().for_each(|file| machine.add(file));
        machine.says(D3D12, work, Warning, "lacks libd3d12core and libdxcore,");
        RUNTIME[2..].iter().for_each(|file| machine.add(file));
        machine.says(
            D3D12,
            work,
            Warning,
            "'/w/my suite/third-party/DirectX-Headers'",
        );
        machine.add(&format!(
            "usr/lib/{}-linux-gnu/libDirectX-Guids.a",
            std::env::consts::ARCH
        ));
        machine.add("opt/dx/lib/libd3dx12-format-properties.a");
        machine.says(D3D12, work, Warning, "without libd3dx12-format-properties;");
        assert_eq!(machine.finding(DXV, work), None);

        machine.env.set("CMAKE_PREFIX_PATH", "/opt/other:/opt/dx");
        machine.says(D3D12, work, Ok, LIBRARIES);
        machine.says(DXV, work, Warning, "not signed");
        machine.add("bin/dxv");
        machine.says(DXV, work, Ok, "bin/dxv");
        machine.add("dxc/dxv");
        machine.says(DXV, work, Ok, "dxc/dxv");
    }
}
