# Compiles every file under a folder into the library (see src/base/embedded.h).

set(embed_script "${CMAKE_CURRENT_LIST_DIR}/EmbedFile.cmake")
set(embed_table_template "${CMAKE_CURRENT_LIST_DIR}/embedded_table.c.in")

# Sets the variable named `result` to the generated sources: one for each file, and their table.
function(embed_data folder result)
    file(GLOB_RECURSE names RELATIVE "${folder}" CONFIGURE_DEPENDS "${folder}/*")
    list(LENGTH names count)
    set(generated "${PROJECT_BINARY_DIR}/embedded")
    foreach(name IN LISTS names)
        string(MAKE_C_IDENTIFIER "embedded_${name}" symbol)
        add_custom_command(OUTPUT "${generated}/${symbol}.c"
            COMMAND "${CMAKE_COMMAND}" "-Dinput=${folder}/${name}" "-Doutput=${generated}/${symbol}.c"
                    "-Dsymbol=${symbol}" -P "${embed_script}"
            DEPENDS "${folder}/${name}" "${embed_script}" COMMENT "Embedding ${name}" VERBATIM)
        # The table holds each file's size, so an edit must write it again.
        set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS "${folder}/${name}")
        file(SIZE "${folder}/${name}" size)
        list(APPEND sources "${generated}/${symbol}.c")
        string(APPEND declarations "extern const char ${symbol}[];\n")
        string(APPEND rows "    {\"${name}\", ${symbol}, ${size}},\n")
    endforeach()
    configure_file("${embed_table_template}" "${generated}/table.c" @ONLY)
    list(APPEND sources "${generated}/table.c")
    set_source_files_properties(${sources} PROPERTIES COMPILE_OPTIONS -Wno-overlength-strings)
    set(${result} ${sources} PARENT_SCOPE)
endfunction()
