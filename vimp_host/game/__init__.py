"""What a plugin sees. The public names are those of `vimp_host` itself."""
