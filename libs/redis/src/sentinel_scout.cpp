#include <deque>
#include <optional>
#include <sstream>

#include "election.hpp"
#include "informant.hpp"
#include "number.hpp"
#include "scout.hpp"
#include "wire.hpp"

namespace seckill::redis {
namespace {

/// Asks all sentinels at once and believes the newest answer, so that neither a frozen nor a
/// left-behind one matters. Between questions, each connection listens for a switch of the master.
class SentinelScout final : public Scout {
public:
    SentinelScout(const std::shared_ptr<Context>& context, Events events)
        : name_{context->options.master_name}, events_{std::move(events)} {
        // In this order, the address is at least as new as the epoch.
        const std::string question = encode("UNSUBSCRIBE") + encode("SENTINEL", "MASTER", name_) +
                                     encode("SENTINEL", "GET-MASTER-ADDR-BY-NAME", name_) +
                                     encode("SUBSCRIBE", "+switch-master");
        for (const auto& address : context->options.addresses) {
            auto& sentinel = sentinels_.emplace_back();
            sentinel.informant.emplace(
                context, address, Peer::sentinel, question,
                Informant::Events{
                    .on_reply = [this, &sentinel](const Reply& reply) { return heard(sentinel, reply); },
                    .on_failed = [this, &sentinel](const std::string& cause) { failed(sentinel, cause); },
                });
        }
    }

    void search(bool in_doubt) override {
        for (auto& sentinel : sentinels_) {
            if (!searching_) sentinel.failed = false;
            // Otherwise a dead sentinel's epoch would overrule a group that was set up anew for ever.
            if (in_doubt && !sentinel.informant->connected()) sentinel.opinion.reset();
            sentinel.informant->ask();
        }
        searching_ = true;
    }

    void close() override {
        for (auto& sentinel : sentinels_) sentinel.informant->hang_up();
    }

private:
    /// The replies to the question, in their order.
    enum class Part : std::uint8_t { unsubscribed, state, address, subscribed };

    struct Sentinel {
        std::optional<Informant> informant;
        Part next = Part::unsubscribed;
        std::int64_t epoch = 0;
        std::optional<Opinion> opinion;
        bool failed = false;  ///< In this search.
    };

    // A sentinel whose ACL refuses anything but the address is still of use.
    bool heard(Sentinel& sentinel, const Reply& reply) {
        const bool between_answers = sentinel.next == Part::unsubscribed;
        if (between_answers && !reply.failed() && reply.array().size() == 3 &&
            reply.array()[0].text() == "message") {
            heard_switch(sentinel, reply.array()[2].text());
            return false;
        }
        switch (sentinel.next) {
            case Part::unsubscribed:
                sentinel.next = Part::state;
                return false;
            case Part::state:
                sentinel.next = Part::address;
                sentinel.epoch = reply.failed() ? 0 : epoch_in(reply.array());
                return false;
            case Part::address:
                sentinel.next = Part::subscribed;
                believe(sentinel, {address_in(reply), sentinel.epoch});
                return false;
            case Part::subscribed:
                sentinel.next = Part::unsubscribed;
                break;
        }
        return true;
    }

    /// The announcement carries no epoch. It counts as the newest until the sentinel has told the real one.
    void heard_switch(Sentinel& sentinel, const std::string& announcement) {
        std::istringstream words{announcement};
        std::string name;
        Address old_master;
        Address master;
        words >> name >> old_master.host >> old_master.port >> master.host >> master.port;
        if (!words || name != name_) return;
        sentinel.informant->ask();
        believe(sentinel, {master, master == elected_.master ? elected_.epoch : elected_.epoch + 1});
    }

    void believe(Sentinel& sentinel, Opinion opinion) {
        sentinel.opinion = std::move(opinion);
        std::vector<Opinion> opinions;
        for (const auto& each : sentinels_) {
            if (each.opinion) opinions.push_back(*each.opinion);
        }
        elected_ = elect(opinions);
        searching_ = false;
        events_.on_found(SlotMap{elected_.master});
    }

    void failed(Sentinel& sentinel, const std::string& cause) {
        sentinel.next = Part::unsubscribed;
        sentinel.failed = true;
        if (!searching_ || !std::ranges::all_of(sentinels_, &Sentinel::failed)) return;
        searching_ = false;
        events_.on_failed(sentinel.informant->address(), cause);
    }

    static std::int64_t epoch_in(const Reply::Array& state) {
        for (std::size_t i = 0; i + 1 < state.size(); i += 2) {
            if (state[i].text() == "config-epoch") return state[i + 1].integer();
        }
        return 0;
    }

    [[nodiscard]] Address address_in(const Reply& reply) const {
        if (reply.is_nil()) throw Exception{{Fault::server, "it knows no master named " + name_}};
        const auto& fields = reply.array();
        const auto port = fields.size() == 2 ? to_number<std::uint16_t>(fields[1].text()) : std::nullopt;
        if (!port) throw Exception{{Fault::server, "the master's address is malformed"}};
        return {fields[0].text(), *port};
    }

    std::string name_;
    Events events_;
    std::deque<Sentinel> sentinels_;
    Opinion elected_;
    bool searching_ = false;
};

}  // namespace

std::unique_ptr<Scout> make_sentinel_scout(const std::shared_ptr<Context>& context, Scout::Events events) {
    return std::make_unique<SentinelScout>(context, std::move(events));
}

}  // namespace seckill::redis
