# docs/kubernetes.md explains how to install and upgrade.

image:
  # Required. No image is published, so build the Dockerfile and push it to a registry of your own.
  repository: ""
  # By default the chart's appVersion.
  tag: ""
  pullPolicy: IfNotPresent
  # Names of Secrets.
  pullSecrets: []

# A Secret that you have made in the release's namespace. Only the keys named here are mounted.
secret:
  name: seckill
  keys:
    adminToken: admin-token
    redisUrl: redis-url
    rabbitmqUrl: rabbitmq-url
    mysqlUrl: mysql-url
    # The others are optional.
    # The URL of a MySQL user who may change tables. Only the migration's job gets it, in place of mysqlUrl.
    migrationMysqlUrl: ""
    # The settings admin.tokens and webhooks, each as a TOML list, and shop.jwt_secret.
    adminTokens: ""
    webhooks: ""
    jwtSecret: ""
    # Certificates that TLS trusts.
    redisCa: ""
    rabbitmqCa: ""
    mysqlCa: ""
    loginCa: ""
  # More keys to mount at /run/secrets/seckill/KEY, for login.jwks or a webhook's ca_file.
  files: []

# The settings of docs/settings.md that are no secrets, by section and key.
settings:
  http:
    # Give each thread a core in `resources`. seckill's own default would count the cores of the node.
    threads: 1

# Use "[::]" where pods have IPv6 addresses.
listenAddress: 0.0.0.0

# How long a stopping pod still takes requests, while proxies learn that it is going. This is http.drain.
drainSeconds: 10

# Not used with autoscaling.
replicas: 2

autoscaling:
  enabled: false
  minReplicas: 2
  maxReplicas: 8
  # Percent of the requested CPU.
  targetCpuUtilization: 60

disruptionBudget:
  enabled: true
  maxUnavailable: 1

# There is no CPU limit, because throttling would delay every buyer of a rush.
resources:
  requests:
    cpu: 1
    memory: 512Mi
  limits:
    memory: 1Gi

migration:
  # Roles that `seckill migrate` need not look for, as with its --stopped. Set it for one upgrade only.
  stopped: []
  resources:
    requests:
      cpu: 100m
      memory: 128Mi
    limits:
      memory: 512Mi

# For buyers. The admin port has a Service of its own, which is always a ClusterIP.
service:
  type: ClusterIP
  port: 8081
  annotations: {}

adminService:
  port: 8082

# It leads only to the buyers' Service.
ingress:
  enabled: false
  className: ""
  host: ""
  tlsSecretName: ""
  annotations: {}

# These two need the Prometheus Operator. Give them the labels by which your Prometheus selects.
serviceMonitor:
  enabled: false
  # The Secret's key with the bare token. The list in adminTokens must give that token the scope "metrics".
  tokenKey: metrics-token
  interval: 5s
  labels: {}

prometheusRule:
  enabled: false
  labels: {}

# The rest applies to the migration's pod too.

# Set these to null where the platform assigns them, as OpenShift does.
podUser:
  runAsUser: 10001
  runAsGroup: 10001
  fsGroup: 10001

# One that exists already. Its token is not mounted.
serviceAccountName: ""
priorityClassName: ""
podLabels: {}
podAnnotations: {}
nodeSelector: {}
tolerations: []
affinity: {}
