#include "slot_map.hpp"

#include <algorithm>
#include <limits>

#include <seckill/redis/request.hpp>

#include "refusal.hpp"

namespace seckill::redis {
namespace {

void require_well_formed(bool condition) {
    if (!condition) throw Exception{{Fault::server, "the reply to CLUSTER SLOTS is malformed"}};
}

Address read_node(const Reply& node, const Address& sender) {
    const auto& fields = node.array();
    require_well_formed(fields.size() >= 2);
    const auto port = fields[1].integer();
    require_well_formed(port >= 0 && port <= std::numeric_limits<std::uint16_t>::max());
    return {reachable_host(fields[0].is_nil() ? "" : fields[0].text(), sender),
            static_cast<std::uint16_t>(port)};
}

}  // namespace

SlotMap::SlotMap(const Reply& slots, const Address& sender) : owners_(slot_count) {
    for (const auto& range : slots.array()) {
        const auto& fields = range.array();
        require_well_formed(fields.size() >= 3);
        const auto first = fields[0].integer();
        const auto last = fields[1].integer();
        require_well_formed(first >= 0 && first <= last && last < slot_count);
        std::fill(owners_.begin() + first, owners_.begin() + last + 1,
                  index_of(read_node(fields[2], sender)));

        for (std::size_t i = 3; i < fields.size(); ++i) {
            auto replica = read_node(fields[i], sender);
            if (std::ranges::count(replicas_, replica) == 0) replicas_.push_back(std::move(replica));
        }
    }
    if (empty()) throw Exception{{Fault::server, "the cluster has no slots assigned"}};
}

void SlotMap::assign(std::uint16_t slot, const Address& master) {
    owners_.resize(slot_count);
    owners_[slot] = index_of(master);
}

bool SlotMap::has_master(const Address& address) const {
    return std::ranges::find(masters_, address) != masters_.end();
}

std::size_t SlotMap::master_of(std::string_view key) const {
    return owners_.empty() ? 0 : owners_[slot_of(key)];
}

std::uint16_t SlotMap::index_of(const Address& master) {
    if (!has_master(master)) masters_.push_back(master);
    return static_cast<std::uint16_t>(std::ranges::find(masters_, master) - masters_.begin());
}

}  // namespace seckill::redis
