#pragma once

#include "journal/known_installation.hpp"
#include "store/mysql/connection.hpp"
#include "store/rabbitmq/queues.hpp"
#include "store/redis/connection.hpp"

namespace seckill {

struct Policy {
    /// The Java app sells the same sales.
    bool beside_hmdp = false;
    /// How long a win may lack its row.
    std::chrono::milliseconds overdue = std::chrono::seconds{30};
    /// How long after its end a sale is retired.
    std::chrono::milliseconds retain = std::chrono::days{30};
    /// Past this size the journal in Redis forgets its oldest entries.
    std::int64_t journal_bytes = std::int64_t{128} << 20U;
    /// The name of the daily counter of order ids, for the orders that a line is given.
    std::string id_prefix;
    std::string id_date_separator;
    /// A drand relay, or empty; and the least time from publishing a manifest to the round of its draw.
    std::string beacon;
    std::chrono::milliseconds notice{};
};

struct StoreOptions {
    RedisOptions redis;
    MySqlOptions mysql;
    rabbitmq::Options rabbitmq;
    Policy policy;
    /// All `Stores` that are made from these options share it.
    KnownInstallation installation;
};

/// One thread's way to the three servers; each connects when it is first used.
///
/// Operations are plain blocking functions over it. They return a denial as a value, throw `Invalid`
/// for bad input, and throw anything else when a server fails.
struct Stores {
    explicit Stores(const StoreOptions& options)
        : redis{options.redis},
          mysql{options.mysql},
          queues{options.rabbitmq},
          policy{options.policy},
          installation{options.installation} {}

    /// As `MySql::transact`, but it first makes sure that the stores belong together and that MySQL has not
    /// gone back, or throws `ForeignStores` or `WentBack`. What `work` noted in `mysql.changes()` is
    /// committed with it, and is in Redis's journal on return if Redis answers.
    void transact(const std::function<bool()>& work);

    /// As `transact`, for work that returns an `Answer`: a denial is rolled back.
    template <typename Work>
    auto decide(const Work& work) {
        std::optional<decltype(work())> answer;
        transact([&] { return answer.emplace(work()).has_value(); });
        if (*answer && !mysql.changes().need_journal()) journal_earlier_changes();
        return std::move(*answer);
    }

    /// Saying yes to a repeat confirms the first request too, whose process may have died before it wrote the
    /// journal. So this comes first.
    void journal_earlier_changes();

    /// Long work calls this now and then. It throws if nobody waits for the result any more.
    void check_wanted() const;

    Redis redis;
    MySql mysql;
    rabbitmq::Queues queues;
    Policy policy;
    KnownInstallation installation;
    std::function<bool()> unwanted;
    /// As of the last transaction: MySQL lost changes that could not be brought back, and nobody has accepted
    /// that.
    bool on_hold = false;
    /// Set once a change may have taken effect. A failure after that is `unconfirmed`, not `busy`.
    bool may_have_changed = false;
};

}  // namespace seckill
