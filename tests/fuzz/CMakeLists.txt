set(fuzzed_layers base model hmdp login purchase sales http api settings cli)
if(SECKILL_ONE_UNIT)
    set(fuzzed_layers tools)  # It then has them all.
endif()
foreach(layer IN LISTS fuzzed_layers)
    target_compile_options(seckill_${layer} PRIVATE -fsanitize=fuzzer-no-link)
endforeach()

foreach(name http jwks jwt message settings workbook)
    add_executable(fuzz_${name} ${name}.cpp)
    target_link_libraries(fuzz_${name} PRIVATE seckill_cli)
    target_compile_options(fuzz_${name} PRIVATE -fsanitize=fuzzer)
    target_link_options(fuzz_${name} PRIVATE -fsanitize=fuzzer)
    # libFuzzer writes what it finds into the first folder.
    file(MAKE_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR}/${name})
    add_test(NAME fuzz_${name} COMMAND fuzz_${name} -seed=1 -max_total_time=2
        ${CMAKE_CURRENT_BINARY_DIR}/${name} ${CMAKE_CURRENT_SOURCE_DIR}/corpus/${name})
endforeach()
