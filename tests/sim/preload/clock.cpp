// Preloaded into redis-server, which then takes the time of day from a file that the simulation has mapped
// too.
#include <fcntl.h>
#include <sys/mman.h>
#include <sys/time.h>

#include <cstdint>
#include <cstdlib>

int simulated_time(timeval* time, void* zone) noexcept asm("gettimeofday");

int simulated_time(timeval* time, void* /*zone*/) noexcept {
    static const volatile std::int64_t* milliseconds = nullptr;
    if (milliseconds == nullptr) {
        const char* const path = std::getenv("SECKILL_SIM_CLOCK");
        const int file = path != nullptr ? open(path, O_RDONLY) : -1;
        if (file < 0) std::abort();
        milliseconds =
            static_cast<std::int64_t*>(mmap(nullptr, sizeof(std::int64_t), PROT_READ, MAP_SHARED, file, 0));
    }
    const std::int64_t now = *milliseconds;
    *time = {.tv_sec = now / 1000, .tv_usec = now % 1000 * 1000};
    return 0;
}
