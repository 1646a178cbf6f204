# Prometheus rules for seckill, scraped as the job "seckill". docs/alerts.md says what to do at each alert.
# Only the keeper that holds the lock reports the backlog and what is parked or owed, hence max().
groups:
  - name: seckill-buyers
    rules:
      - alert: SeckillDown
        expr: up{job="seckill"} == 0 or absent(up{job="seckill"})
        for: 1m
        labels: {severity: critical}
        annotations:
          summary: "Prometheus gets no metrics from seckill {{ $labels.instance }}"

      - alert: SeckillRedisDisconnected
        expr: seckill_connected{server="redis"} == 0
        for: 15s
        labels: {severity: critical}
        annotations:
          summary: "{{ $labels.instance }} cannot reach Redis, so it sells nothing"

      - alert: SeckillTurningBuyersAway
        expr: sum(rate(seckill_replies_total{code="busy"}[1m])) / sum(rate(seckill_replies_total[1m])) > 0.1
        for: 2m
        labels: {severity: warning}
        annotations:
          summary: "{{ $value | humanizePercentage }} of purchases are answered busy"

      - alert: SeckillUnconfirmedReplies
        expr: sum(increase(seckill_replies_total{code="unconfirmed"}[5m])) > 0
        labels: {severity: warning}
        annotations:
          summary: "Buyers were told that the outcome of their purchase is unknown"

      - alert: SeckillSlowPurchases
        expr: histogram_quantile(0.99, sum by (le) (rate(seckill_purchase_duration_seconds_bucket[1m]))) > 1
        for: 2m
        labels: {severity: warning}
        annotations:
          summary: "One purchase in a hundred takes over {{ $value | humanizeDuration }}"

  - name: seckill-orders
    rules:
      - alert: SeckillStoreDisconnected
        expr: seckill_connected{server=~"rabbitmq|mysql"} == 0
        for: 1m
        labels: {severity: critical}
        annotations:
          summary: "{{ $labels.instance }} cannot reach {{ $labels.server }}"

      - alert: SeckillOrdersNotStored
        expr: max(seckill_oldest_unstored_order_age_seconds) > 60
        for: 1m
        labels: {severity: critical}
        annotations:
          summary: "A winner has waited {{ $value | humanizeDuration }} for a row in MySQL"

      - alert: SeckillOrdersOverdue
        expr: sum(increase(seckill_orders_overdue_total[10m])) > 0
        labels: {severity: warning}
        annotations:
          summary: "The keeper stored orders that the queue did not deliver in time"

      - alert: SeckillOrdersRejected
        expr: sum(increase(seckill_orders_rejected_total[1h])) > 0
        labels: {severity: critical}
        annotations:
          summary: "Buyers were told that they won, but their orders could not be honoured"

      - alert: SeckillMessagesParked
        expr: max(seckill_parked_messages) > 0
        labels: {severity: warning}
        annotations:
          summary: "Unreadable or foreign messages lie parked: {{ $value }}"

      - alert: SeckillReleasesOwed
        expr: max(seckill_owed_releases) > 0
        for: 5m
        labels: {severity: warning}
        annotations:
          summary: "Freed units are not going back on sale: {{ $value }}"

      - alert: SeckillSaleRebuilt
        expr: sum(increase(seckill_rebuilds_total[10m])) > 0
        labels: {severity: warning}
        annotations:
          summary: "A sale was rebuilt in Redis from MySQL"

      - alert: SeckillKeeperLosingLock
        expr: sum(increase(seckill_locks_lost_total[15m])) > 2
        labels: {severity: warning}
        annotations:
          summary: "The keeper keeps losing its lock"

  - name: seckill-records
    rules:
      - alert: SeckillRecordsWentBack
        expr: sum(increase(seckill_records_went_back_total[1h])) > 0
        labels: {severity: warning}
        annotations:
          summary: "MySQL lost changes that had been confirmed"

      - alert: SeckillRecoveryHold
        expr: max(seckill_recovery_hold) == 1
        for: 1m
        labels: {severity: critical}
        annotations:
          summary: "A loss of MySQL's is neither restored nor accepted: run seckill recover"

      # For the first hour of dropping, and afterwards while the journal reaches back less than seven days.
      - alert: SeckillJournalDropping
        expr: >-
          (
            max(seckill_journal_reach_seconds) < 7 * 86400
            or max(seckill_journal_reach_seconds) unless max(max_over_time(seckill_journal_dropped_entries[1d] offset 1h)) > 0
          ) and max(seckill_journal_dropped_entries) > 0
        labels: {severity: warning}
        annotations:
          summary: "The journal is full: a backup older than {{ $value | humanizeDuration }} cannot be brought up to date"

      - alert: SeckillOrdersSetAside
        expr: max(seckill_set_aside_orders) > 0
        labels: {severity: critical}
        annotations:
          summary: "MySQL refuses the rows of orders that were won: {{ $value }}"

  - name: seckill-shop
    rules:
      - alert: SeckillStrayPayments
        expr: max(seckill_stray_payments) > 0
        labels: {severity: warning}
        annotations:
          summary: "Payments without an order wait to be returned: {{ $value }}"

      - alert: SeckillWebhookLagging
        expr: max by (webhook) (seckill_webhook_lag_seconds) > 120
        for: 1m
        labels: {severity: warning}
        annotations:
          summary: "The webhook {{ $labels.webhook }} is {{ $value | humanizeDuration }} behind"

      - alert: SeckillLoginKeysStale
        expr: increase(seckill_login_key_fetches_total{result="failed"}[2m]) > 5
        for: 2m
        labels: {severity: warning}
        annotations:
          summary: "{{ $labels.instance }} cannot read the login provider's keys"

      - alert: SeckillReloadFailed
        expr: seckill_reload_failed == 1
        for: 1m
        labels: {severity: warning}
        annotations:
          summary: "{{ $labels.instance }} refused its changed settings"
