-- name: has_webhook_table
SELECT COUNT(*) FROM information_schema.tables WHERE table_schema = DATABASE() AND table_name = 'seckill_webhook';

-- name: webhook_with_a_sender
SELECT name FROM seckill_webhook WHERE turn_ends > NOW(3) LIMIT 1;
