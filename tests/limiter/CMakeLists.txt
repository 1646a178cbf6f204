seckill_test(limiter_test SOURCES limiter_test.cpp LIBRARIES seckill::limiter)
