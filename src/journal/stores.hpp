#pragma once

#include "base/environment.hpp"
#include "base/reloadable.hpp"
#include "journal/known_installation.hpp"
#include "journal/records.hpp"
#include "journal/survey.hpp"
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
    /// All `Stores` that are made from these options share these three.
    KnownInstallation installation;
    Witness witness;
    Published<Survey> survey;
    Environment* environment = &this_machine();
    /// Called, on any thread, by each transaction that finds a schema from a later release.
    std::function<void()> on_newer_schema;
};

/// The same options for a thread that must not wait long for a frozen store.
inline StoreOptions impatient(StoreOptions options, std::chrono::seconds for_mysql,
                              std::chrono::milliseconds for_redis) {
    options.mysql.timeout = std::min(options.mysql.timeout, for_mysql);
    auto& redis = options.redis.redis;
    redis.connect_timeout = redis.reply_timeout =
        std::min<std::chrono::milliseconds>(redis.reply_timeout, for_redis);
    return options;
}

/// One thread's way to the three servers; each connects when it is first used.
///
/// Operations are plain blocking functions over it. They return a denial as a value, throw `Invalid`
/// for bad input, and throw anything else when a server fails.
struct Stores {
    explicit Stores(const StoreOptions& options)
        : environment{*options.environment},
          redis{options.redis, environment},
          mysql{*this, options.mysql, options.witness},
          queues{options.rabbitmq},
          policy{options.policy},
          installation{options.installation},
          survey{options.survey},
          on_newer_schema{options.on_newer_schema} {}

    void transact(const Records::Work& work) { mysql.transact(work); }

    /// As `transact`, for work that returns an `Answer`: a denial is rolled back.
    template <typename Work>
    auto decide(const Work& work) {
        std::optional<std::invoke_result_t<Work, Transaction&>> answer;
        transact([&](Transaction& transaction) { return answer.emplace(work(transaction)).has_value(); });
        return std::move(*answer);
    }

    /// Long work calls this now and then. It throws if nobody waits for the result any more.
    void check_wanted() const {
        if (unwanted && unwanted()) throw std::runtime_error{"the work was called off"};
    }

    Environment& environment;
    Redis redis;
    Records mysql;
    rabbitmq::Queues queues;
    Policy policy;
    KnownInstallation installation;
    Published<Survey> survey;
    std::function<void()> on_newer_schema;
    std::function<bool()> unwanted;
    /// Set once a change may have taken effect. A failure after that is `unconfirmed`, not `busy`.
    bool may_have_changed = false;
};

}  // namespace seckill
