-- name: last_old_change
-- Ten minutes are kept, to refill the journal of a Redis that was wiped.
SELECT MAX(number) FROM (SELECT number, create_time FROM zz_seckill_change WHERE number < ? ORDER BY number LIMIT 5000) c
WHERE create_time < NOW() - INTERVAL 10 MINUTE;

-- name: delete_changes
DELETE FROM zz_seckill_change WHERE number <= ?;
