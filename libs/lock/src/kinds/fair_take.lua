-- Grants a free fair lock to the first in its queue. Any other caller joins the queue or renews its place, if
-- it means to wait. Safe to repeat; does nothing once the owner has left a receipt.
-- ARGV ..., lease, waiter_lease, will_wait   Returns the fencing token or 0 | {milliseconds until the next try}
local lease, waiter_lease, will_wait = ARGV[4], tonumber(ARGV[5]), ARGV[6] == '1'
local LONGEST_LEAD = 7 * 86400000 -- A Java wait time can be as large as a long.

local function grant()
    local fence = counter and draw_fence(counter) or 0
    redis.call('HSET', lock, owner, '1')
    redis.call('PEXPIRE', lock, lease)
    return fence
end

if redis.call('EXISTS', lock, queue, receipt) == 0 then return grant() end
if redis.call('EXISTS', receipt) == 1 then return {-1} end
local holder = redis.call('HMGET', lock, owner, 'mode')
if holder[2] then return redis.error_reply('WRONGTYPE it is a read/write lock') end
local now = clock()

-- A new waiter's score is ahead of its deadline by as much as the Java waiters before it can take off.
local function join(deadline)
    local tail = redis.call('LINDEX', queue, -1)
    local lead, margin = 0, 0
    if tail then
        local tail_deadline, tail_score = read_waiter(tail), score_of(tail) or now
        lead = math.max(0, tail_score - (tail_deadline or now))
        if not tail_deadline then lead, margin = lead + JAVA_WAIT, JAVA_WAIT + waiter_lease end
    end
    redis.call('RPUSH', queue, owner)
    return deadline + math.min(lead, LONGEST_LEAD), margin
end

local function join_or_renew()
    local deadline, score = now + waiter_lease, score_of(owner)
    local old_deadline, margin = read_waiter(owner)
    if score then
        score = math.max(deadline, score + deadline - (old_deadline or deadline))
    elseif old_deadline and old_deadline > now then
        -- Java dropped it though it lives. Java drops only from the front, so that is its place.
        redis.call('LPUSH', queue, owner)
        score = deadline
    else
        score, margin = join(deadline)
    end
    redis.call('ZADD', scores, score, owner)
    write_waiter(owner, deadline, margin or 0)

    -- If every waiter dies, the keys expire, but not before a Java waiter who joins now would be dropped.
    if math.min(redis.call('PEXPIRETIME', queue), redis.call('PEXPIRETIME', waiters)) < score + JAVA_WAIT then
        local expiry = score + JAVA_WAIT + 10000 -- The extra time spares most calls these three writes.
        for _, key in ipairs({queue, scores, waiters}) do redis.call('PEXPIREAT', key, expiry) end
    end
end

-- A Java waiter gives no sign of life, so it is woken and has one waiter lease to take the free lock.
-- Returns when that turn ends. The score tells this wait of a Java thread from its earlier ones.
local function end_of_turn(head)
    local this_wait = head .. ' ' .. redis.call('ZSCORE', scores, head)
    local ends, whose = string.match(redis.call('HGET', waiters, 'turn') or '', '(%d+) (.*)')
    if whose == this_wait then return tonumber(ends) end
    redis.call('HSET', waiters, 'turn', string.format('%d %s', now + waiter_lease, this_wait))
    redis.call('PEXPIRE', waiters, JAVA_WAIT, 'NX')
    wake(head)
    return now + waiter_lease
end

local function retry_at(time) return {math.min(time - now, math.floor(waiter_lease / 3))} end

local left = redis.call('PTTL', lock)
if holder[1] or (left == -2 and redis.call('LINDEX', queue, 0) == owner) then
    remove_waiter(owner, now)
    return grant()
end
if will_wait then join_or_renew() end
if left ~= -2 then return retry_at(left < 0 and math.huge or now + left) end

local head, dropped = first_living(now)
while head and head ~= owner do
    local deadline = read_waiter(head)
    if deadline and dropped then wake(head) end
    deadline = deadline or end_of_turn(head)
    if deadline > now then return retry_at(deadline) end
    remove_waiter(head, now)
    head, dropped = first_living(now), true
end
remove_waiter(owner, now)
return grant()
