add_library(seckill_lock STATIC
    src/async.cpp
    src/bell.cpp
    src/client.cpp
    src/format.cpp
    src/grant.cpp
    src/group.cpp
    src/hold.cpp
    src/listener.cpp
    src/lock.cpp
    src/multi.cpp
    src/mutex.cpp
    src/quorum.cpp
    src/semaphore.cpp
    src/server.cpp
    src/single.cpp
    src/status.cpp
    src/target.cpp
    src/watchdog.cpp)
add_library(seckill::lock ALIAS seckill_lock)
set_target_properties(seckill_lock PROPERTIES EXPORT_NAME lock POSITION_INDEPENDENT_CODE ON)
target_compile_features(seckill_lock PUBLIC cxx_std_20)
target_include_directories(seckill_lock PUBLIC
    $<BUILD_INTERFACE:${CMAKE_CURRENT_SOURCE_DIR}/include>
    $<INSTALL_INTERFACE:include>)
target_link_libraries(seckill_lock PUBLIC seckill::redis Threads::Threads)

file(GLOB scripts CONFIGURE_DEPENDS scripts/*.lua)
seckill_embed(seckill_lock lock_scripts.hpp seckill::lock::lua ${scripts})
