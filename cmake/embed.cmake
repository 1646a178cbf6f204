# seckill_embed(TARGET HEADER NAMESPACE FILE...)
#
# Generates HEADER for TARGET's own sources, with one string_view in NAMESPACE for each file:
# scripts/admit.lua becomes NAMESPACE::admit_lua. Lua, SQL and the console stay real files.
function(seckill_embed target header namespace)
    set(text "#pragma once\n\n#include <string_view>\n\n// NOLINTBEGIN\nnamespace ${namespace} {\n")
    foreach(file IN LISTS ARGN)
        cmake_path(ABSOLUTE_PATH file)
        cmake_path(GET file FILENAME name)
        string(MAKE_C_IDENTIFIER "${name}" name)
        file(READ "${file}" content)
        string(LENGTH "${content}" length)
        string(APPEND text
            "inline constexpr std::string_view ${name}{R\"embedded(${content})embedded\", ${length}};\n")
        set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS "${file}")
    endforeach()
    set(output "${CMAKE_CURRENT_BINARY_DIR}/embedded/${header}")
    file(WRITE "${output}.new" "${text}}\n// NOLINTEND\n")
    file(COPY_FILE "${output}.new" "${output}" ONLY_IF_DIFFERENT)
    target_include_directories(${target} PRIVATE "${CMAKE_CURRENT_BINARY_DIR}/embedded")
endfunction()
