# Language level, warnings, sanitizers and ccache, for every target of the project.

if(NOT CMAKE_BUILD_TYPE)
    set(CMAKE_BUILD_TYPE Release CACHE STRING "Build type" FORCE)
endif()
string(REPLACE "-O3" "-O2" CMAKE_C_FLAGS_RELEASE "${CMAKE_C_FLAGS_RELEASE}")

set(CMAKE_C_STANDARD 11)
set(CMAKE_C_STANDARD_REQUIRED ON)
set(CMAKE_C_EXTENSIONS OFF)
set(CMAKE_C_VISIBILITY_PRESET hidden)
set(CMAKE_POSITION_INDEPENDENT_CODE ON)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)

# Fields left out of an initialiser are zero, and the code relies on that.
add_compile_options(-Wall -Wextra -Wpedantic -Wshadow -Wconversion -Wformat=2 -Wstrict-prototypes
                    -Wmissing-prototypes -Wvla -Wno-missing-field-initializers)
if(DLLWHY_WERROR)
    add_compile_options(-Werror)
endif()

if(WIN32)
    add_compile_definitions(_WIN32_WINNT=0x0601 __USE_MINGW_ANSI_STDIO=1)
    # Nothing but Windows' own DLLs may be needed: the executable runs on broken machines.
    add_link_options(-static -Wl,--gc-sections,--no-insert-timestamp $<$<CONFIG:Release>:-s>)
else()
    add_compile_definitions(_GNU_SOURCE _FILE_OFFSET_BITS=64)
endif()

if(DLLWHY_SANITIZE)
    set(sanitizers -fsanitize=address,undefined -fno-sanitize-recover=all)
    add_compile_options(${sanitizers} -Og -fno-omit-frame-pointer)
    add_link_options(${sanitizers})
    if(CMAKE_C_COMPILER_ID STREQUAL "GNU")
        # The tests start the executable thousands of times, and the shared runtimes are slower to start.
        add_link_options(-static-libasan -static-libubsan)
    endif()
endif()

if(DLLWHY_FUZZ)
    add_compile_options(-fsanitize=fuzzer-no-link -gline-tables-only)
    # Clang 14's ASan fails at random to start a relocatable program on recent kernels.
    add_link_options(-fuse-ld=lld -no-pie)
endif()

find_program(CCACHE ccache)
if(CCACHE AND CMAKE_HOST_UNIX AND NOT CMAKE_C_COMPILER_LAUNCHER)
    # With the checkout's path kept out of the objects, several checkouts share their hits.
    set(CMAKE_C_COMPILER_LAUNCHER env "CCACHE_BASEDIR=${PROJECT_SOURCE_DIR}" CCACHE_NOHASHDIR=1 "${CCACHE}")
    add_compile_options("-fdebug-prefix-map=${PROJECT_BINARY_DIR}=.")
endif()
