from lianzi.cli.app import main

main()
