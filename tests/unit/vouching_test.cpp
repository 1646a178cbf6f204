#include "store/redis/vouching.hpp"

#include <gtest/gtest.h>

namespace seckill {
namespace {

class DurableRedis : public testing::Test {
protected:
    [[nodiscard]] Doubt doubt(redis::Topology topology = redis::Topology::single) const {
        return vouching.assess(&facts, topology, now).doubt;
    }

    void connect_replicas(int count) {
        facts.replicates = true;
        facts.replicas_connected = facts.replicas_online = facts.replicas_keeping_up = count;
    }

    void set_replicas(std::optional<int> setting, std::int64_t seen) {
        vouching = Vouching{{.replicas = setting}};
        vouching.note_replicas_seen({redis::Reply{seen}}, now);
    }

    Vouching vouching;
    redis::ServerFacts facts{.history = "a history", .persistence = redis::Persistence::syncs_every_write};
    Clock::time_point now;
};

TEST_F(DurableRedis, IsNotBelievedAboutItsOwnReplicas) {
    EXPECT_EQ(doubt(), Doubt::replicas_uncounted);
    set_replicas(std::nullopt, 1);
    EXPECT_EQ(doubt(), Doubt::replicas_uncounted);
    set_replicas(std::nullopt, 0);
    EXPECT_EQ(doubt(), Doubt::none);
    connect_replicas(0);
    EXPECT_EQ(doubt(), Doubt::replicas_uncounted);
    EXPECT_EQ(doubt(redis::Topology::sentinel), Doubt::replicas_uncounted);
    facts.replicas_listed = facts.replicas_alive = 1;
    EXPECT_EQ(doubt(redis::Topology::sentinel), Doubt::replica_away);
    connect_replicas(2);
    EXPECT_EQ(vouching.assess(&facts, redis::Topology::sentinel, now).replication.replicas, 2);
    EXPECT_EQ(doubt(redis::Topology::sentinel), Doubt::none);
    facts.replicas_alive = 0;
    EXPECT_EQ(doubt(redis::Topology::sentinel), Doubt::replica_away);
}

TEST_F(DurableRedis, MissesAReplicaThatTheSettingLeftOut) {
    set_replicas(1, 2);
    connect_replicas(2);
    EXPECT_EQ(doubt(), Doubt::none);
    connect_replicas(1);
    EXPECT_EQ(doubt(), Doubt::replica_away);
}

TEST_F(DurableRedis, IsNotWaitedForAgainSoonAfterItsReplicasFailedToConfirm) {
    set_replicas(1, 1);
    connect_replicas(1);
    vouching.note_missed_confirmation(now);
    EXPECT_EQ(doubt(), Doubt::replica_away);
    EXPECT_EQ(vouching.assess(&facts, redis::Topology::single, now).replication.replicas, 0);
    now += std::chrono::seconds{5};
    EXPECT_EQ(doubt(), Doubt::none);
}

}  // namespace
}  // namespace seckill
