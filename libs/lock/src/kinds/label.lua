-- Comes before the scripts of the latch and of the leased semaphore. Redisson stores both as a bare number.
-- When we create one, a `label` key beside it says which it is. The two always expire at the same instant,
-- which tells a current label from one whose number Java has deleted and created again.
local function current_label(key, label)
    local text = redis.call('GET', label)
    return text and redis.call('PEXPIRETIME', label) == redis.call('PEXPIRETIME', key) and text
end
