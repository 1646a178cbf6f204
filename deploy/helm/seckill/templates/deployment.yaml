{{- $pod := dict "root" . "mysqlUrlKey" .Values.secret.keys.mysqlUrl -}}
apiVersion: apps/v1
kind: Deployment
metadata:
  name: {{ include "seckill.name" . }}
  labels: {{- include "seckill.labels" . | nindent 4 }}
spec:
  {{- if not .Values.autoscaling.enabled }}
  replicas: {{ .Values.replicas }}
  {{- end }}
  selector:
    matchLabels: {{- include "seckill.serverLabels" . | nindent 6 }}
  strategy:
    rollingUpdate:
      maxUnavailable: 0
      maxSurge: 1
  template:
    metadata:
      labels: {{- merge (include "seckill.serverLabels" . | fromYaml) .Values.podLabels | toYaml | nindent 8 }}
      {{- with .Values.podAnnotations }}
      annotations: {{- toYaml . | nindent 8 }}
      {{- end }}
    spec:
      {{- include "seckill.pod" $pod | nindent 6 }}
      # After the drain, requests in progress get 15 s, and the other roles finish their step.
      terminationGracePeriodSeconds: {{ add .Values.drainSeconds 60 }}
      topologySpreadConstraints:
        {{- range list "kubernetes.io/hostname" "topology.kubernetes.io/zone" }}
        - topologyKey: {{ . }}
          maxSkew: 1
          whenUnsatisfiable: ScheduleAnyway
          labelSelector:
            matchLabels: {{- include "seckill.serverLabels" $ | nindent 14 }}
        {{- end }}
      containers:
        - name: seckill
          command: [seckill, serve]
          {{- include "seckill.container" $pod | nindent 10 }}
          resources: {{- toYaml .Values.resources | nindent 12 }}
          ports:
            - name: http
              containerPort: 8081
            - name: admin
              containerPort: 8082
          # Before it listens, a process waits for stores that do not answer, up to their timeouts.
          startupProbe:
            httpGet: {path: /healthz, port: http}
            periodSeconds: 1
            failureThreshold: 180
          # /readyz fails without Redis, which no restart would mend.
          livenessProbe:
            httpGet: {path: /healthz, port: http}
            periodSeconds: 10
            timeoutSeconds: 5
            failureThreshold: 6
          readinessProbe:
            httpGet: {path: /readyz, port: http}
            periodSeconds: 2
            timeoutSeconds: 2
            failureThreshold: 3
