{{/*
What the servers' pods and the migration's pod have in common. The migration runs before Helm makes anything
else, so all settings are variables, and no ConfigMap is needed. It thereby also checks them for the servers.
*/}}

{{- define "seckill.secretFolder" -}}
/run/secrets/seckill
{{- end }}

{{/* Each variable that names a file of the Secret, with that file's key. Takes `root` and `mysqlUrlKey`. */}}
{{- define "seckill.fileVariables" -}}
{{- $keys := .root.Values.secret.keys -}}
SECKILL_ADMIN_TOKEN_FILE: {{ $keys.adminToken | toJson }}
SECKILL_ADMIN_TOKENS_FILE: {{ $keys.adminTokens | toJson }}
SECKILL_REDIS_URL_FILE: {{ $keys.redisUrl | toJson }}
SECKILL_REDIS_CA_FILE: {{ $keys.redisCa | toJson }}
SECKILL_RABBITMQ_URL_FILE: {{ $keys.rabbitmqUrl | toJson }}
SECKILL_RABBITMQ_CA_FILE: {{ $keys.rabbitmqCa | toJson }}
SECKILL_MYSQL_URL_FILE: {{ .mysqlUrlKey | toJson }}
SECKILL_MYSQL_CA_FILE: {{ $keys.mysqlCa | toJson }}
SECKILL_LOGIN_CA_FILE: {{ $keys.loginCa | toJson }}
SECKILL_SHOP_JWT_SECRET_FILE: {{ $keys.jwtSecret | toJson }}
SECKILL_WEBHOOKS_FILE: {{ $keys.webhooks | toJson }}
{{- end }}

{{/* The fields of a container. Takes `root` and `mysqlUrlKey`. */}}
{{- define "seckill.container" -}}
{{- $values := .root.Values -}}
{{- $repository := required "Set image.repository to where you have pushed the image" $values.image.repository -}}
image: {{ printf "%s:%s" $repository ($values.image.tag | default .root.Chart.AppVersion) | quote }}
imagePullPolicy: {{ $values.image.pullPolicy }}
env:
  - name: SECKILL_HTTP_LISTEN
    value: "{{ $values.listenAddress }}:8081"
  - name: SECKILL_ADMIN_LISTEN
    value: "{{ $values.listenAddress }}:8082"
  - name: SECKILL_HTTP_DRAIN
    value: "{{ $values.drainSeconds }}s"
  {{- range $variable, $key := include "seckill.fileVariables" . | fromYaml }}
  {{- if $key }}
  - name: {{ $variable }}
    value: {{ include "seckill.secretFolder" . }}/{{ $key }}
  {{- end }}
  {{- end }}
  {{- range $section, $keys := $values.settings }}
  {{- range $key, $value := $keys }}
  {{- /* JSON's numbers and lists are TOML's too. Kubernetes reads "$$" as "$", and would expand "$(NAME)". */}}
  - name: {{ printf "SECKILL_%s_%s" $section $key | upper }}
    value: {{ ternary $value (toJson $value) (kindIs "string" $value) | replace "$" "$$" | quote }}
  {{- end }}
  {{- end }}
volumeMounts:
  - name: secret
    mountPath: {{ include "seckill.secretFolder" . }}
    readOnly: true
securityContext:
  allowPrivilegeEscalation: false
  readOnlyRootFilesystem: true
  capabilities:
    drop: [ALL]
terminationMessagePolicy: FallbackToLogsOnError
{{- end }}

{{/* The fields of a pod's spec, other than its containers. Takes `root` and `mysqlUrlKey`. */}}
{{- define "seckill.pod" -}}
{{- $values := .root.Values -}}
automountServiceAccountToken: false
# A Service called seckill-redis would otherwise bring variables that look like settings.
enableServiceLinks: false
securityContext:
  runAsNonRoot: true
  seccompProfile:
    type: RuntimeDefault
  {{- range $field, $id := $values.podUser }}
  {{ $field }}: {{ int64 $id }}
  {{- end }}
volumes:
  - name: secret
    secret:
      secretName: {{ $values.secret.name | quote }}
      defaultMode: 288 # 0440
      items:
        {{- $keys := include "seckill.fileVariables" . | fromYaml | values }}
        {{- range concat $keys $values.secret.files | compact | uniq | sortAlpha }}
        - key: {{ quote . }}
          path: {{ quote . }}
        {{- end }}
{{- with $values.image.pullSecrets }}
imagePullSecrets:
  {{- range . }}
  - name: {{ quote . }}
  {{- end }}
{{- end }}
{{- range $field := list "serviceAccountName" "priorityClassName" "nodeSelector" "tolerations" "affinity" }}
{{- with get $values $field }}
{{ $field }}: {{ toJson . }}
{{- end }}
{{- end }}
{{- end }}
