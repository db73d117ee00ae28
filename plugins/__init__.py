"""The bundled games, installed as `vimp_host.plugins`."""
