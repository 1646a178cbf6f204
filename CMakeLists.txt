cmake_minimum_required(VERSION 3.25)
project(seckill VERSION 0.1.0 DESCRIPTION "Flash sales on Redis, RabbitMQ and MySQL" LANGUAGES CXX)

option(SECKILL_SERVICE "Build the service, not only the libraries" ${PROJECT_IS_TOP_LEVEL})
option(SECKILL_TESTS "Build the tests, examples and benchmarks" ${PROJECT_IS_TOP_LEVEL})
set(SECKILL_SANITIZE "" CACHE STRING "Sanitizers, as for -fsanitize=")

include(cmake/compiler.cmake)
include(cmake/embed.cmake)

if(SECKILL_TESTS)
    enable_testing()
    include(cmake/testing.cmake)
endif()

add_subdirectory(libs/redis)
add_subdirectory(libs/lock)
add_subdirectory(libs/limiter)
if(SECKILL_SERVICE)
    add_subdirectory(src)
endif()
if(SECKILL_TESTS)
    add_subdirectory(tests)
endif()
