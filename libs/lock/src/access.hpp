#pragma once

#include <memory>
#include <utility>

#include <seckill/lock/client.hpp>
#include <seckill/lock/latch.hpp>
#include <seckill/lock/lock.hpp>

namespace seckill::lock::detail {

/// Opens the private members of the public classes to the rest of the library.
struct Access {
    static const std::shared_ptr<ClientCore>& core(const Client& client) { return client.core_; }
    static const std::shared_ptr<OwnedGrants>& grants(const Owner& owner) { return owner.grants_; }
    static const std::shared_ptr<const LockCore>& core(const Lock& lock) { return lock.core_; }
    static const std::shared_ptr<const LatchKind>& core(const Latch& latch) { return latch.core_; }
    static Lock lock(std::shared_ptr<const LockCore> core) { return Lock{std::move(core)}; }
    static const std::shared_ptr<Grant>& grant(const Hold& hold) { return hold.grant_; }

    static Hold hold(std::shared_ptr<Grant> grant, Status status, std::string reason) {
        Hold hold;
        hold.grant_ = std::move(grant);
        hold.status_ = status;
        hold.reason_ = std::move(reason);
        return hold;
    }
    /// Whether its destructor waits for the release. At first it does not.
    static bool& may_block(Hold& hold) { return hold.may_block_; }
    /// Takes over the duty to release.
    static std::shared_ptr<Grant> detach(Hold& hold) { return std::move(hold.grant_); }
};

}  // namespace seckill::lock::detail
