add_custom_target(UnitTests)
add_subdirectory(Target)
