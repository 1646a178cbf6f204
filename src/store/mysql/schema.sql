-- name: prepare_session
-- A frozen process must not keep its row locks, so the server ends a transaction that falls silent.
-- For a long IN list the planner goes by statistics, and does not look up each value in advance.
-- NAMES gives quoted text the collation that the server gives to `_utf8mb4` text, or MySQL 8 could not compare the two.
SET NAMES utf8mb4, time_zone = '+00:00', innodb_lock_wait_timeout = ?, lock_wait_timeout = 10, autocommit = 1,
    eq_range_index_dive_limit = 10, sql_mode = 'STRICT_ALL_TABLES,NO_ENGINE_SUBSTITUTION'
    /*M! , idle_transaction_timeout = 3 */ /*!50700 , wait_timeout = 30 */;

-- name: start_transaction
START TRANSACTION;

-- name: isolate_snapshot
SET TRANSACTION ISOLATION LEVEL REPEATABLE READ;

-- name: start_snapshot
-- Not READ ONLY, which a proxy may send to a replica that lags.
START TRANSACTION WITH CONSISTENT SNAPSHOT;

-- name: limit_idleness
SET wait_timeout = ?;

-- name: table_exists
SELECT COUNT(*) FROM information_schema.tables WHERE table_schema = DATABASE() AND table_name = ?;

-- name: create_schema_table
CREATE TABLE IF NOT EXISTS seckill_schema (
    version INT NOT NULL PRIMARY KEY,
    create_time TIMESTAMP NOT NULL DEFAULT CURRENT_TIMESTAMP
) ENGINE = InnoDB;

-- name: schema_version
SELECT COALESCE(MAX(version), 0) FROM seckill_schema;

-- name: record_migration
INSERT INTO seckill_schema (version) VALUES (?);

-- name: add_row_to_lock
INSERT INTO seckill_schema (version) VALUES (0) ON DUPLICATE KEY UPDATE version = 0;

-- name: allow_long_silence
SET wait_timeout = 86400 /*M! , idle_transaction_timeout = 0 */;

-- name: lock_schema
SELECT version FROM seckill_schema WHERE version = 0 FOR UPDATE;

-- name: doubled_orders
SELECT voucher_id, user_id, GROUP_CONCAT(id ORDER BY id SEPARATOR ', ') FROM tb_voucher_order
WHERE status NOT IN (4, 6) GROUP BY voucher_id, user_id HAVING COUNT(*) > 1 ORDER BY 1, 2 LIMIT 1000;

-- name: oversold_sales
SELECT voucher_id, stock FROM tb_seckill_voucher WHERE stock < 0 ORDER BY 1 LIMIT 1000;
