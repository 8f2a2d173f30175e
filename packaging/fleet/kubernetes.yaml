# Tests the GPUs of one node. The job fails if one is unhealthy, and its log is the report:
#
#   kubectl logs job/gpu-health >reports/NODE.json
apiVersion: batch/v1
kind: Job
metadata:
  name: gpu-health
spec:
  # A second try could land on a sound card, and hide the fault.
  backoffLimit: 0
  activeDeadlineSeconds: 600
  template:
    spec:
      restartPolicy: Never
      nodeSelector:
        kubernetes.io/hostname: NODE # The node to test goes here.
      containers:
        - name: health
          image: REGISTRY/opencl-nvidia # Yours, built as in packaging/docker.
          command: [cldoctor, health, --format=json, "--label=$(NODE_NAME)"]
          env:
            - name: NODE_NAME
              valueFrom:
                fieldRef:
                  fieldPath: spec.nodeName
          resources:
            limits:
              nvidia.com/gpu: 1 # Set this to the node's number of GPUs.
