-- name: select_installation
-- Only MySQL runs the comment. MariaDB has no server_uuid.
SELECT c.identity, CONCAT(DATABASE(), ' on ', @@hostname, ':', @@port /*!50700 , ' ', @@server_uuid */),
       i.identity, i.mysql_server, i.mysql_address, i.redis_address, i.wall_clock
FROM seckill_installation i, zz_seckill_change c WHERE c.number = (SELECT MAX(number) FROM zz_seckill_change);

-- name: lock_installation
SELECT id FROM seckill_installation FOR UPDATE;

-- name: record_whereabouts
UPDATE seckill_installation SET identity = ?, mysql_server = ?, mysql_address = ?, redis_address = ?;

-- name: change_identity
UPDATE zz_seckill_change SET identity = ?;

-- name: has_sales
SELECT EXISTS (SELECT 1 FROM seckill_sale);

-- name: keep_wall_clock
UPDATE seckill_installation SET wall_clock = TRUE;

-- name: select_time_zone
-- A zone that was only a machine's may give way to a setting, as long as no sale depends on it.
SELECT time_zone, NOT time_zone_was_set AND NOT EXISTS (SELECT 1 FROM seckill_sale) FROM seckill_installation;

-- name: record_time_zone
UPDATE seckill_installation SET time_zone = ?1, time_zone_was_set = ?2 WHERE time_zone IS NULL OR (?2 AND NOT time_zone_was_set);

-- name: change_time_zone
UPDATE seckill_installation SET time_zone = ?, time_zone_was_set = TRUE;
