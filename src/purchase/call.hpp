#pragma once

#include <cstddef>
#include <optional>
#include <vector>

#include "purchase/applicant.hpp"
#include "purchase/options.hpp"

namespace seckill::purchase {

/// One call of admit.lua or of line/admit_by_rules.lua: its arguments, and what its reply says. It does no
/// I/O. Its user adds applicants and fresh ids, sends the request that `add_to` fills, and gives `read` the
/// reply.
struct Call {
    explicit Call(Applicant first);

    /// Whether this applicant is so like the first that one call can decide both, and there is room.
    [[nodiscard]] bool takes(const Applicant& applicant) const;
    void add_to(redis::Request& request, const Keys& keys, const Options& options) const;
    void read(const redis::Reply& reply);
    /// Whether some buyer is to hear of an order or an entry, which no crash or failover may take back.
    [[nodiscard]] bool promises_anything() const;
    /// For when Redis does not vouch for the reply: gives each of those decisions its `backing`.
    void require_backing(const redis::Reply& reply);

    [[nodiscard]] SaleId sale() const { return applicants.front().sale; }
    [[nodiscard]] bool reads_sessions() const { return applicants.front().session.has_value(); }

    std::vector<Applicant> applicants;
    /// The winners take these in order. If they run out, the rest hear `busy`.
    std::vector<OrderId> fresh_ids;

    /// After `read`, there is one for each applicant.
    std::vector<Admission> admissions;
    /// How many of the fresh ids may now be in use.
    std::size_t ids_used = 0;
    /// The sale's rules, if they differ from those that the applicants came with.
    std::optional<Rules> told_rules;

private:
    void read_letters(const redis::Reply::Array& parts);
};

}  // namespace seckill::purchase
