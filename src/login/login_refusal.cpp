#include "login/login_refusal.hpp"

#include <array>
#include <deque>

#include <fmt/core.h>

#include "base/log.hpp"
#include "base/metrics.hpp"

namespace seckill::login {
namespace {

constexpr std::array login_fault_names{"missing",   "no_session", "malformed", "algorithm",     "unknown_key",
                                       "signature", "bad_expiry", "expired",   "not_yet_valid", "issuer",
                                       "audience",  "anonymous",  "subject"};
static_assert(login_fault_names.size() == static_cast<std::size_t>(LoginFault::subject) + 1);

std::deque<metrics::Counter> logins_refused = [] {
    std::deque<metrics::Counter> counters;
    for (const auto* const reason : login_fault_names)
        counters.emplace_back(metrics::Description{"logins_refused_total", "Buyers' requests that got 401.",
                                                   fmt::format(R"(reason="{}")", reason)});
    return counters;
}();

}  // namespace

Identity refuse_login(const LoginRefusal& refusal) {
    const auto at = static_cast<std::size_t>(refusal.fault);
    logins_refused[at].add();
    if (!refusal.detail.empty())
        log::warn("login_refused", {{"reason", login_fault_names[at]}, {"detail", refusal.detail}});
    return tl::unexpected{Outcome::unauthorized};
}

}  // namespace seckill::login
