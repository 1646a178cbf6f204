#pragma once

#include <chrono>
#include <string_view>

#include "journal/stores.hpp"

// A Redis that goes back has the sessions again that were ended meanwhile. So MySQL keeps their tokens, and
// no session of a new history is believed until they have been ended once more.
namespace seckill::login {

/// Ends a session for good, and returns whether there was one. It is remembered for at least `least_memory`.
bool end_session(Stores& stores, std::string_view token, std::chrono::milliseconds least_memory);

/// After this, the master with that history has no ended session. Only the first call for a history needs
/// MySQL.
void end_sessions_again(Stores& stores, std::string_view history);

/// The keeper's part: finishes the latest endings, which may have gone to a master that was being replaced,
/// checks each master's history, and forgets the sessions that have expired by now.
void keep_sessions_ended(Stores& stores);

}  // namespace seckill::login
