# Another project that uses the libraries: installed, or fetched from the git URL in SECKILL_URL.
cmake_minimum_required(VERSION 3.25)
project(consumer LANGUAGES CXX)

if(SECKILL_URL)
    include(FetchContent)
    FetchContent_Declare(seckill GIT_REPOSITORY ${SECKILL_URL} GIT_TAG HEAD)
    FetchContent_MakeAvailable(seckill)
else()
    find_package(seckill 0.1 REQUIRED)
endif()

set(CONSUMER_SOURCE consumer.cpp CACHE STRING "The program to build")
add_executable(consumer ${CONSUMER_SOURCE})
target_link_libraries(consumer PRIVATE seckill::limiter seckill::lock seckill::redis)
