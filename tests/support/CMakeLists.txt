find_package(PkgConfig REQUIRED)
pkg_check_modules(hiredis REQUIRED IMPORTED_TARGET hiredis)

add_library(seckill_test_support STATIC port.cpp proxy.cpp redis_groups.cpp redis_server.cpp)
target_include_directories(seckill_test_support PUBLIC ..)
target_link_libraries(seckill_test_support PUBLIC Threads::Threads PRIVATE PkgConfig::hiredis)
target_compile_options(seckill_test_support PRIVATE -O0)
