#include <algorithm>
#include <list>

#include "informant.hpp"
#include "scout.hpp"
#include "wire.hpp"

namespace seckill::redis {
namespace {

/// Keeps asking one node for the slots. When that one fails, is slow or is doubted it asks the next
/// too, and stays with whichever answers first.
class ClusterScout final : public Scout {
public:
    ClusterScout(std::shared_ptr<Context> context, Events events)
        : context_{std::move(context)}, events_{std::move(events)} {
        for (const auto& seed : context_->options.addresses) add(seed);
    }

    void search(bool in_doubt) override {
        if (!searching_) {
            searching_ = true;
            unasked_ = nodes_.size();
            // A node that is cut off from the others goes on giving its old answer.
            if (in_doubt) nodes_.splice(nodes_.end(), nodes_, nodes_.begin());
        }
        ask_next();
    }

    void close() override {
        for (auto& node : nodes_) node.hang_up();
    }

private:
    void add(const Address& address) {
        if (std::ranges::count(nodes_, address, &Informant::address) > 0) return;
        nodes_.emplace_back(
            context_, address, Peer::server, encode("CLUSTER", "SLOTS"),
            Informant::Events{
                .on_reply = [this, address](const Reply& reply) { return heard(address, reply); },
                .on_failed = [this, address](const std::string& cause) { failed(address, cause); },
            });
    }

    void ask_next() {
        if (unasked_ == 0) return;
        --unasked_;
        nodes_.front().ask();
        nodes_.splice(nodes_.end(), nodes_, nodes_.begin());
    }

    bool heard(const Address& sender, const Reply& reply) {
        SlotMap map{reply, sender};
        searching_ = false;
        while (nodes_.front().address() != sender) nodes_.splice(nodes_.end(), nodes_, nodes_.begin());
        std::for_each(std::next(nodes_.begin()), nodes_.end(), [](Informant& other) { other.hang_up(); });

        std::vector<Address> known = context_->options.addresses;
        known.push_back(sender);
        known.insert(known.end(), map.masters().begin(), map.masters().end());
        known.insert(known.end(), map.replicas().begin(), map.replicas().end());
        nodes_.remove_if(
            [&](const Informant& node) { return std::ranges::count(known, node.address()) == 0; });
        for (const auto& address : known) add(address);

        events_.on_found(std::move(map));
        return true;
    }

    void failed(const Address& address, const std::string& cause) {
        if (!searching_) return;
        ask_next();
        if (std::ranges::any_of(nodes_, &Informant::busy)) return;
        searching_ = false;
        events_.on_failed(address, cause);
    }

    std::shared_ptr<Context> context_;
    Events events_;
    std::list<Informant> nodes_;  ///< The first is asked next.
    std::size_t unasked_ = 0;     ///< In this search.
    bool searching_ = false;
};

}  // namespace

std::unique_ptr<Scout> make_cluster_scout(const std::shared_ptr<Context>& context, Scout::Events events) {
    return std::make_unique<ClusterScout>(context, std::move(events));
}

}  // namespace seckill::redis
