from phototagger.cli import main

main()
