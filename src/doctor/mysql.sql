-- name: server_facts
SELECT VERSION(), UTC_TIMESTAMP(3),
       (SELECT COUNT(*) FROM information_schema.tables
        WHERE table_schema = DATABASE() AND engine <> 'InnoDB'
          AND table_name IN ('tb_voucher', 'tb_seckill_voucher', 'tb_voucher_order'));

-- name: server_variables
-- Each kind and version of server lacks some of them, and selecting an unknown variable is an error.
SHOW SESSION VARIABLES WHERE Variable_name IN (
    'innodb_flush_log_at_trx_commit', 'log_bin', 'sync_binlog', 'binlog_format', 'read_only', 'super_read_only',
    'innodb_read_only', 'transaction_read_only', 'tx_read_only');

-- name: insert_trial_row
INSERT INTO seckill_request (request_key, fingerprint) VALUES (?, '');

-- name: delete_trial_row
DELETE FROM seckill_request WHERE request_key = CAST(? AS BINARY);

-- name: update_nothing
-- This changes no row, but needs the privilege to. ?1 is a table and ?2 its key.
UPDATE ?1 SET ?2 = ?2 WHERE ?2 = 0 AND FALSE;

-- name: tables_of_the_proof
-- It fails with the name of one that is missing.
SELECT 1 FROM seckill_0_position, seckill_loss, zz_seckill_change LIMIT 0;
