"""Default settings and deployment examples, installed as `vimp_host.config`."""
