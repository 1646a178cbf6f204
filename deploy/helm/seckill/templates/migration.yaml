{{/*
Helm changes nothing else until this job has succeeded. `seckill migrate` fails if a migration is pending while
older processes run. Before a rollback it is the older release's, and fails if the schema is too new for that.
*/}}
{{- $keys := .Values.secret.keys }}
{{- $pod := dict "root" . "mysqlUrlKey" ($keys.migrationMysqlUrl | default $keys.mysqlUrl) }}
{{- $labels := set (include "seckill.releaseLabels" . | fromYaml) "app.kubernetes.io/component" "migration" }}
apiVersion: batch/v1
kind: Job
metadata:
  name: {{ include "seckill.name" . }}-migrate
  labels: {{- include "seckill.labels" . | nindent 4 }}
  annotations:
    helm.sh/hook: pre-install,pre-upgrade,pre-rollback
    # It stays until the next one, for the sake of its log.
    helm.sh/hook-delete-policy: before-hook-creation
    helm.sh/hook-output-log-policy: hook-failed
spec:
  # A second try could migrate later, at a moment that nobody chose.
  backoffLimit: 0
  template:
    metadata:
      labels: {{- merge $labels .Values.podLabels | toYaml | nindent 8 }}
      {{- with .Values.podAnnotations }}
      annotations: {{- toYaml . | nindent 8 }}
      {{- end }}
    spec:
      {{- include "seckill.pod" $pod | nindent 6 }}
      restartPolicy: Never
      containers:
        - name: migrate
          command: [seckill, migrate]
          {{- with .Values.migration.stopped }}
          args: [--stopped, {{ join "," . | quote }}]
          {{- end }}
          {{- include "seckill.container" $pod | nindent 10 }}
          resources: {{- toYaml .Values.migration.resources | nindent 12 }}
