-- name: insert_release
INSERT INTO seckill_release (voucher_id, campaign_id, forfeits, kept, restocks, kept_before, size, orders) VALUES (?, ?, ?, ?, ?, ?, ?, ?);

-- name: releases_after
SELECT id, voucher_id, campaign_id, forfeits, kept, restocks, kept_before, orders FROM seckill_release
WHERE id > ?1 AND (?2 IS NULL OR voucher_id = ?2) ORDER BY id LIMIT 100;

-- name: delete_releases
DELETE FROM seckill_release WHERE id IN (?);

-- name: count_owed
SELECT voucher_id, SUM(size) FROM seckill_release GROUP BY voucher_id;

-- name: rebuild_campaign
UPDATE seckill_sale SET needs_rebuild = ? WHERE campaign = ?;

-- name: any_sale_taken_over_from
SELECT 1 FROM seckill_sale WHERE former_history = NULLIF(?, '') AND voucher_id IN (?) LIMIT 1;
