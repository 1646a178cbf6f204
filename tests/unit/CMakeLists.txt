file(GLOB sources CONFIGURE_DEPENDS *.cpp)
seckill_test(unit_test SOURCES ${sources} LIBRARIES seckill_cli)
