#include "format.hpp"

#include <vector>

#include "lock_scripts.hpp"

namespace seckill::lock::detail {
namespace {

constexpr std::size_t longest_name = 1024;

struct Scripts {
    static redis::Script announcing(std::string_view source) {
        return redis::Script{std::string{lua::announce_lua}.append(source)};
    }

    redis::Script simple_take{lua::simple_take_lua};
    redis::Script simple_give = announcing(lua::simple_give_lua);
    redis::Script mutex_take{lua::mutex_take_lua};
    redis::Script mutex_give = announcing(lua::mutex_give_lua);
    redis::Script shared_take{lua::shared_take_lua};
    redis::Script shared_give = announcing(lua::shared_give_lua);
    redis::Script permits_take{lua::permits_take_lua};
    redis::Script permits_give = announcing(lua::permits_give_lua);
    redis::Script permits_set = announcing(lua::permits_set_lua);
    redis::Script renew{lua::renew_lua};
};

/// Never destroyed, so that a `Client` with static storage can use them to its end.
const Scripts& scripts() {
    static const Scripts& all = *new Scripts;
    return all;
}

std::string channel_prefix(Kind kind) {
    switch (kind) {
        case Kind::simple:
            return "seckill_lock_channel:";
        case Kind::mutex:
            return "redisson_lock__channel:";
        case Kind::reader:
        case Kind::writer:
            return "redisson_rwlock:";
        case Kind::permits:
            return "redisson_sc:";
    }
    return {};
}

}  // namespace

Format::Format(std::string_view name, const Options& options, bool cluster)
    : name_{name},
      options_{options},
      cluster_{cluster},
      tagged_{name.find('{') == std::string_view::npos ? '{' + name_ + '}' : name_},
      channel_{channel_prefix(options.kind) + tagged_},
      counter_{"redisson_lock_token:" + tagged_},
      receipts_{"seckill_lock_receipt:" + tagged_ + ':'} {
    check_name(name);
    // Only a real hash tag gives one slot to the name and to every key made from it.
    const std::size_t open = tagged_.find('{');
    const std::size_t close = tagged_.find('}', open);
    const bool one_slot =
        close != std::string::npos && close > open + 1 && (tagged_ == name_ || close == tagged_.size() - 1);
    if (cluster && !one_slot) {
        throw Error{Status::invalid_name, "on a cluster, braces in the lock name '" + name_ +
                                              "' must enclose a hash tag, as in a{b}"};
    }
}

bool Format::exclusive() const {
    return options_.kind == Kind::simple || options_.kind == Kind::mutex;
}

redis::Request Format::take(const Claim& claim) const {
    const std::string receipt = take_receipt(claim);
    const auto lease = options_.lease.count();
    redis::Request request;
    switch (options_.kind) {
        case Kind::simple:
            request.call(scripts().simple_take, {name_, receipt}, claim.id, lease);
            break;
        case Kind::mutex:
            if (options_.fenced) {
                request.call(scripts().mutex_take, {name_, receipt, counter_}, claim.id, lease);
            } else {
                request.call(scripts().mutex_take, {name_, receipt}, claim.id, lease);
            }
            break;
        case Kind::reader:
            request.call(scripts().shared_take, {name_, receipt, marker(claim)}, field(claim), lease,
                         claim.writer + ":write");
            break;
        case Kind::writer:
            request.call(scripts().shared_take, {name_, receipt}, field(claim), lease);
            break;
        case Kind::permits:
            request.call(scripts().permits_take, {name_, receipt}, options_.permits, receipt_life.count());
            break;
    }
    return request;
}

redis::Request Format::give(const Claim& claim) const {
    const std::string receipt = take_receipt(claim);
    const auto life = claim.doubted ? receipt_life.count() : 0;
    redis::Request request;
    switch (options_.kind) {
        case Kind::simple:
            request.call(scripts().simple_give, {name_, receipt}, claim.id, life, channel_, cluster_);
            break;
        case Kind::mutex:
            request.call(scripts().mutex_give, {name_, receipt}, claim.id, life, channel_, cluster_);
            break;
        case Kind::reader:
            request.call(scripts().shared_give, {name_, receipt, marker(claim)}, field(claim), life, channel_,
                         cluster_, tagged_ + ':');
            break;
        case Kind::writer:
            request.call(scripts().shared_give, {name_, receipt}, field(claim), life, channel_, cluster_,
                         tagged_ + ':');
            break;
        case Kind::permits:
            request.call(scripts().permits_give, {name_, give_receipt(claim)}, options_.permits,
                         receipt_life.count(), channel_, cluster_, "");
            break;
    }
    return request;
}

redis::Request Format::undo(const Claim& claim) const {
    if (options_.kind != Kind::permits) return give(claim);
    redis::Request request;
    request.call(scripts().permits_give, {name_, take_receipt(claim)}, options_.permits, receipt_life.count(),
                 channel_, cluster_, "taken");
    return request;
}

redis::Request Format::set_permits() const {
    redis::Request request;
    request.call(scripts().permits_set, {name_}, options_.permits, channel_, cluster_);
    return request;
}

Renewal Format::renewal(const Claim& claim) const {
    return {
        .key = name_, .marker = options_.kind == Kind::reader ? marker(claim) : "", .field = field(claim)};
}

std::string Format::field(const Claim& claim) const {
    return options_.kind == Kind::writer ? claim.id + ":write" : claim.id;
}

std::string Format::marker(const Claim& claim) const {
    return tagged_ + ':' + claim.id + ":rwlock_timeout:1";
}

redis::Request renew(std::span<const Renewal* const> renewals, Millis lease) {
    std::vector<std::string_view> keys;
    std::vector<std::string_view> fields;
    for (const Renewal* renewal : renewals) {
        keys.emplace_back(renewal->key);
        keys.emplace_back(renewal->marker.empty() ? renewal->key : renewal->marker);
        fields.emplace_back(renewal->field);
    }
    redis::Request request;
    request.call(scripts().renew, keys, lease.count(), fields);
    return request;
}

Status status_of(const redis::Error& error) {
    const std::string& text = error.message;
    if (error.fault != redis::Fault::server || text.starts_with("BUSY ")) return Status::unavailable;
    const bool wrong_type =
        text.find("WRONGTYPE") != std::string::npos || text.find("not an integer") != std::string::npos;
    return wrong_type ? Status::wrong_type : Status::refused;
}

void check_name(std::string_view name) {
    if (name.empty()) throw Error{Status::invalid_name, "the name of a lock must not be empty"};
    if (name.size() > longest_name) {
        throw Error{Status::invalid_name,
                    "the name of a lock must not be longer than " + std::to_string(longest_name) + " bytes"};
    }
}

Millis checked_lease(Millis lease) {
    if (lease >= shortest_lease && lease <= longest_lease) return lease;
    throw Error{Status::invalid_lease, "a lease must be positive, from 10 ms to 30 days, not " +
                                           std::to_string(lease.count()) + " ms"};
}

}  // namespace seckill::lock::detail
