add_library(seckill_limiter STATIC src/keyed_limiter.cpp src/token_bucket.cpp)
add_library(seckill::limiter ALIAS seckill_limiter)
set_target_properties(seckill_limiter PROPERTIES EXPORT_NAME limiter POSITION_INDEPENDENT_CODE ON)
target_compile_features(seckill_limiter PUBLIC cxx_std_20)
target_include_directories(seckill_limiter PUBLIC
    $<BUILD_INTERFACE:${CMAKE_CURRENT_SOURCE_DIR}/include> $<INSTALL_INTERFACE:include>)
