server:
  address: 127.0.0.1
  port: 8081
  tomcat:
    accept-count: 4096
    max-keep-alive-requests: -1 # The default closes a connection after 100 requests.
spring:
  main:
    banner-mode: "off"
  jackson:
    default-property-inclusion: non_null
  datasource:
    url: jdbc:mysql://127.0.0.1:3306/hmdp
    hikari:
      maximum-pool-size: 16 # One for each consumer, and some for the voucher routes.
  data:
    redis:
      database: 6
      repositories:
        enabled: false
  rabbitmq:
    cache:
      channel:
        size: 256 # One for each Tomcat thread, so that no publish has to open a channel.
    listener:
      simple:
        concurrency: 10
        prefetch: 1
    template:
      retry:
        enabled: true
logging:
  level:
    root: warn
hmdp:
  rate: 10 # Purchases a second; 0 switches the limiter off.
  session-ttl: 36000m
