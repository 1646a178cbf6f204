{{- if .Values.serviceMonitor.enabled }}
{{- if not .Values.secret.keys.adminTokens }}
{{- fail "A ServiceMonitor needs secret.keys.adminTokens, a list that gives its token the scope metrics" }}
{{- end }}
apiVersion: monitoring.coreos.com/v1
kind: ServiceMonitor
metadata:
  name: {{ include "seckill.name" . }}
  labels: {{- mergeOverwrite (include "seckill.labels" . | fromYaml) .Values.serviceMonitor.labels | toYaml | nindent 4 }}
spec:
  # The alerts expect the job "seckill", which is this label's value whatever the release is called.
  jobLabel: app.kubernetes.io/name
  selector:
    matchLabels:
      {{- include "seckill.releaseLabels" . | nindent 6 }}
      app.kubernetes.io/component: admin
  endpoints:
    - port: admin
      path: /metrics
      interval: {{ .Values.serviceMonitor.interval }}
      authorization:
        type: Bearer
        credentials:
          name: {{ .Values.secret.name | quote }}
          key: {{ .Values.serviceMonitor.tokenKey | quote }}
{{- end }}
