# Redis reads the simulation's clock through this library.
add_library(sim_clock MODULE preload/clock.cpp)

file(GLOB sources CONFIGURE_DEPENDS *.cpp)
seckill_test(sim_test SOURCES ${sources} LIBRARIES seckill_keeper seckill_carry seckill_test_support)
add_dependencies(sim_test sim_clock)
target_compile_definitions(sim_test PRIVATE SIM_CLOCK_LIBRARY="$<TARGET_FILE:sim_clock>")

# The linker leads the product's calls of these functions to wire.cpp, so the product needs no hook for tests.
target_link_options(sim_test PRIVATE
    LINKER:--wrap=mysql_real_query,--wrap=mysql_close
    LINKER:--wrap=_ZN7seckill5redis14BlockingClient7executeENS0_7RequestE
    LINKER:--wrap=_ZN7seckill5redis14BlockingClient5factsENS0_6OriginE
    LINKER:--wrap=_ZN7seckill5redis14BlockingClient10replicatedENS0_6OriginENS0_11ReplicationE
    LINKER:--wrap=_ZN7seckill8rabbitmq6Queues5factsERKNS0_5RouteE
    LINKER:--wrap=_ZN7seckill5carry16rename_in_parkedERNS_6StoresERKNS_5BuyerENS_7BuyerIdE)

# That needs the product in separate objects. In the sanitizers' builds, the simulation is only there for the linter.
if(SECKILL_ONE_UNIT OR SECKILL_SANITIZE)
    set_target_properties(sim_test sim_clock PROPERTIES EXCLUDE_FROM_ALL ON)
    set_tests_properties(sim_test PROPERTIES DISABLED ON)
endif()
