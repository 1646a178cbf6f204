# Lua, SQL and the console stay real files. These functions generate a header that holds their text,
# for TARGET's own sources.

# seckill_embed(TARGET HEADER NAMESPACE FILE...): lua/admit.lua becomes NAMESPACE::admit_lua.
# A line "-- include PATH.lua" stands for that file, from the current source folder. A script gets each file once.
function(seckill_embed target header namespace)
    foreach(file IN LISTS ARGN)
        _seckill_read("${file}" name content)
        set(included "")
        while(content MATCHES "-- include ([a-z_/]+\\.lua)")
            set(line "${CMAKE_MATCH_0}")
            _seckill_read("${CMAKE_MATCH_1}" ignored part)
            string(FIND "${content}" "${line}" at)
            string(SUBSTRING "${content}" 0 ${at} before)
            string(SUBSTRING "${content}" ${at} -1 rest)
            set(content "${before}${part}${rest}")
            list(APPEND included "${line}")
            foreach(line IN LISTS included)
                string(REPLACE "${line}" "" content "${content}")
            endforeach()
        endwhile()
        string(MAKE_C_IDENTIFIER "${name}" name)
        _seckill_literal("${content}" literal)
        string(APPEND text "inline constexpr std::string_view ${name}${literal};\n")
    endforeach()
    _seckill_write(${target} ${header} ${namespace} "${text}")
endfunction()

# seckill_embed_folder(TARGET HEADER NAMESPACE FILE...): NAMESPACE::files lists each name and text.
function(seckill_embed_folder target header namespace)
    list(LENGTH ARGN count)
    set(text "struct File { std::string_view name, text; };\n")
    string(APPEND text "inline constexpr std::array<File, ${count}> files{{\n")
    foreach(file IN LISTS ARGN)
        _seckill_read("${file}" name content)
        _seckill_literal("${content}" literal)
        string(APPEND text "{\"${name}\", ${literal}},\n")
    endforeach()
    _seckill_write(${target} ${header} ${namespace} "${text}}};\n")
endfunction()

# seckill_embed_queries(TARGET HEADER NAMESPACE FILE...): the statement below "-- name: lock_sale"
# becomes NAMESPACE::lock_sale, without its comment lines.
function(seckill_embed_queries target header namespace)
    foreach(file IN LISTS ARGN)
        _seckill_read("${file}" name content)
        string(REGEX REPLACE "-- name: ([a-z_]+)" "@\\1@" content "${content}")
        string(REGEX REPLACE "-- [^\n]*\n" "" content "${content}")
        string(REGEX REPLACE "@([a-z_]+)@\n([^;]*);"
            "inline constexpr std::string_view \\1{R\"sql(\\2)sql\"};" content "${content}")
        string(APPEND text "${content}")
    endforeach()
    _seckill_write(${target} ${header} ${namespace} "${text}")
endfunction()

function(_seckill_read file name_variable content_variable)
    cmake_path(ABSOLUTE_PATH file)
    cmake_path(GET file FILENAME name)
    file(READ "${file}" content)
    set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS "${file}")
    set(${name_variable} "${name}" PARENT_SCOPE)
    set(${content_variable} "${content}" PARENT_SCOPE)
endfunction()

function(_seckill_literal content variable)
    string(LENGTH "${content}" length)
    set(${variable} "{R\"embedded(${content})embedded\", ${length}}" PARENT_SCOPE)
endfunction()

function(_seckill_write target header namespace body)
    set(output "${CMAKE_CURRENT_BINARY_DIR}/embedded/${header}")
    file(WRITE "${output}.new" "#pragma once\n\n#include <array>\n#include <string_view>\n\n"
        "// NOLINTBEGIN\nnamespace ${namespace} {\n${body}}\n// NOLINTEND\n")
    file(COPY_FILE "${output}.new" "${output}" ONLY_IF_DIFFERENT)
    target_include_directories(${target} PRIVATE "${CMAKE_CURRENT_BINARY_DIR}/embedded")
endfunction()
