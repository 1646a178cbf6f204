#include "domain/message.hpp"

#include "fuzz.hpp"

void seckill::fuzz::check(std::string_view input) {
    const auto wins = domain::decode(input);
    if (!wins || wins->empty()) return;
    const auto bodies = encode(*wins, domain::MessageFormat::batch);
    require(bodies.size() == 1 && domain::decode(bodies.front()) == wins,
            "what was read can be written and read again");
}
