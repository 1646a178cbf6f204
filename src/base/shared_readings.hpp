#pragma once

#include <map>
#include <memory>
#include <variant>

#include "base/batcher.hpp"
#include "base/pause.hpp"

namespace seckill {

/// For what many callers of one event loop ask at once. Those who ask for a key while it is being read share
/// the next reading, so a crowd costs no more than one caller. Each key is read by itself, and a slow one
/// delays no other.
template <typename Key, typename T>
class SharedReadings {
public:
    using Value = std::shared_ptr<const T>;
    struct Reading {
        /// Null if it failed.
        Value value;
        /// For so long later callers get it too. Without this, each gets a reading newer than their call.
        Clock::duration lasts{};
        /// It lasts only while some caller still holds it.
        bool is_large = false;
        /// The key is not read again before so much time has passed.
        Clock::duration rest{};
    };
    /// It must not throw.
    using Read = std::function<Task<Reading>(Key)>;

    SharedReadings(boost::asio::io_context& loop, Read read) : loop_{loop}, read_{std::move(read)} {}

    Task<Value> get(Key key) {
        if (Clock::now() >= next_pruning_) prune();
        auto& entry = entries_.try_emplace(key, *this, key).first->second;
        if (auto value = entry.fresh_value()) co_return value;
        co_return co_await entry.readers.submit({});
    }

private:
    struct Entry {
        Entry(SharedReadings& owner, const Key& key)
            : readers{
                  owner.loop_, {}, /*busy=*/nullptr, std::bind_front(&SharedReadings::refresh, &owner, key)} {
        }

        [[nodiscard]] Value fresh_value() const {
            return Clock::now() < fresh_until ? latest.lock() : nullptr;
        }

        Batcher<std::monostate, Value> readers;
        std::weak_ptr<const T> latest;
        Value kept;
        Clock::time_point fresh_until;
        Clock::time_point rests_until;
    };

    Task<std::vector<Value>> refresh(Key key, std::span<const std::monostate> readers) {
        auto& entry = entries_.at(key);
        auto value = entry.fresh_value();
        if (!value) {
            if (const auto left = entry.rests_until - Clock::now(); left.count() > 0)
                co_await pause_for(loop_, left);
            const auto reading = co_await read_(key);
            entry.latest = value = reading.value;
            entry.kept = reading.lasts.count() > 0 && !reading.is_large ? value : nullptr;
            entry.fresh_until = Clock::now() + reading.lasts;
            entry.rests_until = Clock::now() + reading.rest;
        }
        co_return std::vector<Value>(readers.size(), value);
    }

    void prune() {
        const auto now = Clock::now();
        std::erase_if(entries_, [now](const auto& each) {
            const auto& entry = each.second;
            return entry.readers.idle() && now >= entry.rests_until && !entry.fresh_value();
        });
        next_pruning_ = now + std::chrono::milliseconds{250};
    }

    boost::asio::io_context& loop_;
    Read read_;
    std::map<Key, Entry> entries_;
    Clock::time_point next_pruning_;
};

}  // namespace seckill
