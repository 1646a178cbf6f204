-- name: ten_thousandth_order
SELECT 1 FROM tb_voucher_order LIMIT 1 OFFSET 9999;

-- name: galera_is_on
SHOW GLOBAL VARIABLES LIKE 'wsrep_on';

-- name: column_exists
SELECT COUNT(*) FROM information_schema.columns WHERE table_schema = DATABASE() AND table_name = ? AND column_name = ?;

-- name: unique_index_exists
SELECT COUNT(*) FROM information_schema.statistics
WHERE table_schema = DATABASE() AND table_name = ? AND index_name = 'seckill_one_live_order';

-- name: foreign_keys_on_buyer
SELECT COUNT(*) FROM information_schema.key_column_usage
WHERE table_schema = DATABASE() AND table_name = 'tb_voucher_order' AND column_name = 'user_id' AND referenced_table_name IS NOT NULL;

-- name: drop_unique_index
ALTER TABLE ? DROP INDEX seckill_one_live_order;

-- name: add_unique_index
-- As migration 002 made it, or 005.
ALTER TABLE ? ADD UNIQUE INDEX seckill_one_live_order (user_id, ?, live);

-- name: copy_form_of_orders
CREATE TABLE ? LIKE tb_voucher_order;

-- name: drop_table
DROP TABLE ?;
