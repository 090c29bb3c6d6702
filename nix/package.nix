# hd, with its completions and manual pages.
pkgs:
pkgs.rustPlatform.buildRustPackage {
  pname = "hd";
  inherit ((builtins.fromTOML (builtins.readFile ../Cargo.toml)).workspace.package) version;

  src = ../.;
  cargoLock.lockFile = ../Cargo.lock;
  cargoBuildFlags = [ "--package=hd-cli" ];

  # The tests drive Debian's packages of LLVM and Mesa.
  doCheck = false;

  nativeBuildInputs = [ pkgs.installShellFiles ];

  postInstall = ''
    "$out/bin/hd" manual-pages "$out/share/man/man1"
    for shell in bash fish zsh; do
      "$out/bin/hd" completions $shell >hd.$shell
    done
    installShellCompletion --cmd hd --bash hd.bash --fish hd.fish --zsh hd.zsh
  '';

  # hd opens the loader at run time, so the linker leaves no path to it.
  postFixup = ''
    patchelf --add-rpath ${pkgs.vulkan-loader}/lib "$out/bin/hd"
  '';

  meta = {
    description = "Builds and tests HLSL in LLVM, DXC and the offload test suite, across worktrees";
    mainProgram = "hd";
  };
}
