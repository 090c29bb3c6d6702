# hd's CMake flag lists, read from the file that is compiled into it.
with builtins;
let
  file = fromTOML (readFile ../crates/hlsl-build/src/templates.toml);

  names = {
    llvm = "HLSL_CMAKE_FLAGS_LLVM";
    llvm-dist = "HLSL_CMAKE_FLAGS_LLVM_DIST";
    dxc = "HLSL_CMAKE_FLAGS_DXC";
    offload = "HLSL_CMAKE_FLAGS_OFFLOAD";
  };

  # The shell has every program that the file's `needs` table names.
  defaults = mapAttrs (template: _: file.${template}.flags) names;

  # A cache script sees only the options before it.
  beforeCacheScript =
    extra: flags:
    if flags == [ ] || substring 0 2 (head flags) == "-C" then
      extra ++ flags
    else
      [ (head flags) ] ++ beforeCacheScript extra (tail flags);

  oneWord =
    flag:
    if match ".*[[:space:]].*" flag == null then
      flag
    else
      throw "the flag `${flag}` has a space, so only hd.toml can hold it";

  variable =
    template:
    {
      flags ? defaults.${template},
      extra ? [ ],
    }:
    {
      name =
        names.${template}
          or (throw "`${template}` is not one of the templates ${toString (attrNames names)}");
      value = toString (map oneWord (beforeCacheScript extra flags));
    };
in
{
  inherit defaults;

  # The four variables, given `flags` or `extra` for some templates.
  variables = tuned: listToAttrs (attrValues (mapAttrs variable (mapAttrs (_: _: { }) names // tuned)));
}
