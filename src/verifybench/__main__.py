from verifybench.cli.app import main

main()
