from recprism.cli import main

main()
