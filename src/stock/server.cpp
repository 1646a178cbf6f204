#include "stock/server.hpp"

#include <sstream>

#include <fmt/core.h>

#include "domain/text.hpp"

namespace seckill::stock {

std::vector<MasterFacts> master_facts(Connection& redis) {
    std::vector<MasterFacts> masters;
    redis.for_each_master([&](const redis::Address& address, redis::BlockingClient& master) {
        redis::Request request;
        request.add_keyless("TIME").add_keyless("INFO").add_keyless("CONFIG", "GET", "appendfsync");
        const auto replies = master.execute(std::move(request));
        auto& facts =
            masters.emplace_back(MasterFacts{.address = fmt::format("{}:{}", address.host, address.port)});

        const auto& time = replies[0].array();
        const domain::Instant clock{
            std::chrono::milliseconds{time.at(0).integer() * 1000 + time.at(1).integer() / 1000}};
        facts.clock_offset = clock - domain::now();
        std::istringstream lines{replies[1].failed() ? "" : replies[1].text()};
        for (std::string line; std::getline(lines, line);) {
            const auto colon = line.find(':');
            if (colon != std::string::npos)
                facts.info[line.substr(0, colon)] = domain::trim(line.substr(colon + 1));
        }
        if (!replies[2].failed() && replies[2].array().size() == 2)
            facts.info["appendfsync"] = replies[2].array()[1].text();
    });
    return masters;
}

}  // namespace seckill::stock
