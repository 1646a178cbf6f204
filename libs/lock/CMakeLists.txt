file(GLOB_RECURSE sources CONFIGURE_DEPENDS src/*.cpp)
add_library(seckill_lock STATIC ${sources})
add_library(seckill::lock ALIAS seckill_lock)
set_target_properties(seckill_lock PROPERTIES EXPORT_NAME lock POSITION_INDEPENDENT_CODE ON)
target_compile_features(seckill_lock PUBLIC cxx_std_20)
target_include_directories(seckill_lock PRIVATE src PUBLIC
    $<BUILD_INTERFACE:${CMAKE_CURRENT_SOURCE_DIR}/include>
    $<INSTALL_INTERFACE:include>)
target_link_libraries(seckill_lock PUBLIC seckill::redis Threads::Threads)

file(GLOB_RECURSE scripts CONFIGURE_DEPENDS src/*.lua)
seckill_embed(seckill_lock lock_scripts.hpp seckill::lock::lua ${scripts})
