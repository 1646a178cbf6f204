#include "hmdp/queue.hpp"

#include "fuzz.hpp"

void seckill::fuzz::check(std::string_view input) {
    const auto cargo = hmdp::decode_either_format(input);
    if (!cargo || cargo->claims.empty()) return;
    const auto bodies = to_messages(cargo->claims);
    require(bodies.size() == 1 && hmdp::decode_either_format(bodies.front())->claims == cargo->claims,
            "what was read can be written and read again");
}
