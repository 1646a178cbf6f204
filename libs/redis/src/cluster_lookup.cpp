#include <algorithm>
#include <list>

#include "polled_server.hpp"
#include "topology_lookup.hpp"
#include "wire.hpp"

namespace seckill::redis {
namespace {

/// Keeps asking one node for the slots. When that one fails, is slow or may be wrong, it asks the next
/// too, and stays with whichever answers first.
class ClusterLookup final : public TopologyLookup {
public:
    ClusterLookup(std::shared_ptr<Context> context, Events events)
        : context_{std::move(context)}, events_{std::move(events)} {
        for (const auto& seed : context_->options.addresses) add(seed);
    }

    void search(bool suspect) override {
        if (!searching_) {
            searching_ = true;
            unasked_ = nodes_.size();
            // A node that is cut off from the others goes on giving its old answer.
            if (suspect) rotate();
        }
        ask_next();
    }

    void close() override {
        for (auto& node : nodes_) node.disconnect();
    }

private:
    void add(const Address& address) {
        if (std::ranges::count(nodes_, address, &PolledServer::address) > 0) return;
        nodes_.emplace_back(context_, address, Peer::server, encode("CLUSTER", "SLOTS"),
                            PolledServer::Events{
                                .on_reply = std::bind_front(&ClusterLookup::handle_reply, this, address),
                                .on_failed = std::bind_front(&ClusterLookup::failed, this, address),
                            });
    }

    void rotate() { nodes_.splice(nodes_.end(), nodes_, nodes_.begin()); }

    void ask_next() {
        if (unasked_ == 0) return;
        --unasked_;
        nodes_.front().ask();
        rotate();
    }

    bool handle_reply(const Address& sender, const Reply& reply) {
        SlotMap map{reply, sender};
        searching_ = false;
        while (nodes_.front().address() != sender) rotate();
        std::for_each(std::next(nodes_.begin()), nodes_.end(),
                      [](PolledServer& other) { other.disconnect(); });

        std::vector<Address> known = context_->options.addresses;
        known.push_back(sender);
        known.insert(known.end(), map.masters().begin(), map.masters().end());
        known.insert(known.end(), map.replicas().begin(), map.replicas().end());
        nodes_.remove_if(
            [&](const PolledServer& node) { return std::ranges::count(known, node.address()) == 0; });
        for (const auto& address : known) add(address);

        events_.on_found(std::move(map));
        return true;
    }

    void failed(const Address& address, const std::string& cause) {
        if (!searching_) return;
        ask_next();
        if (std::ranges::any_of(nodes_, &PolledServer::busy)) return;
        searching_ = false;
        events_.on_failed(address, cause);
    }

    std::shared_ptr<Context> context_;
    Events events_;
    std::list<PolledServer> nodes_;  ///< The first is asked next.
    std::size_t unasked_ = 0;        ///< In this search.
    bool searching_ = false;
};

}  // namespace

std::unique_ptr<TopologyLookup> make_cluster_lookup(const std::shared_ptr<Context>& context,
                                                    TopologyLookup::Events events) {
    return std::make_unique<ClusterLookup>(context, std::move(events));
}

}  // namespace seckill::redis
