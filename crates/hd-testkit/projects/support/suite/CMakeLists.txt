# The real projects define this target in their `test` directories.
add_custom_target(${project}-test-depends)
