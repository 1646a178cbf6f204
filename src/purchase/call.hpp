#pragma once

#include "purchase/admissions.hpp"

namespace seckill::purchase {

/// One call of admit.lua or admit_by_rules.lua: its arguments, and what its reply says.
struct Call {
    /// An empty call for applicants like this one.
    explicit Call(const Applicant& first);

    [[nodiscard]] bool takes(const Applicant& applicant) const;
    void add_to(redis::Request& request, const Keys& keys, const Options& options) const;
    void read(const redis::Reply& reply);

    SaleId sale;
    Action action;
    std::shared_ptr<const Rules> rules;
    bool by_rules;
    bool reads_sessions;
    std::vector<Waiter> waiters;
    /// For the winners, in order. If they run out, the rest hear `busy`.
    std::vector<OrderId> fresh_ids;

    /// One for each waiter, or none if the script decided nothing. `unauthorized` stands for an unread
    /// session.
    std::vector<Verdict> verdicts;
    /// How many of the fresh ids may now be in use.
    std::size_t ids_used = 0;
    std::optional<std::int64_t> stock;
    std::optional<Claim> last_win;
    /// The sale has other rules than the call assumed.
    std::optional<Rules> told_rules;
    bool replicated = true;
};

}  // namespace seckill::purchase
