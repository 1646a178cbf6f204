#pragma once

#include <memory>
#include <utility>

#include <seckill/lock/client.hpp>
#include <seckill/lock/lock.hpp>

namespace seckill::lock::detail {

/// The library's way into its public handles.
struct Access {
    static const std::shared_ptr<Server>& server(const Client& client) { return client.server_; }
    static const std::shared_ptr<Holdings>& holdings(const Owner& owner) { return owner.holdings_; }
    static const std::shared_ptr<const Target>& target(const Lock& lock) { return lock.target_; }
    static Lock lock(std::shared_ptr<const Target> target) { return Lock{std::move(target)}; }
    static const std::shared_ptr<Grant>& grant(const Hold& hold) { return hold.grant_; }

    /// Its destructor does not block until `allow_blocking`.
    static Hold hold(std::shared_ptr<Grant> grant, Status status, std::string reason) {
        Hold hold;
        hold.grant_ = std::move(grant);
        hold.status_ = status;
        hold.reason_ = std::move(reason);
        return hold;
    }
    static void allow_blocking(Hold& hold) { hold.may_block_ = true; }
    static void forbid_blocking(Hold& hold) { hold.may_block_ = false; }
    /// Takes over the duty to release.
    static std::shared_ptr<Grant> detach(Hold& hold) { return std::move(hold.grant_); }
};

}  // namespace seckill::lock::detail
