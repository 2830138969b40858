from ideagraph.cli import main

main()
