{
  description = "An HLSL workspace";

  # Put the URL of hd's repository here, or name it once for all workspaces:
  #   nix registry add hd URL
  inputs.hd.url = "flake:hd";

  outputs =
    { hd, ... }:
    {
      devShells = hd.lib.workspaceShells {
        # The templates are llvm, llvm-dist, dxc and offload. `extra` adds to
        # one. `flags` replaces it; hd.lib.defaultFlags has the built-in lists.
        cmake = {
          # llvm.extra = [ "-DLLVM_USE_SPLIT_DWARF=ON" ];
        };

        packages = pkgs: [
          # pkgs.gdb
        ];
      };
    };
}
