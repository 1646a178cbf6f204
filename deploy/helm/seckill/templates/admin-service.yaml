apiVersion: v1
kind: Service
metadata:
  name: {{ include "seckill.name" . }}-admin
  labels:
    {{- include "seckill.labels" . | nindent 4 }}
    app.kubernetes.io/component: admin
spec:
  type: ClusterIP
  selector: {{- include "seckill.serverLabels" . | nindent 4 }}
  ports:
    - name: admin
      port: {{ .Values.adminService.port }}
      targetPort: admin
