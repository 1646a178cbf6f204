#pragma once

#include <memory>
#include <span>
#include <unordered_map>
#include <vector>

#include <boost/asio/io_context.hpp>
#include <seckill/redis/client.hpp>

#include "base/batcher.hpp"
#include "purchase/call.hpp"

namespace seckill::purchase {

/// Takes one event loop's applicants to the scripts that sell. A batch has one `Call` for each sale, and
/// travels to Redis in one request.
class Admissions {
public:
    Admissions(boost::asio::io_context& loop, const Options& options);

    Awaited<Admission> admit(Applicant applicant) { return batcher_.submit(std::move(applicant)); }
    /// The rules that the scripts last told, or null if they told none.
    [[nodiscard]] std::shared_ptr<const Rules> rules_of(SaleId sale) const;

    /// Reads Redis's clock again, which keeps the order ids' second fresh. Call it twice a second.
    void tick();
    void close();
    /// Whether Redis answers and order ids can be had.
    [[nodiscard]] bool ready() const { return ready_; }

private:
    struct Batch {
        std::vector<Call> calls;
        /// For each applicant, in order of arrival, the index of the call that has it.
        std::vector<std::size_t> call_of;
    };

    bool add_to_next_batch(const Applicant& applicant);
    Task<std::vector<Admission>> decide_next_batch();
    Task<IdPool::Update> update_ids(std::size_t count);
    Task<redis::Replies> send(std::span<Call> calls);
    void learn(SaleId sale, Rules rules);

    boost::asio::io_context& loop_;
    const Options options_;
    redis::Client redis_;
    Keys keys_{options_.redis.redis.topology};
    IdPool ids_;
    std::unordered_map<SaleId, std::shared_ptr<const Rules>> rules_;
    Batch next_batch_;
    bool tick_due_ = false;
    bool ready_ = false;
    bool closed_ = false;
    Batcher<Applicant, Admission> batcher_;
};

}  // namespace seckill::purchase
