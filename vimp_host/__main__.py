from vimp_host.cli import main

main()
