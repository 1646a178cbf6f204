find_package(GTest REQUIRED)

# seckill_test(NAME SOURCES file... LIBRARIES target...): one GoogleTest program that ctest runs.
function(seckill_test name)
    cmake_parse_arguments(PARSE_ARGV 1 test "" "" "SOURCES;LIBRARIES")
    add_executable(${name} ${test_SOURCES})
    target_link_libraries(${name} PRIVATE ${test_LIBRARIES} GTest::gtest_main)
    if(NOT SECKILL_SANITIZE)
        target_compile_options(${name} PRIVATE -O0)  # Optimising tests costs more than running them.
    endif()
    add_test(NAME ${name} COMMAND ${name})
    set_tests_properties(${name} PROPERTIES TIMEOUT 600)
endfunction()
