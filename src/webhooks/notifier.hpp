#pragma once

#include <chrono>
#include <thread>
#include <vector>

#include "base/reloadable.hpp"
#include "webhooks/sender.hpp"

namespace seckill::webhooks {

struct NotifierOptions {
    StoreOptions stores;
    /// It follows their changes.
    Published<std::vector<Webhook>> webhooks;
    RenderEvent render;
    /// How long after a notifier's death another takes its turns.
    std::chrono::milliseconds lease{};
};

/// Sends the events to each webhook, on a thread for each, so that a dead endpoint delays no other. Of
/// several notifiers, one has a webhook's turn. Without webhooks it asks no store anything.
std::jthread start_notifier(const NotifierOptions& options);

}  // namespace seckill::webhooks
