#include <deque>
#include <optional>
#include <sstream>

#include "master_report.hpp"
#include "number.hpp"
#include "polled_server.hpp"
#include "topology_lookup.hpp"
#include "wire.hpp"

namespace seckill::redis {
namespace {

/// Asks all sentinels at once and believes the newest answer, so that neither a frozen nor an
/// outdated one matters. Between questions, each connection listens for a switch of the master.
class SentinelLookup final : public TopologyLookup {
public:
    SentinelLookup(const std::shared_ptr<Context>& context, Events events)
        : name_{context->options.master_name},
          asks_for_replicas_{context->options.curiosity != Curiosity::none},
          events_{std::move(events)} {
        // In this order, the address is at least as new as the epoch.
        const std::string question = encode("UNSUBSCRIBE") + encode("SENTINEL", "MASTER", name_) +
                                     (asks_for_replicas_ ? encode("SENTINEL", "REPLICAS", name_) : "") +
                                     encode("SENTINEL", "GET-MASTER-ADDR-BY-NAME", name_) +
                                     encode("SUBSCRIBE", "+switch-master");
        for (const auto& address : context->options.addresses) {
            auto& sentinel = sentinels_.emplace_back();
            sentinel.server.emplace(
                context, address, Peer::sentinel, question,
                PolledServer::Events{
                    .on_reply = [this,
                                 &sentinel](const Reply& reply) { return handle_reply(sentinel, reply); },
                    .on_failed = [this, &sentinel](const std::string& cause) { failed(sentinel, cause); },
                });
        }
    }

    void search(bool suspect) override {
        for (auto& sentinel : sentinels_) {
            if (!searching_) sentinel.failed = false;
            // Forget a dead sentinel's report, or its epoch would outrank a newly set up group for ever.
            if (suspect && !sentinel.server->connected()) sentinel.report.reset();
            sentinel.server->ask();
        }
        searching_ = true;
    }

    void close() override {
        for (auto& sentinel : sentinels_) sentinel.server->disconnect();
    }

private:
    /// The replies to the question, in their order.
    enum class Part : std::uint8_t { unsubscribed, state, replicas, address, subscribed };

    struct Sentinel {
        std::optional<PolledServer> server;
        Part next = Part::unsubscribed;
        std::int64_t epoch = 0;
        ReplicaCount replicas;
        std::optional<MasterReport> report;
        bool failed = false;  ///< In this search.
    };

    // A sentinel whose ACL refuses anything but the address is still of use.
    bool handle_reply(Sentinel& sentinel, const Reply& reply) {
        const bool between_answers = sentinel.next == Part::unsubscribed;
        if (between_answers && !reply.failed() && reply.array().size() == 3 &&
            reply.array()[0].text() == "message") {
            handle_switch(sentinel, reply.array()[2].text());
            return false;
        }
        switch (sentinel.next) {
            case Part::unsubscribed:
                sentinel.next = Part::state;
                return false;
            case Part::state:
                sentinel.next = asks_for_replicas_ ? Part::replicas : Part::address;
                sentinel.epoch = number_in(reply, "config-epoch").value_or(0);
                sentinel.replicas.listed = number_in(reply, "num-slaves");
                return false;
            case Part::replicas:
                sentinel.next = Part::address;
                sentinel.replicas.alive =
                    reply.failed() ? sentinel.replicas.listed : count_alive(reply.array());
                return false;
            case Part::address:
                sentinel.next = Part::subscribed;
                record_report(sentinel, {address_in(reply), sentinel.epoch});
                return false;
            case Part::subscribed:
                sentinel.next = Part::unsubscribed;
                break;
        }
        return true;
    }

    /// The announcement carries no epoch. It counts as the newest until the sentinel has told the real one.
    void handle_switch(Sentinel& sentinel, const std::string& announcement) {
        std::istringstream words{announcement};
        std::string name;
        Address old_master;
        Address master;
        words >> name >> old_master.host >> old_master.port >> master.host >> master.port;
        if (!words || name != name_) return;
        sentinel.server->ask();
        record_report(sentinel, {master, master == accepted_.master ? accepted_.epoch : accepted_.epoch + 1});
    }

    void record_report(Sentinel& sentinel, MasterReport report) {
        sentinel.report = std::move(report);
        std::vector<MasterReport> reports;
        for (const auto& each : sentinels_) {
            if (each.report) reports.push_back(*each.report);
        }
        accepted_ = most_credible(reports);
        searching_ = false;
        events_.on_found(SlotMap{accepted_.master, count_replicas()});
    }

    /// The highest counts. To a sentinel on the small side of a split every replica is down, so it takes a
    /// majority to say so.
    [[nodiscard]] ReplicaCount count_replicas() const {
        ReplicaCount count;
        std::size_t witnesses = 0;
        for (const auto& sentinel : sentinels_) {
            if (!sentinel.report) continue;
            count.listed = std::max(count.listed, sentinel.replicas.listed);
            if (sentinel.failed || !sentinel.server->connected()) continue;
            count.alive = std::max(count.alive, sentinel.replicas.alive);
            ++witnesses;
        }
        if (2 * witnesses <= sentinels_.size()) count.alive = count.listed;
        return count;
    }

    void failed(Sentinel& sentinel, const std::string& cause) {
        sentinel.next = Part::unsubscribed;
        sentinel.failed = true;
        if (!searching_ || !std::ranges::all_of(sentinels_, &Sentinel::failed)) return;
        searching_ = false;
        events_.on_failed(sentinel.server->address(), cause);
    }

    static const Reply* field_in(const Reply& state, std::string_view name) {
        if (state.failed()) return nullptr;
        const auto& pairs = state.array();
        for (std::size_t i = 0; i + 1 < pairs.size(); i += 2) {
            if (pairs[i].text() == name) return &pairs[i + 1];
        }
        return nullptr;
    }

    static std::optional<std::int64_t> number_in(const Reply& state, std::string_view name) {
        const auto* const field = field_in(state, name);
        return field != nullptr ? std::optional{field->integer()} : std::nullopt;
    }

    static int count_alive(const Reply::Array& replicas) {
        return static_cast<int>(std::ranges::count_if(replicas, [](const Reply& replica) {
            const auto* const flags = field_in(replica, "flags");
            return flags == nullptr || flags->text().find("s_down") == std::string::npos;
        }));
    }

    [[nodiscard]] Address address_in(const Reply& reply) const {
        if (reply.is_nil()) throw Exception{{Fault::server, "it knows no master named " + name_}};
        const auto& fields = reply.array();
        const auto port = fields.size() == 2 ? to_number<std::uint16_t>(fields[1].text()) : std::nullopt;
        if (!port) throw Exception{{Fault::server, "the master's address is malformed"}};
        return {fields[0].text(), *port};
    }

    std::string name_;
    bool asks_for_replicas_;
    Events events_;
    std::deque<Sentinel> sentinels_;
    MasterReport accepted_;
    bool searching_ = false;
};

}  // namespace

std::unique_ptr<TopologyLookup> make_sentinel_lookup(const std::shared_ptr<Context>& context,
                                                     TopologyLookup::Events events) {
    return std::make_unique<SentinelLookup>(context, std::move(events));
}

}  // namespace seckill::redis
