{
  description = "hd, and a shell for working on HLSL in LLVM, DXC and the offload test suite";

  inputs.nixpkgs.url = "github:NixOS/nixpkgs/nixos-unstable";

  outputs =
    { self, nixpkgs }:
    let
      forEachSystem =
        make:
        nixpkgs.lib.genAttrs [ "x86_64-linux" "aarch64-linux" ] (
          system: make nixpkgs.legacyPackages.${system} self.packages.${system}.default
        );
      flags = import ./nix/flags.nix;
      workspaceShell = import ./nix/workspace-shell.nix;
    in
    {
      packages = forEachSystem (pkgs: _: { default = import ./nix/package.nix pkgs; });

      devShells = forEachSystem (
        pkgs: hd: {
          default = workspaceShell pkgs hd { };
          # For working on hd itself.
          hd = pkgs.mkShell {
            packages = with pkgs; [ cargo clippy rustc rustfmt cmake git ninja ];
            LD_LIBRARY_PATH = "${pkgs.vulkan-loader}/lib";
          };
        }
      );

      lib = {
        defaultFlags = flags.defaults;
        # The `devShells` output of a workspace's own flake.
        workspaceShells = options: forEachSystem (pkgs: hd: { default = workspaceShell pkgs hd options; });
      };

      templates.default = {
        path = ./nix/template;
        description = "An HLSL workspace whose flake tunes the CMake flags";
      };
    };
}
