seckill_test(redis_test
    SOURCES
        client_test.cpp
        cluster_test.cpp
        protocol_test.cpp
        replication_test.cpp
        security_test.cpp
        sentinel_test.cpp
        server_facts_test.cpp
        subscriber_test.cpp
        url_test.cpp
    LIBRARIES seckill::redis seckill_test_support)
# The units that touch no socket are tested alone.
target_include_directories(redis_test PRIVATE ${PROJECT_SOURCE_DIR}/libs/redis/src)
