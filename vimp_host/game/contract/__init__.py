"""The rules that a game must keep. `vimp-host check` lists every finding; loading stops for fatal ones."""
