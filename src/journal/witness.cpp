#include "journal/witness.hpp"

#include <utility>

namespace seckill {

void Witness::Memory::advance_to(const Position& position) {
    if (position.database != latest.database || position.number > latest.number) latest = position;
}

Position Witness::latest() const {
    const std::scoped_lock lock{memory_->mutex};
    return memory_->latest;
}

std::vector<JournalEntry> Witness::unjournalled() const {
    const std::scoped_lock lock{memory_->mutex};
    std::vector<JournalEntry> entries;
    for (const auto& [number, entry] : memory_->unjournalled) entries.push_back(entry);
    return entries;
}

void Witness::saw_journalled(const Position& position) {
    const std::scoped_lock lock{memory_->mutex};
    memory_->advance_to(position);
    auto& entries = memory_->unjournalled;
    for (; !entries.empty() && entries.begin()->first <= position.number; entries.erase(entries.begin()))
        memory_->bytes -= entries.begin()->second.body.size();
}

void Witness::keep(Stretch stretch) {
    constexpr std::size_t most_bytes = 64U << 20U;
    const std::scoped_lock lock{memory_->mutex};
    memory_->advance_to(stretch.through);
    for (auto entries = std::move(stretch.entries); auto& entry : entries) {
        const auto [number, size] = std::pair{entry.position.number, entry.body.size()};
        if (memory_->bytes + size <= most_bytes &&
            memory_->unjournalled.try_emplace(number, std::move(entry)).second)
            memory_->bytes += size;
    }
}

bool Witness::trusts_mysql(Clock::time_point now) const {
    const std::scoped_lock lock{memory_->mutex};
    return now < memory_->trusted_until;
}

void Witness::found_mysql_whole(Clock::time_point now) {
    const std::scoped_lock lock{memory_->mutex};
    memory_->trusted_until = now + std::chrono::seconds{5};
}

void Witness::lost_sight_of_mysql() {
    const std::scoped_lock lock{memory_->mutex};
    memory_->trusted_until = Clock::time_point::min();
}

}  // namespace seckill
