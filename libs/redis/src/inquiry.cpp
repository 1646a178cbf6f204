#include "inquiry.hpp"

#include <array>
#include <sstream>

#include "number.hpp"

namespace seckill::redis {
namespace {

/// What follows `label` in `text`, up to the next comma or the end of the line.
std::string_view after(std::string_view text, std::string_view label) {
    const auto at = text.find(label);
    if (at == std::string_view::npos) return {};
    text.remove_prefix(at + label.size());
    return text.substr(0, text.find_first_of(",\r"));
}

std::string_view field(std::string_view info, std::string_view name) {
    return after(info, "\n" + std::string{name} + ":");
}

void count_connected_replicas(std::string_view info, ServerFacts& facts) {
    facts.replicas_connected = to_number<int>(field(info, "connected_slaves")).value_or(0);
    facts.replicates = facts.replicas_connected > 0 || field(info, "repl_backlog_active") == "1";
    for (auto at = info.find(":ip="); at != std::string_view::npos; at = info.find(":ip=", at + 1)) {
        if (after(info.substr(at), ",state=") != "online") continue;
        ++facts.replicas_online;
        if (to_number<int>(after(info.substr(at), ",lag=")).value_or(0) <= 2) ++facts.replicas_keeping_up;
    }
}

Persistence persistence_in(std::string_view info, const Reply& settings, Persistence before) {
    if (field(info, "aof_enabled") != "1") return Persistence::unsynced;
    const auto* const pairs = std::get_if<Reply::Array>(&settings.value());
    if (pairs == nullptr || pairs->size() != 4) return Persistence::unknown;
    for (std::size_t at = 0; at < pairs->size(); at += 2) {
        const bool is_fsync = (*pairs)[at].text() == "appendfsync";
        if ((*pairs)[at + 1].text() != (is_fsync ? "always" : "no")) return Persistence::unsynced;
    }
    // A file that has just been turned on counts only once its first rewrite has succeeded.
    const bool may_be_new = field(info, "aof_rewrite_in_progress") == "1" ||
                            field(info, "aof_rewrite_scheduled") == "1" ||
                            field(info, "aof_last_bgrewrite_status") == "err";
    return may_be_new && before != Persistence::syncs_every_write ? Persistence::unsynced
                                                                  : Persistence::syncs_every_write;
}

/// From CLUSTER NODES. A node keeps its list of the others while it is cut off from them, and only a majority
/// can flag one with `fail`.
void count_replicas_in_cluster(const std::string& nodes, bool was_promoted, ServerFacts& facts) {
    const auto own_line = nodes.rfind('\n', nodes.find(" myself,")) + 1;
    const auto own_id = nodes.substr(own_line, nodes.find(' ', own_line) - own_line);
    int listed = 0;
    int alive = 0;
    std::istringstream lines{nodes};
    for (std::string line; std::getline(lines, line);) {
        std::array<std::string, 9> words;
        std::istringstream rest{line};
        for (auto& word : words) rest >> word;
        const auto& flags = words[2];
        const auto& master = words[3];
        const auto& slots = words[8];
        const bool has_failed = (flags + ",").find(",fail,") != std::string::npos;
        // The master that this one replaced will come back as its replica.
        const bool was_replaced = was_promoted && has_failed && flags.starts_with("master") && slots.empty();
        if (master == own_id || was_replaced) ++listed;
        if (master == own_id && !has_failed) ++alive;
    }
    facts.replicas_listed = listed;
    facts.replicas_alive = alive;
}

}  // namespace

Request inquiry(const Options& options) {
    Request request;
    request.add_keyless("INFO", "replication", "persistence", "memory");
    if (options.topology == Topology::cluster) request.add_keyless("CLUSTER", "NODES");
    if (options.curiosity == Curiosity::durability)
        request.add_keyless("CONFIG", "GET", "appendfsync", "no-appendfsync-on-rewrite");
    return request;
}

ServerFacts read_inquiry(const Options& options, const Replies& replies, const ServerFacts& before) try {
    ServerFacts facts{.address = before.address};
    const std::string_view info = replies.front().text();
    if (field(info, "role") == "master") {
        facts.history = field(info, "master_replid");
        if (facts.history.size() != ServerHistory::size)
            return {.address = before.address, .refusal = "its INFO has no master_replid"};
    }
    facts.persistence = persistence_in(
        info, options.curiosity == Curiosity::durability ? replies.back() : Reply{}, before.persistence);
    facts.evicts = field(info, "maxmemory") != "0" && field(info, "maxmemory_policy") != "noeviction";
    count_connected_replicas(info, facts);
    if (options.topology == Topology::cluster && !replies[1].failed())
        count_replicas_in_cluster(replies[1].text(), field(info, "second_repl_offset") != "-1", facts);
    return facts;
} catch (const Exception& error) {
    return {.address = before.address, .refusal = std::string{"it refuses INFO: "} + error.what()};
}

}  // namespace seckill::redis
