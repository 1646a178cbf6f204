#include "support/redis_groups.hpp"

#include <algorithm>
#include <set>
#include <sstream>
#include <stdexcept>

#include "support/eventually.hpp"

namespace seckill::support {
namespace {

constexpr int slot_count = 16384;

Words split(const std::string& text, char separator) {
    Words parts;
    std::istringstream stream{text};
    for (std::string part; std::getline(stream, part, separator);) parts.push_back(part);
    return parts;
}

bool mentions(const std::string& text, const std::string& part) {
    return text.find(part) != std::string::npos;
}

void order(RedisServer& server, const Words& words) {
    const std::string reply = server.command(words);
    if (reply.starts_with('-')) throw std::runtime_error{words.at(0) + " " + words.at(1) + ": " + reply};
}

std::string port_of(const RedisServer& server) {
    return std::to_string(server.port());
}

std::string id_of(RedisServer& node) {
    return node.command({"CLUSTER", "MYID"});
}

std::string addresses_of(const std::deque<RedisServer>& servers) {
    std::string list;
    for (const auto& server : servers) list += (list.empty() ? "" : ",") + server.address();
    return list;
}

RedisServer& first_answering(std::deque<RedisServer>& servers) {
    const auto found = std::ranges::find_if(servers, &RedisServer::answering);
    if (found == servers.end()) throw std::runtime_error{"every server is down"};
    return *found;
}

RedisServer& on_port(std::deque<RedisServer>& servers, const std::string& port) {
    const auto found = std::ranges::find(servers, port, port_of);
    if (found == servers.end()) throw std::runtime_error{"no server has port " + port};
    return *found;
}

Words password_option(const std::string& password) {
    return password.empty() ? Words{} : Words{"--requirepass", password};
}

/// Each node's id, master and slots as `node` knows them.
std::set<Words> view_of(RedisServer& node) {
    std::set<Words> view;
    for (const auto& line : split(node.command({"CLUSTER", "NODES"}), '\n')) {
        const Words fields = split(line, ' ');
        Words facts{fields.at(0), fields.at(3)};
        std::copy_if(fields.begin() + 8, fields.end(), std::back_inserter(facts),
                     [](const std::string& slots) { return !slots.starts_with('['); });
        view.insert(facts);
    }
    return view;
}

}  // namespace

SentinelGroup::SentinelGroup(const Shape& shape) {
    auto& first = servers_.emplace_back(password_option(shape.password));
    if (!shape.password.empty()) order(first, {"CONFIG", "SET", "masterauth", shape.password});
    for (int i = 0; i < shape.replicas; ++i) {
        servers_.emplace_back(password_option(shape.password)).replicate(first);
    }

    Words arguments = password_option(shape.sentinel_password);
    arguments.insert(arguments.begin(), "--sentinel");
    const std::string quorum = std::to_string((shape.sentinels / 2) + 1);
    for (int i = 0; i < shape.sentinels; ++i) {
        auto& added = sentinels_.emplace_back(arguments);
        // The periods of INFO, PING and gossip, which otherwise make every step take seconds.
        order(added,
              {"SENTINEL", "DEBUG", "info-period", "200", "ping-period", "200", "publish-period", "200"});
        order(added, {"SENTINEL", "MONITOR", name, "127.0.0.1", port_of(first), quorum});
        order(added, {"SENTINEL", "SET", name, "down-after-milliseconds", std::to_string(shape.down_after_ms),
                      "failover-timeout", "5000"});
        if (!shape.password.empty()) order(added, {"SENTINEL", "SET", name, "auth-pass", shape.password});
    }

    const std::string complete = "num-slaves\n" + std::to_string(shape.replicas) + "\nnum-other-sentinels\n" +
                                 std::to_string(shape.sentinels - 1);
    for (auto& each : sentinels_) {
        require(eventually([&] { return mentions(each.command({"SENTINEL", "MASTER", name}), complete); }),
                "the sentinels to meet");
    }
}

std::string SentinelGroup::url() const {
    return "redis+sentinel://" + addresses_of(sentinels_) + "/" + name;
}

RedisServer& SentinelGroup::answering_sentinel() {
    return first_answering(sentinels_);
}

RedisServer& SentinelGroup::master() {
    const std::string address = answering_sentinel().command({"SENTINEL", "GET-MASTER-ADDR-BY-NAME", name});
    return on_port(servers_, split(address, '\n').at(1));
}

RedisServer& SentinelGroup::fail_over() {
    const RedisServer* old = &master();
    const auto replaced = [&] {
        if (&master() != old) return true;
        // Refused while one is in progress, or no replica is fit yet.
        answering_sentinel().command({"SENTINEL", "FAILOVER", name});
        return false;
    };
    require(eventually(replaced), "the failover");
    return master();
}

RedisCluster::RedisCluster(const Shape& shape) {
    const int serving = shape.masters - shape.empty_masters;
    for (int i = 0; i < shape.masters + shape.replicas; ++i) {
        Words arguments{"--cluster-enabled",      "yes",
                        "--cluster-port",         bus_ports_.emplace_back().text(),
                        "--cluster-node-timeout", std::to_string(shape.node_timeout_ms)};
        arguments.insert(arguments.end(), shape.arguments.begin(), shape.arguments.end());
        auto& added = nodes_.emplace_back(arguments);
        order(added, {"CLUSTER", "SET-CONFIG-EPOCH", std::to_string(i + 1)});
        if (i < serving) {
            order(added, {"CLUSTER", "ADDSLOTSRANGE", std::to_string(i * slot_count / serving),
                          std::to_string(((i + 1) * slot_count / serving) - 1)});
        }
        introduce(i);
    }
    await_agreement();

    for (int i = 0; i < shape.replicas; ++i) {
        order(nodes_[shape.masters + i], {"CLUSTER", "REPLICATE", id_of(nodes_[i % shape.masters])});
        introduce(shape.masters + i);
    }
    for (int i = 0; i < shape.replicas; ++i) {
        require(eventually([&] { return nodes_[shape.masters + i].info("master_link_status") == "up"; }),
                "a replica to come online");
    }
    await_agreement();
}

void RedisCluster::introduce(std::size_t index) {
    for (std::size_t i = 0; i < nodes_.size(); ++i) {
        if (i == index) continue;
        order(nodes_[index], {"CLUSTER", "MEET", "127.0.0.1", port_of(nodes_[i]), bus_ports_[i].text()});
    }
}

std::string RedisCluster::url() const {
    return "redis+cluster://" + addresses_of(nodes_);
}

RedisServer& RedisCluster::answering_node() {
    return first_answering(nodes_);
}

std::string RedisCluster::slot(const std::string& key) {
    return answering_node().command({"CLUSTER", "KEYSLOT", key});
}

RedisServer& RedisCluster::owner(const std::string& key) {
    const int wanted = std::stoi(slot(key));
    for (const auto& facts : view_of(answering_node())) {
        for (std::size_t i = 2; i < facts.size(); ++i) {
            const Words range = split(facts[i], '-');
            if (wanted < std::stoi(range.front()) || wanted > std::stoi(range.back())) continue;
            const std::string nodes = answering_node().command({"CLUSTER", "NODES"});
            const std::string label = facts[0] + " 127.0.0.1:";
            const auto port = nodes.find(label) + label.size();
            return on_port(nodes_, nodes.substr(port, nodes.find('@', port) - port));
        }
    }
    throw std::runtime_error{"no master serves " + key};
}

std::string RedisCluster::key_on(const RedisServer& master, const std::string& prefix) {
    for (int i = 0; i < 1000; ++i) {
        std::string key = prefix + std::to_string(i);
        if (&owner(key) == &master) return key;
    }
    throw std::runtime_error{master.address() + " serves hardly any slot"};
}

void RedisCluster::move_slot(const std::string& key, RedisServer& target) {
    begin_move(key, target);
    finish_move(key, target);
}

void RedisCluster::begin_move(const std::string& key, RedisServer& target) {
    auto& source = owner(key);
    order(target, {"CLUSTER", "SETSLOT", slot(key), "IMPORTING", id_of(source)});
    order(source, {"CLUSTER", "SETSLOT", slot(key), "MIGRATING", id_of(target)});
}

void RedisCluster::move_key(const std::string& key, RedisServer& target) {
    order(owner(key), {"MIGRATE", "127.0.0.1", port_of(target), key, "0", "30000"});
}

void RedisCluster::finish_move(const std::string& key, RedisServer& target) {
    auto& source = owner(key);
    for (const auto& left : split(source.command({"CLUSTER", "GETKEYSINSLOT", slot(key), "100000"}), '\n')) {
        move_key(left, target);
    }
    order(target, {"CLUSTER", "SETSLOT", slot(key), "NODE", id_of(target)});
    // A source that has heard of the loss of its last slot is a replica by now, and refuses this.
    source.command({"CLUSTER", "SETSLOT", slot(key), "NODE", id_of(target)});
    await_agreement();
}

void RedisCluster::promote(RedisServer& replica) {
    order(replica, {"CLUSTER", "FAILOVER", "TAKEOVER"});
    await_agreement();
}

void RedisCluster::await_agreement() {
    const auto agreed = [&] {
        const auto view = view_of(answering_node());
        return view.size() == nodes_.size() && std::ranges::all_of(nodes_, [&](RedisServer& each) {
                   return !each.answering() ||
                          (view_of(each) == view &&
                           mentions(each.command({"CLUSTER", "INFO"}), "cluster_state:ok"));
               });
    };
    require(eventually(agreed), "the cluster's nodes to agree");
}

}  // namespace seckill::support
