packages:
  - edge
  - host-agent
  - shared
  - test

allowBuilds:
  esbuild: true
  workerd: true
