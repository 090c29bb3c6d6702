# Stands in for nixpkgs. It has only attributes that were seen in nixpkgs'
# source, so look a name up there before adding it.
{
  outputs =
    { self }:
    let
      genAttrs =
        names: make:
        builtins.listToAttrs (map (name: { inherit name; value = make name; }) names);

      package = name: rec { outPath = "/stub/${name}"; out = { inherit outPath; }; };
      packages = names: genAttrs names package;

      shellIn = stdenv: attributes: attributes // { inherit stdenv; };

      pkgs =
        packages [
          "cargo" "ccache" "clippy" "cmake" "cvise" "directx-headers"
          "directx-shader-compiler" "git" "installShellFiles" "libxml2" "mesa"
          "ninja" "rustc" "rustfmt" "sccache" "spirv-tools" "vulkan-headers"
          "vulkan-loader" "vulkan-tools" "vulkan-validation-layers" "worktrunk"
          "zlib" "zstd"
        ]
        // {
          llvmPackages_22 = packages [ "bintools" "clang-tools" "stdenv" ] // {
            clang.override = { bintools }: "clang with ${bintools}";
          };
          overrideCC = stdenv: cc: "${stdenv} with ${cc}";
          mkShell = {
            __functor = _: shellIn "default";
            override = { stdenv }: shellIn stdenv;
          };
          python3.withPackages =
            choose: "python3 with ${toString (choose (packages [ "psutil" "pyyaml" ]))}";
          rustPlatform.buildRustPackage =
            attributes: { inherit attributes; inherit (package attributes.pname) outPath; };
        };
    in
    {
      lib = { inherit genAttrs; };
      legacyPackages = genAttrs [ "x86_64-linux" "aarch64-linux" ] (_: pkgs);
    };
}
