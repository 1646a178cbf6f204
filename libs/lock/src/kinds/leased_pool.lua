-- Comes before the scripts that change a pool. In Redisson's format `pool` counts the free permits, and `leases`
-- has a member for each held one, scored by when it expires. A pool that an acquisition created is labelled
-- 'pool' and is temporary: it lasts as long as its last lease.

-- A claim is written `count/id`. That is its first member, and the others are `count/id/2` and so on.
local function members_of(claim)
    local members = {claim}
    for i = 2, tonumber(string.match(claim, '^%d+')) do members[i] = claim .. '/' .. i end
    return members
end

local function expire_with_last_lease(pool, leases, label)
    local last = redis.call('ZRANGE', leases, '-1', '-1', 'WITHSCORES')[2]
    if not last then return redis.call('DEL', pool, label) end
    for _, key in ipairs({pool, leases, label}) do redis.call('PEXPIREAT', key, last) end
end
