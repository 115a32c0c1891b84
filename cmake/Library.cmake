# libdllwhy, shared and static. Both show the functions of dllwhy.h and nothing else.

set(public_header "${PROJECT_SOURCE_DIR}/include/dllwhy.h")
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS "${public_header}")
file(STRINGS "${public_header}" declarations REGEX "^[a-z].*[ *]dllwhy_[a-z_]+\\(")
string(REGEX MATCHALL "dllwhy_[a-z_]+\\(" public_functions "${declarations}")
string(REGEX REPLACE "\\(;?" "\n" public_functions "${public_functions}")

add_library(dllwhy_shared SHARED $<TARGET_OBJECTS:dllwhy_core>)
target_link_libraries(dllwhy_shared PRIVATE dllwhy_dependencies)
set_target_properties(dllwhy_shared PROPERTIES EXPORT_NAME dllwhy VERSION ${PROJECT_VERSION} SOVERSION 0)
if(WIN32)
    file(CONFIGURE OUTPUT dllwhy.def CONTENT "EXPORTS\n${public_functions}")
    target_sources(dllwhy_shared PRIVATE "${PROJECT_BINARY_DIR}/dllwhy.def")
else()
    target_link_options(dllwhy_shared PRIVATE -Wl,--no-undefined,--exclude-libs,ALL)
endif()

# One object whose inner names are local, so that they cannot clash with those of the program that links it.
set(merged_object "${PROJECT_BINARY_DIR}/dllwhy${CMAKE_C_OUTPUT_EXTENSION}")
add_custom_command(OUTPUT "${merged_object}"
    COMMAND "${CMAKE_LINKER}" -r -o "${merged_object}" --whole-archive $<TARGET_FILE:dllwhy_core>
    COMMAND "${CMAKE_OBJCOPY}" --wildcard "--keep-global-symbol=dllwhy_*" "--keep-global-symbol=.refptr.*"
            "${merged_object}"
    DEPENDS dllwhy_core VERBATIM)
add_library(dllwhy_static STATIC "${merged_object}")
set_target_properties(dllwhy_static PROPERTIES EXPORT_NAME static)
target_link_libraries(dllwhy_static INTERFACE
    $<BUILD_INTERFACE:dllwhy_dependencies> "$<INSTALL_INTERFACE:${dependency_names}>")
add_library(dllwhy::static ALIAS dllwhy_static)

foreach(library dllwhy_shared dllwhy_static)
    set_target_properties(${library} PROPERTIES OUTPUT_NAME dllwhy LINKER_LANGUAGE C)
    target_include_directories(${library} INTERFACE $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/include>)
endforeach()
