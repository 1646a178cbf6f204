#pragma once

#include <memory>
#include <optional>
#include <string>
#include <string_view>

#include "format.hpp"
#include "grant.hpp"
#include "server.hpp"
#include "target.hpp"

namespace seckill::lock::detail {

/// The result of asking once. `Status::timed_out` means that someone else has the lock.
struct Verdict {
    Hold hold;
    /// When that holder's lease ends, unless it is renewed.
    Time free_at = never;

    /// Redis did not answer, or answered so late that the lease was over.
    [[nodiscard]] bool is_outage() const {
        return !hold && (hold.status() == Status::unavailable || hold.status() == Status::lost);
    }
};

/// A lock of any kind on one key of one Redis.
class Single final : public Target, public std::enable_shared_from_this<Single> {
public:
    /// The claim of an acquisition. If it is still in doubt at the end, it is undone in the background.
    class Ticket {
    public:
        explicit Ticket(const Single& single, std::string writer = {});
        Ticket(const Ticket&) = delete;
        Ticket& operator=(const Ticket&) = delete;
        ~Ticket() { drop(); }

    private:
        friend Single;
        /// Each of these leaves the ticket ready for a new claim.
        Claim redeem();
        void drop();

        const Single& single_;
        Claim claim_;
    };

    Single(std::shared_ptr<Server> server, std::string_view name, const Format::Options& options);

    [[nodiscard]] Server& server() const { return *server_; }
    [[nodiscard]] const Format& format() const { return format_; }

    [[nodiscard]] asio::awaitable<Verdict> ask(Mode mode, Ticket& ticket) const;
    /// A hold on permits that were taken elsewhere, so that they can be released.
    [[nodiscard]] Hold adopt() const;
    /// Says why Redis failed, in the terms of this lock.
    [[nodiscard]] Hold failure(const redis::Error& error) const;

private:
    class Granted;
    enum class Ending : std::uint8_t { give, undo };

    [[nodiscard]] asio::awaitable<Hold> obtain(const Attempt& attempt) const override;
    [[nodiscard]] asio::awaitable<Hold> accept(Mode mode, Claim claim, Time sent_at,
                                               const Answer& answer) const;
    [[nodiscard]] Hold refuse(Status status, std::string_view why) const;

    /// Sends the claim's last request, twice if need be.
    [[nodiscard]] asio::awaitable<Status> end(Mode mode, Claim& claim, Ending ending) const;
    /// Tells `done` how `end` fared, and goes on trying for as long as there could be something to end.
    void end_later(Claim claim, Ending ending, const Released& done) const;
    static asio::awaitable<void> keep_ending(std::shared_ptr<const Single> self, Claim claim, Ending ending,
                                             Released done);

    std::shared_ptr<Server> server_;
    Format format_;
};

/// A lock with the fixed `lease`, or else with the client's watchdog.
std::shared_ptr<const Single> leased(const Client& client, std::string_view name, Format::Options options,
                                     std::optional<Millis> lease);

}  // namespace seckill::lock::detail
