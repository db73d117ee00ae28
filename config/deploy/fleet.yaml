# kubectl create secret generic vimp-host --from-literal=VIMP_DATABASE=postgresql://USER:PASSWORD@HOST/NAME
# kubectl apply -f fleet.yaml

apiVersion: agones.dev/v1
kind: Fleet
metadata:
  name: vimp-host
spec:
  replicas: 2
  # A rollout skips servers that have players. On this label they move their rooms to the new ones, and stop.
  allocationOverflow:
    labels:
      vimp-host/drain: "true"
  template:
    spec:
      # SIGTERM moves the rooms too, so node upgrades and the cluster's autoscaler need not wait.
      eviction:
        safe: Always
      ports:
        - name: default
          portPolicy: Dynamic
          containerPort: 3002
          protocol: TCP
      health:
        initialDelaySeconds: 30
        periodSeconds: 5
        failureThreshold: 3
      counters:
        rooms:
          count: 0
          capacity: 10
      template:
        metadata:
          labels:
            app: vimp-host
        spec:
          # drainTime and 20 s more.
          terminationGracePeriodSeconds: 45
          enableServiceLinks: false
          containers:
            - name: vimp-host
              image: registry.example.com/vimp-host:0.2.0
              args: [tanks, --agones]
              envFrom:
                - secretRef:
                    name: vimp-host
              env:
                - name: VIMP_LIMITS_ROOMS
                  value: "10"
                # Pages come from the Service below, and their sockets go straight to a room's node.
                - name: VIMP_ALLOWED_ORIGINS
                  value: http://play.example.com
              readinessProbe:
                httpGet:
                  path: /readyz
                  port: 3002
                periodSeconds: 2
              resources:
                requests:
                  cpu: "1"
                  memory: 256Mi
---
# Keeps space for ten more rooms. A server that refuses rooms counts as full.
apiVersion: autoscaling.agones.dev/v1
kind: FleetAutoscaler
metadata:
  name: vimp-host
spec:
  fleetName: vimp-host
  policy:
    type: Counter
    counter:
      key: rooms
      bufferSize: 10
      minCapacity: 20
      maxCapacity: 200
---
# The lobby: any server can answer for all of them.
apiVersion: v1
kind: Service
metadata:
  name: vimp-host
spec:
  type: LoadBalancer
  # Limits and bans need the player's own address.
  externalTrafficPolicy: Local
  selector:
    app: vimp-host
  ports:
    - port: 80
      targetPort: 3002
