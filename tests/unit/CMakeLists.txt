file(GLOB sources CONFIGURE_DEPENDS *.cpp)
seckill_test(unit_test SOURCES ${sources} LIBRARIES seckill_tools)

set(check_includes -P ${PROJECT_SOURCE_DIR}/cmake/check_includes.cmake)
add_test(NAME includes_follow_the_layout COMMAND ${CMAKE_COMMAND} -D SOURCE=${PROJECT_SOURCE_DIR}/src ${check_includes})

set(planted ${CMAKE_CURRENT_BINARY_DIR}/planted)
file(WRITE ${planted}/http/server.cpp "#include \"model/sale.hpp\"\n")
file(WRITE ${planted}/orders/change.cpp "#include \"sales/edit.hpp\"\n")
file(WRITE ${planted}/purchase/admit.lua "-- include line/entries.lua\n")
add_test(NAME a_wrong_include_is_named COMMAND ${CMAKE_COMMAND} -D SOURCE=${planted} ${check_includes})
set_tests_properties(a_wrong_include_is_named PROPERTIES
    PASS_REGULAR_EXPRESSION "http/server.cpp must not.*model/sale.hpp.*orders/change.cpp must not.*sales/edit.hpp.*admit.lua must not.*line/entries.lua")
