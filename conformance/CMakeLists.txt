# The two binaries of the conformance kit (docs/conformance.md).

add_executable(conformance main.c compare.c model.c scenario.c system.c)
target_link_libraries(conformance PRIVATE dllwhy_core)

add_library(probe SHARED probe.c)
set_target_properties(probe PROPERTIES PREFIX "")
