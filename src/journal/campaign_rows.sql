-- name: select_campaign
SELECT capacity, max_units FROM seckill_campaign WHERE campaign = ?;

-- name: ids_in_campaign
SELECT voucher_id FROM seckill_sale WHERE campaign = ?;

-- name: upsert_campaign
INSERT INTO seckill_campaign (campaign, capacity, max_units) VALUES (?1, ?2, ?3)
ON DUPLICATE KEY UPDATE capacity = ?2, max_units = ?3;
