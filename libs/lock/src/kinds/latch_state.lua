-- Comes before the latch's scripts. In Redisson's format `latch` holds the count, and is absent at zero. So a
-- latch that was lost would look open, and two keys of ours tell the difference.
--
-- A round is the time from one setting to the next. Its name is the microsecond at which we first saw it.
-- The hash `current` has the round that was last seen closed, and when its count expires. The list `opened`
-- has the latest rounds that reached zero, newest first. The label says which call set the count.
-- KEYS latch, label, leases, current, opened, [receipt]   ARGV idle_limit, channel, sharded, ...
local latch, label, leases, current, opened, receipt = unpack(KEYS)
local idle_limit, channel, sharded = tonumber(ARGV[1]), ARGV[2], ARGV[3]
local DAY = 86400000
local UNOPENED_KEPT_FOR = 30 * DAY
local OPENINGS_KEPT = 100

local text = redis.call('GET', latch)
local count, setter = tonumber(text or 0), current_label(latch, label)
if not count then return redis.error_reply('WRONGTYPE it is not a latch') end
if redis.call('EXISTS', leases) == 1 then return redis.error_reply('WRONGTYPE it is a leased semaphore') end
local round, expires_at = unpack(redis.call('HMGET', current, 'round', 'expires_at'))

-- A latch that Java set has no expiry, and gets none.
local function record_closed()
    local idle_at = math.max(clock() + idle_limit, redis.call('PEXPIRETIME', latch))
    if setter then
        redis.call('PEXPIREAT', latch, idle_at)
        redis.call('PEXPIREAT', label, idle_at)
    end
    if not round then
        local time = redis.call('TIME')
        round = string.format('%d%06d', time[1], time[2])
    end
    redis.call('HSET', current, 'round', round, 'expires_at', redis.call('PEXPIRETIME', latch))
    redis.call('PEXPIREAT', current, idle_at + UNOPENED_KEPT_FOR)
end

local function record_opened()
    redis.call('DEL', label, current)
    if not round then return end
    redis.call('LPUSH', opened, round)
    redis.call('LTRIM', opened, 0, OPENINGS_KEPT - 1)
    redis.call('PEXPIRE', opened, math.max(idle_limit, DAY, redis.call('PTTL', opened)))
    round = false
end

-- Java opens a latch by deleting its count. Any loss of Redis's data would have taken `current` as well.
-- After this, a `round` without a count is one that idled out.
if count <= 0 and round and (expires_at == '-1' or clock() < tonumber(expires_at)) then record_opened() end
