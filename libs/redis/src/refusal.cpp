#include "refusal.hpp"

#include "number.hpp"
#include "slot_map.hpp"

namespace seckill::redis {

Refusal refusal_of(std::string_view error) {
    const auto code = error.substr(0, error.find(' '));
    if (code == "NOSCRIPT") return Refusal::no_script;
    if (code == "MOVED") return Refusal::moved;
    if (code == "ASK") return Refusal::ask;
    if (code == "TRYAGAIN" || code == "LOADING") return Refusal::try_again;
    if (code == "READONLY" || code == "MASTERDOWN") return Refusal::not_master;
    if (code == "CLUSTERDOWN") return Refusal::cluster_down;
    if (code == "BUSY" || code == "NOREPLICAS") return Refusal::busy;
    return Refusal::none;
}

std::optional<Redirect> read_redirect(std::string_view error, const Address& sender) {
    const auto first_space = error.find(' ');
    const auto last_space = error.rfind(' ');
    const auto colon = error.rfind(':');
    if (first_space == last_space || colon == std::string_view::npos || colon < last_space)
        return std::nullopt;

    const auto slot = to_number<std::uint16_t>(error.substr(first_space + 1, last_space - first_space - 1));
    const auto port = to_number<std::uint16_t>(error.substr(colon + 1));
    if (!slot || *slot >= slot_count || !port) return std::nullopt;
    return Redirect{*slot,
                    {reachable_host(error.substr(last_space + 1, colon - last_space - 1), sender), *port}};
}

std::string reachable_host(std::string_view announced, const Address& sender) {
    return announced.empty() || announced == "?" ? sender.host : std::string{announced};
}

}  // namespace seckill::redis
