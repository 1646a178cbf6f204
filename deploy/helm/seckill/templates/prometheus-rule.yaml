{{/*
The chart's alerts.yml is a link to deploy/alerts.yml. Those rules add up all series of a name, so each is narrowed
to this release, by two labels that the Prometheus Operator gives every target. Staging then cannot dilute
production's figures, or hide that production is gone.
*/}}
{{- if .Values.prometheusRule.enabled }}
{{- if not .Values.serviceMonitor.enabled }}
{{- fail "The alerts need serviceMonitor.enabled, or they would see no metrics" }}
{{- end }}
{{- $groups := (.Files.Get "alerts.yml" | fromYaml).groups | required "The chart's alerts.yml must be a link to deploy/alerts.yml" }}
{{- $service := printf "%s-admin" (include "seckill.name" .) }}
{{- $matchers := printf "namespace=%q,service=%q" .Release.Namespace $service }}
{{- range $groups }}
{{- range .rules }}
{{- /* This leaves a comma before the closing brace of a bare name, which PromQL allows. */}}
{{- $narrowed := regexReplaceAll `\b(seckill_\w+|up\b)(?:\{([^}]*)\})?` .expr (printf "${1}{%s,${2}}" $matchers) }}
{{- $_ := set . "expr" $narrowed }}
{{- $_ := set . "labels" (merge (dict "namespace" $.Release.Namespace "service" $service) .labels) }}
{{- end }}
{{- end }}
apiVersion: monitoring.coreos.com/v1
kind: PrometheusRule
metadata:
  name: {{ include "seckill.name" . }}
  labels: {{- mergeOverwrite (include "seckill.labels" . | fromYaml) .Values.prometheusRule.labels | toYaml | nindent 4 }}
spec:
  groups: {{- toYaml $groups | nindent 4 }}
{{- end }}
