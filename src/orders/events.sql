-- name: last_sequence
SELECT last_sequence FROM seckill_feed;

-- name: events_after
-- ?2 is the most events wanted, plus the most that one row holds.
SELECT last_sequence, state, actor, orders, create_time FROM seckill_event
WHERE last_sequence > ?1 AND last_sequence < (SELECT MIN(last_sequence) FROM seckill_event WHERE last_sequence > ?1) + ?2
ORDER BY last_sequence;

-- name: last_old_event
SELECT MAX(last_sequence) FROM (SELECT last_sequence, create_time FROM seckill_event ORDER BY last_sequence LIMIT 1000) e
WHERE create_time < NOW() - INTERVAL ? SECOND;

-- name: delete_events
DELETE FROM seckill_event WHERE last_sequence <= ?;
