# The shell in which hd builds LLVM, DXC and the offload test suite.
pkgs: hd:
{
  cmake ? { },
  packages ? _: [ ],
}:
let
  llvm = pkgs.llvmPackages_22;
  # -fuse-ld=lld must find a wrapped LLD, or programs get no library paths.
  stdenv = pkgs.overrideCC llvm.stdenv (llvm.clang.override { inherit (llvm) bintools; });
  # Without its headers, which would be on the include path of a DXC build.
  dxc = pkgs.directx-shader-compiler.out;
in
pkgs.mkShell.override { inherit stdenv; } (
  {
    name = "hlsl";

    packages = [
      hd
      dxc
      # Unlike the clang-tidy beside the compiler, this one finds libc's headers.
      llvm.clang-tools
      (pkgs.python3.withPackages (python: [ python.psutil python.pyyaml ]))
    ]
    ++ (with pkgs; [ ccache cmake cvise git ninja sccache spirv-tools vulkan-tools worktrunk ])
    ++ packages pkgs;

    buildInputs = with pkgs; [ directx-headers libxml2 vulkan-headers vulkan-loader zlib zstd ];

    # It needs optimisation, so it breaks Debug builds that use -Werror.
    hardeningDisable = [ "fortify" ];

    HLSL_DXC_PREBUILT_DIR = "${dxc}/bin";
    HLSL_VK_ICD_DIR = "${pkgs.mesa}/share/vulkan/icd.d";
    # lit hides XDG_DATA_DIRS from the tests, but passes this on.
    VK_ADD_LAYER_PATH = "${pkgs.vulkan-validation-layers}/share/vulkan/explicit_layer.d";

    shellHook = ''
      eval "$(${hd}/bin/hd vk-info --export)"
    '';
  }
  // (import ./flags.nix).variables cmake
)
