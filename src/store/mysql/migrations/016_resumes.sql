-- The `revision` of the sale's latest resume. It ends every pause that Redis took before that revision.
ALTER TABLE seckill_sale ADD COLUMN resumed_in BIGINT NOT NULL DEFAULT 0;
