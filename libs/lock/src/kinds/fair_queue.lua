-- Comes before fair_take.lua and fair_release.lua.
-- KEYS lock, queue, scores, waiters, receipt, [counter]   ARGV owner, channel, sharded, ...
--
-- `queue` lists the waiters in order, and `scores` says when Redisson may drop each. Both are Redisson's.
-- A Java waiter that is granted the lock, or gives up, lowers the scores behind it by its own wait time, so a
-- score cannot tell whether a waiter lives. The hash `waiters` does that for ours. It holds for each a deadline,
-- which the waiter keeps moving, and the margin that it added to its score to survive Java's lowering.
-- Its field `turn` says until when a Java waiter at the front may take the free lock.
local lock, queue, scores, waiters, receipt, counter = unpack(KEYS)
local owner, channel, sharded = ARGV[1], ARGV[2], ARGV[3]
local JAVA_WAIT = 300000 -- Redisson's default wait time.

local function score_of(waiter) return tonumber(redis.call('ZSCORE', scores, waiter)) end

-- Returns the deadline and the margin of one of our waiters, and nothing for a Java waiter.
local function read_waiter(waiter)
    local record = redis.call('HGET', waiters, waiter)
    if not record then return end
    local deadline, margin = string.match(record, '(%d+) (%d+)')
    return tonumber(deadline), tonumber(margin)
end

local function write_waiter(waiter, deadline, margin)
    redis.call('HSET', waiters, waiter, string.format('%d %d', deadline, margin))
end

-- The scores behind a waiter include its margin, and would grow with every waiter if it stayed in them.
-- One of our waiters inherits it. A Java waiter's score is lowered, but stays a default wait time away.
local function pass_margin_on(waiter, margin, now)
    local position = redis.call('LPOS', queue, waiter)
    local successor = position and redis.call('LINDEX', queue, position + 1)
    if not successor then return end
    local deadline, own_margin = read_waiter(successor)
    if deadline then return write_waiter(successor, deadline, own_margin + margin) end

    local excess = math.min(margin, (score_of(successor) or 0) - now - JAVA_WAIT)
    if excess <= 0 then return end
    for _, behind in ipairs(redis.call('LRANGE', queue, position + 1, -1)) do
        redis.call('ZINCRBY', scores, -excess, behind)
    end
end

local function remove_waiter(waiter, now)
    local _, margin = read_waiter(waiter)
    if margin and margin > 0 then pass_margin_on(waiter, margin, now) end
    redis.call('LREM', queue, 1, waiter)
    redis.call('ZREM', scores, waiter)
    redis.call('HDEL', waiters, waiter)
    if redis.call('EXISTS', queue) == 0 then
        redis.call('DEL', waiters)
    elseif redis.call('HLEN', waiters) == redis.call('HEXISTS', waiters, 'turn') then
        -- Only Java waits now, and would not renew the expiry that we set.
        redis.call('PERSIST', queue)
        redis.call('PERSIST', scores)
    end
end

-- For a free lock: drops the waiters at the front whose time has passed, but never the caller.
-- Returns the first that remains, and whether any was dropped.
local function first_living(now)
    local dropped = false
    while true do
        local head = redis.call('LINDEX', queue, 0)
        if not head or head == owner then return head, dropped end
        if (read_waiter(head) or score_of(head) or 0) > now then return head, dropped end
        remove_waiter(head, now)
        dropped = true
    end
end

local function wake(waiter) announce(channel .. ':' .. waiter, sharded, '0') end
