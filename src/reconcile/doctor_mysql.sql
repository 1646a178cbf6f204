-- name: server_facts
SELECT VERSION(), UTC_TIMESTAMP(3), @@innodb_flush_log_at_trx_commit, @@log_bin, @@sync_binlog, @@read_only,
       (SELECT COUNT(*) FROM information_schema.tables
        WHERE table_schema = DATABASE() AND engine <> 'InnoDB'
          AND table_name IN ('tb_voucher', 'tb_seckill_voucher', 'tb_voucher_order'));
