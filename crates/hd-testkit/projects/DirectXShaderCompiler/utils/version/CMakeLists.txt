add_custom_target(hlsl_dxcversion_autogen BYPRODUCTS dxcversion.inc
  COMMAND "${CMAKE_COMMAND}" -E copy_if_different
          "${CMAKE_CURRENT_SOURCE_DIR}/version.inc" dxcversion.inc
  DEPENDS version.inc VERBATIM)
