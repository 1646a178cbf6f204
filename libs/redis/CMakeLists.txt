find_package(Boost 1.81 REQUIRED COMPONENTS url)
find_package(OpenSSL REQUIRED)
find_package(PkgConfig REQUIRED)
pkg_check_modules(hiredis REQUIRED IMPORTED_TARGET hiredis)

file(GLOB sources CONFIGURE_DEPENDS src/*.cpp)
add_library(seckill_redis STATIC ${sources})
add_library(seckill::redis ALIAS seckill_redis)
set_target_properties(seckill_redis PROPERTIES EXPORT_NAME redis POSITION_INDEPENDENT_CODE ON)
target_compile_features(seckill_redis PUBLIC cxx_std_20)
target_include_directories(seckill_redis PUBLIC
    $<BUILD_INTERFACE:${CMAKE_CURRENT_SOURCE_DIR}/include>
    $<INSTALL_INTERFACE:include>)
target_link_libraries(seckill_redis
    PUBLIC Boost::headers Threads::Threads
    PRIVATE Boost::url OpenSSL::SSL OpenSSL::Crypto PkgConfig::hiredis)
