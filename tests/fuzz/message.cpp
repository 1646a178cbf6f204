#include "hmdp/queue.hpp"

#include "fuzz.hpp"

void seckill::fuzz::check(std::string_view input) {
    const auto wins = hmdp::decode_either_format(input);
    if (!wins || wins->empty()) return;
    const auto bodies = to_messages(*wins);
    require(bodies.size() == 1 && hmdp::decode_either_format(bodies.front()) == wins,
            "what was read can be written and read again");
}
