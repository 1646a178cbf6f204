-- name: select_time_zone
-- A zone that was only a machine's may give way to a setting, as long as no sale depends on it.
SELECT time_zone, NOT time_zone_was_set AND NOT EXISTS (SELECT 1 FROM seckill_sale) FROM seckill_installation;

-- name: record_time_zone
UPDATE seckill_installation SET time_zone = ?1, time_zone_was_set = ?2 WHERE time_zone IS NULL OR (?2 AND NOT time_zone_was_set);

-- name: change_time_zone
UPDATE seckill_installation SET time_zone = ?, time_zone_was_set = TRUE;
