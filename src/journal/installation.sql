-- name: select_installation
-- Only MySQL runs the comment. MariaDB has no server_uuid.
SELECT c.identity, i.identity, i.pairing, i.mysql_server, i.mysql_address, i.redis_address, i.wall_clock,
       CONCAT(DATABASE(), ' on ', @@hostname, ':', @@port /*!50700 , ' ', @@server_uuid */)
FROM seckill_installation i, zz_seckill_change c WHERE c.number = (SELECT MAX(number) FROM zz_seckill_change);

-- name: record_installation
-- The last two arguments are what the caller read, so that it overwrites nothing newer.
UPDATE seckill_installation SET identity = ?, pairing = ?, mysql_server = ?, mysql_address = ?, redis_address = ?
WHERE identity = ? AND pairing = ?;

-- name: change_journal_identity
UPDATE zz_seckill_change SET identity = ?;

-- name: has_sales
SELECT EXISTS (SELECT 1 FROM seckill_sale);

-- name: keep_wall_clock
UPDATE seckill_installation SET wall_clock = TRUE;
