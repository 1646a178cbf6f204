{{/* Short enough for the longest suffix, "-migrate". */}}
{{- define "seckill.name" -}}
{{- ternary .Release.Name (printf "%s-seckill" .Release.Name) (contains "seckill" .Release.Name) | trunc 55 | trimSuffix "-" -}}
{{- end }}

{{- define "seckill.releaseLabels" -}}
app.kubernetes.io/name: seckill
app.kubernetes.io/instance: {{ .Release.Name | quote }}
{{- end }}

{{- define "seckill.labels" -}}
{{ include "seckill.releaseLabels" . }}
app.kubernetes.io/managed-by: {{ .Release.Service }}
helm.sh/chart: {{ printf "%s-%s" .Chart.Name .Chart.Version | replace "+" "_" }}
{{- end }}

{{/* The pods that serve, without the migration's. */}}
{{- define "seckill.serverLabels" -}}
{{ include "seckill.releaseLabels" . }}
app.kubernetes.io/component: server
{{- end }}
