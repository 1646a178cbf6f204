seckill_test(lock_test
    SOURCES
        async_test.cpp
        data_loss_test.cpp
        failover_test.cpp
        fair_test.cpp
        fault_test.cpp
        kinds_test.cpp
        latch_test.cpp
        lease_test.cpp
        leased_semaphore_test.cpp
        mutex_test.cpp
        quorum_test.cpp
    LIBRARIES seckill::lock seckill_test_support)
target_include_directories(lock_test PRIVATE ${PROJECT_SOURCE_DIR}/libs/lock/src)

# The tests against Redisson, the benchmark and the tests of the examples use the release build.
if(SECKILL_SANITIZE)
    set(only_on_request EXCLUDE_FROM_ALL)
endif()
add_executable(lock_peer ${only_on_request} peer.cpp)
target_link_libraries(lock_peer PRIVATE seckill::lock seckill_test_support)
target_include_directories(lock_peer PRIVATE ${PROJECT_SOURCE_DIR}/libs/lock/src)
add_subdirectory(${PROJECT_SOURCE_DIR}/examples ${PROJECT_BINARY_DIR}/examples ${only_on_request})
